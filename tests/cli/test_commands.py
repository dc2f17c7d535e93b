"""What each command promises, run in this process."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing

import pytest
from tables import questions


def rows_of(done):
    assert done.status == 0, done.err
    return list(csv.reader(io.StringIO(done.out)))


@pytest.mark.parametrize(
    ("x", "y", "printed"),
    [
        ("1,2,3,4,5,6", "1,1,1,10,10,10", "(3.5, 0.0)"),
        ("3,1,2,3,4", "10,0,2,4,10", "(2.5, 26.0)"),
        ("1,2,3,4", "0,3,3,0", "(1.5, 6.0)"),
        ("7,7,7", "1,2,3", "None"),
        ("5", "1", "None"),
        ("1,2,3,4", "1.7e308,1,2,3", "(1.5, 2.0)"),
        ("3,2,1", "4,4,4", "(1.5, 0.0)"),
        ("0.1,0.1,0.2", "0.1,0.2,5", "(0.15, 0.005)"),
        ("1,2,3,4", "10000000000,10000000001,10000000005,10000000006", "(2.5, 1.0)"),
    ],
)
def test_best_split(cart, scratch, x, y, printed):
    (scratch / "y.csv").write_text(y.replace(",", "\n") + "\n")
    assert cart("best-split", "-", "y.csv", stdin=x + "\n").out == printed + "\n"


def test_best_split_rounds_and_speaks_json(cart):
    table = "x,y\n1.11,0\n1.11,1\n1.11,1\n2,9\n"
    assert cart("best-split", "-", "--round", 1, "--format", "json", stdin=table).json == {"threshold": 1.6, "sse": 0.7}
    assert cart("best-split", "-", "--format", "json", stdin="x,y\n1,1\n1,2\n").out == "null\n"


def test_grow_prunes_by_default_and_says_how_well_it_did(cart):
    done = cart("grow", "diabetes.csv")
    best = min(done.json["pruning"], key=lambda step: step["cv_risk"])
    assert len(done.json["nodes"]) == 2 * best["leaves"] - 1
    assert f"kept {best['leaves']}. Held-out mean squared error: {best['cv_risk']:,.0f}" in done.err
    assert "pruning" not in cart("grow", "diabetes.csv", "--depth", 3).json


def test_a_tree_pruned_to_its_root_says_what_to_try(cart):
    table = "x,y\n" + "".join(f"{i},{'ab'[i % 7 == 3]}\n" for i in range(70))
    done = cart("grow", "-", stdin=table)
    assert len(done.json["nodes"]) == 1
    assert "--prune none" in done.err
    assert "--priors equal" in done.err


@pytest.mark.parametrize("mode", ["classification", "regression"])
def test_the_mode_can_be_chosen(cart, mode):
    assert cart("grow", "diabetes.csv", "-t", "sex", "-d", 0, "--mode", mode).json["mode"] == mode


def test_surrogates_are_on_only_when_there_are_gaps(cart):
    assert cart("grow", "penguins.csv", "-t", "species", "-d", 1).json["settings"]["surrogates"] == 5
    assert cart("grow", "iris.csv", "-d", 1).json["settings"]["surrogates"] == 0


def test_rows_of_weight_zero_are_deleted_rows(cart, scratch):
    head, *lines = (scratch / "penguins.csv").read_text().splitlines()
    weighted = [f"{line},{i % 3}\n" for i, line in enumerate(lines)]
    options = "grow", "-", "-t", "species", "--weights", "w"
    kept = "".join(line for line in weighted if not line.endswith(",0\n"))
    assert (
        cart(*options, stdin=f"{head},w\n" + "".join(weighted)).json == cart(*options, stdin=f"{head},w\n{kept}").json
    )


@pytest.mark.parametrize(
    "line",
    [
        "grow iris.csv --depth -1",
        "grow iris.csv --mode regression --criterion gini",
        "grow iris.csv --criterion squared-error --priors equal",
        "grow iris.csv --alpha 0.1 --leaves 3",
        "grow iris.csv --alpha nan",
        "grow iris.csv --leaves 3 --prune 1se",
        "grow iris.csv --folds 5 --test iris.csv",
        "grow iris.csv -o iris.csv",
        "predict - -",
        "prune tree.json",
    ],
)
def test_bad_usage_exits_with_2(cart, line):
    done = cart(*line.split())
    assert (done.status, done.out) == (2, "")


@pytest.mark.parametrize("size", ["--leaves 3", "--alpha 200", "--prune 1se", "--prune min"])
def test_pruning_a_saved_tree_equals_growing_it_to_that_size(cart, size):
    cart("grow", "diabetes.csv", "--prune", "none", "--folds", 10, "-o", "full.json")
    pruned, direct = (
        cart("prune", "full.json", *size.split()),
        cart("grow", "diabetes.csv", "--folds", 10, *size.split()),
    )
    assert 1 < len(direct.json["nodes"]) < 50
    assert pruned.json == direct.json


def test_prune_and_grow_agree_on_a_test_file(cart, scratch):
    head, *lines = (scratch / "diabetes.csv").read_text().splitlines(keepends=True)
    (scratch / "train.csv").write_text("".join([head, *lines[::2]]))
    (scratch / "test.csv").write_text("".join([head, *lines[1::2]]))
    full = cart("grow", "train.csv", "--prune", "none").out
    direct = cart("grow", "train.csv", "--test", "test.csv")
    assert cart("prune", "-", "--test", "test.csv", stdin=full).json == direct.json
    error = cart("evaluate", "-", "test.csv", "--format", "json", stdin=direct.out).json["mse"]
    assert error == pytest.approx(min(step["cv_risk"] for step in direct.json["pruning"]))


def test_a_test_file_may_lack_the_weights(cart, scratch):
    (scratch / "test.csv").write_text("x,y\n1,a\n1,b\n2,b\n2,b\n")
    done = cart("grow", "-", "--weights", "w", "--test", "test.csv", stdin="x,w,y\n1,3,a\n2,1,b\n")
    assert ([step["cv_risk"] for step in done.json["pruning"]], "equally" in done.err) == ([0.75, 0.25], True)


def test_extreme_losses_and_priors_are_refused(cart):
    table = "truth,1,2\n1,0,1e160\n2,1,0\n"
    assert "1e+15" in cart("grow", "diabetes.csv", "-t", "sex", "--loss", "-", stdin=table).err
    assert "1e-15" in cart("grow", "diabetes.csv", "-t", "sex", "--priors", "1=1e-300,2=1").err


def test_prune_lists_numbered_levels_in_the_order_that_grow_did(cart):
    tree = cart("grow", "-", "--categorical", "c", "-d", 1, stdin="c;y\n1,5;a\n2,5;a\n10,5;a\n3,5;b\n").out
    assert cart("prune", "-", "--leaves", 2, stdin=tree).json["nodes"][0]["left_levels"] == ["1,5", "2,5", "10,5"]


def test_prune_never_regrows(cart):
    small = cart("grow", "diabetes.csv", "--leaves", 3).out
    for size in (["--leaves", 30], ["--alpha", 0]):
        done = cart("prune", "-", *size, stdin=small)
        assert (done.out, "unchanged" in done.err) == (small, True)
    assert "--test" in cart("prune", "-", "--prune", "min", stdin=small).err


def test_whole_numbers_as_priors_and_losses_move_the_prediction(cart, scratch):
    table = "x,y\n" + "1,sick\n" + "1,well\n" * 3
    (scratch / "loss.csv").write_text("truth,well,sick\nwell,0,1\nsick,4,0\n")
    for options, expected in [
        ([], ["well", "0.25", "0.75"]),
        (["--priors", "well=0.25,sick=0.75"], ["sick", "0.75", "0.25"]),
        (["--loss", "loss.csv"], ["sick", "0.25", "0.75"]),
    ]:
        cart("grow", "-", "-d", 1, "-o", "tree.json", *options, stdin=table)
        assert rows_of(cart("predict", "tree.json", "-", "--proba", stdin="x\n1\n"))[1] == expected


def test_predict_adds_columns_after_those_kept_and_never_repeats_a_name(cart):
    cart("grow", "-", "-d", 1, "-o", "tree.json", stdin="x,y\n1,a\n3,b\n")
    new = 'leaf,x,prediction\n007,2.0,"one, ""two"""\n'
    assert rows_of(cart("predict", "tree.json", "-", "--keep-all", "--proba", "--leaf", "--path", stdin=new)) == [
        ["leaf", "x", "prediction", "prediction_2", "p_a", "p_b", "leaf_2", "rule"],
        ["007", "2.0", 'one, "two"', "a", "1.0", "0.0", "1", "x ≤ 2.0"],
    ]


