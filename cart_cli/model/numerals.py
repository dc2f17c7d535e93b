"""Which classes and levels are numbers, for tables and tree files alike."""

import re
from decimal import Decimal

# A comma before three digits may mark thousands, so 1,000 is not taken for 1.
NUMERAL = re.compile(r"[-+]?(?:\d+(?:\.\d*|,(?!\d{3}$)\d+)?|\.\d+)(?:[eE][-+]?\d{1,4})?", re.ASCII)


def label_value(word: str) -> Decimal | None:
    """Exact, as long codes differ in digits that a double does not hold."""
    return Decimal(word.replace(",", ".")) if NUMERAL.fullmatch(word) else None
