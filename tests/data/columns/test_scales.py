"""A number whose scale or value is in doubt stops the command, and one that is not in doubt gets through."""

import json
from pathlib import Path

import pandas as pd
import pytest

import cart_cli


def grow_on(cart, cells):
    rows = zip(cells.split(), ["low", "low", "high", "high"], strict=True)
    Path("train.csv").write_text("x,y\n" + "".join(f"{cell},{label}\n" for cell, label in rows))
    return cart("grow", "train.csv", "--depth", 1).out


def score(cart, tree, text, *options, command="predict", status=0):
    Path("new.csv").write_text(text)
    done = cart(command, "-", "new.csv", *options, stdin=tree)
    assert done.status == status
    return done


def column(cells):
    return "\n".join(["x", *cells.split(), ""])


@pytest.mark.parametrize(
    ("trained", "new", "cause"),
    [
        ("5% 8% 12% 20%", "0.05 0.2", "0.12 could be 12% or 0.12%"),
        ("5% 8% 12% 20%", "0 0.05 1.2", "0.12 could be 12% or 0.12%"),
        ("0.05 0.08 0.12 0.2", "5% 20%", "has the unit %"),
        ("5k 8k 12k 20k", "5000 20000", "such as 5k"),
        ("5kg 8kg 12kg 20kg", "5lb 20lb", "grown on numbers in kg"),
    ],
)
def test_another_scale_is_refused(cart, trained, new, cause):
    assert cause in score(cart, grow_on(cart, trained), column(new), status=1).err


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        ("5% 8% 12% 20%", "0.5 7 20"),
        ("5% 8% 12% 20%", "0% 0.5% 20%"),
        ("5kg 8kg 12kg 20kg", "0.1 0.5 20"),
        ("5 8 12 20", "$0.10 $5 $20"),
        ("5k 8k 12k 20k", "1k 5k 20k"),
    ],
)
def test_the_same_scale_is_read(cart, trained, new):
    assert score(cart, grow_on(cart, trained), column(new)).out.split() == ["prediction", "low", "low", "high"]


def test_a_frame_of_fractions_is_refused_too(cart):
    Path("tree.json").write_text(grow_on(cart, "5% 8% 12% 20%"))
    with pytest.raises(cart_cli.CartError, match="could be 12%"):
        cart_cli.load("tree.json").predict(pd.DataFrame({"x": [0.05, 0.2]}))


def test_a_tree_of_version_1_takes_a_percent_sign_even_once_saved_again(cart):
    old = json.loads(grow_on(cart, "5 8 12 20")) | {"version": 1}
    again = cart("prune", "-", "--leaves", 2, stdin=json.dumps(old)).out
    assert score(cart, again, column("5% 20%")).out.split() == ["prediction", "low", "high"]


def test_weights_that_the_tree_never_had_may_be_in_any_unit(cart):
    table = "x,w,y\n5,30%,low\n20,10%,low\n"
    done = score(cart, grow_on(cart, "5 8 12 20"), table, "--weights", "w", "--format", "json", command="evaluate")
    assert done.json["accuracy"] == 0.75


def test_a_list_in_an_unused_column_does_not_make_a_point_a_thousands_mark(cart):
    tree, table = grow_on(cart, "1.1 2.5 7.5 9"), 'x,tags\n1.250,"1,2"\n'
    assert "could hold decimals or thousands" in score(cart, tree, table, status=1).err
    assert score(cart, tree, table, "--decimal", ".").out.split()[1] == "low"
    assert score(cart, tree, table, "--decimal", ",").out.split()[1] == "high"


def test_one_amount_in_two_spellings_is_not_two_classes(cart):
    Path("d.csv").write_text("x,y\n" + "1,$5\n2,$5.00\n3,$10\n" * 5)
    assert "spells one number in several ways" in cart("grow", "d.csv").err
    Path("d.csv").write_text("x,y\n" + "1,$5\n2,$5\n3,$10\n" * 5)
    assert cart("grow", "d.csv").json["classes"] == ["$10", "$5"]


def test_na_among_measures_is_missing_in_a_category_too(cart):
    Path("d.csv").write_text("x,y\n5 kg,a\n7 kg,b\nNA,b\n")
    assert cart("grow", "d.csv", "--categorical", "x", "--depth", 1).json["levels"] == {"x": ["5 kg", "7 kg"]}


def test_the_last_moment_of_the_year_9999_is_a_date():
    frame = pd.DataFrame({"end": pd.array(["2024-01-01", "9999-12-31 23:59:59.999999"], "M8[us]"), "y": ["a", "b"]})
    assert list(cart_cli.grow(frame, depth=1).predict(frame)) == ["a", "b"]
