"""Columns of text to numbers, under one decimal mark and one unit for each column."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from cart_cli.data.faults import ColumnError, Faults, refuse
from cart_cli.data.sheet import Sheet
from cart_cli.data.tables import Table
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.kinds import Look, looks_of
from cart_cli.data.values.marks import DecimalMarks
from cart_cli.data.values.numbers import number_values
from cart_cli.data.values.units import is_sign, same_unit, split_units
from cart_cli.data.wording import quoted
from cart_cli.model.arrays import Floats
from cart_cli.model.schema import Feature, Schema

_MULTIPLES = ("k", "K", "M", "B")


class NumberReader:
    """Reads numbers. It holds the later blocks of a file to the marks and units that the first ones settled.

    For new data, `grown` says how the columns were read when the tree with this `schema` was grown.
    """

    def __init__(
        self, table: Table, faults: Faults, grown: Mapping[int, Feature] | None = None, schema: Schema | None = None
    ):
        self._faults = faults
        self._grown = grown or {}
        remembered = {column: feature.decimal for column, feature in self._grown.items() if feature.decimal}
        self.marks = DecimalMarks(table, faults, remembered, bool(schema and schema.mixed_decimals))
        self._signs_unknown = bool(schema and schema.signs_unknown)
        self.units: dict[int, str] = {}

    def survey(self, sheet: Sheet, columns: Collection[int]) -> None:
        """Learn from all the columns that may be numbers, before any is read."""
        sheet.as_text(column for column in sheet.bare(columns) if not _may_be_left_out(self.units.get(column, "")))
        self.marks.survey(sheet, columns)

    def hold_to_bare(self, sheet: Sheet, columns: Collection[int]) -> None:
        """Hold later blocks to the bare numbers of this one, too."""
        for column in sheet.bare(columns):
            if column not in self.units and not np.isnan(sheet[column]).all():
                self.units[column] = ""
            self.marks.hold_to_bare(sheet, column)

    def read(self, sheet: Sheet, column: int, remedy: str | None = "") -> Floats:
        """Fill in the column's values, and return them. `remedy` is as for `Faults.reject`."""
        if column in sheet.texts or sheet.declared_kind(column) == "date":
            cells = self._without_strays(sheet, column, sheet.text(column), remedy)
            cells = self._without_unit(sheet, column, cells, remedy)
            cells, mark = self.marks.settle(sheet, column, cells, remedy)
            sheet[column][:] = number_values(cells, mark)[cells.codes]
            sheet.clear_na(column)
        if (grown := self._grown.get(column)) and grown.unit and not self.units.get(column):
            _check_scale(sheet, column, grown.unit)
        return sheet[column]

    def _without_strays(self, sheet: Sheet, column: int, cells: Cells, remedy: str | None) -> Cells:
        numbers, _ = split_units(cells)
        strays = numbers.of_shape([look not in (Look.NUMBER, Look.GAP) for look in looks_of(numbers)])
        return self._faults.reject(sheet, column, cells, strays, "is not a number. Correct it", remedy)

    def _without_unit(self, sheet: Sheet, column: int, cells: Cells, remedy: str | None) -> Cells:
        numbers, units = split_units(cells)
        filled = numbers.of_shape([look is Look.NUMBER for look in looks_of(numbers)])
        if not filled.any():
            return numbers
        rows: Counter[str] = Counter()
        for unit, count in zip(units.words, np.bincount(units.codes, cells.counts * filled).tolist(), strict=True):
            rows[unit] += count
        found = [unit for unit, count in rows.most_common() if count]
        usual = self.units.get(column, found[0]) or next(filter(_may_be_left_out, filter(None, found)), "")
        fits = [same_unit(unit, usual) or (not unit and _may_be_left_out(usual)) for unit in units.words]
        others = f"are in {usual}" if usual else "have none"
        cause = f"differs in its unit from other cells, which {others}. Use one unit"
        fitting = self._faults.reject(sheet, column, cells, filled & ~np.array(fits)[units.codes], cause, remedy)
        self.units[column] = usual
        if (grown := self._grown.get(column)) and usual and not self._fits_tree(usual, grown.unit):
            row = cells.first_row(filled & np.array(list(map(bool, units.words)))[units.codes])
            numbers_were = f"numbers in {grown.unit}" if grown.unit else "numbers without one"
            message = f"{quoted(cells[row])} has the unit {usual}, but the tree was grown on {numbers_were}."
            raise ColumnError(sheet, f"{message} Convert the column, and leave the unit out.", column, row)
        return numbers if fitting is cells else split_units(fitting)[0]

    def _fits_tree(self, unit: str, grown: str | None) -> bool:
        if grown:
            return same_unit(unit, grown)
        return is_sign(unit) if self._signs_unknown else _may_be_left_out(unit)


def _may_be_left_out(unit: str) -> bool:
    """Whether cells with this unit may stand beside cells with none, as $5 may beside 0."""
    return not unit or (is_sign(unit) and unit != "%")


def _check_scale(sheet: Sheet, column: int, unit: str) -> None:
    """Refuse bare numbers that may have lost the tree's unit by being multiplied out, as 12% becomes 0.12."""
    size = np.abs(sheet[column])
    if unit == "%":
        small = (size > 0) & (size <= 1)
        if np.count_nonzero(small) >= np.count_nonzero(size > 1):
            cause = "the tree was grown on numbers in %, and this one has no sign, so 0.12 could be 12% or 0.12%"
            refuse(sheet, small, f"{cause}. Write the column in %, with the sign.", column)
    elif unit in _MULTIPLES:
        cause = f"the tree was grown on numbers such as 5{unit}, and this one has no {unit}, so its scale is in doubt"
        refuse(sheet, size > 0, f"{cause}. Write the column in {unit}, with that letter.", column)
