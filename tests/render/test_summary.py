"""What grow and prune say of a tree, and what predict says of rows that took a detour."""

import json
import math
import re
from pathlib import Path

import pandas as pd
import pytest


def figures(text):
    """The numbers in the line on held-out rows."""
    (line,) = [line for line in text.splitlines() if line.startswith(("Held out", "On the test rows"))]
    return [
        float(each) for each in re.findall(r"(?<![\w.])-?\d+\.?\d*", line.replace("95% interval", "").replace(",", ""))
    ]


def test_classes_are_summed_up_by_accuracy_and_auc(cart):
    done = cart("grow", "loans.csv")
    held_out = done.json["held_out"]
    shares = [held_out["accuracy"], *held_out["intervals"]["accuracy"], 0.94]
    assert figures(done.err) == pytest.approx([*(100 * each for each in shares), held_out["auc"]], rel=1e-3)
    assert "a regularized tree" in done.err
    assert len(done.err.splitlines()) <= 4


def test_numbers_are_summed_up_in_their_own_units(cart):
    done = cart("grow", "diabetes.csv", "--method", "classic", "-o", "tree.json")
    tree = json.loads(Path("tree.json").read_text())
    risks = {step["leaves"]: math.sqrt(step["cv_risk"]) for step in tree["pruning"]}
    spread = pd.read_csv("diabetes.csv").progression.std(ddof=0)
    rmse, _, _, baseline, r2 = figures(done.err)
    assert (rmse, baseline, r2) == pytest.approx((min(risks.values()), spread, 1 - (rmse / spread) ** 2), rel=0.005)
    rmse, _, baseline = figures(cart("prune", "tree.json", "--leaves", 2).err)
    assert (rmse, baseline) == pytest.approx((risks[2], spread), rel=0.005)


def test_pruning_quotes_the_brier_score_as_evaluate_does(cart):
    whole = cart("grow", "penguins.csv", "-t", "sex", "-o", "tree.json")
    held_out = json.loads(Path("tree.json").read_text())["held_out"]
    assert "Brier" not in whole.err
    done = cart("prune", "tree.json", "--leaves", 1)
    assert "held_out" not in done.json
    assert figures(done.err)[0] == pytest.approx(held_out["baseline"]["brier"], rel=0.005)


@pytest.mark.parametrize("method", ["classic", "regularized"])
def test_the_root_of_an_even_target_is_right_half_the_time(cart, method):
    pd.DataFrame({"x": [1] * 30, "y": ["a", "b"] * 15}).to_csv("d.csv", index=False)
    done = cart("grow", "d.csv", "--method", method)
    assert done.json["held_out"]["baseline"]["accuracy"] == 0.5
    assert re.findall(r"[\d.]+%", done.err) == ["50%"]
    assert "unfair" in cart("show", "-", "--held-out", stdin=done.out).out


def test_cost_is_spoken_of_only_with_losses(cart):
    Path("loss.csv").write_text("truth,no,yes\nno,0,1\nyes,8,0\n")
    for options, expected in ((["--priors", "equal"], False), (["--loss", "loss.csv"], True)):
        grown = cart("grow", "loans.csv", "--method", "classic", "--folds", 3, *options, "-o", "tree.json")
        pruned = cart("prune", "tree.json", "--leaves", 1)
        assert ("cost" in grown.err, "cost" in pruned.err) == (expected, expected)
        assert ("under the priors" in pruned.err) != expected


def test_a_rare_class_is_not_met_with_equal_priors(cart):
    done = cart("grow", "loans.csv", "--method", "classic", "--features", "home")
    assert "--method regularized" in done.err
    assert "--priors" not in done.err
    assert "--threshold" in cart("grow", "loans.csv", "--features", "debt_ratio").err


def test_whole_numbers_taken_as_classes_name_the_other_mode(cart):
    grow = ["grow", "loans.csv", "-t", "late_payments", "--depth", 1]
    assert "--mode regression" in cart(*grow).err
    assert "--mode" not in cart(*grow, "--mode", "classification").err


@pytest.mark.parametrize(("surrogates", "advised"), [(0, True), (5, False)])
def test_rows_on_the_majority_side_name_what_they_lack(cart, surrogates, advised):
    Path("d.csv").write_text("age,size,y\n1,1,a\n2,2,a\n3,2,b\n4,1,b\n")
    Path("new.csv").write_text("age,size\n,1\n3,\n")
    cart("grow", "d.csv", "--depth", 1, "--surrogates", surrogates, "-o", "tree.json")
    said = cart("predict", "tree.json", "new.csv").err
    assert said.startswith('1 row could not answer a split and took its majority side. Missing: "age".')
    assert ("--surrogates" in said) == advised


def paths(value, path=()):
    """The path to every value in a document, by way of the first item of each list."""
    yield path
    keys = value if isinstance(value, dict) else [0] if isinstance(value, list) and value else []
    for key in keys:
        yield from paths(value[key], (*path, key))


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_damaged_held_out_measures_are_shown_or_refused(cart, target):
    text = cart("grow", "penguins.csv", "-t", target, "--leaves", 2).out
    statuses = set()
    for *parents, key in paths(json.loads(text)["held_out"], ("held_out",)):
        for damage in ("removed", [1], None):
            place = tree = json.loads(text)
            for parent in parents:
                place = place[parent]
            if damage == "removed":
                del place[key]
            else:
                place[key] = damage
            done = cart("show", "-", "--held-out", stdin=json.dumps(tree))
            assert done.status == 0 or "held" in done.err or "damaged" in done.err
            statuses.add(done.status)
    assert statuses == {0, 1}


@pytest.mark.parametrize("form", ["svg", "html"])
def test_a_picture_of_the_root_quotes_the_accuracy_that_grow_does(cart, form):
    pd.DataFrame({"x": [1] * 31, "y": ["a", "b"] * 15 + ["b"]}).to_csv("d.csv", index=False)
    done = cart("grow", "d.csv")
    assert done.json["held_out"]["accuracy"] < 0.5
    assert "accuracy 51.6%" in done.err
    assert "51.6%." in re.sub("</?span>", "", cart("export", "-", "--format", form, stdin=done.out).out)


def test_the_advice_for_a_root_keeps_the_leaves_that_were_grown(cart):
    pd.DataFrame({"x": range(60), "y": [row * 37 % 11 % 2 + row % 2 / 2 for row in range(60)]}).to_csv(
        "d.csv", index=False
    )
    said = cart("grow", "d.csv").err
    grown, advice = re.search(r"of (\d+) leaves and kept 1\..*cart grow (.*) keeps them all", said, re.DOTALL).groups()
    assert len(cart("grow", "d.csv", *advice.split()).json["nodes"]) == 2 * int(grown) - 1
