"""What a tree needs of new data, and how a table meets that."""

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from cart_cli.data.faults import Faults
from cart_cli.data.options import ReadOptions
from cart_cli.data.sheet import Sheet
from cart_cli.data.table.header import UNITS_ADVICE, TopRows, guess_header, has_units_row
from cart_cli.data.table.layout import Layout
from cart_cli.data.tables import Data, Table, open_table
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.date_columns import DateReader
from cart_cli.data.values.labels import Labels, as_values
from cart_cli.data.values.number_columns import NumberReader
from cart_cli.data.wording import listed, quoted
from cart_cli.errors import CartError, counted, note
from cart_cli.model.arrays import Floats
from cart_cli.model.numerals import MISSING, is_gap, loose, tidy
from cart_cli.model.schema import DAY, Feature, Schema
from cart_cli.model.tree import Tree

_LEVELS_NAMED = 4
_EQUALS = {"True": "1", "False": "0", "1": "True", "0": "False"}


@dataclass(frozen=True)
class Needs:
    """What a tree needs of a table: the features that are `required`, and all that are read if it has them."""

    schema: Schema
    required: list[int]
    useful: list[int]
    counts: bool = False  # Whether a negative target is an error.

    @classmethod
    def of_tree(cls, tree: Tree) -> "Needs":
        required = tree.features_asked(surrogates=False).tolist()
        useful = tree.features_asked(surrogates=True).tolist()
        return cls(tree.schema, required, useful, counts=tree.settings.criterion == "poisson")

    @classmethod
    def everything(cls, schema: Schema, counts: bool = False) -> "Needs":
        """For a tree that is not grown yet."""
        every = list(range(len(schema.features)))
        return cls(schema, every, every, counts)


def open_for(needs: Needs, data: Data, options: ReadOptions, once: bool) -> AbstractContextManager[Table]:
    """Open new data, with the words for missing that the tree remembers."""
    schema = needs.schema
    own = [f"{column.name}={word}" for column in schema.features + schema.others for word in column.na]
    return open_table(data, replace(options, na=(*schema.na, *own, *options.na)), partial(_has_header, needs), once)


def _has_header(needs: Needs, top: TopRows) -> bool | None:
    """Whether the first row is a header. The tree's own names settle what a table alone leaves in doubt."""
    features = needs.schema.features
    first = top.rows[0]
    needed = {loose(features[index].name) for index in needs.required}
    named = bool(needed) and needed <= set(map(loose, first))
    if not all(feature.name.isdecimal() for feature in features):
        return named or guess_header(top)
    # Names that are numbers may be in a row of data by chance. They are positions if the tree had no header.
    positions = {str(column + 1): tidy(cell) for column, cell in enumerate(first)}
    if any(positions.get(feature.name) in feature.levels for feature in features):
        return False
    guess = guess_header(top)
    return True if guess is None and named and any(each.name not in positions for each in features) else guess


