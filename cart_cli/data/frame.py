"""A DataFrame as a table. Its dtypes give the kinds, and its numbers and dates are never turned into text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cart_cli.data.na import assign_na
from cart_cli.data.names import Names
from cart_cli.data.options import ReadOptions
from cart_cli.data.sheet import Declared, Portion, Sheet
from cart_cli.data.table.header import TopRows
from cart_cli.data.table.layout import Layout, check_width, column_names
from cart_cli.data.table.sampling import least_keys
from cart_cli.data.values.cells import Cells
from cart_cli.data.wording import shortened
from cart_cli.errors import CartError
from cart_cli.model.arrays import Array, Floats, Ints
from cart_cli.model.schema import LabelType

_NAME = "the DataFrame"
_BLOCK_CELLS = 1 << 20
_LEAST_BLOCK_ROWS = 4096
_STRETCH = 4096
_LABEL_TYPES: dict[str, LabelType] = {"b": "boolean", "i": "integer", "u": "integer", "f": "float"}
# The dtype for a column of objects, by what pandas finds in it. Any other is text.
_OBJECT_DTYPES = {
    "boolean": "boolean",
    "integer": "Int64",
    **dict.fromkeys(["floating", "mixed-integer-float", "integer-na", "decimal", "empty"], "Float64"),
    **dict.fromkeys(["date", "datetime", "datetime64"], "datetime64[us, UTC]"),
    "timedelta": "timedelta64[us]",
}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class FrameTable:
    """It has the layout of a clean file, with no top rows to judge by."""

    def __init__(self, frame: pd.DataFrame, options: ReadOptions):
        check_width(frame.shape[1], _NAME)
        self._frame = frame.set_axis(range(frame.shape[1]), axis=1)
        self.options = options
        self.advice = ""
        self.drops_total = False
        header = list(map(str, frame.columns))
        names = column_names(header)
        if names and names[-1].startswith("Unnamed: ") and frame.iloc[:, -1].isna().all():
            header[-1] = ""  # It is what pandas makes of a trailing separator.
        self.names = Names(names, _NAME, 0, "")
        self.layout = Layout(
            file=_NAME,
            sep=",",
            header=header,
            names=names,
            width=len(names),
            first_line=0,
            data_line=0,
            top_rows=TopRows([], len(names), ()),
            marks=frozenset(options.decimal or ""),
            mark=".",
            wordy=frozenset(),
            gaps=[],
            na=assign_na(options.na, names, _NAME, 0),
        )

    def read(self, columns: Iterable[int], as_text: Iterable[int] = ()) -> Sheet:
        return self._columns(self._frame, columns).sheet(np.arange(len(self._frame)))

    def draw(self, columns: Iterable[int], as_text: Iterable[int], count: int, seed: int) -> Sheet:
        rows = least_keys(np.random.default_rng(seed).random(len(self._frame)), count)
        return self._columns(self._frame.iloc[rows], columns).sheet(rows)

    def stream(self, columns: Iterable[int], as_text: Iterable[int], typed: Iterable[int] = ()) -> Iterator[Portion]:
        whole = self._columns(self._frame, columns)
        verbatim = self._columns(self._frame, typed)
        step = max(_BLOCK_CELLS // (self.layout.width or 1), _LEAST_BLOCK_ROWS)
        for start in range(0, len(self._frame) or 1, step):
            rows = np.arange(start, min(start + step, len(self._frame)))
            texts = verbatim.part(start, step).texts(list(verbatim.arrays))
            kept = {column: np.array(cells.words, object)[cells.codes].tolist() for column, cells in texts.items()}
            yield Portion(whole.part(start, step).sheet(rows), kept, np.zeros(len(rows), bool))

    def _columns(self, frame: pd.DataFrame, columns: Iterable[int]) -> "_Columns":
        arrays = {column: _typed(frame[column]).array for column in sorted(set(columns))}
        return _Columns(self.layout, self._frame.index, arrays)


@dataclass
class _Columns:
    """The origin of a sheet that comes from a DataFrame. `arrays` are pandas arrays, and `index` the whole frame's."""

    layout: Layout
    index: pd.Index
    arrays: dict[int, Any]

    def part(self, start: int, count: int) -> "_Columns":
        arrays = {column: array[start : start + count] for column, array in self.arrays.items()}
        return _Columns(self.layout, self.index, arrays)

    def sheet(self, rows: Ints) -> Sheet:
        """`rows` are the positions in the whole frame."""
        values = np.empty((len(self.arrays), len(rows)))
        numbers = {place: each for place, each in enumerate(map(_numbers, self.arrays.values())) if each is not None}
        # The columns of a frame made from a matrix interleave in memory, so they are copied a stretch at a time.
        for start in range(0, len(rows), _STRETCH):
            stretch = slice(start, start + _STRETCH)
            for place, each in numbers.items():
                values[place, stretch] = each[stretch]
        texts = self.texts([column for place, column in enumerate(self.arrays) if place not in numbers])
        declared = {column: _declared(array.dtype) for column, array in self.arrays.items()}
        return Sheet(self, list(self.arrays), values, texts, rows + 1, rows + 1, declared)

    def texts(self, columns: Sequence[int]) -> dict[int, Cells]:
        return {column: self._cells(column) for column in columns}

    def _cells(self, column: int) -> Cells:
        """Only the distinct values are spelled."""
        name = shortened(self.layout.names[column])
        try:
            codes, distinct = self.arrays[column].factorize()
        except TypeError:
            raise CartError("it holds lists or the like. Convert it, or leave it out.", _NAME, column=name) from None
        has_gaps = bool((codes < 0).any())
        words = _words(distinct, whole=has_gaps) + [""] * has_gaps
        if _NOT_TEXT.search("".join(words)):
            raise CartError("it holds a NUL or a lone surrogate, which are not text. Remove it.", _NAME, column=name)
        return Cells(words, np.where(codes < 0, len(words) - 1, codes))

    def holds(self, word: str, columns: Sequence[int]) -> bool:
        wordy = [column for column in columns if _declared(self.arrays[column].dtype).kind is None]
        return any(word in cells.tidied().words for cells in self.texts(wordy).values())

    def has_fractions(self) -> bool:
        return False

    def place(self, line: int) -> str:
        return f"row {shortened(str(self.index[line - 1]))}"


