"""What the user says about a table: how it is written, and what its columns are for."""

import csv
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from cart_cli.errors import UsageError

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class ReadOptions:
    """How a table is written. None leaves a choice to the file. A `sep` of one space stands for any run of blanks."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int | None = None
    header: bool | None = None
    na: tuple[str, ...] = ()
    day_first: bool | None = None
    threads: int = field(default_factory=available_cores)

    def __post_init__(self) -> None:
        if self.sep is not None:
            sep = _SEPARATOR_NAMES.get(self.sep.lower(), self.sep)
            if len(sep) != 1 or not sep.isascii() or sep.isalnum() or sep in '"\r\n\0':
                raise UsageError(f'--sep takes one ASCII sign, such as ";", or tab or space, not "{self.sep}".')
            object.__setattr__(self, "sep", sep)
        if self.decimal not in (None, ".", ","):
            raise UsageError(f'--decimal takes "." or ",", not "{self.decimal}".')
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise UsageError(f'--encoding "{self.encoding}" is unknown. Try cp1252, latin-1 or utf-16.') from None
        if self.skip is not None and not 0 <= self.skip < 2**62:
            raise UsageError("--skip must be a number of lines, 0 or more.")


@dataclass(frozen=True)
class Roles:
    """What columns are for, by the names that the user typed. Each string in a tuple may list several, with commas."""

    target: str | None = None
    mode: str | None = None
    features: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    weights: str | None = None
    fold_column: str | None = None
    numeric: tuple[str, ...] = ()
    ordered: Mapping[str, tuple[str, ...] | None] = field(default_factory=dict)  # None asks for the natural order.
    exposure: str | None = None
    counts: bool = False  # Whether the target is a number that is never negative, as under the Poisson criterion.
    groups: str | None = None
    time: str | None = None
    find_groups: bool = False  # Whether to take a person's id as the groups.
    sample: int | None = None
    seed: int = 0


def parse_ordered(texts: Iterable[str]) -> dict[str, tuple[str, ...] | None]:
    """Read COL=Poor,Fair,Good, or COL alone. The levels are a row of CSV, so one with a comma goes in quotes."""
    orders: dict[str, tuple[str, ...] | None] = {}
    for text in texts:
        name, sign, levels = text.partition("=")
        if name in orders:
            raise UsageError(f'--ordered names "{name}" twice. Give each column one order.')
        rows = csv.reader(levels.splitlines(), skipinitialspace=True)
        orders[name] = tuple(chain.from_iterable(rows)) if sign else None
    return orders
