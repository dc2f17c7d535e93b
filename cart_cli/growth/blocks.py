"""Features in the form that a search reads, for the rows of one batch of nodes."""

from dataclasses import dataclass, replace

import numpy as np

from cart_cli.growth.segments import Segments, stable_order
from cart_cli.growth.workers import Workers, chunks
from cart_cli.model.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class Sorted:
    """Ordered features. `order` (features, n) lists each node's places in the batch by value, the missing last.

    `ranks` is in the same order and equal where values are; it is None if none are. If there are `gaps`, a missing
    value has the largest rank that the type holds.
    """

    features: Ints
    order: Array
    ranks: Array | None = None
    gaps: bool = False

    def part(self, lines: slice) -> "Sorted":
        return Sorted(
            self.features[lines], self.order[lines], None if self.ranks is None else self.ranks[lines], self.gaps
        )

    def present(self) -> Bools | None:
        return self.ranks != np.iinfo(self.ranks.dtype).max if self.gaps and self.ranks is not None else None


@dataclass(frozen=True)
class Coded:
    """Features with few values, which need no order. `codes` (features, n) is below `width`, in the batch's order.

    If there are `gaps`, the last code is for a missing value. `values` (features, width) gives each code's value,
    and is None for categories, whose codes are their levels.
    """

    features: Ints
    codes: Array
    width: int
    gaps: bool
    values: Floats | None

    def part(self, lines: slice) -> "Coded":
        values = None if self.values is None else self.values[lines]
        return Coded(self.features[lines], self.codes[lines], self.width, self.gaps, values)

    def cells(self, segments: Segments) -> Ints:
        """Each row's index in a table of shape (features, nodes, width)."""
        cell: Ints = self.codes + segments.spread(np.arange(segments.count) * self.width)
        if len(cell) > 1:
            cell += np.arange(len(cell))[:, None] * (segments.count * self.width)
        return cell

    def sorted(self, segments: Segments, workers: Workers) -> Sorted:
        """For when nodes have become so small that most cells of the table would be empty."""
        block = Sorted(self.features, np.empty(self.codes.shape, np.int32), np.empty_like(self.codes), self.gaps)
        first = segments.spread(np.arange(segments.count) * self.width)

        def sort(lines: slice) -> None:
            assert block.ranks is not None
            codes = self.codes[lines]
            block.order[lines] = order = stable_order(codes + first, segments.count * self.width)
            block.ranks[lines] = ranks = np.take_along_axis(codes, order, axis=1)
            if self.gaps:
                block.ranks[lines][ranks == self.width - 1] = np.iinfo(ranks.dtype).max

        workers.map(sort, chunks(*self.codes.shape))
        return block


Block = Sorted | Coded


def parts(blocks: list[Block], length: int) -> list[Block]:
    """The same features, in pieces of the size for one call."""
    pieces = ((block, chunks(len(block.features), length)) for block in blocks)
    return [block.part(lines) if len(each) > 1 else block for block, each in pieces for lines in each]


def divide(blocks: list[Block], length: int, groups: list[Ints], join: bool, workers: Workers) -> list[list[Block]]:
    """Keep one or two groups of the batch's `length` places, each ascending. They form a batch each, or one if joined.

    Each node's rows stay together and in order, so nothing is ever sorted again.
    """
    batches = [np.concatenate(groups)] if join else groups
    # Numbering rows anew makes every later lookup local to a node, which is what keeps them in cache.
    place = np.full(length, -1, np.int32)
    boundary = len(groups[0])
    for group, first in zip(groups, (0, boundary), strict=False):
        place[group] = np.arange(first, first + len(group), dtype=np.int32)

    def emptied(block: Block, size: int) -> Block:
        shape = len(block.features), size
        if isinstance(block, Coded):
            return replace(block, codes=np.empty(shape, block.codes.dtype))
        ranks = None if block.ranks is None else np.empty(shape, block.ranks.dtype)
        return Sorted(block.features, np.empty(shape, np.int32), ranks, block.gaps)

    divided = [[emptied(block, len(batch)) for block in blocks] for batch in batches]

    def move(task: tuple[int, slice]) -> None:
        b, lines = task
        old = blocks[b]
        if isinstance(old, Coded):
            for batch, made in zip(batches, divided, strict=True):
                new = made[b]
                assert isinstance(new, Coded)
                old.codes[lines].take(batch, axis=1, out=new.codes[lines], mode="clip")
            return
        moved = place.take(old.order[lines], mode="clip").ravel()
        for side, group in enumerate(groups):
            new = divided[0 if join else side][b]
            assert isinstance(new, Sorted)
            # As unsigned, the -1 of a dropped row is past the boundary too.
            kept = (
                (moved >= boundary if side else moved.view(np.uint32) < boundary).nonzero()[0].reshape(-1, len(group))
            )
            first = boundary if side and join else 0
            span = lines, slice(first, first + len(group))
            moved.take(kept, out=new.order[span], mode="clip")
            if side and not join:
                new.order[span] -= boundary
            if old.ranks is not None and new.ranks is not None:
                old.ranks[lines].take(kept, out=new.ranks[span], mode="clip")

    workers.map(move, [(b, lines) for b, block in enumerate(blocks) for lines in chunks(len(block.features), length)])
    return divided
