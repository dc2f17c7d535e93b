"""Sends rows left or right: the one router for growth, cross-validation and prediction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cart_cli.model.arrays import Array, Bools, Floats, Ints, Ragged
from cart_cli.model.splits import NodeSplits, Side, SplitKind, Splits, Surrogates
from cart_cli.model.tree import Tree


class Fallbacks(NamedTuple):
    """Each time that a row could not answer a split: the row, the node, and the `rank` of the surrogate that placed it.

    A negative rank is one of the three below.
    """

    row: Ints
    node: Ints
    rank: Ints

    @classmethod
    def join(cls, log: list["Fallbacks"]) -> "Fallbacks":
        nothing = np.empty(0, np.int64)
        return cls(*map(np.concatenate, zip((nothing,) * 3, *log, strict=True)))


BY_MAJORITY = -1
BY_GAP_SIDE = -2
BY_UNSEEN_SIDE = -3

# Few enough rows for their values to stay in cache all the way down the tree.
ROWS_AT_ONCE = 1 << 15
MOST_TABLE_CELLS = 1 << 22


def linear_sums(x: Floats, rows: Ints, terms: Ragged, item: Ints) -> Floats:
    """For each row, the sum of its item's terms. They are added in order, as the exported programs do."""
    bounds = terms.bounds()
    sizes = np.diff(bounds)
    most = int(sizes.max(initial=0))
    # With the longest sums first, the rows that have a further term are always a slice.
    order = (most - sizes).astype(np.min_scalar_type(most)).take(item).argsort(kind="stable")
    rows, item = rows.take(order), item.take(order)
    with_more = len(rows) - np.bincount(sizes.take(item)).cumsum()[:-1]
    first, columns = bounds.take(item), terms.keys * x.shape[1]
    sums = np.zeros(len(rows))
    with np.errstate(all="ignore"):
        for term, count in enumerate(with_more.tolist()):
            at = first[:count]
            sums[:count] += terms.values[term:].take(at) * x.take(columns[term:].take(at) + rows[:count])
    sums[order] = sums.copy()
    return sums


class _LevelSides:
    """The `Side` that each split has for each level.

    A table is many times quicker than a binary search, but many splits on many levels would not fit in one.
    """

    def __init__(self, levels: Ragged) -> None:
        self.width = int(levels.keys.max()) + 2  # The last column is for every level that no split lists.
        self.cells = levels.item * self.width + levels.keys
        self.sides = Side.of(levels.values > 0, True)
        self.table = None
        if levels.count * self.width <= MOST_TABLE_CELLS:
            self.table = np.zeros(levels.count * self.width, np.int8)
            self.table[self.cells] = self.sides

    def of(self, split: Ints, level: Ints) -> Array:
        cell = split * self.width + np.minimum(level, self.width - 1)
        if self.table is not None:
            return self.table.take(cell)
        found = np.minimum(self.cells.searchsorted(cell), len(self.cells) - 1)
        return self.sides.take(found) * (self.cells.take(found) == cell)


class Asker:
    """Some splits, ready to put to rows. `x` is (features, all rows), and `rows` picks from it."""

    def __init__(self, splits: Splits) -> None:
        self.splits = splits
        self.level_sides = _LevelSides(splits.levels) if len(splits.levels.item) else None
        self.any_reversed = bool(splits.reversed.any())
        self.any_is_missing = bool((splits.kind == SplitKind.IS_MISSING.value).any())

    def ask(self, asked: Ints, x: Floats, rows: Ints) -> tuple[Bools, Bools]:
        """Put one split to each row. Returns whether it goes left, and whether it could not answer."""
        splits = self.splits
        values = x.take(splits.feature.take(asked) * x.shape[1] + rows)
        if len(splits.terms.item):
            linear = (splits.kind.take(asked) == SplitKind.LINEAR).nonzero()[0]
            values[linear] = linear_sums(x, rows[linear], splits.terms, asked[linear])
        left = values <= splits.threshold.take(asked)
        unanswered = np.isnan(values)
        if self.any_reversed:
            left ^= splits.reversed.take(asked)
        if self.any_is_missing:
            left &= splits.kind.take(asked) != SplitKind.IS_MISSING
        if self.level_sides:
            subset = ((splits.kind.take(asked) == SplitKind.SUBSET.value) & ~unanswered).nonzero()[0]
            side = self.level_sides.of(asked.take(subset), values.take(subset).astype(np.int64))
            left[subset] = side == Side.LEFT.value
            unanswered[subset] = side == Side.NONE.value
        return left, unanswered


