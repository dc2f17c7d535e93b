"""The chosen columns of a table, or of one block of it, in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from cart_cli.data.table.layout import Layout
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.dates import read_dates
from cart_cli.model.arrays import Bools, Floats, Ints
from cart_cli.model.numerals import na_value
from cart_cli.model.schema import Kind, LabelType


class Origin(Protocol):
    """Where the rows of a sheet came from. The text of bare numbers is not kept, so it is asked for here."""

    layout: Layout

    def texts(self, columns: Sequence[int]) -> dict[int, Cells]:
        """These columns as text, with all the rows that the sheet started with."""

    def holds(self, word: str, columns: Sequence[int]) -> bool:
        """Whether some cell of these columns is this word."""

    def has_fractions(self) -> bool:
        """Whether the mark that bare numbers were read with comes before a digit anywhere."""

    def place(self, line: int) -> str:
        """How a message names the row at one of the sheet's `lines`."""


class Declared(NamedTuple):
    """What the dtype of a DataFrame's column says. Text has no `kind`, as it may spell dates or prices."""

    kind: Kind | None
    label_type: LabelType = "text"
    order: tuple[str, ...] | None = None


@dataclass
class Sheet:
    """Columns of numbers and of text. Texts are tidy. The words of --na are empty in them, and NaN among the values.

    `values` (columns, rows) has room for all the `columns`, but holds nothing yet for those that came as text.
    `rows` has each row's number among the data rows of the table, from 1.
    """

    origin: Origin
    columns: Sequence[int]
    values: Floats
    texts: dict[int, Cells]
    lines: Ints
    rows: Ints
    declared: dict[int, Declared] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.layout = self.origin.layout
        self.places = {column: place for place, column in enumerate(self.columns)}
        self._kept: Ints | None = None
        self.texts = {column: self._cleaned(column, cells) for column, cells in self.texts.items()}
        for column in self.places.keys() - self.texts.keys() if any(self.layout.na) else ():
            self.clear_na(column)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, column: int) -> Floats:
        return self.values[self.places[column]]

    def row_numbers(self) -> Ints | None:
        """The `rows` as a dataset holds them."""
        return None if self.rows[-1] == len(self) else self.rows

    def declared_kind(self, column: int) -> Kind | None:
        return self.declared[column].kind if column in self.declared else None

    def bare(self, columns: Iterable[int]) -> list[int]:
        """Those of these columns that a file had as bare numbers, whose text is not at hand."""
        return [column for column in columns if column not in self.texts and column not in self.declared]

    def clear_na(self, column: int) -> None:
        """Make the values that --na names NaN."""
        words = self.layout.na.of(column)
        if self.declared_kind(column) == "date":
            named = read_dates(Cells.distinct(words)).seconds(day_first=False).tolist()
        else:
            named = [float(value) for value in map(na_value, words) if value is not None]
        for value in named:
            self[column][self[column] == value] = np.nan

    def as_text(self, columns: Iterable[int]) -> None:
        """See that these columns are in `texts`."""
        if again := sorted(set(columns) - self.texts.keys()):
            self.texts |= {column: self._cleaned(column, cells) for column, cells in self.origin.texts(again).items()}

    def text(self, column: int) -> Cells:
        self.as_text([column])
        return self.texts[column]

    def _cleaned(self, column: int, cells: Cells) -> Cells:
        cells = cells.tidied() if self._kept is None else cells.take(self._kept).tidied()
        missing = set(self.layout.na.of(column))
        if values := set(map(na_value, missing)) - {None}:
            missing.update(word for word in set(cells.words) if na_value(word) in values)
        return cells.without(missing)

    def keep(self, kept: Bools) -> None:
        """Drop the other rows."""
        if not kept.all():
            rows = np.flatnonzero(kept)
            self._kept = rows if self._kept is None else self._kept[rows]
            self.lines = self.lines[rows]
            self.rows = self.rows[rows]
            self.values = packed(self.values, rows, len(rows))
            self.texts = {column: cells.take(rows) for column, cells in self.texts.items()}

    def release(self, columns: Sequence[int]) -> Floats:
        """The values of these columns, given in file order. They move up in place, which spoils the sheet."""
        for place, column in enumerate(columns):
            if self.places[column] != place:
                self.values[place] = self[column]
        return self.values[: len(columns)]


class Portion(NamedTuple):
    """One block of a table that is streamed. `typed` has further columns as typed. `empty` marks rows of no cells."""

    sheet: Sheet
    typed: dict[int, list[str]]
    empty: Bools


def packed(values: Floats, rows: slice | Ints, count: int) -> Floats:
    """values[:, rows], which are `count` rows, made contiguous in the memory of `values`."""
    if count == values.shape[1]:
        return values
    result = values.reshape(-1)[: len(values) * count].reshape(len(values), count)
    for place, column in enumerate(values):
        result[place] = column[rows]
    return result
