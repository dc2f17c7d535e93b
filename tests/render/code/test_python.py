"""The exported module gives what cart predict gives."""

import csv
import json
import math
import runpy
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pandas as pd
import pytest
from made_trees import HOSTILE, among, at, chain, document, exported, hostile, leaf, mixed, probes, save, small, split
from predicted import GROWN, grown, predicted, with_learned_sides


def module(cart, tree):
    Path("model.py").write_text(exported(cart, tree, "python"), "utf-8")
    return runpy.run_path("model.py")


def predictor(cart, tree):
    return module(cart, tree)["predict"]


def assert_agrees(cart, tree, rows):
    expected, model = predicted(cart, tree, rows), module(cart, tree)
    assert len(set(expected["leaf"])) > 1
    assert list(map(model["leaf"], rows)) == expected["leaf"]
    assert list(map(model["predict"], rows)) == expected["prediction"]
    for label in tree.get("classes", []):
        assert [model["predict_proba"](row)[label] for row in rows] == expected[f"p_{label}"]


@pytest.mark.parametrize("seed", range(6))
def test_random_trees(cart, seed):
    tree = mixed(seed, leaves=[2, 12, 60][seed % 3], classes=5 * (seed % 2))
    rows = probes(tree, seed, 400)
    assert_agrees(cart, tree, rows)
    assert_agrees(cart, with_learned_sides(tree, seed), rows)


@pytest.mark.parametrize("options", GROWN)
def test_grown_trees(cart, options):
    assert_agrees(cart, *grown(cart, GROWN[options]))


@pytest.mark.parametrize(
    ("question", "reading", "cells"),
    [
        (at("x", 9.5), {}, ["1", "#N/A", "#DIV/0!", "—", "\\N", " nan "]),
        (at("x", 9.5), {"na": ["-999", "tbd"]}, ["1", "-999.0", -999, "tbd"]),
        (at("x", -9.5), {"na": ["-inf"]}, ["-10", "-Infinity", -math.inf]),
        (at("x", 9.5), {"decimal": ","}, ["1,250", "1.250", "9,75"]),
        (at("x", 9.5), {"unit": "kg"}, ["1 kg", "12 kg"]),
        (at("x", 9.5), {"unit": "$"}, ["$1", "$12"]),
        (among("wood", ["Zürich", "ab"], ["AB"]), {}, ["ZÜRICH", "Zu\u0308rich\t", "ab", "Ab", "NA"]),
        (among("code", [".5", "01"], ["2"]), {}, ["0.5", "0,5", 1.0, "2", "null", "other"]),
        (at("day", "2024-02-29"), {}, ["2024-02-29T23:59:59", "2024-03-01T00:30:00+01:00", "2024-03-01", "NaT"]),
    ],
)
def test_cells_are_read_as_predict_reads_them(cart, question, reading, cells):
    name = question["feature"]
    root = split(question | {"missing": "right"}, leaf("left"), leaf("right"))
    tree = document(root, version=2, reading={name: reading})
    assert_agrees(cart, tree, [{name: cell} for cell in cells])


def test_columns_are_found_as_predict_finds_them(cart):
    predict = predictor(cart, document(split(at("x", 1.5), leaf("left"), leaf("right"))))
    assert {predict({name: 2}) for name in ("x", " x ", "X", "ｘ", "\ufeffx")} == {"right"}
    assert predict({"X": 1, " x": 2}) == predict(pd.Series({"X": 2})) == "right"
    with pytest.raises(KeyError, match="could be any of"):
        predict({"X": 1, " X": 2})


def test_one_column_does_not_serve_for_two(cart):
    inner = split(at("X", 1.5), leaf("b"), leaf("c"))
    predict = predictor(cart, document(split(at("x", 1.5), leaf("a"), inner), dict.fromkeys("xX", "number")))
    with pytest.raises(KeyError, match="X"):
        predict({"x": 2})


def test_infinities_that_cancel_are_missing(cart):
    question = {"coefficients": {"x": 2.0, "z": -2.0}, "threshold": 0.0, "missing": "left"}
    rows = [{"x": x, "z": z} for x, z in [(math.inf, math.inf), (1e308, 1e308), (math.inf, 0.0)]]
    assert_agrees(cart, document(split(question, leaf("left"), leaf("right"))), rows)


def test_names_levels_and_labels_stay_text(cart):
    rows = [{name: name if name == text else "other" for name in HOSTILE} for text in HOSTILE]
    assert list(map(predictor(cart, hostile()), rows)) == HOSTILE


def test_a_chain_2000_deep_and_a_root_alone(cart):
    assert [predictor(cart, chain(2000))({"x": x}) for x in (1999, 2000)] == ["b", "a"]
    model = module(cart, document(leaf(-0.1)))
    assert (model["predict"]({}), model["leaf"]({})) == (-0.1, 0)
    with pytest.raises(TypeError, match="regression"):
        model["predict_proba"]({})


def test_it_takes_the_values_that_programs_hold(cart):
    late = split(at("sent", "2024-03-01T12:00:00", missing="left"), leaf("morning"), leaf("evening"))
    predict = predictor(cart, document(split(at("x", 1.5, missing="right"), leaf("small"), late)))
    assert {predict({"x": x, "sent": gap}) for x in (2, "2") for gap in (None, "", pd.NaT)} == {"morning"}
    assert {predict({"x": x, "sent": "2025-01-01"}) for x in (None, math.nan, " ", pd.NA)} == {"evening"}
    ahead = timezone(timedelta(hours=2))
    moments = [
        date(2024, 3, 1),
        datetime(2024, 3, 1, 14, tzinfo=ahead),
        "2024-03-01T12:00:01Z",
        pd.Timestamp(2025, 1, 1),
    ]
    assert [predict({"x": 2, "sent": moment}) for moment in moments] == ["morning", "morning", "evening", "evening"]


def test_it_tells_a_gap_from_a_level_that_looks_like_one(cart):
    predict = predictor(
        cart, document(split(among("wood", ["None", "nan"], ["oak"], missing="right"), leaf("a"), leaf("b")))
    )
    assert [predict({"wood": wood}) for wood in ("None", "nan", None, math.nan)] == ["a", "a", "b", "b"]


def test_it_takes_rows_straight_from_a_csv_file(cart):
    tree = cart("grow", "penguins.csv", "-t", "sex", "--categorical", "year", "--prune", "none").json
    expected = cart("predict", save(tree), "penguins.csv").out.split()[1:]
    with open("penguins.csv", newline="") as file:
        assert list(map(predictor(cart, tree), csv.DictReader(file))) == expected


def test_it_needs_the_columns_of_splits_but_not_of_surrogates(cart):
    predict = predictor(cart, small())
    assert predict({"x": None, "z": 8}) == "a"
    assert predict({"x": None, "wood": "oak"}) == "b"
    with pytest.raises(KeyError, match="x"):
        predict({"z": 8})


def test_it_runs_without_any_package(cart):
    cart("export", save(small()), "-o", "model.py")
    code = "import json, model; print(json.dumps(model.predict({'x': 1})))"
    assert json.loads(subprocess.check_output([sys.executable, "-S", "-c", code])) == "a"