class StandIns:
    """Places the rows that cannot answer their node's split.

    The side that the split has for such a row decides, else the first surrogate that can, else `missing_left`.
    """

    def __init__(self, splits: NodeSplits, surrogates: Surrogates) -> None:
        self.splits = splits
        self.asker = Asker(surrogates)
        self.bounds = surrogates.bounds(len(splits))

    def place(self, node: Ints, x: Floats, rows: Ints) -> tuple[Bools, Ints]:
        """Whether each row goes left, and how that was decided, as in `Fallbacks`."""
        unseen = met_unseen_level(self.splits, node, x, rows)
        side = np.where(unseen, self.splits.unseen_side.take(node), self.splits.gap_side.take(node))
        has_side = side != Side.NONE
        left = np.where(has_side, side == Side.LEFT, self.splits.missing_left.take(node))
        rank = np.where(has_side, np.where(unseen, BY_UNSEEN_SIDE, BY_GAP_SIDE), BY_MAJORITY)
        first, stop = self.bounds[[node, node + 1],]
        waiting = np.flatnonzero(~has_side)
        turn = 0
        while len(waiting := waiting[first[waiting] + turn < stop[waiting]]):
            answer, unanswered = self.asker.ask(first[waiting] + turn, x, rows[waiting])
            answered = waiting[~unanswered]
            left[answered] = answer[~unanswered]
            rank[answered] = turn
            waiting = waiting[unanswered]
            turn += 1
        return left, rank


def met_unseen_level(splits: Splits, node: Ints, x: Floats, rows: Ints) -> Bools:
    """Of rows that could not answer their node's split, those that did have a value."""
    return (splits.kind.take(node) != SplitKind.LINEAR) & ~np.isnan(x[splits.feature.take(node), rows])


class Router:
    """Takes rows down a tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.asker = Asker(tree.splits)
        self.stand_ins = StandIns(tree.splits, tree.surrogates)
        self.children = np.column_stack([tree.right, np.arange(1, tree.size + 1)]).ravel()

    def descend(self, x: Floats, rows: Ints, log: list[Fallbacks] | None = None) -> Iterator[tuple[Ints, Ints]]:
        """For each depth, the rows that reach it and the node that each is in. Any fallbacks are added to `log`."""
        node = np.zeros(len(rows), np.int64)
        while True:
            yield rows, node
            going = self.tree.right.take(node).nonzero()[0]
            if not len(going):
                return
            if len(going) < len(rows):
                rows, node = rows.take(going), node.take(going)
            left, unanswered = self.asker.ask(node, x, rows)
            if len(waiting := unanswered.nonzero()[0]):
                left[waiting], rank = self.stand_ins.place(node[waiting], x, rows[waiting])
                if log is not None:
                    log.append(Fallbacks(rows[waiting], node[waiting], rank))
            node = self.children.take(2 * node + left)

    def leaves(self, x: Floats, rows: Ints, log: list[Fallbacks] | None = None) -> Ints:
        """The leaf of each of these rows."""
        leaf = np.empty(x.shape[1], np.int64)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            for reached, node in self.descend(x, rows[start : start + ROWS_AT_ONCE], log):
                leaf[reached] = node
        return leaf.take(rows)
