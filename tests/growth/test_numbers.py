"""Doubles at their most awkward: sorting them, and the thresholds between them."""

import math
import random

import numpy as np
import pytest
from oracle import Oracle, midpoint
from oracle_regularized import RegularizedOracle, short_threshold
from tables import CRITERIA, grown

from cart_cli.growth.features.presort import sort_values
from cart_cli.growth.search.candidates import Candidates
from cart_cli.growth.thresholds import decimal_midpoints, with_thresholds
from cart_cli.growth.workers import SERIAL
from cart_cli.model.schema import DAY, Feature
from cart_cli.model.settings import Settings
from cart_cli.model.splits import SplitKind

VALUES = {
    "tiny": [k * 1e-300 for k in range(-2, 4)],
    "subnormal": [k * 5e-324 for k in range(-2, 4)],
    "huge": [-1.7e308, -1e308, 1.1e308, 1.3e308, 1.7e308],
    "neighbours": [1 + k * 2.0**-52 for k in range(6)],
    "timestamps": [1_700_000_000.0 + k for k in range(6)],
    "large and whole": [2.0**53 + 2 * k for k in range(4)],
    "infinite": [-math.inf, -1.0, -0.0, 0.0, 2.5, math.inf],
    "only infinite": [-math.inf, math.inf],
}


@pytest.mark.parametrize("kind", VALUES)
def test_awkward_features_get_the_exact_tree(kind, path):
    for criterion in CRITERIA:
        rng = random.Random(criterion)
        columns = [rng.choices(VALUES[kind], k=18) for _ in range(2)]
        y = rng.choices([0.0, 1.0, 5.0] if criterion == "squared-error" else "ABC", k=18)
        Oracle(columns, y, Settings(criterion)).check(grown(columns, y, Settings(criterion))["nodes"])


@pytest.mark.parametrize("kind", VALUES)
def test_awkward_features_with_gaps_get_the_regularized_tree(kind, path):
    settings = Settings("entropy", method="regularized", shrinkage=5.0, surrogates=1, competitors=1)
    rng = random.Random(path)
    columns, y = [rng.choices(VALUES[kind] + gaps, k=30) for gaps in ([], [None])], rng.choices("ABC", k=30)
    RegularizedOracle(columns, y, settings, number=float).check(grown(columns, y, settings)["nodes"])


SPREADS = {
    "whole": lambda rng: float(rng.randint(-3000, 3000)),
    "cents": lambda rng: round(rng.gauss(0, 20), 2),
    "doubles": lambda rng: rng.gauss(30, 10),
    "orders of magnitude": lambda rng: rng.choice([-1, 1]) * float(f"{rng.randint(1, 99)}e{rng.randint(-3, 3)}"),
    "minute": lambda rng: float(f"{rng.randint(1, 9999)}e-40"),
    "extremes": lambda rng: float(f"{rng.random():.3}e{rng.choice([-320, -300, 300, 308])}"),
    "large and whole": lambda rng: 1.7e12 + rng.randint(-900, 900),
}


@pytest.mark.parametrize("spread", SPREADS)
def test_short_thresholds_are_those_of_a_search_through_the_decimals(spread):
    # Each column has two values, and is a competitor at the root.
    rng = random.Random(spread)
    values = sorted({SPREADS[spread](rng) for _ in range(60)})
    pairs = [[low, high] for step in (1, 3, 30) for low, high in zip(values, values[step:], strict=False)]
    root = grown(pairs, [0.0, 1.0], Settings("squared-error", method="regularized", competitors=len(pairs)))["nodes"][0]
    found = [split["threshold"] for split in (root, *root["competitors"])]
    assert [(*pair, t) for pair, t in zip(pairs, found, strict=True) if t != short_threshold(*pair)] == []


@pytest.mark.parametrize(
    "values", [[1e-12, 3e-12, 7e-12], [1e10 + 0.1, 1e10 + 0.3, 1e10 + 0.8], [0.1, 0.2, 0.4, 1e100]]
)
def test_awkward_targets_get_the_exact_tree(values, path):
    for seed in range(4):
        rng = random.Random(seed)
        columns, y = [[float(rng.randrange(8)) for _ in range(20)] for _ in range(3)], rng.choices(values, k=20)
        Oracle(columns, y, Settings("squared-error")).check(grown(columns, y, Settings("squared-error"))["nodes"])


def test_sorting_agrees_with_numpy_where_only_the_last_bits_differ():
    rng = np.random.default_rng(0)
    x = np.array(
        [1 + rng.integers(900, size=3000) * 2.0**-52, -1e15 - rng.permutation(3000), rng.standard_normal(3000)]
    )
    x[2, ::7], x[2, 1::7] = np.nan, -np.nan
    order, repeats, gaps = sort_values(x)
    expected = np.sort(x, axis=1)
    np.testing.assert_array_equal(np.take_along_axis(x, order, axis=1), expected)
    np.testing.assert_array_equal(repeats[:, 1:], expected[:, 1:] == expected[:, :-1])
    assert gaps.tolist() == [False, False, True]


def test_midpoints_are_those_of_the_printed_decimals():
    rng = np.random.default_rng(0)
    size = 10.0 ** rng.integers(-9, 18, 4000)
    edges = np.concatenate([2.0 ** np.arange(-30, 60), 10.0 ** np.arange(-9, 18)])
    families = [
        rng.standard_normal(4000) * size,
        rng.standard_normal(4000),
        rng.standard_normal(4000).astype(np.float32),
        *(rng.standard_normal(2000).round(places) for places in (1, 3, 15)),
        np.concatenate([edges, np.nextafter(edges, 0), np.nextafter(edges, np.inf), edges * 1.1]),
    ]
    for family in families:
        values = np.unique(family.astype(float))
        for step in (1, 2, 17):
            low, high = values[:-step], values[step:]
            assert decimal_midpoints(low, high).tolist() == list(map(midpoint, low.tolist(), high.tolist()))


@pytest.mark.parametrize(
    ("timed", "low", "high", "expected"),
    [
        (False, DAY, 4 * DAY, 2 * DAY),
        (False, -2 * DAY, -DAY, -2 * DAY),
        (True, 10, 13, 11),
        (True, 10.25, 10.75, 10.25),
    ],
)
def test_date_thresholds_round_down(timed, low, high, expected):
    features = (Feature("when", "date", timed=timed),)
    cut = Candidates.blank(1, kind=np.array([SplitKind.THRESHOLD]), threshold=np.r_[low * 1.0], high=np.r_[high * 1.0])
    assert with_thresholds(cut, features, decimal_midpoints, SERIAL).threshold == [expected]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("rows", [46_340, 92_676, 92_684, 140_000])
def test_sums_near_the_limit_of_int32_do_not_overflow(rows, classes):
    # Classes in blocks along x give the largest running sums that a node of this size can have.
    y = [f"class {row * classes // rows}" for row in range(rows)]
    root, *_ = grown([list(map(float, range(rows)))], y, Settings("gini", depth=1))["nodes"]
    assert root["gain"] == pytest.approx(rows / classes, rel=1e-12)
    assert (root["threshold"] + 0.5) % (rows // classes) == 0
