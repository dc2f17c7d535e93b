"""Gains for many classes in one pass, from how much of its own class lies before and after each row."""

import numpy as np

from cart_cli.growth.families.criteria import ChildWeights, RunningCriterion
from cart_cli.growth.lazy import lazy
from cart_cli.growth.segments import Segments
from cart_cli.model.arrays import Array, Floats, Ints


class RunningGain:
    """Scores the cuts of a batch of nodes, whose rows have these labels in order of place."""

    def __init__(self, criterion: RunningCriterion, segments: Segments, label: Array) -> None:
        self.criterion = criterion
        self.segments = segments
        # The runs of one class in one node, were the rows sorted by class.
        sizes = np.bincount(label * np.int64(segments.count) + segments.index)
        self.runs = Segments(sizes[sizes > 0])

    def gain(self, children: ChildWeights, label: Array, weight: Array | None) -> Floats:
        """`label` (members, n) is in each member's order, and so is `weight`, which is 0 for a missing value."""
        segments, criterion = self.segments, self.criterion
        before, after = self._own_class(label, weight)
        real_weight = None if weight is None or children.most_rows else weight.astype(float)

        def steps(same: Array, held: Array) -> Array:
            added = criterion.step(children, real_weight, same, held)
            return added if weight is None or real_weight is not None else np.multiply(added, weight, out=added)

        left = steps(before, segments.position if weight is None else children.left - weight)
        right = steps(after, children.right)
        # A node's steps add up to the same in any order. With no gaps or weights, that is so for every member at once.
        distinct = slice(1 if weight is None else None)
        totals = None if real_weight is not None else segments.sum(left[distinct])
        scores = criterion.score(children, segments.upto(left, totals), 0)
        whole = scores[distinct].take(segments.last, axis=1)
        scores += criterion.score(children, segments.after(right, totals), 1)
        return np.subtract(segments.spread(whole), scores, out=scores)

    @lazy
    def _neighbours(self) -> Ints:
        """How many rows of its run come before and after each: two int32 in one, to move as one."""
        return np.column_stack([self.runs.position, self.runs.split_sizes[1]]).view(np.int64).ravel()

    def _own_class(self, label: Array, weight: Array | None) -> tuple[Array, Array]:
        """The weight of each row's class in its node, before the row and after it."""
        by_class = label.argsort(kind="stable")  # Labels are narrow integers, so this is a radix sort.
        if len(label) > 1:
            by_class += np.arange(0, label.size, label.shape[1])[:, None]

        def in_feature_order(values: Ints) -> Ints:
            placed = np.empty(label.size, np.int64)
            placed[by_class.ravel()] = np.broadcast_to(values, label.shape).ravel()
            return placed.reshape(label.shape)

        if weight is None:
            pairs = in_feature_order(self._neighbours).view(np.int32)
            return pairs[:, ::2], pairs[:, 1::2]
        grouped = weight.take(by_class)
        upto, after = self.runs.split(grouped)
        upto -= grouped
        return in_feature_order(upto), in_feature_order(after)
