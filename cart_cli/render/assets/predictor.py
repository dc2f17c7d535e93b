"""A decision tree, exported by cart.

predict(row) takes a mapping from column name to value, and returns a class label or a number.
None, NaN and blank text are missing. Dates are date or datetime objects or ISO 8601 text, in UTC if they name no zone.
"""

from __future__ import annotations

import json
import math
import unicodedata
from collections.abc import Mapping
from datetime import datetime, timezone
from decimal import Decimal, InvalidOperation
from typing import Any

# The nodes in preorder, so a split's left child follows it. A leaf is just its prediction. A split is
# [its right child, the side for a row that answers no question, its question, any surrogate questions...].
# A question is [kind, column, comparison, threshold], and sends a row left if that holds,
# or it is ["category", column, levels that go left, levels that go right].
NODES = json.loads(r"""["the nodes"]""")


def predict(row: Mapping[str, Any]) -> Any:
    index = 0
    while isinstance(NODES[index], list):
        right, majority, split, *surrogates = NODES[index]
        left = _goes_left(row, *split)
        for surrogate in surrogates:
            if left is None and surrogate[1] in row:
                left = _goes_left(row, *surrogate)
        if left is None:
            left = majority == "left"
        index = index + 1 if left else right
    return NODES[index]


def _goes_left(row: Mapping[str, Any], kind: str, column: Any, first: Any, second: Any) -> bool | None:
    """None if the row cannot answer."""
    if kind != "sum" and _is_missing(row[column]):
        return None
    if kind == "category":
        level = _level(column, row[column])
        return level in first if level in first or level in second else None
    if kind in ("day", "time"):
        value, threshold = _seconds(row[column], kind), _seconds(second, kind)
    else:
        value, threshold = 0.0, second
        # One term at a time, as the tree was grown: sum() may round differently.
        for name, factor in column if kind == "sum" else [(column, 1.0)]:
            value += factor * (math.nan if _is_missing(row[name]) else float(row[name]))
    return None if math.isnan(value) else (value <= threshold) == (first == "<=")


def _is_missing(value: Any) -> bool:
    # Only NaN and its like differ from themselves. For pandas' NA, the comparison is neither true nor false.
    return value is None or str(value == value) != "True" or (isinstance(value, str) and not value.strip())


def _seconds(value: Any, kind: str) -> float:
    moment = datetime.fromisoformat(str(value).strip().replace("Z", "+00:00"))
    seconds = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()  # noqa: UP017 (for older Pythons)
    return seconds // 86400 if kind == "day" else seconds


def _level(column: str, value: Any) -> str:
    text = unicodedata.normalize("NFC", str(value).strip())
    numbered = _NUMBERED[column]
    return numbered.get(_number(text), text) if numbered else text


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return None if number.is_nan() else number


def _numbered_levels() -> dict[str, dict[Decimal | None, str]]:
    """Where all of a column's levels are numbers, they are compared as numbers: 1.0 is 1."""
    levels: dict[str, set[str]] = {}
    for node in NODES:
        for kind, column, left, right in node[2:] if isinstance(node, list) else []:
            if kind == "category":
                levels.setdefault(column, set()).update(left, right)
    numbers = {column: {_number(level): level for level in own} for column, own in levels.items()}
    return {
        column: own if None not in own and len(own) == len(levels[column]) else {} for column, own in numbers.items()
    }


_NUMBERED = _numbered_levels()
