"""Finds copies of rows, as oversampling or a bad join leaves, and tells them from rows that are alike by chance.

A pattern is a distinct row: its features and its target. Where columns have few values, patterns recur by chance, but
then there are also patterns that differ in just one column. Copies recur without such neighbours.
"""

from collections.abc import Iterator

import numpy as np

from cart_cli.learn.estimates.sampling import strata_of, stratified_sample
from cart_cli.model.arrays import Array, Bools, Floats, Ints
from cart_cli.model.dataset import Dataset

# Fewer patterns than this are a list of cases, not a sample of individuals.
FEWEST_PATTERNS = 20
# Chance is estimated only roughly, so the patterns that recur must exceed it by this factor, and then by this many.
MARGIN = 3
FEW = 4
# This many patterns of a class are enough to judge its rate of chance.
PROBES = 2000
# A pattern with this share of the rows, and this many times the usual number of copies, is a kind of row (such as the
# customers who did nothing), and every fold should have some.
COMMON_SHARE = 0.05
COMMON_FACTOR = 10

_ODD_MULTIPLIER = 0x9E3779B97F4A7C15


def find_copies(dataset: Dataset) -> Ints | None:
    """Number the rows from 0, so that only copies of each other share a number. None if there are no copies."""
    columns = [*dataset.x, dataset.y]
    keys = np.zeros(len(dataset.y), np.uint64)
    for index, column in enumerate(columns):
        keys += _hashed(column, index)
    ordered = np.sort(keys)
    if np.count_nonzero(ordered[1:] == ordered[:-1]) <= FEW:
        return None

    _, first, pattern, size = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    if len(first) < FEWEST_PATTERNS:
        return None
    common = size > max(COMMON_SHARE * len(keys), COMMON_FACTOR * np.median(size[size > 1]))
    strata = strata_of(dataset)[first]
    probes, stands_for = stratified_sample(strata, PROBES)
    copied = (size > 1) & ~common
    recurring = np.bincount(strata, copied)
    for repeats in _repeats_by_chance(columns, keys, first, probes):
        expected = np.bincount(strata[probes], -np.expm1(-repeats) * stands_for, len(recurring))
        # Oversampling shows in one class, and a bad join perhaps only in all of them together.
        copied &= _beyond_chance(recurring, expected)[strata] | _beyond_chance(recurring.sum(), expected.sum())
        if not copied.any():
            return None
    original = np.where(copied[pattern], first[pattern], np.arange(len(keys)))
    is_original = original == np.arange(len(keys))
    return (is_original.cumsum() - 1)[original]


def _hashed(values: Array, column: int) -> Array:
    """64 bits for each value of a column. A row's key is their sum, so that a column can be taken out again."""
    bits = values.view(np.uint64) + np.uint64(column * _ODD_MULTIPLIER % 2**64)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(_ODD_MULTIPLIER)
    return bits


def _repeats_by_chance(columns: list[Array], keys: Array, first: Ints, probes: Ints) -> Iterator[Floats]:
    """Several estimates of how many more rows would have each probed pattern if nothing were copied.

    `first` is a row of each pattern. Values are counted among patterns, not rows, so that copies do not count.
    """
    keys = keys[first]
    if_independent = np.full(len(probes), float(len(columns[0])))
    for index, column in enumerate(columns):
        hashes = _hashed(column[first], index)
        alike = _matches(hashes, probes)
        if_independent *= alike / len(first)
        # Patterns that differ only in this column have another value there. The odds of this value give the rest.
        neighbours = _matches(keys - hashes, probes) - 1
        yield neighbours * (alike - 1) / np.maximum(len(first) - alike, 1)
    yield if_independent


def _matches(keys: Array, probes: Ints) -> Ints:
    """How many keys equal each probed one, itself included."""
    ordered = np.sort(keys)
    sought, index = np.unique(keys[probes], return_inverse=True)  # Keys in order are found several times sooner.
    return (ordered.searchsorted(sought, "right") - ordered.searchsorted(sought, "left"))[index]


def _beyond_chance(recurring: Array, expected: Array) -> Bools:
    return recurring > MARGIN * expected + FEW
