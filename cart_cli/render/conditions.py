"""Conditions in words, for every format that people read. The results are printable."""

from collections.abc import Sequence
from typing import TypeVar

from cart_cli.render.printable import printable
from cart_cli.render.questions import Question

T = TypeVar("T")

# How many levels or terms a drawing lists.
BRIEF = 12


def condition(question: Question, left: bool, brief: bool = False) -> str:
    """What is true of the rows that the question sends to one side."""
    if question.feature.kind == "category":
        return one_of(question, question.levels(left), brief)
    if question.at_most(left):
        return within(question, None, question.threshold, brief)
    return within(question, question.threshold, None, brief)


def within(question: Question, low: float | None, high: float | None, brief: bool = False) -> str:
    """low < x ≤ high, where one bound may be absent."""
    subject = _sum(question, brief) if question.terms else question.feature.name
    spell = question.feature.date_text if question.feature.kind == "date" else repr
    if high is None:
        assert low is not None
        return printable(f"{subject} > {spell(low)}")
    return printable(f"{subject} ≤ {spell(high)}" if low is None else f"{spell(low)} < {subject} ≤ {spell(high)}")


def one_of(question: Question, levels: Sequence[str], brief: bool = False) -> str:
    listed, rest = _shorten(levels, brief)
    words = ", ".join(map(_level, listed)) + (f", … {rest:,} more" if rest else "")
    name = question.feature.name
    return printable(f"{name} is {words}" if len(levels) == 1 else f"{name} in {{{words}}}")


def _level(level: str) -> str:
    # Bare, "Paris, Texas" would read as two levels.
    return '"' + level.replace('"', '""') + '"' if "," in level or " and " in level or not level else level


def _sum(question: Question, brief: bool) -> str:
    ((name, first), *others), rest = _shorten(question.terms, brief)
    words = "".join(f" {'-' if factor < 0 else '+'} {abs(factor)!r}·{name}" for name, factor in others)
    return f"{first!r}·{name}{words}" + (f" + … {rest:,} more" if rest else "")


def _shorten(items: Sequence[T], brief: bool) -> tuple[Sequence[T], int]:
    return (items[: BRIEF - 2], len(items) - BRIEF + 2) if brief and len(items) > BRIEF else (items, 0)
