"""From a block to its columns: by pandas' C parser if its rows are regular, else by a walk that names the fault."""

import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cart_cli.data.cells import Cells
from cart_cli.data.layout import Layout, is_blank
from cart_cli.data.numbers import bare_numbers
from cart_cli.data.text import Block, check_quotes, pads_quotes, walk
from cart_cli.data.wording import counted
from cart_cli.errors import CartError
from cart_cli.model.arrays import Array, Floats, Ints

if TYPE_CHECKING:
    from pandas import DataFrame

_QUOTE, _LINE_END, _SPACE = b'"\n '


@dataclass(frozen=True)
class Part:
    """The chosen columns of a block. `values` (columns, rows) holds bare numbers; the other columns are in `texts`."""

    values: Floats
    texts: dict[int, Cells]
    lines: Ints


class Parser:
    """Splits one block. Rows of empty cells are dropped, unless `keep_empty`."""

    def __init__(self, block: Block, layout: Layout, small: bool, keep_empty: bool):
        self.block, self._layout, self._keep_empty = block, layout, keep_empty
        self._regular = None if small or not block.data else _regular_lines(block, layout)

    def part(self, columns: Sequence[int], as_text: Collection[int]) -> Part:
        """`columns` are in file order."""
        layout = self._layout
        lines = self._walked[0] if self._regular is None else self._regular
        values = np.empty((len(columns), len(lines)))
        texts: dict[int, Cells] = {}
        left = list(enumerate(columns))
        if self._regular is not None and columns:
            left = self._parse_in_c(columns, as_text, values, texts)
        for (place, column), cells in zip(left, self.typed([column for _, column in left]), strict=True):
            numbers = None if column in as_text else bare_numbers(cells, layout.mark, layout.na)
            if numbers is None:
                texts[column] = Cells.distinct(cells)
            else:
                values[place] = numbers
        return Part(values, texts, lines)

    def typed(self, columns: Sequence[int]) -> list[list[str]]:
        """The cells of these columns, as typed."""
        if self._regular is None:
            return [list(self._walked[1][column]) for column in columns]
        if not columns:
            return []
        frame = self._frame(columns, dtype=object, na_filter=False)
        cells: list[list[str]] = frame[list(columns)].to_numpy().T.tolist()
        return cells

    def _parse_in_c(
        self, columns: Sequence[int], as_text: Collection[int], values: Floats, texts: dict[int, Cells]
    ) -> list[tuple[int, int]]:
        """Fills `values` and `texts`. Returns the place and column of those that pandas did not find to be numbers."""
        import pandas as pd

        wordy = [column for column in columns if column in as_text]
        gaps: Any = sorted({"", *self._layout.gaps})
        if wordy:
            gaps = {column: gaps for column in columns if column not in as_text}
        frame = self._frame(columns, dtype=dict.fromkeys(wordy, object), na_values=gaps, decimal=self._layout.mark)
        for column in wordy:
            codes, words = pd.factorize(frame[column].to_numpy())
            texts[column] = Cells(words.tolist(), codes)
        numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes])
        values[numeric] = (frame if numeric.all() else frame.loc[:, numeric]).to_numpy(float).T
        return [(place, columns[place]) for place in np.flatnonzero(~numeric).tolist() if columns[place] not in texts]

    def _frame(self, columns: Sequence[int], **settings: Any) -> "DataFrame":
        import pandas as pd

        frame: DataFrame = pd.read_csv(
            io.BytesIO(self.block.data),
            sep=self._layout.sep,
            header=None,
            usecols=list(columns) if len(columns) < self._layout.width else None,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=pads_quotes(self.block.data),
            low_memory=False,
            **settings,
        )
        return frame

    @cached_property
    def _walked(self) -> tuple[Ints, list[tuple[str, ...]]]:
        """The line of each row, and the cells of each column."""
        layout, count = self._layout, len(self._layout.names)
        if b'"' in self.block.data:
            check_quotes(self.block, layout.sep, layout.file)
        lines, rows = [], []
        for line, cells in walk(self.block, layout.sep):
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
        header_trails = layout.header and layout.unnamed(count - 1) and not any(layout.sample.column(count - 1))
        if header_trails and len(cells) == count - 1 and cells[-1].strip():
            return [*cells, ""]
        found = len(cells) - (layout.width - count if not cells[-1].strip() else 0)
        remedy = "Put quotes around a cell that holds the separator" if found > count else "Add the missing cells"
        raise CartError(
            f"this row has {counted(found, 'cell')}, but line {layout.top} has {count:,}. "
            f"{remedy}, or check --sep and --skip.",
            layout.file,
            line,
        )


def _regular_lines(block: Block, layout: Layout) -> Ints | None:
    """The line of each row, if every row is filled and of the right width. pandas itself lets such faults pass."""
    data, sep = np.frombuffer(block.data, np.uint8), ord(layout.sep)
    separators = data == sep
    ends = np.flatnonzero(data == _LINE_END)
    lines = np.arange(block.line, block.line + len(ends))
    if b'"' in block.data:
        quotes = data == _QUOTE
        if not _quotes_pair_up(data, np.flatnonzero(quotes), sep):
            return None
        outside = ~np.logical_xor.accumulate(quotes)
        separators &= outside
        last = outside[ends]
        lines, ends = lines[np.append(True, last[:-1])], ends[last]
    starts = np.append(0, ends[:-1] + 1)
    if (np.add.reduceat(separators.view(np.uint8), starts, dtype=np.int32) != layout.width - 1).any():
        return None
    if not all(separators[ends - back].all() for back in range(1, layout.width - len(layout.names) + 1)):
        return None
    return None if _may_have_blank_row(block.data, starts, layout.sep) else lines


def _quotes_pair_up(data: Array, quotes: Ints, sep: int) -> bool:
    """Whether quotes only enclose whole cells, or are doubled in them. Before the block comes its last line end."""
    if len(quotes) % 2:
        return False
    edge = np.zeros(256, bool)
    edge[[sep, _LINE_END, _QUOTE]] = True
    before, after = quotes[::2] - 1, quotes[1::2] + 1
    padded = (data[before] == _SPACE) & (data[before - 1] == sep)
    return bool((edge[data[before]] | padded).all() and edge[data[after]].all())


def _may_have_blank_row(data: bytes, starts: Ints, sep: str) -> bool:
    if not np.isin(np.frombuffer(data, np.uint8)[starts], list(f'{sep} \t"\n'.encode())).any():
        return False
    return bool(re.search(rf'\n[{re.escape(sep)} \t"]*+\n'.encode(), b"\n" + data))
