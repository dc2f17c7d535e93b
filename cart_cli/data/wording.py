"""Cells, names and counts as they appear in messages."""

import shlex
from collections.abc import Sequence

_LONGEST = 60


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def argument(text: str) -> str:
    """The text as it would be typed after an option."""
    return shlex.quote(shortened(text))


def listed(texts: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(map(quoted, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
