"""What a search adds up: statistics of rows, as integers, so that their sums are exact in any order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cart_cli.growth.families.criteria import ChildWeights, Criterion, SquaredError, Sums
from cart_cli.growth.families.evidence import credibility
from cart_cli.growth.families.running import RunningGain
from cart_cli.growth.lazy import lazy
from cart_cli.growth.segments import Segments, running_sum, scale_to_integers
from cart_cli.model.arrays import Array, Bools, Floats, Ints
from cart_cli.model.settings import TIE

# From this many classes on, a sort by class costs less than a pass for each.
MANY_CLASSES = 4


class Histogram(NamedTuple):
    """Sums over groups of rows, its cells.

    `rows` counts towards the least size of a child. `sums` starts with an axis for the statistics.
    """

    rows: Ints
    weight: Ints
    sums: Ints

    def map(self, change: Callable[..., Ints], *others: "Histogram") -> "Histogram":
        return Histogram(*map(change, self, *others))

    def take(self, cells: Ints) -> "Histogram":
        return self.map(lambda values: values.take(cells, axis=-1))


class Gains(NamedTuple):
    """The gain of some cuts, which is 0 where none is allowed. The other arrays broadcast to its shape.

    In a regularized search, each gain has been multiplied by its `credibility`.
    `reversed` is for surrogates, and says that the low side goes right.
    """

    gain: Floats
    allowed: Bools
    credibility: Floats | None = None
    reversed: Bools | None = None

    def only(self, allowed: Bools) -> "Gains":
        """Forbid the other cuts. The gains are overwritten."""
        return self._replace(gain=np.multiply(self.gain, allowed, out=self.gain), allowed=allowed & self.allowed)


@dataclass(kw_only=True)
class RowStatistics:
    """The rows of a batch of nodes, each node a segment.

    Per row: `weight`, which is None if all are 1.
    Per node: `score`, which gains are taken from, and `unit`, which turns both into the table's units.
    `noise` is what a cut chosen blindly would gain on average, if that is not the score per row.
    """

    segments: Segments
    criterion: Criterion
    weight: Ints | None
    score: Floats
    unit: Floats
    noise: Floats | None = None
    perfect_share: float = 1.0  # Of the score, which a perfect split gains.

    min_leaf: int = 1
    regularized: bool = False
    classes: int = 1
    two_sided: bool = True  # Ordering levels by their mean finds the best subset.

    def scan(self, order: Ints, present: Bools | None) -> Gains:
        """Score the cut after every row in `order` (members, n), but for the rows that are not `present`."""
        raise NotImplementedError

    def histogram(self, cell: Ints, size: int, places: Array | None = None) -> tuple[Ints, Histogram]:
        """Count the rows in each of `size` cells, and sum them.

        `cell`, which is overwritten, has each row's cell for several members (members, n), or that of each of `places`.
        """
        raise NotImplementedError

    def responses(self, places: Ints) -> Floats:
        """Map places (nodes, rows) to the statistics per unit of weight (nodes, statistics, rows)."""
        raise NotImplementedError

    def scan_cells(self, segments: Segments, cells: Histogram, node: Ints) -> Gains:
        """Score the cut after every cell of each segment, whose node is given."""
        children = self._children(segments, cells.rows, None if self.weight is None else cells.weight)
        return self._gains(children, map(segments.split, cells.sums), lambda: segments.spread(self.perfect[node]))

    def compare(self, left: Histogram, right: Histogram, node: Ints) -> Gains:
        """Score each pair of cells as the two children of a split of that node."""
        children = self._of_rows(left.rows, right.rows).weighing(left.weight, right.weight)
        return self._gains(children, zip(left.sums, right.sums, strict=True), lambda: self.perfect[node])

    @lazy
    def perfect(self) -> Floats:
        """Per node, the gain of a split that separates it perfectly, less rounding."""
        return self.score * (self.perfect_share - TIE)

    @lazy
    def totals(self) -> Histogram:
        """A cell for each node."""
        return self.histogram(self.segments.index.copy(), self.segments.count)[1]

    @lazy
    def _most_rows(self) -> int:
        return 0 if self.weight is not None else int(self.segments.sizes.max())

    @lazy
    def _whole_children(self) -> ChildWeights:
        """For a cut after every row, with none missing. All features share these."""
        return self._of_rows(*self.segments.split_sizes, self.segments)

    def _of_rows(self, left: Array, right: Array, segments: Segments | None = None) -> ChildWeights:
        allowed = np.minimum(left, right) >= self.min_leaf
        belief = credibility(left, right) if self.regularized else None
        return ChildWeights(left, right, allowed, self._most_rows, belief, segments)

    def _children(self, segments: Segments, rows: Array | None, weight: Array | None) -> ChildWeights:
        """From cells in order. None stands for 1 in `rows`, and for `rows` in `weight`."""
        children = self._whole_children if rows is None else self._of_rows(*segments.split(rows), segments)
        return children if weight is None else children.weighing(*segments.split(weight))

    def _perfect_by_row(self) -> Floats:
        return self.segments.spread(self.perfect)

    def _gains(self, children: ChildWeights, sums: Sums, perfect: Callable[[], Floats]) -> Gains:
        return self._credited(self.criterion.gain(children, sums), children, perfect)

    def _credited(self, gain: Floats, children: ChildWeights, perfect: Callable[[], Floats]) -> Gains:
        """A perfect split is believed in full, however few rows it cuts off. `gain` is overwritten."""
        doubted = True if children.credibility is None else (gain < perfect()) | ~children.allowed
        np.multiply(gain, children.believed, out=gain, where=doubted)
        return Gains(gain, children.allowed, children.credibility)


@dataclass(kw_only=True)
class ValueStatistics(RowStatistics):
    """One statistic per row, its `value`."""

    value: Array

    def scan(self, order: Ints, present: Bools | None) -> Gains:
        children = self._children(self.segments, present, _gathered_weights(self.weight, order, present))
        sums = self.segments.split(gathered(self.value, order, present))
        return self._gains(children, [sums], self._perfect_by_row)

    def histogram(self, cell: Ints, size: int, places: Array | None = None) -> tuple[Ints, Histogram]:
        rows = np.bincount(cell.ravel(), minlength=size)
        weight = rows if self.weight is None else _summed(self.weight, cell, size, places)
        return rows, Histogram(rows, weight, _summed(self.value, cell, size, places)[None])

    def responses(self, places: Ints) -> Floats:
        return (self.value[places] / (1.0 if self.weight is None else self.weight[places]))[:, None]


@dataclass(kw_only=True)
class Deviations(ValueStatistics):
    """Weighted deviations from the node's mean, for squared error. They sum to exactly 0 in every node."""

    def scan(self, order: Ints, present: Bools | None) -> Gains:
        if present is not None:
            return super().scan(order, present)
        children = self._children(self.segments, None, _gathered_weights(self.weight, order, None))
        left = running_sum(gathered(self.value, order, None))  # It starts afresh in each node by itself.
        if self.weight is not None:
            return self._credited(SquaredError.centred_gain(children.balance, left), children, self._perfect_by_row)
        return Gains(SquaredError.centred_gain(self._factor, left), children.allowed, children.credibility)

    @lazy
    def _factor(self) -> Floats:
        """All that a squared sum is multiplied by, which without weights is the same for every feature.

        A perfect split needs no exception here: the other cuts lose more in gain than they win in credibility.
        """
        return self._whole_children.balance * self._whole_children.believed


