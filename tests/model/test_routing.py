"""The router's lookups and sums, against plain loops."""

import numpy as np
import pytest

from cart_cli.model import routing
from cart_cli.model.arrays import Ragged
from cart_cli.model.splits import SplitKind, Splits


def ragged(lists):
    triples = [(item, key, value) for item, pairs in enumerate(lists) for key, value in sorted(pairs.items())]
    item, keys, values = map(np.array, zip(*triples, strict=True))
    return Ragged(item, keys, values.astype(float), len(lists))


@pytest.mark.parametrize("most_cells", [0, 1000], ids=["binary search", "table"])
def test_each_level_goes_to_its_side_and_any_other_cannot_answer(monkeypatch, most_cells):
    monkeypatch.setattr(routing, "MOST_TABLE_CELLS", most_cells)
    sides = [{0: 1, 2: 0}, {0: 0, 1: 1, 4: 1}, {3: 1, 4: 0}]
    splits = Splits.blank(3, kind=np.full(3, SplitKind.SUBSET, np.int8), levels=ragged(sides))
    levels = [*range(9), np.nan]
    for split, own in enumerate(sides):
        left, unanswered = routing.Asker(splits).ask(np.full(10, split), np.array([levels]), np.arange(10))
        assert np.where(unanswered, None, left).tolist() == [own.get(level) for level in levels]


def test_sums_of_any_length_add_their_terms_in_order():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((6, 50)) * 10.0 ** rng.integers(-8, 8, (6, 1))
    terms = [{f: rng.normal() for f in rng.permutation(6)[:count]} for count in (2, 0, 6, 3, 2)]
    rows, item = rng.permutation(50), rng.integers(5, size=50)
    expected = [0.0] * 50
    for place in range(50):
        for feature, coefficient in sorted(terms[item[place]].items()):
            expected[place] += coefficient * x[feature, rows[place]]
    assert routing.linear_sums(x, rows, ragged(terms), item).tolist() == expected