def _typed(column: pd.Series) -> pd.Series:
    """Give a column of objects or periods the dtype of what it holds."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    if isinstance(column.dtype, pd.SparseDtype):
        return pd.Series(np.asarray(column))
    if column.dtype != object or not (dtype := _OBJECT_DTYPES.get(pd.api.types.infer_dtype(column))):
        return column
    if dtype.startswith("datetime"):
        return pd.to_datetime(column, utc=True)
    try:
        return column.astype(pd.api.types.pandas_dtype(dtype))
    except (OverflowError, TypeError):  # Integers beyond 64 bits stay exact as text.
        return column


def _declared(dtype: Any) -> Declared:
    if isinstance(dtype, pd.CategoricalDtype):
        order = tuple(filter(str.strip, _words(dtype.categories.array))) if dtype.ordered else None
        return Declared("category", _LABEL_TYPES.get(dtype.categories.dtype.kind, "text"), order)
    if dtype.kind in "iufm":
        return Declared("number", _LABEL_TYPES.get(dtype.kind, "float"))
    return {"b": Declared("category", "boolean"), "M": Declared("date")}.get(dtype.kind, Declared(None))


def _numbers(array: Any) -> Array | None:
    """The values of a column as a feature holds them, uncopied where possible. Booleans are 0 and 1."""
    if isinstance(array.dtype, pd.CategoricalDtype):
        return array.astype(float) if array.dtype.categories.dtype.kind in "biuf" else None
    if array.dtype.kind == "M":
        return _seconds(pd.to_datetime(array, utc=True).tz_localize(None).to_numpy("M8[us]") - np.datetime64(0, "us"))
    if array.dtype.kind == "m":
        return _seconds(np.asarray(array, "m8[us]"))
    if array.dtype.kind not in "biuf":
        return None
    plain = isinstance(array, pd.arrays.NumpyExtensionArray)
    return np.asarray(array) if plain else array.to_numpy(float, na_value=np.nan)


def _seconds(durations: Array) -> Floats:
    return durations / np.timedelta64(1, "s")


def _words(distinct: Any, whole: bool = False) -> list[str]:
    """Spell values as a file would. Gaps turn integers into floats, so on request `whole` ones lose their .0."""
    if distinct.dtype.kind == "f":
        words = list(map(str, np.asarray(distinct)))
        return [word.removesuffix(".0") for word in words] if whole else words
    if distinct.dtype.kind == "M":
        return pd.Index(distinct).astype(str).tolist()
    return list(map(str, distinct.tolist()))