@dataclass(kw_only=True)
class ClassStatistics(RowStatistics):
    """A statistic per class: the weight of the rows with that `label`. Each node numbers its own classes."""

    label: Array

    def scan(self, order: Ints, present: Bools | None) -> Gains:
        label = gathered(self.label, order, None)
        weight = _gathered_weights(self.weight, order, present)
        children = self._children(self.segments, present, weight)
        amount = present if weight is None else weight
        if self._running is not None:
            return self._credited(self._running.gain(children, label, amount), children, self._perfect_by_row)
        return self._gains(children, self._class_sums(label, amount, children), self._perfect_by_row)

    def _class_sums(self, label: Array, amount: Array | None, children: ChildWeights) -> Sums:
        """The last class has what the others leave."""
        rest = children.left, children.right
        for k in range(self.classes - 1):
            left, right = self.segments.split(label == k if amount is None else (label == k) * amount)
            yield left, right
            rest = np.subtract(rest[0], left, out=left), np.subtract(rest[1], right, out=right)
        yield np.broadcast_to(rest[0], label.shape), np.broadcast_to(rest[1], label.shape)

    @lazy
    def _running(self) -> RunningGain | None:
        criterion = self.criterion.running if self.classes >= MANY_CLASSES else None
        return None if criterion is None else RunningGain(criterion, self.segments, self.label)

    def histogram(self, cell: Ints, size: int, places: Array | None = None) -> tuple[Ints, Histogram]:
        counts, weights = by_label(self.label, self.classes, self.weight, cell, size, places)
        rows = counts.sum(axis=0)
        return rows, Histogram(rows, rows if self.weight is None else weights.sum(axis=0), weights)

    def responses(self, places: Ints) -> Floats:
        return (self.label[places][:, None] == np.arange(self.classes)[:, None]).astype(float)


def integer_weights(weights: Floats | None, segments: Segments) -> tuple[Ints | None, Floats]:
    """Scale each node's weights up to integers, and give the scales. Rounding up keeps every row above 0."""
    if weights is None:
        return None, np.ones(segments.count)
    scale = scale_to_integers(segments.sum(weights))
    return np.ceil(weights * segments.spread(scale)).astype(np.int64), scale


def by_label(
    label: Array, labels: int, weight: Ints | None, cell: Ints, size: int, places: Array | None
) -> tuple[Ints, Ints]:
    """The rows and the weight (labels, size) of each label in each cell. The last three are as for `histogram`."""
    cell += (label if places is None else label.take(places)) * np.int64(size)
    counts = np.bincount(cell.ravel(), minlength=labels * size).reshape(labels, size)
    return counts, counts if weight is None else _summed(weight, cell, counts.size, places).reshape(counts.shape)


def gathered(values: Array, order: Ints, present: Bools | None) -> Array:
    """The values in this order, with 0 for the rows that are not `present`."""
    ordered = values.take(order, mode="wrap")  # No index is out of range, and this mode checks least.
    return ordered if present is None else np.multiply(ordered, present, out=ordered)


def _gathered_weights(weight: Ints | None, order: Ints, present: Bools | None) -> Ints | None:
    return None if weight is None else gathered(weight, order, present)


def _summed(values: Array, cell: Ints, size: int, places: Array | None) -> Ints:
    sums = np.zeros(size, np.int64)
    picked = (values if places is None else values.take(places)).astype(np.int64, copy=False)
    np.add.at(sums, cell.ravel(), np.broadcast_to(picked, cell.shape).ravel())
    return sums
