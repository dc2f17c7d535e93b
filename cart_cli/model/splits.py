"""Splits: the questions that send a row left or right, as parallel arrays."""

from dataclasses import fields
from enum import IntEnum
from typing import Any, Self

import numpy as np

from cart_cli.model.arrays import Array, Bools, Columns, Floats, Ints, Ragged, offsets, record


class SplitKind(IntEnum):
    """What a split asks of a row. A leaf asks nothing."""

    LEAF = 0
    THRESHOLD = 1
    SUBSET = 2
    LINEAR = 3
    IS_MISSING = 4


class Side(IntEnum):
    """Where a split sends some rows, if it has a place for them."""

    NONE = 0
    LEFT = 1
    RIGHT = 2

    @classmethod
    def of(cls, left: Bools | bool, known: Bools | bool) -> Array:
        return (np.where(left, cls.LEFT, cls.RIGHT) * known).astype(np.int8)


@record
class Splits(Columns):
    """Some splits. Every array is (splits,), and a field that a kind does not use holds 0 or no pairs.

    THRESHOLD: a `feature` at most `threshold` goes left, or right if `reversed`.
    SUBSET: `levels` pairs the levels of `feature`, ascending, with 1 for left or 0 for right.
    LINEAR: `terms` pairs features, ascending, with coefficients. The products are added in that order, and a sum at
    most `threshold` goes left. A sum that is NaN counts as missing.
    IS_MISSING: a row that has the `feature` goes right, and its `gap_side` is left.

    `gap_side` is the `Side` that was learned for a missing value.
    """

    kind: Array
    feature: Ints
    threshold: Floats
    reversed: Bools
    levels: Ragged
    terms: Ragged
    gap_side: Array

    @classmethod
    def of(cls, splits: "Splits", **more: Any) -> Self:
        """The same splits in this kind of table. The fields that are not given in `more` are taken from theirs."""
        return cls(
            **{field.name: getattr(splits, field.name) for field in fields(cls) if field.name not in more}, **more
        )

    def of_kind(self, kind: SplitKind) -> Ints:
        return np.flatnonzero(self.kind == kind)

    def features_used(self, count: int) -> Bools:
        """Which of `count` features any of these splits asks for."""
        used = np.zeros(count, bool)
        used[self.feature[(self.kind != SplitKind.LEAF) & (self.kind != SplitKind.LINEAR)]] = True
        used[self.terms.keys] = True
        return used


@record
class NodeSplits(Splits):
    """The split of each node.

    `worth` is what a regularized tree credits the split with, after the price of its choice.
    `gaps` counts the node's training rows that lacked the value.
    `unseen_side` is the `Side` for a level that is not among the split's.
    `missing_left` is the side for a row that nothing else can place.
    """

    gain: Floats
    worth: Floats
    gaps: Ints
    unseen_side: Array
    missing_left: Bools


@record
class Alternatives(Splits):
    """Further splits of some nodes, in order of `node`, and the best of a node first."""

    node: Ints

    def bounds(self, nodes: int) -> Ints:
        """Node i has the entries bounds[i]:bounds[i + 1]."""
        return offsets(np.bincount(self.node, minlength=nodes))

    def renumbered(self, new_ids: Ints) -> Self:
        """For a tree whose node i has become new_ids[i]. An id of -1 drops the node's entries."""
        node = new_ids[self.node]
        kept = np.flatnonzero(node >= 0)
        return self.but(node=node).take(kept[node[kept].argsort(kind="stable")])


@record
class Surrogates(Alternatives):
    """The splits that stand in for a node's own, where a row cannot answer that."""

    agreement: Floats
    adjusted: Floats


@record
class Competitors(Alternatives):
    """The best split on each of the features that came next. They route no row."""

    gain: Floats
