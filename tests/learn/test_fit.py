"""What a fitted tree promises, on tables that are degenerate, extreme or merely noisy."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from oracle import route
from tables import dataset_of, grown, questions, saved, signal_table

from cart_cli.learn import cross_validation
from cart_cli.learn.fit import fit
from cart_cli.learn.predict import Predictor
from cart_cli.model.file.read import parse_tree
from cart_cli.model.file.write import tree_text
from cart_cli.model.settings import Settings

each_method = pytest.mark.parametrize("method", ["classic", "regularized"])


def by_default(criterion, **options):
    return replace(Settings(criterion, method="regularized", prune="auto", folds=5), **options)


RISING = list(map(float, range(30)))
NOTHING_TO_SPLIT = {
    "one row": ("squared-error", [[1.0]], [2.0]),
    "one count": ("poisson", [[1.0]], [2.0]),
    "constant columns": ("squared-error", [[3.0] * 3, [None] * 3, ["k"] * 3], [1.0, 2.0, 4.0]),
    "constant target": ("squared-error", [RISING], [0.1] * 30),
    "one class": ("entropy", [RISING], ["a"] * 30),
    "no events": ("poisson", [RISING], [0.0] * 30),
    "one rate": ("poisson", [RISING], [3.0] * 30),
}


@each_method
@pytest.mark.parametrize("case", NOTHING_TO_SPLIT)
def test_nothing_to_split_gives_one_leaf(case, method):
    criterion, columns, y = NOTHING_TO_SPLIT[case]
    document = grown(columns, y, by_default(criterion, method=method, surrogates=5, competitors=2, linear=True))
    (root,) = document["nodes"]
    assert (root["n"], document["importance"]) == (len(y), {})
    assert root["prediction"] == (y[0] if len(set(y)) == 1 else pytest.approx(np.mean(y)))


def test_six_rows_with_a_clean_step_are_split():
    nodes = grown([RISING[:6]], [1.0] * 3 + [10.0] * 3, by_default("squared-error", folds=10))["nodes"]
    assert [node.get("threshold") for node in nodes] == [2.5, None, None]


@pytest.mark.parametrize("criterion", ["squared-error", "entropy", "poisson"])
def test_noise_mostly_leaves_the_root_alone(criterion):
    sizes = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        y = rng.poisson(1, 300) * 1.0
        target = np.where(y > 0, "a", "b") if criterion == "entropy" else y
        sizes.append(fit(dataset_of(rng.random((4, 300)).tolist(), target.tolist()), by_default(criterion)).tree.leaves)
    assert sizes.count(1) >= 8


def test_counts_with_extra_variance_do_not_overgrow():
    sizes = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x, exposure = rng.random((5, 3000)), rng.uniform(0.1, 2, 3000)
        y = rng.poisson(exposure * np.where(x[0] > 0.5, 12, 4) * rng.gamma(0.3, 1 / 0.3, 3000)) * 1.0
        nodes = grown(x.tolist(), y.tolist(), by_default("poisson"), exposure=exposure)["nodes"]
        assert (nodes[0]["feature"], nodes[0]["threshold"]) == ("x0", pytest.approx(0.5, abs=0.03))
        sizes.append(len(nodes) // 2 + 1)
    assert max(sizes) <= 4


@each_method
def test_a_lone_event_leaves_no_rate_at_0(method):
    document = grown([RISING], [0.0] * 29 + [1.0], by_default("poisson", method=method, prune="none"))
    assert len(document["nodes"]) == 3
    assert min(node["prediction"] for node in document["nodes"]) > 0
    assert max(step["cv_risk"] for step in document["pruning"]) < 1  # One fold is grown on no event at all.


def test_the_strength_is_chosen_at_a_size_that_the_sequence_skips():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=(2, 200)) * 1.0
    y = 10 * x[0] * x[1] + rng.standard_normal(200)
    document = grown(x.tolist(), y.tolist(), by_default("squared-error", prune="none", leaves=2))
    assert [step["leaves"] for step in document["pruning"]][:2] == [1, 3]
    assert document["nodes"][1]["prediction"] == pytest.approx(document["nodes"][1]["mean"], abs=0.5)


@each_method
@pytest.mark.parametrize(
    ("target", "weight"), [(1e300, 1), (1e-300, 1), (1, 1e300), (1, 1e-300), (1e300, 1e300), (1e-300, 1e-300)]
)
def test_extreme_units_scale_the_predictions_and_nothing_else(target, weight, method):
    rng = random.Random(7)
    columns, y = signal_table(rng, "squared-error", 150)
    weights, settings = [rng.uniform(1, 3) for _ in y], by_default("squared-error", method=method, competitors=1)
    plain = fit(dataset_of(columns, y, weights), settings)
    scaled = fit(dataset_of(columns, [v * target for v in y], [w * weight for w in weights]), settings)
    tree = parse_tree("".join(tree_text(scaled.tree)), "tree.json")
    assert plain.tree.leaves > 1
    assert (questions(saved(tree)), tree.settings.shrinkage) == (
        questions(saved(plain.tree)),
        plain.tree.settings.shrinkage,
    )
    np.testing.assert_allclose(tree.nodes.prediction / target, plain.tree.nodes.prediction)
    np.testing.assert_allclose(scaled.held_out.predictions.prediction / target, plain.held_out.predictions.prediction)


@pytest.mark.parametrize("criterion", ["entropy", "poisson"])
@pytest.mark.parametrize("weight", [1e300, 1e-300])
def test_extreme_weights_change_no_regularized_prediction(criterion, weight):
    rng = random.Random(7)
    columns, y = signal_table(rng, criterion, 150)
    weights = [rng.uniform(1, 3) for _ in y]
    plain, scaled = (grown(columns, y, by_default(criterion), [w * unit for w in weights]) for unit in (1, weight))
    key = "probabilities" if criterion == "entropy" else "prediction"
    assert len(plain["nodes"]) > 1
    np.testing.assert_allclose(*([node[key] for node in each["nodes"]] for each in (plain, scaled)))


@pytest.mark.parametrize("criterion", ["squared-error", "entropy", "poisson"])
def test_a_sum_with_gaps_and_infinities_routes_the_rows_that_it_counted(criterion):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((3, 600))
    above = x[0] + x[1] > 0
    y = np.where(above, "a", "b") if criterion == "entropy" else rng.poisson(1 + 9 * above) * 1.0
    x[0, :60], x[1, 50:90], x[0, 100:103], x[1, 102:105] = np.nan, np.nan, math.inf, -math.inf
    dataset = dataset_of(x.tolist(), y.tolist())
    tree = fit(dataset, by_default(criterion, linear=True)).tree
    root = saved(tree)["nodes"][0]
    assert root["coefficients"] == pytest.approx({"x0": 1, "x1": 1}, abs=0.15)
    assert root["gaps"] == 91  # The two infinities of one row have no sum.
    reached = np.bincount(Predictor(tree).leaves(dataset.x), minlength=tree.size)
    assert reached.tolist() == (tree.nodes.n * (tree.right == 0)).tolist()


@each_method
def test_new_rows_with_gaps_and_unseen_levels_go_where_the_file_says(method):
    for seed in range(10):
        rng = random.Random(seed)
        columns, y = signal_table(rng, "squared-error", 60)
        dataset = dataset_of(columns, y)
        tree = fit(dataset, Settings("squared-error", method=method, surrogates=rng.choice([0, 2]))).tree
        nodes, levels = saved(tree)["nodes"], [*dataset.schema.features[2].levels, "new"]
        new = [
            [rng.choice([None, rng.choice(each), rng.choice(each)]) for _ in range(100)]
            for each in (*columns[:2], levels)
        ]
        x = np.array([*new[:2], [level and levels.index(level) for level in new[2]]], float)
        expected = [route(nodes, {"x0": a, "x1": b, "x2": c})[-1]["id"] for a, b, c in zip(*new, strict=True)]
        assert Predictor(tree).leaves(x).tolist() == expected


@pytest.mark.parametrize(
    ("rare", "options", "folds"),
    [(500, {}, 2), (100, {}, 4), (20, {}, 10), (500, {"all_folds": True}, 10), (500, {"method": "classic"}, 10)],
)
def test_a_large_table_grows_only_the_folds_that_it_needs(rare, options, folds, monkeypatch):
    monkeypatch.setattr(cross_validation, "ENOUGH_ROWS", 200)
    monkeypatch.setattr(cross_validation, "ENOUGH_OF_RARER_CLASS", 40)
    x = np.random.default_rng(0).random((1, 1000))
    dataset = dataset_of(x.tolist(), ["a"] * rare + ["b"] * (1000 - rare))
    result = fit(dataset, by_default("entropy", folds=10, depth=3, **options))
    held_out = result.held_out
    assert np.bincount(held_out.fold).tolist() == [0] * (10 - folds) + [100] * folds
    if result.tree.settings.regularized:
        probabilities = held_out.predictions.probabilities[held_out.predictions.leaf]
        brier = np.square(probabilities - np.eye(2)[dataset.y[held_out.rows]]).sum(axis=1).mean()
        table = result.tree.pruning
        assert table.cv_risk[table.leaves == result.tree.leaves] == pytest.approx([brier])