class FeatureColumns:
    """The columns of a table that a tree asks about. `columns` maps each to its feature's index.

    `others` are further columns of numbers that the tree was grown with, such as the target.
    The `weights` may be a column that it never had.
    """

    def __init__(self, table: Table, needs: Needs, others: Iterable[int | None], weights: int | None = None):
        schema = needs.schema
        self._features = schema.features
        self._file = table.layout.file
        self.columns = _find_columns(table, needs)
        grown = {column: self._features[index] for column, index in self.columns.items()}
        self.texts = {column for column, feature in grown.items() if feature.kind != "number"}
        self._levels = {column: Labels(grown[column].levels) for column in self.texts}
        if 0 in self.texts and "total" in map(loose, grown[0].levels):
            table.drops_total = False
        self._refuse_units_row(table.layout)
        remembered = {table.names.get(each.name): each for each in schema.others}
        for column in [*others, weights if weights in remembered else None]:
            if column is not None and column not in grown:
                grown[column] = remembered.get(column, Feature(table.layout.names[column]))
        self.wanted = set(grown) if weights is None else {*grown, weights}
        self._numbers = self.wanted - self.texts
        self.faults = Faults()
        self.numbers = NumberReader(table, self.faults, grown, schema)
        self._dates = DateReader(table, self.faults, grown)
        self._unread = np.delete(np.arange(len(self._features)), list(self.columns.values()))
        self._unknown_rows: Counter[str] = Counter()
        self._unknown_words: dict[str, list[str]] = {}

    def _refuse_units_row(self, layout: Layout) -> None:
        """Refuse a row of units even if they are all in unread columns, as it would get a prediction."""
        if layout.header is None or not has_units_row(layout.top_rows):
            return
        numbers = self.columns.keys() - self.texts
        codes = [(levels.find(layout.top_rows.column(column)[0]), levels) for column, levels in self._levels.items()]
        # Where the tree reads no numbers, a word that it does not know may be just a new level.
        known = any(code != MISSING and (code != levels.unknown or not numbers) for code, levels in codes)
        if not known and all(is_gap(layout.top_rows.column(column)[0]) for column in numbers):
            message = f"this row has words above columns of numbers. {UNITS_ADVICE}"
            raise CartError(message, layout.file, layout.data_line)

    def survey(self, sheet: Sheet) -> None:
        """Learn how a sheet's numbers are written. This comes before any is read."""
        self.numbers.survey(sheet, self._numbers)
        self.numbers.hold_to_bare(sheet, self._numbers)

    def encode(self, sheet: Sheet) -> Floats:
        """Make x (features, rows). Faults are left in `faults`.

        If the sheet has just the tree's features, in their order, x is made in its values, with no copy.
        """
        alike = list(map(self.columns.get, sheet.columns)) == list(range(len(self._features)))
        x = sheet.values if alike else np.empty((len(self._features), len(sheet)))
        x[self._unread] = np.nan
        for column, index in sorted(self.columns.items()):
            x[index] = self.faults.attempt(self._values, sheet, column, self._features[index])
        return x

    def _values(self, sheet: Sheet, column: int, feature: Feature) -> Floats:
        if feature.kind == "number":
            return self.numbers.read(sheet, column)
        if feature.kind == "date":
            seconds = self._dates.read(sheet, column)
            return seconds if feature.timed else np.floor(seconds / DAY) * DAY
        levels = self._levels[column]
        cells = cells_among(levels, sheet, column)
        codes = levels.find_words(cells)
        if (unknown := codes == levels.unknown).any():
            self._unknown_rows[feature.name] += int(cells.counts[unknown].sum())
            words = [*self._unknown_words.get(feature.name, []), *compress(cells.words, unknown.tolist())]
            self._unknown_words[feature.name] = list(dict.fromkeys(words))[: _LEVELS_NAMED + 1]
        return as_values(codes)[cells.codes]

    def report(self) -> None:
        for name, words in self._unknown_words.items():
            rows = counted(self._unknown_rows[name], "row")
            some = listed(words[:_LEVELS_NAMED]) + (" and more" if len(words) > _LEVELS_NAMED else "")
            note(f"{self._file}: in {rows}, {quoted(name)} has a level that the tree never saw: {some}.")


def cells_among(labels: Labels, sheet: Sheet, column: int) -> Cells:
    """The text of a column that should hold these labels. In a DataFrame, True, 1 and 1.0 are equal, as in Python."""
    cells = sheet.text(column)
    if column not in sheet.declared or sheet.declared[column].label_type == "text":
        return cells

    def respelled(word: str) -> str:
        whole = word.removesuffix(".0")
        spellings = word, whole, _EQUALS.get(whole, whole)
        return next((each for each in spellings if labels.find(each) != labels.unknown), word)

    return Cells(list(map(respelled, cells.words)), cells.codes)


def _find_columns(table: Table, needs: Needs) -> dict[int, int]:
    features = needs.schema.features
    required = set(needs.required)
    columns: dict[int, int] = {}
    absent = []
    for index in needs.useful:
        name = features[index].name
        column = table.names.find(name, "the tree") if index in required else table.names.get(name)
        if column is None:
            absent.append(name)
        elif columns.setdefault(column, index) != index:
            both = listed([features[columns[column]].name, name])
            message = f"the tree has the features {both}, and only {quoted(table.layout.names[column])} is here."
            raise CartError(message, table.layout.file)
    if absent:
        note(f"{table.layout.file}: the surrogate splits on {listed(absent)} are skipped, as it lacks them.")
    return columns
