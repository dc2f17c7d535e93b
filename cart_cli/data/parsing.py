"""From a block to its columns. Regular rows are split in C, by pandas unless the table is small. Otherwise a walk names
the fault."""

import io
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cart_cli.data.cells import Cells
from cart_cli.data.grid import Grid, find_grid
from cart_cli.data.layout import Layout, is_blank
from cart_cli.data.numbers import bare_numbers
from cart_cli.data.text import Block, check_quotes, pads_quotes, walk
from cart_cli.data.wording import counted
from cart_cli.errors import CartError
from cart_cli.model.arrays import Floats, Ints

if TYPE_CHECKING:
    from pandas import DataFrame

_WIDE = 100
_NUMERIC = "iuf"  # Not "b": TRUE is a label.


class Part(NamedTuple):
    """The chosen columns of a block. `values` (columns, rows) holds bare numbers; the other columns are in `texts`."""

    values: Floats
    texts: dict[int, Cells]
    lines: Ints


class Parser:
    """Splits one block. Rows of empty cells are dropped, unless `keep_empty`. Columns are given in file order."""

    def __init__(self, block: Block, layout: Layout, small: bool, keep_empty: bool):
        self._block, self._layout, self._keep_empty = block, layout, keep_empty
        self._small = small
        self._grid = None if not block.data or (small and b'"' in block.data) else find_grid(block, layout)

    def part(self, columns: Sequence[int], as_text: Collection[int]) -> Part:
        layout, grid = self._layout, self._grid
        lines = grid.lines if grid else self._walked[0]
        part = Part(np.empty((len(columns), len(lines))), {}, lines)
        left = dict(zip(columns, range(len(columns)), strict=True))
        if grid and columns and not self._small:
            done = (self._parse_wide if layout.width > _WIDE else self._parse_narrow)(grid, left, as_text, part)
            left = {column: left[column] for column in sorted(left.keys() - done)}
        for (column, place), cells in zip(left.items(), self.typed(list(left)), strict=True):
            numbers = None if column in as_text else bare_numbers(cells, layout.mark, layout.na)
            if numbers is None:
                part.texts[column] = Cells.distinct(cells)
            else:
                part.values[place] = numbers
        return part

    def typed(self, columns: Sequence[int]) -> list[list[str]]:
        """The cells of these columns, as typed."""
        if not self._grid:
            return [list(self._walked[1][column]) for column in columns]
        if not columns:
            return []
        if self._small:
            sep, width = self._layout.sep, self._layout.width
            every = self._block.data.decode().replace("\n", sep).split(sep)
            return [every[column:-1:width] for column in columns]
        if self._layout.width > _WIDE:
            frame = self._read(self._grid.stacked(columns), names=[0], dtype=object, na_filter=False)
        else:
            frame = self._read(self._block.data, usecols=list(columns), dtype=object, na_filter=False)
        cells: list[list[str]] = frame.to_numpy().reshape(-1, len(columns)).T.tolist()
        return cells

    def _parse_narrow(self, _: Grid, places: dict[int, int], as_text: Collection[int], part: Part) -> set[int]:
        """Fills in what pandas can be trusted with, and returns those columns."""
        import pandas as pd

        done = {column for column in places if column in as_text}
        gaps = sorted(self._layout.gaps)
        frame = self._read(
            self._block.data,
            usecols=list(places) if len(places) < self._layout.width else None,
            dtype=dict.fromkeys(done, object) or None,
            na_values=dict.fromkeys(places.keys() - done, gaps) if done else gaps,
        )
        for column, place in places.items():
            cells = frame[column].to_numpy()
            if column in done:
                codes, words = pd.factorize(cells)
                part.texts[column] = Cells(words.tolist(), codes)
            elif cells.dtype.kind in _NUMERIC:
                part.values[place] = cells
                done.add(column)
        return done

    def _parse_wide(self, grid: Grid, places: dict[int, int], as_text: Collection[int], part: Part) -> set[int]:
        """Likewise, but with all the numbers in one column, as pandas spends long on each."""
        columns = [column for column in places if column not in as_text]
        if not columns:
            return set()
        cells = self._read(grid.stacked(columns), names=[0], na_values=sorted(self._layout.gaps))[0].to_numpy()
        if cells.dtype.kind not in _NUMERIC:
            return set()
        part.values[[places[column] for column in columns]] = cells.reshape(-1, len(columns)).T
        return set(columns)

    def _read(self, data: bytes, **settings: Any) -> "DataFrame":
        import pandas as pd

        frame: DataFrame = pd.read_csv(
            io.BytesIO(data),
            sep=self._layout.sep,
            decimal=self._layout.mark,
            header=None,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=pads_quotes(self._block.data),
            low_memory=False,
            **settings,
        )
        return frame

    @cached_property
    def _walked(self) -> tuple[Ints, list[tuple[str, ...]]]:
        """The line of each row, and the cells of each column."""
        layout, count = self._layout, len(self._layout.names)
        if b'"' in self._block.data:
            check_quotes(self._block, layout.sep, layout.file)
        lines, rows = [], []
        for line, cells in walk(self._block, layout.sep):
            if is_blank(cells):
                if not self._keep_empty or (len(cells) <= 1 < count):
                    continue
                cells = [""] * count
            elif len(cells) != count or count != layout.width:
                cells = self._fitted(cells, line)
            lines.append(line)
            rows.append(cells)
        return np.array(lines, np.int64), list(zip(*rows, strict=True)) or [()] * count

    def _fitted(self, cells: list[str], line: int) -> list[str]:
        """The row with one cell to a column, if it differs from that only by trailing separators."""
        layout, count = self._layout, len(self._layout.names)
        if len(cells) == layout.width and is_blank(cells[count:]):
            return cells[:count]
        if len(cells) == count and cells[-1].strip():
            return cells
        if len(cells) == count - 1 and cells[-1].strip() and layout.looks_spare(count - 1):
            return [*cells, ""]
        found = len(cells) - (layout.width - count if not cells[-1].strip() else 0)
        remedy = "Put quotes around a cell that holds the separator" if found > count else "Add the missing cells"
        raise CartError(
            f"this row has {counted(found, 'cell')}, but line {layout.top} has {count:,}. "
            f"{remedy}, or check --sep and --skip.",
            layout.file,
            line,
        )
