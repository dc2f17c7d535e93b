"""A table to apply a tree to. Its columns are read as the kinds in the tree, and never guessed again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cart_cli.data import limits
from cart_cli.data.columns.needs import FeatureColumns, Needs, cells_among, open_for
from cart_cli.data.columns.rows import NoRowsError, RowFilter, read_exposure
from cart_cli.data.faults import ColumnError
from cart_cli.data.options import ReadOptions
from cart_cli.data.sheet import Portion, Sheet
from cart_cli.data.tables import Data, Table
from cart_cli.data.values.labels import Labels, ordered_labels
from cart_cli.data.wording import listed, quoted, shortened
from cart_cli.errors import CartError, note
from cart_cli.model.arrays import Array, Floats, Ints
from cart_cli.model.dataset import Dataset
from cart_cli.model.numerals import MISSING

__all__ = ["Needs", "Rows", "read_labelled", "stream_labelled", "stream_rows"]


@dataclass(frozen=True)
class Rows:
    """A block of rows to predict. `kept` has columns as typed, and `exposure` is NaN where a row has none.

    x (features, rows) is coded as in a dataset, with NaN for features that are not read.
    """

    x: Floats
    kept: dict[str, list[str]]
    exposure: Floats | None = None


def stream_rows(
    data: Data, options: ReadOptions, needs: Needs, keep: tuple[str, ...] = (), keep_all: bool = False
) -> Iterator[Rows]:
    """Read the features a block of rows at a time, and in at least one block."""
    with open_for(needs, data, options, once=True) as table:
        layout = table.layout
        exposure = None if needs.schema.exposure is None else table.names.get(needs.schema.exposure)
        features = FeatureColumns(table, needs, [exposure])
        kept = table.names.find_all(keep, "--keep")
        if keep_all:
            kept = [c for c in range(len(layout.names)) if c in features.columns or not layout.looks_spare(c)]
        for sheet, typed, _ in table.stream(features.wanted, features.texts, kept):
            features.survey(sheet)
            with features.faults:
                x = features.encode(sheet)
                exposures = None if exposure is None else read_exposure(sheet, features.numbers, exposure)
            yield Rows(x, {layout.names[column]: typed[column] for column in kept}, exposures)
        features.report()


def read_labelled(data: Data, options: ReadOptions, needs: Needs, weights: str | None) -> Dataset:
    """Read the features and the target. Classes that the tree never saw follow its own.

    `weights` names the training table's column of weights, which this table may lack.
    """
    with open_for(needs, data, options, once=False) as table:
        labelled = _Labelled(table, needs, weights, inherited=True)
        (dataset,) = labelled.datasets([table.read(labelled.wanted, labelled.texts)])
        return dataset


def stream_labelled(data: Data, options: ReadOptions, needs: Needs, weights: str | None) -> Iterator[Dataset]:
    """Read as `read_labelled` does, a block at a time. The classes of each block start with those of the one before.

    The column of `weights` must be there.
    """
    with open_for(needs, data, options, once=True) as table:
        labelled = _Labelled(table, needs, weights, inherited=False)
        yield from labelled.datasets(map(_filled_rows, table.stream(labelled.wanted, labelled.texts)))


def _filled_rows(portion: Portion) -> Sheet:
    portion.sheet.keep(~portion.empty)
    return portion.sheet


class _Labelled:
    """The columns of a table that a tree is measured on."""

    def __init__(self, table: Table, needs: Needs, weights: str | None, inherited: bool):
        names = table.names
        self._layout = table.layout
        self._schema = schema = needs.schema
        self._target = names.find(schema.target, "the tree, as its target,")
        if inherited and weights is not None and names.get(weights) is None:
            note(f"{table.layout.file}: it has no column {quoted(weights)}, so its rows count equally.")
            weights = None
        weight = None if weights is None else names.find(weights, "--weights")
        exposure = None if schema.exposure is None else names.find(schema.exposure, "the tree, as its exposure,")
        self._features = FeatureColumns(table, needs, [exposure, None if schema.classes else self._target], weight)
        self._rows = RowFilter(self._features.numbers, weight, exposure, needs.counts)
        self.wanted = self._features.wanted | {self._target}
        self.texts = self._features.texts | ({self._target} if schema.classes else set())
        self._known = Labels(schema.classes)
        self._unseen: tuple[str, ...] = ()
        self._knows_some = not schema.classes

    def datasets(self, sheets: Iterable[Sheet]) -> Iterator[Dataset]:
        """Make a dataset of each sheet in which some row counts."""
        lack: NoRowsError | None = None
        has_rows = False
        for sheet in sheets:
            try:
                dataset = self._dataset(sheet)
            except NoRowsError as error:
                lack = lack or error
            else:
                has_rows = True
                yield dataset
        if lack and not has_rows:
            raise lack
        if not self._knows_some:
            found = f"It has {listed(self._unseen)}, and the tree has {listed(self._schema.classes)}."
            message = f"no row has a class that the tree knows. {found} Spell them alike."
            raise CartError(message, self._layout.file, column=shortened(self._layout.names[self._target]))
        self._rows.report(self._layout.file)
        self._features.report()

    def _dataset(self, sheet: Sheet) -> Dataset:
        self._features.survey(sheet)
        y: Array | None
        with self._features.faults as faults:
            self._rows.drop_weightless(sheet)
            if self._schema.classes:
                y = faults.attempt(self._classes, sheet)
            else:
                y = faults.attempt(self._rows.numeric_target, sheet, self._target)
            x = self._features.encode(sheet)
            weights = self._rows.weights(sheet)
        assert y is not None
        schema = replace(self._schema, classes=self._schema.classes + self._unseen) if self._unseen else self._schema
        return Dataset(schema, x, y, weights, exposure=self._rows.exposure(sheet), rows=sheet.row_numbers())

    def _classes(self, sheet: Sheet) -> Ints:
        known = self._known
        cells = cells_among(known, sheet, self._target)
        y = known.encode(cells)
        self._knows_some |= bool(((y != MISSING) & (y != known.unknown)).any())
        if len(unseen := np.flatnonzero(y == known.unknown)):
            strangers = cells.take(unseen)
            is_new = Labels(self._unseen, strict=True).find_words(strangers) == len(self._unseen)
            self._unseen += ordered_labels(np.array(strangers.words, object)[is_new])
            if len(self._unseen) > limits.CLASSES:
                cause = f"it has over {limits.CLASSES:,} classes that the tree never saw, which is the limit"
                raise ColumnError(sheet, f"{cause}. Check that this is the right column.", self._target)
            codes = Labels(self._unseen, strict=True).encode(strangers)
            y[unseen] = np.where(codes == MISSING, MISSING, known.unknown + codes)
        self._rows.drop_unlabelled(sheet, self._target, y == MISSING)
        return y[y != MISSING]
