"""Gains for many classes, from how much of its own class lies before and after each row."""

import numpy as np

from cart_cli.growth.criteria import RunningCriterion, Sides
from cart_cli.growth.segments import stable_order
from cart_cli.growth.target import Target
from cart_cli.model.arrays import Array, Floats, Ints


def running_gain(
    target: Target, criterion: RunningCriterion, sides: Sides, label: Array, weight: Array | None
) -> Floats:
    """`label` (features, n) is in each feature's order, and so is `weight`, which is 0 for a missing value."""
    segments, groups = target.segments, target.class_groups
    by_class = stable_order(label, target.classes)
    if len(label) > 1:
        by_class += np.arange(len(label))[:, None] * segments.length

    def in_feature_order(values: Ints) -> Ints:
        placed = np.empty(label.size, np.int64)
        placed[by_class] = values
        return placed.reshape(label.shape)

    if weight is None:
        before, after = groups.position, groups.split_sizes[1]
        earlier = segments.position
    else:
        grouped = weight.take(by_class)
        before, after = groups.split(grouped)
        before -= grouped
        earlier = sides.left - weight

    def score(side: int, same: Ints, held: Ints) -> Floats:
        steps = criterion.step(
            sides, None if sides.most_rows or weight is None else weight.astype(float), same, held - same
        )
        if weight is not None and sides.most_rows:
            steps *= weight
        return criterion.score(sides, segments.after(steps) if side else segments.upto(steps), side)

    gain = score(0, in_feature_order(before), earlier)
    whole = segments.spread(gain.take(segments.last, axis=1))
    gain += score(1, in_feature_order(after), sides.right)
    return np.subtract(whole, gain, out=gain)
