"""A decision tree, exported by cart.

predict(row), predict_proba(row) and leaf(row) take a mapping from column name to value.
None and NaN are missing, and so is text such as "" or "NA" in place of a number or a date.
Dates are date or datetime objects or ISO 8601 text, in UTC if they name no zone.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from datetime import datetime, timezone
from functools import cache, lru_cache
from typing import Any

from cart_cli.model.numerals import MISSING, LabelIndex, is_gap, loose, na_value, tidy

# The nodes are in preorder, so a split's left child follows it. A split is
#   [its right child, the side for a row that answers no question, its question, any surrogate questions...].
# A question sends a row left if it holds. It is one of
#   [column, or the terms of a sum, "<=" or ">", threshold]
#   [column, "is missing"]
#   [column, "in", levels that go left, levels that go right, the side for other levels if there is one].
TREE = json.loads(r"""{"the": "tree"}""")
CLASSES, COLUMNS, NODES = TREE["classes"], TREE["columns"], TREE["nodes"]

_WITH_DECIMAL_COMMA = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)?")


def predict(row: Mapping[Any, Any]) -> Any:
    """A class label, or a number."""
    return NODES[leaf(row)]["prediction"]


def predict_proba(row: Mapping[Any, Any]) -> dict[str, float]:
    """The probability of each class, by its label."""
    if not CLASSES:
        raise TypeError("this is a regression tree, which has no classes")
    return {**dict.fromkeys(CLASSES, 0.0), **NODES[leaf(row)]["probabilities"]}


def leaf(row: Mapping[Any, Any]) -> int:
    """The id of the leaf that the row reaches."""
    node = 0
    while isinstance(NODES[node], list):
        right, otherwise, split, *surrogates = NODES[node]
        left = _goes_left(row, *split)
        for surrogate in surrogates:
            if left is None and _key(row, surrogate[0]) is not None:
                left = _goes_left(row, *surrogate)
        if left is None:
            left = otherwise == "left"
        node = node + 1 if left else right
    return node


def _goes_left(row: Mapping[Any, Any], subject: Any, test: str, *details: Any) -> bool | None:
    """None if the row cannot answer."""
    value = _value(row, subject) if isinstance(subject, str) else _sum(row, subject)
    if test == "is missing":
        return value is None
    if value is None:
        return None
    if test == "in":
        left, right, unseen = details
        if value in left or value in right:
            return value in left
        return None if unseen is None else unseen == "left"
    (threshold,) = details
    if isinstance(threshold, str):
        threshold = _moment(threshold, COLUMNS[subject]["kind"])
    return (value <= threshold) == (test == "<=")


def _sum(row: Mapping[Any, Any], terms: list[Any]) -> float | None:
    total = 0.0
    # One term at a time, as the tree was grown: sum() may round differently.
    for name, factor in terms:
        value = _value(row, name)
        total += math.nan if value is None else factor * value
    return None if math.isnan(total) else total


def _key(row: Mapping[Any, Any], name: str) -> Any:
    """The row's key for a column, or None. Letter case and outer spaces count only to tell two keys apart."""
    return name if name in row else _similar_key(tuple(row.keys()), name)


@lru_cache(1024)
def _similar_key(keys: tuple[Any, ...], name: str) -> Any:
    # A file's byte-order mark stays on its first name unless it is opened as utf-8-sig.
    names = {key: tidy(str(key).lstrip("\ufeff")) for key in keys}
    found = [key for key in keys if names[key] == name]
    found = found or [key for key in keys if loose(names[key]) == loose(name) and names[key] not in COLUMNS]
    if len(found) > 1:
        raise KeyError(f"{name!r} could be any of {found}")
    return found[0] if found else None


def _value(row: Mapping[Any, Any], name: str) -> Any:
    """A number, a moment or a level, or None if it is missing."""
    key, column = _key(row, name), COLUMNS[name]
    if key is None:
        raise KeyError(name)
    cell = row[key]
    text = tidy(str(cell))
    na_numbers = _na_numbers(name)
    if text in column["na"] or (na_numbers and na_value(text) in na_numbers):
        return None
    # None is missing everywhere, but the text "None" may be a level.
    if is_gap(text) and not (column["kind"] == "category" and isinstance(cell, str)):
        return None
    if column["kind"] == "category":
        return _level(text, name)
    if column["kind"] == "number":
        return _number(text, column) if isinstance(cell, str) else float(cell)
    return _moment(text, column["kind"])


def _number(text: str, column: dict[str, Any]) -> float:
    text = text.removeprefix(column["unit"]).removesuffix(column["unit"]).strip()
    if column["decimal"] == "," and _WITH_DECIMAL_COMMA.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    return float(text)


def _moment(text: str, kind: str) -> float:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    seconds = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()  # noqa: UP017 (for older Pythons)
    return seconds // 86400 if kind == "day" else seconds


def _level(text: str, name: str) -> str | None:
    """The level that the text spells, or the text itself if it spells none."""
    levels = COLUMNS[name]["levels"]
    index = _level_index(name).find(text)
    if index == MISSING:
        return None
    return levels[index] if index < len(levels) else text


@cache
def _level_index(name: str) -> LabelIndex:
    return LabelIndex(COLUMNS[name]["levels"])


@cache
def _na_numbers(name: str) -> set[Any]:
    return set(map(na_value, COLUMNS[name]["na"])) - {None}
