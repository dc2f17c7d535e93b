"""A tree in a Python caller's hands gives what the commands give."""

import json
import logging
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cart_cli


@pytest.fixture
def penguins(scratch):
    frame = pd.read_csv("penguins.csv")
    return frame.set_axis([f"bird {row % 300}" for row in range(len(frame))])


def test_importing_the_package_loads_no_library():
    code = (
        "import sys, cart_cli; print({'numpy', 'pandas', 'rich', 'typer'} & sys.modules.keys(), cart_cli.grow.__name__)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set() grow\n"


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_a_frame_gives_the_tree_and_the_answers_of_its_file(cart, scratch, penguins, target):
    cart("grow", "penguins.csv", "-t", target, "-o", "tree.json")
    tree = cart_cli.grow(penguins, target)
    assert str(tree) + "\n" == cart("show", "tree.json").out
    assert (
        tree.export("sql", dialect="duckdb")
        == cart("export", "tree.json", "--format", "sql", "--dialect", "duckdb").out
    )
    assert tree.evaluate(penguins, by_leaf=True) == (
        cart("evaluate", "tree.json", "penguins.csv", "--by-leaf", "--format", "json").json
    )
    _, *rows = cart("predict", "tree.json", "penguins.csv", "--leaf").rows
    answers = tree.predict(penguins), tree.leaf(penguins)
    assert [[str(prediction), str(leaf)] for prediction, leaf in zip(*answers, strict=True)] == rows
    assert all(each.index.equals(penguins.index) for each in answers)
    assert tree.predict(scratch / "penguins.csv").tolist() == answers[0].tolist()


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["0", "1"], [0.5, 2.0], ["True", "b"], [10, 9]])
def test_labels_keep_their_type_through_a_file_and_a_pickle(scratch, labels):
    frame = pd.DataFrame({"x": [1, 2, 7, 8], "y": [labels[0]] * 2 + [labels[1]] * 2})
    tree = cart_cli.grow(frame, depth=1, mode="classification")
    tree.save(scratch / "tree.json")
    for each in (tree, cart_cli.load(scratch / "tree.json"), pickle.loads(pickle.dumps(tree))):
        pd.testing.assert_series_equal(each.predict(frame), frame.y, check_names=False)
        assert each.predict_proba(frame)[labels[1]].tolist() == [0, 0, 1, 1]


def test_arguments_may_be_lists_mappings_and_numpy_numbers(cart, penguins):
    frame = penguins[["island", "year", "bill_length_mm", "species"]]
    order, priors = ["Dream", "Biscoe", "Torgersen"], {"Adelie": 0.25, "Chinstrap": 0.5, "Gentoo": 0.25}
    tree = cart_cli.grow(frame, ignore=["year"], ordered={"island": order}, priors=priors, depth=np.int64(3))
    tree.save("tree.json")
    line = "-t species --features island,bill_length_mm --ordered island=Dream,Biscoe,Torgersen -d 3 --priors"
    expected = cart("grow", "penguins.csv", *line.split(), "Adelie=1/4,Chinstrap=1/2,Gentoo=1/4").json
    with open("tree.json") as file:
        assert json.load(file)["nodes"] == expected["nodes"]


def test_words_for_missing_may_be_given_by_column():
    frame = pd.DataFrame({"a": [-1, 2, 3], "b": [-1, 2, 3], "y": [0.5, -1, 2]})
    assert cart_cli.grow(frame, depth=0, na={"a": -1, "b": [2, 3]}).predict(frame).tolist() == [0.5] * 3
    assert cart_cli.grow(frame, depth=0, na={"y": [-1]}).predict(frame).tolist() == [1.25] * 3


def test_columns_may_be_named_by_numbers():
    frame = pd.DataFrame([[0, 1, 5.5], [0, 2, 6.5], [1, 3, 9.0]])
    assert cart_cli.grow(frame, 2, features=[0], depth=1).predict(frame).tolist() == [6, 6, 9]


def test_a_threshold_flags_the_rows_that_reach_it(penguins):
    tree = cart_cli.grow(penguins, "sex")
    chance = tree.predict_proba(penguins)["male"]
    cut = sorted(set(chance))[2]
    assert (tree.predict(penguins, threshold=cut, positive="male") == "male").equals(chance >= cut)
    recall = (chance >= cut)[penguins.sex == "male"].mean()
    assert tree.evaluate(penguins, threshold=cut, positive="male")["sensitivity"] == pytest.approx(recall)


def test_pruning_gives_a_new_tree(penguins):
    tree = cart_cli.grow(penguins, "species", depth=3)
    assert (tree.prune(leaves=2).leaves, tree.leaves > 2) == (2, True)
    assert tree.prune(test=penguins).held_out["n"] == len(penguins)


def test_no_rows_get_no_predictions(penguins):
    assert cart_cli.grow(penguins, "species", depth=2).predict_proba(penguins[:0]).shape == (0, 3)


def test_a_notebook_shows_the_picture(penguins):
    tree = cart_cli.grow(penguins, "species", depth=1)
    assert "flipper_length_mm" in "".join(ElementTree.fromstring(tree._repr_svg_()).itertext())
    assert repr(tree) == "<Tree for 'species': classification, 2 leaves>"


def test_the_summary_is_given_only_on_request(scratch, caplog, in_python):
    cart_cli.grow("diabetes.csv", "sex", depth=1)
    assert caplog.messages == []
    with caplog.at_level(logging.INFO, "cart_cli"):
        cart_cli.grow("diabetes.csv", "sex", depth=1)
    assert 'pass mode="regression"' in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: tree.predict([[1, 2]]), "not list"),
        (lambda tree: tree.predict_proba("diabetes.csv"), "predict_proba is for classification"),
        (lambda tree: tree.predict("diabetes.csv", threshold=0.5), "`threshold` is for classification"),
        (lambda tree: tree.evaluate("diabetes.csv", weights=[1, 2]), "given by its name"),
        (lambda tree: tree.export("pdf"), "`format` is one of rules"),
        (lambda tree: tree.export("sql", dialect="oracle"), "`dialect` is one of standard"),
        (lambda tree: tree.prune(), "leaves=N, alpha=A, or prune=RULE"),
        (lambda tree: cart_cli.best_split([1, 2], [1]), "equally long"),
        (lambda tree: cart_cli.best_split([1, None], [1, 2]), "position 1"),
        (lambda tree: cart_cli.best_split(["a"], [1]), "lists of numbers"),
    ],
)
def test_errors_speak_of_arguments(scratch, in_python, call, message):
    with pytest.raises(cart_cli.CartError, match=message):
        call(cart_cli.grow("diabetes.csv", depth=1))


def test_best_split_takes_any_two_lists():
    assert cart_cli.best_split(pd.Series([3, 1, 2, 3, 4]), np.array([10, 0, 2, 4, 10])) == (2.5, 26.0)
    assert cart_cli.best_split([7, 7, 7], range(3)) is None


def test_none_for_a_count_means_its_default(scratch):
    cart_cli.grow("penguins.csv", depth=2, seed=None, competitors=None, min_leaf=None).save("none.json")
    cart_cli.grow("penguins.csv", depth=2).save("default.json")
    assert (scratch / "none.json").read_text() == (scratch / "default.json").read_text()


def test_no_threads_is_refused(scratch):
    with pytest.raises(cart_cli.CartError, match="threads"):
        cart_cli.grow("penguins.csv", threads=0)
