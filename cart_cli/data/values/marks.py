"""Which decimal mark each column of a table is read with."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from cart_cli.data.faults import ColumnError, Faults
from cart_cli.data.sheet import Sheet
from cart_cli.data.tables import Table
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.kinds import kind_of
from cart_cli.data.values.numbers import settled_marks, spelling
from cart_cli.data.wording import quoted

_MARK_NAMES = {".": "point", ",": "comma"}


class MarksUsed(NamedTuple):
    """What a tree must remember: the marks of some columns, and whether the table `mixed` the two."""

    by_column: dict[int, str]
    mixed: bool


class DecimalMarks:
    """Settles each column's mark: by its own cells, --decimal, the other columns, the tree, and last the separator.

    The tree's `remembered` marks come before the other columns if its own table had `mixed` marks.
    """

    def __init__(self, table: Table, faults: Faults, remembered: Mapping[int, str], mixed: bool):
        self._layout = table.layout
        self._given = table.options.decimal
        self._faults = faults
        self._remembered = {} if self._given else remembered
        self._mixed = mixed
        self._in_table = set(table.layout.marks)
        self._settled: dict[int, str] = {}
        self._proven: set[int] = set()

    def survey(self, sheet: Sheet, columns: Collection[int]) -> None:
        """Learn the table's marks from these columns, and fetch the text of bare numbers that are in doubt."""
        sep = self._layout.sep
        tried = self._layout.mark
        doubt = self._learn(sheet, columns)
        self._check_earlier_blocks(sheet)
        bare = sheet.bare(columns)
        sheet.as_text(c for c in bare if (self._settled.get(c) or self._from_tree(c) or tried) != tried)
        trusted = self._in_table == {tried} if self._in_table else sep == "," or not (sep == ";" or doubt)
        # Bare numbers were parsed before the mark was known, and 1.234 may have been thousands after all.
        if bare and not trusted and sheet.origin.has_fractions():
            sheet.as_text(bare)
            self._learn(sheet, bare)

    def _learn(self, sheet: Sheet, columns: Collection[int]) -> bool:
        """Learn the marks that columns of text settle. Return whether some column leaves its own mark in doubt."""
        doubt = False
        for column in sheet.texts.keys() & columns:
            cells = sheet.texts[column]
            if not self._given and kind_of(cells) == "number":
                marks = settled_marks(cells)
                self._in_table |= marks
                if marks:
                    self._proven.add(column)
                doubt |= not marks and _has_commas(cells)
        return doubt

    def _check_earlier_blocks(self, sheet: Sheet) -> None:
        """Stop if a column was read with a presumed mark, and the other columns have since shown the other one."""
        if self._given or self._mixed or len(self._in_table) != 1:
            return
        for column, mark in self._settled.items():
            if mark not in self._in_table and column not in self._proven:
                cause = f"it was read with a decimal {_MARK_NAMES[mark]}, but later rows show the other mark"
                raise ColumnError(sheet, f"{cause}. Pass --decimal , or --decimal .", column)

    def _from_tree(self, column: int) -> str | None:
        return self._remembered.get(column) if self._mixed or len(self._in_table) != 1 else None

    def hold_to_bare(self, sheet: Sheet, column: int) -> None:
        if column not in self._settled and (np.floor(sheet[column]) < sheet[column]).any():
            self._settled[column] = self._layout.mark

    def settle(self, sheet: Sheet, column: int, cells: Cells, remedy: str | None) -> tuple[Cells, str]:
        """Find the mark for cells that are all numbers or gaps. Give them back without those that do not fit it."""
        spellings = list(map(spelling, cells.shapes.words))
        proof = next((each.marks for each in spellings if each and len(each.marks) == 1), "")
        if proof:
            self._proven.add(column)
        if not (mark := self._settled.get(column) or proof):
            doubtful = cells.of_shape([bool(each and each.doubtful) for each in spellings])
            if not doubtful.any():
                return cells, "."
            mark = self._presume(sheet, column, cells, cells.first_row(doubtful))
        self._settled[column] = mark
        misfits = cells.of_shape([bool(each and mark not in each.marks) for each in spellings])
        cause = (
            f"does not fit the decimal {_MARK_NAMES[mark]} that the cells above were read with. "
            "Use one decimal mark in the column and name it with --decimal"
        )
        return self._faults.reject(sheet, column, cells, misfits, cause, remedy), mark

    def _presume(self, sheet: Sheet, column: int, cells: Cells, row: int) -> str:
        """The mark for a column whose own cells fit both, as the one in this row does."""
        if mark := self._from_tree(column):
            return mark
        sep = self._layout.sep
        if len(self._in_table) == 1:
            (mark,) = self._in_table
            # Among commas, a column that is not read is poor evidence of a decimal comma: "1,2" may be a list.
            if mark != sep or self._given or self._proven or self._remembered.get(column) == mark:
                return mark
        elif sep == "," or not (sep == ";" or _has_commas(cells)):
            return "."
        message = f"{quoted(cells[row])} could hold decimals or thousands. Pass --decimal , or --decimal ."
        raise ColumnError(sheet, message, column, row, ["--decimal ," if sep == ";" else "--decimal ."])

    def used(self, sheet: Sheet, numbers: Iterable[int], labels: list[str]) -> MarksUsed:
        """The marks of these columns of `numbers`, less those that any row of the table would be read with anyway.

        Alone, a row could seem to prove a mark by a cell that is one of the `labels`, or in a column that is not used.
        """
        semicolons = self._layout.sep == ";"
        usual = self._in_table or (set() if semicolons else {"."})
        seeming = settled_marks(self._layout.top_rows.cells) | settled_marks(Cells.distinct(labels))
        seen = usual.union(self._settled.values(), seeming)
        plain = seen == {"."} and not semicolons
        by_column = {}
        for column in numbers:
            marks = {self._settled[column]} if column in self._settled else usual
            needed = not plain or (column in sheet.texts and _has_commas(sheet.texts[column]))
            if needed and len(marks) == 1 and sheet.declared_kind(column) is None:
                (by_column[column],) = marks
        return MarksUsed(by_column, len(seen) > 1)


def _has_commas(cells: Cells) -> bool:
    return any("," in shape for shape in cells.shapes.words)
