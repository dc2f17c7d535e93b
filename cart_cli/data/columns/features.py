"""The kind of each column of a table that a tree is grown from, and the feature that it makes."""

from dataclasses import replace

import numpy as np

from cart_cli.data import limits
from cart_cli.data.columns.gaps import TextGaps
from cart_cli.data.columns.ids import MANY_LEVELS, crowding_text, is_id
from cart_cli.data.columns.roles import Assignment
from cart_cli.data.faults import ColumnError, Faults
from cart_cli.data.sheet import Sheet
from cart_cli.data.tables import Table
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.date_columns import DateReader
from cart_cli.data.values.kinds import CODE_DIGITS, are_codes, are_numerals, kind_of
from cart_cli.data.values.labels import Labels, as_values, naturally_ordered, near_twins, ordered_labels
from cart_cli.data.values.number_columns import NumberReader
from cart_cli.data.values.units import is_sign
from cart_cli.data.wording import listed, option, quoted
from cart_cli.errors import CartError, UsageError, note
from cart_cli.model.numerals import label_value, tidy
from cart_cli.model.schema import DAY, Feature, Kind


class FeatureMaker:
    """Turns the columns of a sheet into features, and keeps what the user must be told about them."""

    def __init__(self, table: Table, sheet: Sheet, columns: Assignment, faults: Faults):
        self._sheet = sheet
        self._columns = columns
        self._faults = faults
        self._names = sheet.layout.names
        self.numbers = NumberReader(table, faults)
        self.dates = DateReader(table, faults)
        self.gaps = TextGaps(sheet)
        self.made: dict[int, Feature] = {}
        self._aside: dict[str, list[str]] = {}
        self._remarks: list[str] = []

    def fetch_texts(self, columns: list[int]) -> None:
        """Go back, once for all these columns, for the text of bare numbers that may turn out to be labels."""
        sheet = self._sheet
        starts_empty = np.isnan(sheet.values[:, 0]).tolist()
        bare = sheet.bare(columns)
        # With no number beside them, words like None are labels.
        all_gaps = [c for c in bare if starts_empty[sheet.places[c]] and np.isnan(sheet[c]).all()]
        sheet.as_text([*all_gaps, *filter(self._may_have_lost_zeros, bare)])

    def _may_have_lost_zeros(self, column: int) -> bool:
        """Whether the top rows could be codes, and some value has fewer digits than they were typed with."""
        top = self._sheet.layout.top_rows
        if not top.code_columns[column]:
            return False
        cells = [cell for cell in top.column(column) if cell.isdigit()]
        digits = min(map(len, cells), default=CODE_DIGITS)
        least = np.fmin.reduce(self._sheet[column])
        return any(cell.startswith("0") for cell in cells) or 0 <= least < 10.0 ** min(digits - 1, 300)

    def kind(self, column: int) -> Kind:
        """By the options, else by the dtype, else by the cells."""
        sheet = self._sheet
        if column in self._columns.numeric:
            return "number"
        if column in self._columns.categorical or column in self._columns.ordered:
            return "category"
        if declared := sheet.declared_kind(column):
            return declared
        if column not in sheet.texts:
            return "number"
        cells = sheet.texts[column]
        kind = kind_of(cells)
        # pandas would have read plain numerals as numbers, so someone made them text.
        if kind == "number" and (are_codes(cells) or (column in sheet.declared and are_numerals(cells))):
            return "category"
        return kind

    def add(self, column: int) -> None:
        """Make a feature of the column and fill in its values, or set it aside."""
        sheet = self._sheet
        name = self._names[column]
        asked_for = self._columns.is_asked_for(column)
        if not asked_for and is_id(sheet, column):
            self._aside.setdefault("an id", []).append(name)
            return
        kind = self.kind(column)
        is_text_in_frame = column in sheet.declared and not sheet.declared_kind(column)
        if kind == "category":
            self._remark_on_codes(column)
        elif is_text_in_frame and column not in self._columns.numeric:
            kind = self._try_text_as(kind, column)
        else:
            self.read(column, kind)
        if kind != "category":
            self.made[column] = Feature(name, kind, timed=kind == "date" and bool((sheet[column] % DAY > 0).any()))
            return
        declared_order = sheet.declared[column].order if column in sheet.declared else None
        order = self._columns.ordered.get(column) or declared_order
        cells = self.gaps.clear(column, known=order or ())
        if not (asked_for or order) and (reason := crowding_text(cells)):
            self._aside.setdefault(reason, []).append(name)
        else:
            self.made[column] = self._category(column, cells, order)

    def read(self, column: int, kind: Kind) -> None:
        """Fill in the values of a column of numbers or dates."""
        reader = self.numbers if kind == "number" else self.dates
        could_be_category = column not in self._columns.numeric and column != self._columns.time
        reader.read(self._sheet, column, option("--categorical", self._names[column]) if could_be_category else "")

    def _try_text_as(self, kind: Kind, column: int) -> Kind:
        """A DataFrame's text is read as a file's would be, but where that fails its dtype makes it a category."""
        found = self._faults.found
        before = len(found)
        self._faults.attempt(self.read, column, kind)
        name = self._names[column]
        if len(found) == before:
            if any(self._sheet.texts[column].words):
                way = option("--categorical", name)
                self._remarks.append(f"the text in {quoted(name)} is read as {kind}s. To keep it as text, pass {way}.")
            return kind
        self._remarks.append(
            f"{quoted(name)} is a category, as its text does not read as {kind}s: {found[before].cause}"
        )
        del found[before:]
        return "category"

    def _remark_on_codes(self, column: int) -> None:
        told = column in self._columns.categorical or column in self._columns.ordered or column in self._sheet.declared
        if not told and are_codes(self._sheet.text(column)):
            name = self._names[column]
            way = f"To read it as numbers, pass {option('--numeric', name)}."
            self._remarks.append(f"{quoted(name)} has codes with leading zeros, so it is a category. {way}")

    def _category(self, column: int, cells: Cells, order: tuple[str, ...] | None) -> Feature:
        name = self._names[column]
        ignore = option("--ignore", name)
        levels = self.labels(cells, column, "levels", limits.LEVELS, f"Leave it out with {ignore}.", ignore)
        ordered = bool(order) or (column in self._columns.ordered and bool(levels))
        if order:
            levels = _checked_order(name, order)
            known = Labels(levels, strict=True)
            cause = f"is not among the ordered levels {listed(levels, 12)}. Add it to them"
            cells = self._faults.reject(self._sheet, column, cells, known.find_words(cells) == known.unknown, cause, "")
        elif ordered:
            levels = naturally_ordered(levels)
        elif len(levels) > MANY_LEVELS:
            self._remarks.append(
                f"{quoted(name)} has {len(levels):,} levels and may overfit. To drop it, pass {ignore}."
            )
        self._sheet[column][:] = as_values(Labels(levels).find_words(cells))[cells.codes]
        return Feature(name, "category", levels, ordered=ordered)

    def labels(
        self, cells: Cells, column: int, noun: str, limit: int, remedy: str, way_out: str = ""
    ) -> tuple[str, ...]:
        """The levels or classes in a column, if they are within the limits."""
        labels = ordered_labels(cells.words)
        if len(labels) > limit:
            message = f"it would have {len(labels):,} {noun}, and the limit is {limit:,}. {remedy}"
            raise ColumnError(self._sheet, message, column, options=[way_out])
        if max(map(len, labels), default=0) > limits.LABEL_LENGTH:
            row = cells.first_row(np.array(list(map(len, cells.words))) > limits.LABEL_LENGTH)
            message = f"this label is longer than the limit of {limits.LABEL_LENGTH:,} characters. {remedy}"
            raise ColumnError(self._sheet, message, column, row, [way_out])
        if twins := near_twins(labels):
            how = "only in letter case" if twins[0].casefold() == twins[1].casefold() else "only slightly"
            self._remarks.append(f"{listed(twins)} in {quoted(self._names[column])} differ {how}, and are kept apart.")
        return labels

    def with_reading(self, column: int, feature: Feature, decimal: str | None) -> Feature:
        """The feature with what a tree must remember of how its column was read."""
        na = self._sheet.layout.na.own.get(column, ())
        unit = self.numbers.units.get(column) if feature.kind == "number" else None
        day_first = self.dates.day_first.get(column) if feature.kind == "date" else None
        if not (na or unit or decimal) and day_first is None:
            return feature
        if unit and not is_sign(unit):
            self._remarks.append(f"{quoted(feature.name)} is read as numbers, in {quoted(unit)}.")
        return replace(feature, na=na, unit=unit or None, decimal=decimal, day_first=day_first)

    def require_feature(self) -> None:
        if not self.made:
            aside = [name for names in self._aside.values() for name in names]
            remedy = f"Name one in --features: {listed(aside)}." if aside else "A tree needs one."
            raise CartError(f"no column is left to be a feature. {remedy}", self._sheet.layout.file)

    def report(self) -> None:
        file = self._sheet.layout.file
        for remark in self._remarks:
            note(f"{file}: {remark}")
        for reason, names in self._aside.items():
            note(f"{file}: set aside {listed(names)} ({reason}). To use such a column, name it in --features.")
        self.gaps.report()


def _checked_order(name: str, order: tuple[str, ...]) -> tuple[str, ...]:
    levels = tuple(map(tidy, order))
    values = set(map(label_value, levels))
    if "" in levels or len(set(levels) if None in values else values) < len(levels):
        raise UsageError(f"--ordered has an empty or repeated level for {quoted(name)}. List each level once.")
    if len(levels) > limits.LEVELS:
        raise UsageError(
            f"--ordered has {len(levels):,} levels for {quoted(name)}, and the limit is {limits.LEVELS:,}."
        )
    return levels
