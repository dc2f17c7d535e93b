"""Features in the form that a search reads, for the rows of one batch of nodes."""

from dataclasses import dataclass

import numpy as np

from cart_cli.growth.segments import Segments, stable_order
from cart_cli.growth.workers import Workers, chunks
from cart_cli.model.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class Sorted:
    """Ordered features. `order` (features, n) lists each node's places in the batch by value, the missing last.

    `ranks` is in the same order and equal where values are; it is None if few or none are. If there are `gaps`, a
    missing value has the largest rank that the type holds.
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
            block.ranks[lines] = ranks = codes.take(order + np.arange(len(codes))[:, None] * segments.length)
            if self.gaps:
                block.ranks[lines][ranks == self.width - 1] = np.iinfo(ranks.dtype).max

        workers.map(sort, chunks(*self.codes.shape))
        return block


@dataclass(frozen=True)
class Flags:
    """Features with two values, one of them rare, such as one-hot columns. Only the rare entries are listed.

    `values` (features, 2) holds each feature's rare value, then its common one. An entry's feature is in `lines`, and
    its row in `places`. One node's entries come in order of feature, and those of one feature are consecutive.
    """

    features: Ints
    values: Floats
    lines: Array
    places: Array


Block = Sorted | Coded | Flags


def parts(block: Block, length: int) -> list[Block]:
    """The same features, in pieces of the size for one call."""
    pieces = chunks(len(block.features), length)
    return [block] if len(pieces) == 1 or isinstance(block, Flags) else [block.part(lines) for lines in pieces]
