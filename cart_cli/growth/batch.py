"""A batch of open nodes, and the search of all its features."""

from collections.abc import Callable
from dataclasses import dataclass

from cart_cli.growth.bars import Bar
from cart_cli.growth.blocks import Block, Coded, Flags, Sorted, parts
from cart_cli.growth.offers import Offers
from cart_cli.growth.scan import scan_coded, scan_flags, scan_sorted
from cart_cli.growth.segments import Segments
from cart_cli.growth.target import Target
from cart_cli.growth.workers import Workers
from cart_cli.model.arrays import Array, Floats, Ints

CELLS_PER_ROW = 3  # Counting one cell for each class, and at least 8 for each value.


@dataclass
class Batch:
    """Nodes of one depth, each a segment of `rows`, which index the table x (features, all rows).

    `start` is the number of training rows in the leaves to each node's left. With the depth, it gives the preorder.
    """

    x: Floats
    depth: int
    start: Ints
    rows: Ints
    segments: Segments
    blocks: list[Block]

    def lookup(self, feature: Ints, places: Array) -> Floats:
        values: Floats = self.x.take(feature * self.x.shape[1] + self.rows.take(places))
        return values

    def sort_sparse_blocks(self, classes: int, workers: Workers) -> None:
        """A table of node × value pays only while its cells hold several rows each."""
        widest = CELLS_PER_ROW * self.segments.length // (self.segments.count * max(classes, 8))
        self.blocks = [
            block.sorted(self.segments, workers)
            if isinstance(block, Coded) and block.values is not None and block.width > widest
            else block
            for block in self.blocks
        ]

    def search(
        self, target: Target, bar: Bar, categories: Callable[[Target, Coded], Offers], workers: Workers
    ) -> Offers:
        def offers(block: Block) -> Offers:
            if isinstance(block, Sorted):
                return scan_sorted(target, block, bar, self.lookup)
            if isinstance(block, Flags):
                return scan_flags(target, block, bar)
            return categories(target, block) if block.values is None else scan_coded(target, block, bar)

        def made(block: Block) -> Offers:
            found = offers(block)
            bar.raise_to(found.node, found.gain)
            return found

        pieces = [piece for block in self.blocks for piece in parts(block, self.segments.length)]
        return Offers.join(workers.map(made, pieces) or [Offers.none()])
