"""The kinds of argument that several functions take, and their checks."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, get_args

from cart_cli.data.options import ReadOptions
from cart_cli.errors import UsageError
from cart_cli.model.settings import PruneRule

if TYPE_CHECKING:
    from pandas import DataFrame

File: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "File | DataFrame"
Column: TypeAlias = str | int
Names: TypeAlias = Column | Iterable[Column]
Rule = Literal["auto", "min", "1se"]
Format = Literal["rules", "dot", "mermaid", "svg", "html", "sql", "python"]

MOST_NODES_ON_A_TERMINAL = 100
MOST_NODES_IN_A_PICTURE = 5000


class Reading(TypedDict, total=False):
    """How a table is written. What is left out is found in the file."""

    sep: str
    decimal: str
    encoding: str
    skip: int
    header: bool
    na: Names | Mapping[Any, Names]
    day_first: bool


def read_options(reading: Reading, threads: int | None = None) -> ReadOptions:
    if strangers := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(strangers)!r}")
    given: dict[str, Any] = {**reading, "na": _na_words(reading.get("na"))}
    if threads is not None:
        given["threads"] = whole("--threads", threads, 1)
    return ReadOptions(**given)


def _na_words(na: Names | Mapping[Any, Names] | None) -> tuple[str, ...]:
    if isinstance(na, Mapping):
        return tuple(f"{column}={word}" for column, words in na.items() for word in names(words))
    return names(na)


def source(data: Data) -> "str | DataFrame":
    """A table as the reader takes it."""
    if isinstance(data, str | os.PathLike):
        return os.fspath(data)
    from pandas import DataFrame

    if not isinstance(data, DataFrame):
        raise UsageError(f"a table is a pandas DataFrame or the name of a file, not {type(data).__name__}.")
    return data


def name(given: object) -> str | None:
    """A DataFrame's columns may be named by numbers, but are looked up as text."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        raise UsageError(
            f"a column is given by its name, not as {type(given).__name__}. Add it to the table, and name it."
        )
    return None if given is None else str(given)


def names(given: Names | None) -> tuple[str, ...]:
    if given is None:
        return ()
    return (str(given),) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(map(str, given))


def whole(option: str, value: Any, least: int) -> Any:
    """A count as a plain int, which NumPy's are not. None stays None."""
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise UsageError(f"{option} must be a whole number, {least} or more.")
    return None if value is None else int(value)


def check_choice(option: str, value: object, choices: Any) -> None:
    """`choices` is a Literal, or lists them."""
    allowed = get_args(choices) or tuple(choices)
    if value is not None and value not in allowed:
        raise UsageError(f'{option} is one of {", ".join(allowed)}, not "{value}".')


def check_only_one(what: str, options: Mapping[str, object]) -> None:
    given = [option for option, value in options.items() if value is not None]
    if len(given) > 1:
        raise UsageError(f"{', '.join(given[:-1])} and {given[-1]} each {what}. Give only one.")


def size_settings(prune: PruneRule, alpha: float | None, leaves: int | None) -> dict[str, Any]:
    """The settings that choose a tree from the pruning sequence."""
    rule = None if prune == "none" else prune
    check_only_one("choose the size of the tree", {"--alpha": alpha, "--leaves": leaves, f"--prune {rule}": rule})
    if alpha is not None and not (isinstance(alpha, Real) and 0 <= alpha < math.inf):
        raise UsageError("--alpha must be a finite number, 0 or more.")
    return {
        "prune": prune,
        "alpha": None if alpha is None else float(alpha),
        "leaves": whole("--leaves", leaves, 1),
    }
