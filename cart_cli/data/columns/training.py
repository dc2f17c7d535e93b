"""A table to grow a tree from, and the dataset that it makes."""

import numpy as np

from cart_cli.data import limits
from cart_cli.data.columns.features import FeatureMaker
from cart_cli.data.columns.holding_out import named_parts, people
from cart_cli.data.columns.ids import holds_people, is_repeated_id
from cart_cli.data.columns.roles import Assignment, assign_roles
from cart_cli.data.columns.rows import RowFilter
from cart_cli.data.faults import ColumnError, Faults, refuse
from cart_cli.data.options import ReadOptions, Roles
from cart_cli.data.sheet import Sheet
from cart_cli.data.tables import Data, Table, open_table
from cart_cli.data.values.labels import Labels
from cart_cli.data.wording import listed, option, quoted
from cart_cli.errors import CartError, UsageError, counted, inform, note
from cart_cli.model.arrays import Array, Floats, Ints
from cart_cli.model.dataset import Dataset
from cart_cli.model.numerals import MISSING, NUMERAL
from cart_cli.model.schema import Feature, Schema

_FEW_VALUES = 10


def read_training(data: Data, options: ReadOptions, roles: Roles) -> Dataset:
    with open_table(data, options, once=roles.sample is not None) as table:
        return _Training(table, assign_roles(table, roles), roles).dataset()


