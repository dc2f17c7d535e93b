import numpy as np
import pytest

from cart_cli.data.columns.applying import read_labelled, stream_rows
from cart_cli.data.options import ReadOptions
from cart_cli.errors import CartError
from cart_cli.model.schema import Feature

X, DAY = Feature("x"), Feature("x", "date")


def stream(reader, content, tree, keep=(), keep_all=False, **settings):
    return list(stream_rows(reader.save(content), ReadOptions(**settings), tree, keep, keep_all))


def values(reader, content, *features, surrogates=(), **settings):
    blocks = stream(reader, content, reader.tree(features, surrogates=surrogates), **settings)
    x = np.hstack([rows.x for rows in blocks])
    return np.where(np.isnan(x), None, x).tolist()


@pytest.mark.parametrize(
    ("content", "feature", "expected"),
    [
        ("z,X\nword,1\n,\n\nword,3\n,\n", X, [1, None, 3]),
        ("x\n1\n\n3\n\n", X, [1, None, 3]),
        ("x\n1,5\n2\n", X, [1.5, 2]),
        ("x\n1,5\nNA\n2 €\n", X, [1.5, None, 2]),
        ("x\nJan 2, 1970\n", DAY, [86400]),
        ("x,z\n", X, []),
        ("x\n1970-01-02 23:00\n", DAY, [86400]),
        ("x\n1.0\n02\n3\nNA\n", Feature("x", "category", ("1", "2")), [0, 1, 2, None]),
        ("x\nNA\n?\nx\nTotal\n", Feature("x", "category", ("NA", "Total")), [0, None, 2, 1]),
        ("7,8\n", Feature("2"), [8]),
        ("p,q\np,q\n", Feature("2", "category", ("q",)), [0, 0]),
        ("1990,2000\n5,6\n", Feature("2000"), [6]),
        ("x\n13/01/1970\n" + "02/01/1970\n" * 200, DAY, [12 * 86400] + [86400] * 200),
    ],
    ids=lambda value: str(value)[:20],
)
def test_columns_are_read_as_the_tree_says(reader, content, feature, expected):
    assert values(reader, content, feature) == [expected]


def test_empty_rows_line_up_across_blocks(reader):
    assert values(reader, "x,z\n1,1\n" + ",\n" * 900 + "2,2\n" + ",\n" * 900, X) == [[1, *[None] * 900, 2]]


def test_only_surrogates_may_be_absent(reader):
    assert values(reader, "x\n1\n", X, Feature("s"), surrogates=[1]) == [[1], [None]]
    assert reader.noted("surrogate", '"s"')
    with pytest.raises(CartError, match='no column "s"'):
        values(reader, "x\n1\n", X, Feature("s"))


@pytest.mark.parametrize(
    ("first", "later", "feature"),
    [
        ("1.5", "1,5", X),
        ("1,5", "1.5", X),
        ("5%", "5", Feature("x", unit="%")),
        ("5", "5%", X),
        ("$5", "€5", X),
        ("1", "one", X),
        ("13/01/2024", "01/13/2024", DAY),
    ],
)
def test_a_later_contradiction_is_an_error(reader, first, later, feature):
    content = "x|z\n" + f"{first}|z\n" * 600 + "|z\n" * 600 + f"{later}|z\n"
    with pytest.raises(CartError, match="line 1202, column x"):
        values(reader, content, feature)


@pytest.mark.parametrize("parser", ["narrow", "wide"], indirect=True)
def test_a_reading_by_default_holds_for_later_blocks(reader):
    with pytest.raises(CartError, match="line 1202, column x"):
        values(reader, "x|z\n" + "1.234|z\n" * 600 + "|z\n" * 600 + "1,5|z\n", X)


@pytest.mark.parametrize("parser", ["narrow"], indirect=True)
def test_a_presumed_mark_is_an_error_once_another_column_shows_the_other(reader):
    content = "x|z\n" + "1.234|1\n" * 600 + "1.234|0,5\n"
    with pytest.raises(CartError, match="column x: it was read with a decimal point"):
        values(reader, content, X, Feature("z"))
    assert values(reader, content, X, Feature("z"), decimal=",")[0] == [1234] * 601


def test_a_row_of_units_gets_no_prediction(reader):
    with pytest.raises(CartError, match="line 2: this row has words above columns of numbers"):
        values(reader, "x,mass\n-,kg\n1,2\n", X)
    assert values(reader, "x,mass\np,heavy\nq,2\n", Feature("x", "category", ("p", "q"))) == [[0, 1]]


def test_ragged_rows_are_caught_in_columns_that_are_not_read(reader):
    with pytest.raises(CartError, match="line 302"):
        values(reader, "x,u,v\n" + "1,2,3\n" * 300 + "1,2\n1,2,3,4\n", X)


def test_kept_columns_are_as_typed(reader):
    content, tree = 'id,x,t,\n007,1.50,"a,""b""",\nNA,, c,\n', reader.tree([X])
    (rows,) = stream(reader, content, tree, keep_all=True)
    assert rows.kept == {"id": ["007", "NA"], "x": ["1.50", ""], "t": ['a,"b"', " c"]}
    (rows,) = stream(reader, content, tree, keep=("x,id",))
    assert list(rows.kept.items()) == [("x", ["1.50", ""]), ("id", ["007", "NA"])]


def test_unseen_classes_come_last(reader):
    path = reader.save("y,x,w\n2.0,1,1\n10,2,2\n0,3,3\n,4,4\n7,5,0\n")
    dataset = read_labelled(path, ReadOptions(), reader.tree([X], ("1", "2")), "w")
    assert (dataset.schema.classes, dataset.y.tolist()) == (("1", "2", "0", "10"), [1, 3, 2])
    assert (dataset.x.tolist(), dataset.weights.tolist()) == ([[1, 2, 3]], [1, 2, 3])


def test_a_regression_target_stays_a_number(reader):
    dataset = read_labelled(reader.save("x,y\n1,0\n2,NA\n3,1\n"), ReadOptions(), reader.tree([X], ()), None)
    assert (dataset.y.dtype, dataset.y.tolist()) == (float, [0, 1])
