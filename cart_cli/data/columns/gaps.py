"""Whether NA, nan and ? are labels or missing values, among text."""

from collections.abc import Collection

import numpy as np

from cart_cli.data.sheet import Sheet
from cart_cli.data.values.cells import Cells
from cart_cli.data.values.kinds import Look, kind_of
from cart_cli.data.wording import listed, option
from cart_cli.errors import note
from cart_cli.model.numerals import DATABASE_NULL, TEXT_GAP_WORDS


class TextGaps:
    """Clears the gaps in text. NA, nan and ? are missing if no --na is given and numbers use them too."""

    def __init__(self, sheet: Sheet):
        self._sheet = sheet
        self._met: dict[str, list[str]] = {}
        self._missing: dict[str, bool] = {}

    def clear(self, column: int, known: Collection[str] = ()) -> Cells:
        """The column's text, with its missing values empty. Words that are `known` labels stay."""
        cells = self._sheet.text(column)
        words = TEXT_GAP_WORDS.intersection(cells.words).difference(known)
        if DATABASE_NULL in words:
            cells = cells.without({DATABASE_NULL})
            words -= {DATABASE_NULL}
        if not words or kind_of(cells) == "number":
            return cells.without(set(words))
        for word in sorted(words):
            if word not in self._missing:
                self._missing[word] = self._used_among_numbers(word)
            self._met.setdefault(word, []).append(self._sheet.layout.names[column])
        return cells.without({word for word in words if self._missing[word]})

    def report(self) -> None:
        for word, columns in self._met.items():
            if self._missing[word]:
                reading = "is missing, as it is among the numbers. To keep it as a label, pass --na ''."
            else:
                reading = f"is a label. If it means missing, pass {option('--na', word)}."
            note(f'{self._sheet.layout.file}: "{word}" in {listed(columns)} {reading}')

    def _used_among_numbers(self, word: str) -> bool:
        layout = self._sheet.layout
        if layout.na.shared:
            return False
        # Unused columns count too, and the top rows tell which of them are numbers.
        has_number = np.flatnonzero(layout.top_rows.looks(Look.NUMBER).any(axis=0)).tolist()
        candidates = sorted({*has_number, *self._sheet.places})
        numeric = [column for column in candidates if self._is_numeric(column)]
        at_top = any(word in layout.top_rows.column(column) for column in numeric)
        return at_top or self._sheet.origin.holds(word, numeric)

    def _is_numeric(self, column: int) -> bool:
        sheet = self._sheet
        if column not in sheet.places:
            return kind_of(Cells.distinct(sheet.layout.top_rows.column(column))) == "number"
        return column not in sheet.texts or kind_of(sheet.texts[column]) == "number"