def test_predict_counts_unknown_levels_and_majority_sides(cart):
    cart("grow", "-", "-d", 1, "-o", "tree.json", stdin="wood,y\nelm,a\noak,b\noak,b\n")
    done = cart("predict", "tree.json", "-", stdin="wood,z\nelm,1\nash,1\nfir,1\n,1\n")
    assert done.out.split() == ["prediction", "a", "b", "b", "b"]
    assert "2 rows had a level unknown" in done.err
    assert "3 rows could not answer" in done.err


def test_text_that_a_spreadsheet_would_run_is_guarded(cart):
    cart("grow", "-", "-d", 1, "-o", "tree.json", stdin="x,y\n1,=1+1\n3,-b\n")
    new = "x,=note\n1,@SUM(A1)\n3,-5\n"
    done = cart("predict", "tree.json", "-", "--keep", "=note", stdin=new)
    assert rows_of(done) == [["'=note", "prediction"], ["'@SUM(A1)", "'=1+1"], ["-5", "-b"]]
    assert "--verbatim" in done.err
    assert cart("predict", "tree.json", "-", "--verbatim", stdin=new).out.split() == ["prediction", "=1+1", "-b"]


def test_evaluate_puts_an_unseen_class_last_and_leaves_undefined_values_null(cart):
    cart("grow", "-", "-d", 1, "-o", "tree.json", stdin="x,y\n1,m\n3,n\n")
    got = cart("evaluate", "tree.json", "-", "--format", "json", stdin="x,y\n1,m\n1,a\n").json
    assert (got["classes"], got["confusion"]) == (["m", "n", "a"], [[1, 0, 0], [0, 0, 0], [1, 0, 0]])
    assert (got["accuracy"], got["auc"], got["precision"]) == (0.5, None, {"m": 0.5, "n": None, "a": None})


