"""What the top of a file tells: the title rows, the header, and how best to parse the rest."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cart_cli.data.limits import COLUMNS
from cart_cli.data.na import NaWords, assign_na
from cart_cli.data.options import ReadOptions
from cart_cli.data.table.header import HeaderRule, TopRows, count_survey_rows
from cart_cli.data.table.text import Block, Row, first_rows
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.kinds import Look, kind_of
from cart_cli.data.values.numbers import bare_numbers, settled_marks
from cart_cli.errors import CartError, counted, note
from cart_cli.model.numerals import DATABASE_NULL, na_value, tidy

_HEAD_ROWS = 500
_USUAL_GAPS = ("", "NA", "NaN", "nan", "?", DATABASE_NULL)


class Layout(NamedTuple):
    """How a table is written, as far as its top rows tell."""

    file: str
    sep: str
    header: list[str] | None  # The names as typed.
    names: list[str]
    width: int  # The cells in a data row: one for each name, then empty ones left by trailing separators.
    first_line: int  # That of the header, if there is one.
    data_line: int
    top_rows: TopRows
    marks: frozenset[str]  # The decimal marks that the top rows settle.
    mark: str  # The one that numbers are first tried with.
    wordy: frozenset[int]  # The columns with more than bare numbers in the top rows.
    gaps: list[str]  # The words for missing that are expected in the others.
    na: NaWords
    small: bool = False  # Whether the table is parsed sooner than pandas is imported.

    def unnamed(self, column: int) -> bool:
        """Whether the column may be only the trace of a trailing separator."""
        return column == len(self.names) - 1 if self.header is None else not self.header[column].strip()

    def looks_spare(self, column: int) -> bool:
        """Whether the top rows bear that out."""
        return self.unnamed(column) and not any(self.top_rows.column(column))


def find_layout(block: Block, sep: str, options: ReadOptions, rule: HeaderRule, file: str) -> Layout:
    rows = first_rows(block, sep, _HEAD_ROWS)
    if not rows:
        raise CartError("there is no table in it" + (" below the lines of --skip." if options.skip else "."), file)
    check_width(max(len(cells) for _, cells in rows), file)
    survey_rows = 0 if options.header is False else count_survey_rows([cells for _, cells in rows])
    titles = 0 if survey_rows else _count_titles(rows, options, rule)
    rows = rows[titles:]
    line, first = rows[0]
    has_header = True if survey_rows else options.header
    if has_header is None:
        has_header = rule(TopRows([cells for _, cells in rows], len(first), options.na))
        if has_header is None:
            raise CartError("this row could be column names or data. Pass --header or --no-header.", file, line)
    if titles:
        note(f"{file}: skipped {counted(titles, 'title row')} above the header on line {line}.")
    if survey_rows:
        note(f"{file}: skipped {counted(survey_rows, 'further header row')} of a survey, below line {line}.")
    last_line, last_cells = rows[survey_rows]
    body = [cells for _, cells in rows[has_header + survey_rows :]]
    count, width = _widths(first, body)
    names = column_names(first[:count]) if has_header else [str(column + 1) for column in range(count)]
    na = assign_na(options.na, names, file, line)
    top_rows = TopRows(body, count, na.shared)
    marks = frozenset(options.decimal or _top_marks(top_rows))
    mark = "," if marks == {","} and sep != "," else "."
    wordy = top_rows.by_shape(lambda shape: bare_numbers([shape], mark, ()) is None).any(axis=0)
    gaps = {top_rows.rows[row][column] for row, column in np.argwhere(top_rows.looks(Look.GAP) & ~wordy).tolist()}
    return Layout(
        file=file,
        sep=sep,
        header=first[:count] if has_header else None,
        names=names,
        width=width,
        first_line=line,
        data_line=last_line + 1 + "".join(last_cells).count("\n") if has_header else line,
        top_rows=top_rows,
        marks=marks,
        mark=mark,
        wordy=frozenset(np.flatnonzero(wordy).tolist()),
        gaps=sorted(gap for gap in {*_USUAL_GAPS, *na.shared, *gaps} if na_value(gap.strip()) is None),
        na=na,
    )


def check_width(columns: int, file: str) -> None:
    if columns > COLUMNS:
        raise CartError(f"it has {columns:,} columns, and the limit is {COLUMNS:,}.", file)


def column_names(header: list[str]) -> list[str]:
    return [tidy(name) or f"Unnamed: {column}" for column, name in enumerate(header)]


def _extent(cells: list[str]) -> int:
    """Count the cells, less the empty ones at the end."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def _count_titles(rows: list[Row], options: ReadOptions, rule: HeaderRule) -> int:
    if options.skip is not None or options.header is False:
        return 0
    lengths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=1)
    width = max(_extent(cells) for _, cells in rows if len(cells) == usual)
    for count, (_, cells) in enumerate(rows):
        if not cells[0].strip() or 2 * sum(map(bool, map(str.strip, cells))) > width:
            if not count or len(cells) < width - 1:
                return 0
            verdict = rule(TopRows([cells for _, cells in rows[count:]], len(cells), options.na))
            # Rows too short to be the header are titles whatever follows, if the user says that there is one.
            ragged = len(rows[0][1]) < width
            return count if verdict or (ragged and (options.header or verdict is None)) else 0
    return 0


def _widths(first: list[str], body: list[list[str]]) -> tuple[int, int]:
    """The number of columns, and of cells in a data row. Only the header, or only the data, may end in a separator."""
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else len(first)
    if _extent(first) <= usual <= len(first):
        return usual, usual
    trailing = sum(len(cells) == usual and _extent(cells) <= len(first) for cells in body)
    return len(first), usual if usual > len(first) and 2 * trailing > len(body) else len(first)


def _top_marks(top_rows: TopRows) -> set[str]:
    marks: set[str] = set()
    punctuated = top_rows.by_shape(lambda shape: "." in shape or "," in shape).any(axis=0)
    for column in np.flatnonzero(punctuated)[:50].tolist():
        cells = Cells.distinct(top_rows.column(column))
        if kind_of(cells) == "number":
            marks |= settled_marks(cells)
    return marks