class _Training:
    def __init__(self, table: Table, columns: Assignment, roles: Roles):
        self.table = table
        self.columns = columns
        self.roles = roles
        self.mode = "regression" if roles.counts or roles.exposure is not None else roles.mode
        self.file = table.layout.file
        self.names = table.layout.names
        self.unfilled = set(filter(table.layout.looks_spare, columns.wanted()))
        self.sheet = self._load()
        self.faults = Faults()
        self.features = FeatureMaker(table, self.sheet, columns, self.faults)
        self.rows = RowFilter(self.features.numbers, columns.weights, columns.exposure, roles.counts)

    def _load(self) -> Sheet:
        """Asking for text at once, where it is likely to be needed, saves a second pass over the file."""
        layout = self.table.layout
        columns = self.columns
        few = [c for c in columns.targets if len(set(layout.top_rows.column(c))) <= _FEW_VALUES + 1]
        targets = {"classification": columns.targets, "regression": []}.get(self.mode or "", few)
        wanted = columns.wanted()
        as_text = columns.categorical.union(columns.ordered, targets, self.unfilled)
        if self.roles.sample is None:
            return self.table.read(wanted, as_text)
        return self.table.draw(wanted, as_text, self.roles.sample, self.roles.seed)

    def dataset(self) -> Dataset:
        sheet = self.sheet
        columns = self.columns
        attempt = self.faults.attempt
        spare = {column for column in self.unfilled if not any(sheet.text(column).words)}
        numbers = {*columns.targets, *columns.features, columns.weights, columns.exposure, columns.time}
        labels = columns.categorical.union(columns.ordered)
        self.features.numbers.survey(sheet, [c for c in sheet.columns if c in numbers and c not in labels])
        with self.faults:
            attempt(self.rows.drop_weightless, sheet)
            target = self._find_target(spare)
            classes, y = attempt(self._target, target) or ((), np.empty(0))
            weights = None if self.faults.found else attempt(self.rows.weights, sheet)
            folds = attempt(self._parts, columns.folds, "fold")
            groups = attempt(self._parts, columns.groups, "group")
            person = self._add_features([c for c in columns.features if c != target and c not in spare], target)
            time = None if self.faults.found else attempt(self._time)
            self.features.require_feature()
        schema = self._schema(target, classes, columns.groups if person is None else person)
        self._report(schema, person)
        exposure = self.rows.exposure(sheet)
        if person is not None:
            groups = people(sheet, person)
        x = sheet.release(sorted(self.features.made))
        return Dataset(
            schema, x, y, weights, folds, exposure=exposure, groups=groups, time=time, rows=sheet.row_numbers()
        )

    def _find_target(self, spare: set[int]) -> int:
        targets = [column for column in self.columns.targets if column not in spare] or self.columns.targets
        if not targets or len(self.names) == 1:
            raise CartError(f"a tree needs a target and at least one feature.{self.table.advice}", self.file)
        name = quoted(self.names[targets[-1]])
        if targets[-1] in self.columns.chosen:
            raise UsageError(f"--features names {name}, the last column, which is the target. Pass --target.")
        if targets[-1] in self.columns.ordered:
            raise UsageError(f"--ordered names {name}, which is the target. It is for features.")
        return targets[-1]

    def _target(self, column: int) -> tuple[tuple[str, ...], Array]:
        """Read the classes, if there are any, and y."""
        sheet = self.sheet
        mode = self.mode or ("regression" if column in self.columns.numeric else None)
        self.features.fetch_texts([column])
        kind = self.features.kind(column)
        as_classes = "" if self.roles.counts or self.columns.exposure is not None else "--mode classification"
        if mode is None and kind == "date":
            message = f"the target holds dates. Choose another with --target, or pass {as_classes}."
            raise ColumnError(sheet, message, column)
        y = None
        if mode == "regression" or (mode is None and kind == "number"):
            y = self.rows.numeric_target(sheet, column, as_classes)
            if mode or self.faults.found or not _look_like_classes(y):
                return (), y
        cells = self.features.gaps.clear(column)
        remedy = "Choose another --target" + (", or pass --mode regression." if kind == "number" else ".")
        classes = self.features.labels(cells, column, "classes", limits.CLASSES, remedy)
        if y is not None and not all(map(NUMERAL.fullmatch, classes)) and len(classes) > len(np.unique(y)):
            cause = f"the target spells one number in several ways, among {listed(classes, 12)}"
            raise ColumnError(sheet, f"{cause}. Spell them alike, or pass --mode regression.", column)
        codes = Labels(classes).encode(cells)
        self.rows.drop_unlabelled(sheet, column, codes == MISSING)
        return classes, codes[codes != MISSING]

    def _parts(self, column: int | None, noun: str) -> Ints | None:
        return None if column is None else named_parts(self.sheet, self.features.gaps, column, noun)

    def _add_features(self, columns: list[int], target: int) -> int | None:
        """Make features of these columns, but for a person's id that is found among them all. Return that column."""
        person = next((c for c in self.columns.people if c != target and holds_people(self.sheet, c)), None)
        self.features.fetch_texts([column for column in columns if column != person])
        for column in columns:
            if column != person:
                self.faults.attempt(self.features.add, column)
        if person in columns and not self.features.made:
            self.faults.attempt(self.features.add, person)
            return None
        return person

    def _time(self) -> Floats | None:
        if (column := self.columns.time) is None:
            return None
        sheet = self.sheet
        feature = self.features.made.get(column)
        kind = feature.kind if feature else self.features.kind(column)
        if kind == "category" and not (feature and feature.ordered):
            message = "--time needs numbers, dates or an --ordered feature, and this is a category."
            raise ColumnError(sheet, message, column)
        if feature is None:
            self.features.read(column, kind)
        refuse(sheet, np.isnan(sheet[column]), "the time is missing. Give every row one.", column)
        return sheet[column].copy()

    def _schema(self, target: int, classes: tuple[str, ...], groups: int | None) -> Schema:
        sheet = self.sheet
        columns = self.columns
        made = dict(sorted(self.features.made.items()))
        others = {c: Feature(self.names[c]) for c in (target, columns.weights, columns.exposure) if c is not None}
        every = made | others
        numbers = [column for column, feature in every.items() if feature.kind == "number"]
        if classes:
            numbers.remove(target)
        levels = [level for feature in made.values() for level in feature.levels]
        marks = self.features.numbers.marks.used(sheet, numbers, levels)
        read = {c: self.features.with_reading(c, feature, marks.by_column.get(c)) for c, feature in every.items()}
        repeated = [c for c in made if is_repeated_id(sheet, c)] if self.roles.find_groups and groups is None else []
        return Schema(
            features=tuple(read[column] for column in made),
            target=self.names[target],
            classes=classes,
            label_type=sheet.declared[target].label_type if classes and target in sheet.declared else None,
            na=sheet.layout.na.shared,
            others=tuple(read[column] for column in others if read[column] != others[column]),
            mixed_decimals=marks.mixed,
            exposure=self._name(columns.exposure),
            groups=self._name(groups),
            time=self._name(columns.time),
            repeated_ids=tuple(self.names[column] for column in repeated),
        )

    def _name(self, column: int | None) -> str | None:
        return None if column is None else self.names[column]

    def _report(self, schema: Schema, person: int | None) -> None:
        self.rows.report(self.file)
        self.features.report()
        for word in schema.na:
            if "=" in word.strip("<>="):
                note(f"{self.file}: {option('--na', word)} names no column, so that whole text is missing in any.")
        if person is not None:
            note(
                f"{self.file}: {quoted(self.names[person])} looks like a person's id, so it is taken as --groups: "
                "it is no feature, and each person's rows stay in one fold. To turn this off, pass --no-groups."
            )
        mode = f"classification, {counted(len(schema.classes), 'class', 'classes')}" if schema.classes else "regression"
        drawn = " drawn at random" if self.roles.sample is not None and self.sheet.rows[-1] > self.roles.sample else ""
        size = f"{counted(len(self.sheet), 'row')}{drawn} and {counted(len(schema.features), 'feature')}"
        inform(f"Predicting {quoted(schema.target)} ({mode}) from {size}.")


def _look_like_classes(y: Floats) -> bool:
    if (y != np.floor(y)).any():
        return False
    values = set(y[:1000].tolist())
    if len(values) <= _FEW_VALUES:
        values = {*values, *y[~np.isin(y, list(values))].tolist()}
    return values <= {0, 1} or (len(values) <= _FEW_VALUES and len(y) >= 5 * len(values))