def test_statistics_too_large_for_a_double_are_capped(cart):
    table = "x,y\n1,-1e308\n2,-1.1e308\n3,1e308\n4,1.7e308\n"
    done = cart("grow", "-", "--prune", "none", "--folds", 2, "-o", "tree.json", stdin=table)
    with open("tree.json") as file:
        tree = json.load(file)
    assert (done.status, tree["nodes"][0]["impurity"]) == (0, 1.7976931348623157e308)
    assert [question[1] for question in questions(tree) if question[0]] == [2.5, 1.5, 3.5]
    assert cart("evaluate", "tree.json", "-", "--format", "json", stdin=table).json["r2"] == 1


def test_one_enormous_target_leaves_the_other_nodes_their_statistics(cart):
    done = cart("grow", "-", "-d", 1, stdin="x,y\n1,1.7e308\n2,1\n3,2\n4,3\n")
    assert [done.json["nodes"][2][key] for key in ("impurity", "risk")] == pytest.approx([2 / 3, 2 / 4])
    assert "cart grow" in cart("prune", "-", "--leaves", 1, stdin=done.out).err


def test_a_name_that_ends_in_gz_is_compressed_and_read_back(cart, scratch):
    cart("grow", "iris.csv", "-d", 1, "-o", "tree.json.gz")
    assert gzip.decompress((scratch / "tree.json.gz").read_bytes()).decode() == cart("grow", "iris.csv", "-d", 1).out
    assert "2.45" in cart("show", "tree.json.gz").out


@pytest.mark.parametrize("kind", ["TEXT", "", "INTEGER", "REAL"])
def test_sql_compares_numbered_levels_as_numbers(cart, kind):
    tree = cart("grow", "-", "--categorical", "c", "-d", 1, stdin="c,y\n01,a\n0,a\n2,b\n2,b\n2,b\n").out
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t (c {kind})")
        database.executemany("INSERT INTO t VALUES (?)", [(c,) for c in ["01", "1.0", 1, 1.0, 2, "word", None]])
        found = database.execute(f"SELECT {cart('export', '-', '--format', 'sql', stdin=tree).out} FROM t")
        assert "".join(label for (label,) in found) == "aaaabbb"


def test_messages_keep_terminal_escapes_as_text(cart):
    done = cart("grow", "-", "-d", 0, stdin="x,\x1b[2Jy\n1,a\n")
    assert "\x1b" not in done.err
    assert "\\x1b[2Jy" in done.err


def test_running_out_of_memory_is_a_message(cart, monkeypatch):
    monkeypatch.setattr("cart_cli.learn.fit.presort", lambda *_: bytearray(1 << 60))
    done = cart("grow", "iris.csv", "-q")
    assert (done.status, done.err.startswith("Error: out of memory")) == (1, True)


def test_a_tree_file_past_the_limit_is_refused_unread(cart, scratch):
    with open(scratch / "huge.json", "wb") as file:
        file.write(b"{")
        file.truncate(2 * 10**9 + 1)
    assert "2 GB" in cart("show", "huge.json").err
