"""Classes and levels: which words are the same label, and the order of labels."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from cart_cli.data.values.cells import Cells
from cart_cli.model.arrays import Floats, Ints
from cart_cli.model.numerals import MISSING, NUMERAL, LabelIndex, is_gap, label_value, loose

_NUMBER_IN_TEXT = re.compile(r"([0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?)")


def ordered_labels(words: Iterable[str]) -> tuple[str, ...]:
    """The labels among tidy words. If all are numbers, gaps aside, the shortest spelling stands for its equals."""
    labels = sorted(set(words) - {""})
    if not all(is_gap(label) or NUMERAL.fullmatch(label) for label in labels) or all(map(is_gap, labels)):
        return tuple(labels)
    by_value: dict[Decimal, str] = {}
    for label in sorted(labels, key=len):
        if (value := label_value(label)) is not None:
            by_value.setdefault(value, label)
    return tuple(by_value[value] for value in sorted(by_value))


def naturally_ordered(labels: Iterable[str]) -> tuple[str, ...]:
    """The labels in the order of their text, with the numbers in it compared by value: A1, A2, A10, B1."""

    def key(label: str) -> list[str | Decimal]:
        pieces = _NUMBER_IN_TEXT.split(label.casefold())
        return [Decimal(piece.replace(",", "")) if place % 2 else piece for place, piece in enumerate(pieces)]

    ordered = ordered_labels(labels)
    return ordered if all(map(NUMERAL.fullmatch, ordered)) else tuple(sorted(ordered, key=key))


class Labels(LabelIndex):
    """Finds whole columns of words among known labels."""

    def encode(self, cells: Cells) -> Ints:
        """What `find` gives for each row."""
        return self.find_words(cells)[cells.codes]

    def find_words(self, cells: Cells) -> Ints:
        found = {word: self.find(word) for word in set(cells.words)}
        return np.fromiter(map(found.__getitem__, cells.words), np.int64, len(cells.words))


def as_values(codes: Ints) -> Floats:
    """Codes as a feature holds them, with NaN for missing."""
    return np.where(codes == MISSING, np.nan, codes)


def near_twins(labels: Sequence[str]) -> tuple[str, str] | None:
    """The first two labels that differ only in letter case or width, spacing, or a final point."""
    seen: dict[str, str] = {}
    for label in labels:
        if (twin := seen.setdefault(" ".join(loose(label).rstrip(".").split()), label)) != label:
            return twin, label
    return None
