"""Surrogate splits: for each other feature, the split that best mimics the chosen one."""

from collections.abc import Callable

import numpy as np

from cart_cli.growth.batch import Batch
from cart_cli.growth.families.criteria import ChildWeights, Criterion, Sums
from cart_cli.growth.families.statistics import (
    Gains,
    Histogram,
    RowStatistics,
    ValueStatistics,
    by_label,
    gathered,
    integer_weights,
)
from cart_cli.growth.features.groups import Binned
from cart_cli.growth.lazy import lazy
from cart_cli.growth.search.candidates import NO_CANDIDATES, Candidates, on_other_features, ranked
from cart_cli.growth.search.categorical import LevelHistogram
from cart_cli.growth.search.sieves import BestPerFeature
from cart_cli.growth.segments import Segments
from cart_cli.growth.workers import Workers
from cart_cli.model.arrays import Array, Bools, Floats, Ints, record
from cart_cli.model.settings import TIE
from cart_cli.model.splits import Side, Surrogates

LEAST_VOTERS = 2


@record
class SurrogateCandidates(Candidates, Surrogates):
    """Surrogates whose thresholds are not yet settled."""


NO_SURROGATES = SurrogateCandidates.blank()


class Vote:
    """Where the rows that could answer their node's split went.

    Per node, in integer units: `total` is the voters' weight V, and `majority` that of the heavier side, M.
    """

    def __init__(self, segments: Segments, weights: Floats | None, left: Bools, voter: Bools) -> None:
        weight, _ = integer_weights(weights, segments)
        self.weighted = weight is not None
        self.weight: Array = voter if weight is None else weight * voter
        self.for_left = self.weight * left
        self.total = segments.sum(self.weight)
        to_left = segments.sum(self.for_left)
        self.majority_left = to_left >= (self.total - to_left) * (1 - TIE)
        self.majority = np.maximum(to_left, self.total - to_left)


class Agreement(Criterion):
    """The weight that a cut, in its better direction, sends where the chosen split did."""

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        ((left, right),) = sums
        twice = left - right
        np.abs(twice, out=twice)
        twice += children.left
        twice += children.right
        return np.multiply(twice, 0.5, dtype=float)


class _Ballots(ValueStatistics):
    """The statistic is +w for a row that went left, and -w for one that went right.

    It is 0 for a row that could not answer, which counts towards no side.
    """

    def scan(self, order: Ints, present: Bools | None) -> Gains:
        value = gathered(self.value, order, present)
        children = self._children(self.segments, value != 0, None if self.weight is None else np.abs(value))
        return self._gains(children, [self.segments.split(value)], self._perfect_by_row)

    @lazy
    def _choice(self) -> Array:
        """Each row's vote as a label: 0 for right, 1 for none and 2 for left."""
        return np.sign(self.value) + 1

    def histogram(self, cell: Ints, size: int, places: Array | None = None) -> tuple[Ints, Histogram]:
        counts, (right, _, left) = by_label(self._choice, 3, self.weight, cell, size, places)
        return counts.sum(axis=0), Histogram(counts[0] + counts[2], left + right, (left - right)[None])

    def _gains(self, children: ChildWeights, sums: Sums, perfect: Callable[[], Floats]) -> Gains:
        ((left, right),) = sums
        return super()._gains(children, [(left, right)], perfect)._replace(reversed=left < right)


def find_surrogates(batch: Batch, vote: Vote, best: Candidates, most: int, workers: Workers) -> SurrogateCandidates:
    """At most so many for each of the `best` splits, in order of use. A split with a side for gaps needs none."""
    if not most or not len(best := best.take(np.flatnonzero(best.gap_side == Side.NONE))):
        return NO_SURROGATES
    total = vote.total.astype(float)
    ballots = _Ballots(
        segments=batch.segments,
        criterion=Agreement(),
        min_leaf=LEAST_VOTERS,
        weight=vote.weight if vote.weighted else None,
        score=total,
        unit=np.ones(len(total)),
        value=np.int8(2) * vote.for_left - vote.weight,  # Without weights, a byte for each row.
    )
    tolerance = TIE * total
    needed = vote.majority + tolerance

    def by_level(statistics: RowStatistics, group: Binned) -> Candidates:
        """Each level goes where most of its voters went."""
        levels = LevelHistogram.of(statistics, group)
        segments = levels.segments
        if not segments.count:
            return NO_CANDIDATES
        rows, weight, (lead,) = levels.cells
        tied = np.abs(lead) <= TIE * weight
        left = np.where(tied, segments.spread(vote.majority_left[levels.node]), lead > 0)
        agreeing = segments.sum((weight + np.where(left, lead, -lead)) // 2).astype(float)
        voters = np.minimum(segments.sum(rows * left), segments.sum(rows * ~left))
        useful = (voters >= LEAST_VOTERS) & (agreeing > needed[levels.node])
        return levels.candidates(np.flatnonzero(useful), agreeing, left)

    found = batch.search(ballots, BestPerFeature(tolerance, needed), by_level, workers)
    eligible = (found.gain > needed[found.node]) & on_other_features(found, best, len(total))
    kept = ranked(found, eligible, found.gain, tolerance, most)
    total, majority = total[kept.node], vote.majority[kept.node]
    adjusted = (kept.gain - majority) / (total - majority)
    return SurrogateCandidates(**vars(kept), agreement=kept.gain / total, adjusted=adjusted)
