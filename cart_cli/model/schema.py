"""What the columns of a table mean, and how their values are held as doubles."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

Kind = Literal["number", "category", "date"]

DAY = 86400.0
EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Feature:
    """One input column. Its values are doubles, with NaN for missing.

    A category holds indices into `levels`, and len(levels) for a level that is not among them.
    A date holds whole microseconds since 1970 in UTC, divided by 1e6. Unless it is `timed`, these are whole days.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    timed: bool = False

    @cached_property
    def numbered(self) -> bool:
        """Whether every level is a plain number."""
        return all(re.fullmatch(r"[-+]?[0-9]+(\.[0-9]*)?", level) for level in self.levels)

    def date_text(self, seconds: float) -> str:
        moment = EPOCH + timedelta(seconds=seconds)
        return moment.isoformat() if self.timed else moment.date().isoformat()


@dataclass(frozen=True)
class Schema:
    """The features in file order, and the target. Regression has no classes."""

    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...] = ()

    @property
    def mode(self) -> str:
        return "classification" if self.classes else "regression"
