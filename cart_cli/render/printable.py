"""Keeps users' text from acting on a terminal."""

import re

# Control characters, line separators, direction overrides, and what no encoding or XML file can hold.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out the characters that are not text, as Python would: \\n, \\x1b."""
    return text if text.isprintable() else _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
