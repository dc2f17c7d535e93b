"""Columns of text to dates, under one order of day and month for each column."""

from collections.abc import Mapping

import numpy as np

from cart_cli.data.faults import ColumnError, Faults, refuse
from cart_cli.data.sheet import Sheet
from cart_cli.data.tables import Table
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.dates import EARLIEST, LATEST, Dates, read_dates
from cart_cli.data.values.kinds import Look, looks_of
from cart_cli.data.wording import quoted
from cart_cli.model.arrays import Bools, Floats
from cart_cli.model.schema import Feature

_ORDER_NAMES = {True: "day", False: "month"}
_FIRST_SURE_YEAR = 1970  # Of two digits, 40 to 69 are as likely to be births as due dates.


class DateReader:
    """Reads dates. It holds the later blocks of a file to the order that the first ones settled.

    For new data, `grown` says how the columns were read when the tree was grown.
    """

    def __init__(self, table: Table, faults: Faults, grown: Mapping[int, Feature] | None = None):
        self._given = table.options.day_first
        self._faults = faults
        self._remembered = {column: feature.day_first for column, feature in (grown or {}).items()}
        self._left_to_tree: ColumnError | None = None
        self._unlike_tree = False
        self.day_first: dict[int, bool] = {}

    def read(self, sheet: Sheet, column: int, remedy: str = "") -> Floats:
        """Fill in the column's values, and return them. `remedy` is as for `Faults.reject`."""
        if sheet.declared_kind(column) == "date":
            outside = (sheet[column] < EARLIEST) | (sheet[column] > LATEST)
            refuse(sheet, outside, "this date is not in the years 1 to 9999. Correct it.", column)
            return sheet[column]
        cells = sheet.text(column)

        def reject(faulty: Bools, cause: str) -> Cells:
            return self._faults.reject(sheet, column, cells, faulty, cause, remedy)

        odd = cells.of_shape([look is Look.ODD_DATE for look in looks_of(cells)])
        cells = reject(odd, "is a date in a spelling that is not read. Write dates as 2024-01-31")
        strays = cells.of_shape([look not in (Look.DATE, Look.GAP) for look in looks_of(cells)])
        cells = reject(strays, "is not a date. Correct it")
        dates = read_dates(cells)
        filled = cells.of_shape([look is Look.DATE for look in looks_of(cells)])
        by_month = dates.seconds(day_first=False)
        by_day = dates.seconds(day_first=True) if dates.open.any() else by_month
        real = ~(np.isnan(by_day) & np.isnan(by_month))
        reject(filled & ~real, "is not a real date or time. Correct it")
        if (unsure := real & dates.short & (dates.year < _FIRST_SURE_YEAR)).any():
            row = cells.first_row(unsure)
            way_out = f", or pass {remedy}" if remedy else ""
            message = f"{quoted(cells[row])} could be in either century. Write years with four digits{way_out}."
            raise ColumnError(sheet, message, column, row, [remedy])
        day_first = self._order(sheet, column, cells, dates._replace(open=dates.open & real))
        seconds = by_day if day_first else by_month
        cause = f"is not a date with the {_ORDER_NAMES[day_first]} first, as the column is read"
        reject(real & np.isnan(seconds), f"{cause}. Use one order and name it with --day-first or --month-first")
        sheet[column][:] = seconds[cells.codes]
        return sheet[column]

    def _order(self, sheet: Sheet, column: int, cells: Cells, dates: Dates) -> bool:
        """Whether the day comes first: by --day-first, else by the column's own cells, else by the tree."""
        if not dates.open.any():
            return False
        remembered = self._remembered.get(column)
        day_first = self.day_first.get(column, self._given)
        # 27/01/18 proves nothing, as it may start with its year.
        proofs = dates.open & ((dates.month > 12) | ((dates.day > 12) & ~dates.short))
        doubtful = dates.open & ((dates.day != dates.month) | dates.short)
        if day_first is None and proofs.any():
            day_first = bool(dates.day[cells.codes[cells.first_row(proofs)]] > 12)
            self._unlike_tree |= remembered not in (None, day_first)
        elif day_first is None and doubtful.any():
            doubt = _doubt(sheet, column, cells, dates, doubtful)
            if remembered is None:
                raise doubt
            day_first = remembered
            self._left_to_tree = doubt
        if self._unlike_tree and self._left_to_tree:
            raise self._left_to_tree  # Another column shows that this table is not written as the tree's was.
        if day_first is not None:
            self.day_first[column] = day_first
        return bool(day_first)


def _doubt(sheet: Sheet, column: int, cells: Cells, dates: Dates, doubtful: Bools) -> ColumnError:
    if (no_month := doubtful & (dates.day > 12)).any():
        row = cells.first_row(no_month)
        message = "could start with the day or the year. Pass --day-first, or write dates as 2024-01-31."
        return ColumnError(sheet, f"{quoted(cells[row])} {message}", column, row, ["--day-first"])
    row = cells.first_row(doubtful)
    likelier = "--month-first" if "/" in cells[row] and sheet.layout.sep != ";" else "--day-first"
    message = "could start with the day or the month. Pass --day-first or --month-first."
    return ColumnError(sheet, f"{quoted(cells[row])} {message}", column, row, [likelier])
