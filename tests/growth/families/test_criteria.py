"""Each criterion's gain from integer sums, against its definition in fractions."""

import numpy as np
import pytest
from oracle import Oracle

from cart_cli.growth.families.criteria import CLASS_CRITERIA, ChildWeights, SquaredError
from cart_cli.growth.families.running import RunningGain
from cart_cli.growth.segments import Segments
from cart_cli.model.settings import Settings

ROWS = 30
NODE = Segments(np.array([ROWS]))


def expected_gains(criterion, y, weights):
    oracle = Oracle([], y, Settings(criterion), weights.tolist())
    return pytest.approx([float(oracle.gain([*range(cut)], [*range(cut, ROWS)])) for cut in range(1, ROWS)], abs=1e-9)


def children_of(weights, most_rows):
    return ChildWeights(*NODE.split(weights), np.ones(ROWS, bool), most_rows)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", CLASS_CRITERIA)
def test_class_criteria(name, weighted):
    rng = np.random.default_rng(0)
    label, weights = rng.integers(5, size=ROWS), rng.integers(1, 9 if weighted else 2, ROWS)
    criterion, children = CLASS_CRITERIA[name], children_of(weights, 0 if weighted else ROWS)
    expected = expected_gains(name, list(map(str, label)), weights)
    assert criterion.gain(children, (NODE.split((label == k) * weights) for k in range(5)))[:-1] == expected
    if criterion.running:
        running = RunningGain(criterion.running, NODE, label)
        assert running.gain(children, label[None], weights[None] if weighted else None)[0, :-1] == expected


def test_squared_error_from_any_sums_and_from_centred_ones():
    y, ones = np.random.default_rng(0).integers(-9, 9, ROWS), np.ones(ROWS, int)
    y[-1] -= y.sum()
    expected = expected_gains("squared-error", y.tolist(), ones)
    assert SquaredError().gain(children_of(ones, ROWS), [NODE.split(y + 1000)])[:-1] == expected
    assert SquaredError.centred_gain(children_of(ones, ROWS).balance, y.cumsum())[:-1] == expected
