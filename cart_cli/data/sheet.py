"""The chosen columns of a table, or of one block of it, in memory."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np

from cart_cli.data.cells import Cells
from cart_cli.data.labels import label_value
from cart_cli.data.parsing import Parser, Part
from cart_cli.data.table import Table
from cart_cli.data.text import Block
from cart_cli.data.threads import map_ahead
from cart_cli.data.wording import shortened
from cart_cli.errors import CartError
from cart_cli.model.arrays import Bools, Floats, Ints, offsets


class Sheet:
    """`values` (columns, rows) has a row for each chosen column. It holds nothing yet for the columns in `texts`.

    Texts are tidy, and the words of --na are empty in them. The text of bare numbers is not kept: `as_text` goes back
    to the `blocks` for it.
    """

    def __init__(
        self,
        table: Table,
        columns: Sequence[int],
        parts: list[Part],
        blocks: Callable[[], Iterable[Block]],
        keep_empty: bool = False,
    ):
        self.table, self.layout, self.blocks, self._keep_empty = table, table.layout, blocks, keep_empty
        self.places = {column: place for place, column in enumerate(columns)}
        self.lines = np.concatenate([part.lines for part in parts])
        self._count = len(self.lines)
        self._rows: Ints | None = None
        self._na_values = {value for value in map(label_value, self.layout.na) if value is not None}
        self.texts: dict[int, Cells] = {}
        wordy = set().union(*(part.texts for part in parts))
        self._add_texts([column for column in wordy if all(column in part.texts for part in parts)], parts)
        self.values = _join_values(parts, table.options.threads)
        for value in self._na_values:
            self.values[self.values == float(value)] = np.nan
        self.as_text(wordy)

    @classmethod
    def read(cls, table: Table, columns: Iterable[int], as_text: Iterable[int] = ()) -> "Sheet":
        """The whole table."""
        chosen = sorted(set(columns))
        parts = list(_parse(table, table.blocks(), chosen, table.layout.wordy.union(as_text)))
        return cls(table, chosen, parts, table.blocks)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: int) -> Floats:
        values: Floats = self.values[self.places[column]]
        return values

    def as_text(self, columns: Iterable[int]) -> None:
        """See that these columns are in `texts`."""
        if again := sorted(set(columns) - self.texts.keys()):
            parts = list(_parse(self.table, self.blocks(), again, set(again), self._keep_empty))
            if sum(len(part.lines) for part in parts) != self._count:
                raise CartError("the file changed while it was being read. Try again.", self.layout.file)
            self._add_texts(again, parts)

    def text(self, column: int) -> Cells:
        self.as_text([column])
        return self.texts[column]

    def _add_texts(self, columns: Iterable[int], parts: list[Part]) -> None:
        for column in columns:
            cells = Cells.join([part.texts.pop(column) for part in parts]).tidied()
            missing = set(self.layout.na)
            if self._na_values:
                missing.update(word for word in set(cells.words) if label_value(word) in self._na_values)
            cells = cells.without(missing)
            self.texts[column] = cells if self._rows is None else cells.take(self._rows)

    def keep(self, kept: Bools) -> None:
        """Drop the other rows."""
        if not kept.all():
            rows = np.flatnonzero(kept)
            self._rows = rows if self._rows is None else self._rows[rows]
            # In place, so that the table is not in memory twice.
            packed = self.values.reshape(-1)[: len(self.values) * len(rows)].reshape(len(self.values), len(rows))
            for place, column in enumerate(self.values):
                packed[place] = column[rows]
            self.lines, self.values = self.lines[rows], packed
            self.texts = {column: cells.take(rows) for column, cells in self.texts.items()}

    def release(self, columns: Sequence[int]) -> Floats:
        """The values of these columns, given in file order. They move up in place, which spoils the sheet."""
        for place, column in enumerate(columns):
            if self.places[column] != place:
                self.values[place] = self[column]
        return self.values[: len(columns)]

    def error(self, message: str, column: int, row: int | None = None) -> CartError:
        line = None if row is None else int(self.lines[row])
        return CartError(message, self.layout.file, line, shortened(self.layout.names[column]))

    def refuse(self, faulty: Bools, message: str, column: int) -> None:
        """Stop at the first faulty row, if there is one."""
        if faulty.any():
            raise self.error(message, column, int(faulty.argmax()))


def _parse(
    table: Table, blocks: Iterable[Block], columns: Sequence[int], as_text: Collection[int], keep_empty: bool = False
) -> Iterator[Part]:
    def parse(block: Block) -> Part:
        return Parser(block, table.layout, table.small, keep_empty).part(columns, as_text)

    return map_ahead(parse, blocks, table.options.threads)


def _join_values(parts: list[Part], threads: int) -> Floats:
    """Empties the list as it goes, so that the table is not in memory twice."""
    if len(parts) == 1:
        return parts[0].values
    bounds = offsets(np.array([len(part.lines) for part in parts]))
    values = np.empty((len(parts[0].values), bounds[-1]))

    def place(piece: tuple[int, Part]) -> None:
        index, part = piece
        values[:, bounds[index] : bounds[index + 1]] = part.values

    list(map_ahead(place, ((index, parts.pop()) for index in reversed(range(len(parts)))), threads))
    return values
