"""What the columns of a table mean, and how their values are held as doubles."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

Kind = Literal["number", "category", "date"]
LabelType = Literal["boolean", "integer", "float", "text"]
Label = bool | int | float | str

DAY = 86400.0
EPOCH = datetime(1970, 1, 1)

# How the labels of each type are spelled, and what makes one from its text.
_LABEL_TYPES: dict[LabelType, tuple[str, Callable[[str], Label]]] = {
    "boolean": ("true|false", lambda text: text.lower() == "true"),
    "integer": (r"-?(0|[1-9][0-9]{0,99})", int),
    "float": (r"-?((0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?|inf)", float),
    "text": (".*", str),
}


@dataclass(frozen=True)
class Feature:
    """One input column. Its values are doubles, with NaN for missing.

    A category holds indices into `levels`, and len(levels) for a level that is not among them.
    A date holds whole microseconds since 1970 in UTC, divided by 1e6. Unless it is `timed`, these are whole days.
    The fields from `decimal` on say how the column was read, wherever new data could be read in another way.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    timed: bool = False
    ordered: bool = False  # Whether the order of `levels` is that of the values.
    decimal: str | None = None
    day_first: bool | None = None
    unit: str | None = None
    na: tuple[str, ...] = ()

    def date_text(self, seconds: float) -> str:
        moment = EPOCH + timedelta(seconds=seconds)
        return moment.isoformat() if self.timed else moment.date().isoformat()


@dataclass(frozen=True)
class Schema:
    """The features in file order, and the target. Regression has no classes."""

    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...] = ()
    label_type: LabelType | None = None  # None leaves it to the spelling of the classes.
    na: tuple[str, ...] = ()  # The words that mean missing in every column.
    others: tuple[Feature, ...] = ()  # How the target, the exposure and the weights were read.
    mixed_decimals: bool = False  # Whether the table had both marks, so that one column says nothing of another.
    signs_unknown: bool = False  # Version 1 of the tree file did not record which columns had a % sign.
    exposure: str | None = None
    groups: str | None = None
    time: str | None = None
    repeated_ids: tuple[str, ...] = ()  # Features named like an id, such as store_id.

    @property
    def mode(self) -> str:
        return "classification" if self.classes else "regression"

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The classes in the target's own type."""
        _, convert = _LABEL_TYPES[spelled_type(self.classes, self.label_type)]
        return tuple(map(convert, self.classes))

    def na_of(self, name: str) -> tuple[str, ...]:
        """The words that mean missing in a column."""
        return self.na + self._own_na.get(name, ())

    @cached_property
    def _own_na(self) -> dict[str, tuple[str, ...]]:
        return {each.name: each.na for each in self.features + self.others}


def spelled_type(classes: tuple[str, ...], wanted: LabelType | None = None) -> LabelType:
    """The `wanted` type, or the narrowest one, provided that it spells every class and keeps them apart."""
    for name, (pattern, convert) in _LABEL_TYPES.items():
        spelled = wanted in (None, name) and all(re.fullmatch(pattern, label, re.I | re.A) for label in classes)
        if spelled and len(set(map(convert, classes))) == len(classes):
            return name
    return "text"
