"""Predictions as CSV, in slices whose size does not depend on the number of rows."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cart_cli.model.arrays import Array, Floats, Ints, distinct
from cart_cli.model.predictions import Predictions
from cart_cli.model.schema import Schema
from cart_cli.model.tree import Tree
from cart_cli.render.printable import printable
from cart_cli.render.rules import Rules

# Rows are written SLICE_ROWS at a time, or one by one if so many could exceed SLICE_SIZE characters.
SLICE_ROWS = 128
SLICE_SIZE = 1 << 20
# How many characters of the leaves' cells are kept for later rows.
KEPT_SIZE = 1 << 25

# A leaf or, for a row that could not answer every split, the bytes of a (leaf, split, rank) for each such split.
Route = int | bytes

_EQUALS, _SIGNS, _CALLS = "=＝﹦", "+＋﹢-－﹣@＠﹫", "(（|｜!！"
_START = f"([{re.escape(_EQUALS + _SIGNS)}])"
# Where a formula may start. In some regions a spreadsheet parts cells at ; and so also at a quoted line break.
_FORMULA = re.compile(rf'^(?=\s*{_START})|(?<=[;\t\r\n])(?=(?:"|[^\S\t\r\n])*{_START})')
_NEEDS_QUOTES = re.compile('[",\r\n]')


class PredictionTable:
    """What `cart predict` writes. The header comes with the first block of rows."""

    def __init__(self, tree: Tree, proba: bool, leaf: bool, path: bool, verbatim: bool, terminal: bool) -> None:
        self._cells = _Cells(verbatim, terminal)
        self._answers = _Answers(tree.schema, tree.nodes.prediction, tree.probabilities if proba else None, self._cells)
        self._leaf = leaf
        self._rules = Rules(tree) if path else None
        self._endings = _Endings(self._ending)
        self._started = False

    @property
    def guarded(self) -> bool:
        """Whether any text so far was kept from being run as a formula."""
        return self._cells.guarded

    def chunks(
        self,
        leaves: Ints,
        kept: dict[str, list[str]],
        exposure: Floats | None = None,
        detours: tuple[Ints, Ints, Ints] | None = None,
    ) -> Iterator[str]:
        """One block. `detours` is (row, split, the surrogate's rank or -1) wherever a row could not answer a split."""
        if not self._started:
            self._started = True
            wanted = {"leaf": self._leaf, "rule": self._rules is not None, "expected": exposure is not None}
            added = [*self._answers.names, *(name for name in wanted if wanted[name])]
            yield ",".join(self._cells(_distinct_names(list(kept), added))) + "\n"
        if self._rules is not None:
            self._endings.prepare(distinct(leaves).tolist())
        routes = leaves.tolist() if detours is None else _routes(leaves, *detours)
        after = [] if exposure is None else [_amounts(self._answers.prediction[leaves] * exposure)]
        yield from _slices(list(map(self._cells, kept.values())), routes, self._endings, after)

    def _ending(self, route: Route) -> str:
        if isinstance(route, int):
            leaf, detours = route, {}
        else:
            leaves, splits, ranks = np.frombuffer(route, np.int64).reshape(-1, 3).T.tolist()
            leaf, detours = leaves[0], dict(zip(splits, ranks, strict=True))
        cells = [self._answers.of(leaf)]
        if self._leaf:
            cells.append(str(leaf))
        if self._rules is not None:
            cells += self._cells([self._rules.of(leaf, detours=detours)])
        return ",".join(cells)


def held_out_chunks(
    schema: Schema, row: Ints, fold: Ints, predictions: Predictions, terminal: bool = False
) -> Iterator[str]:
    """What `cart grow --cv-predictions` writes."""
    cells = _Cells(verbatim=False, terminal=terminal)
    answers = _Answers(schema, predictions.prediction, predictions.probabilities, cells)
    yield ",".join(cells(["row", "fold", *answers.names])) + "\n"
    before = [list(map(str, numbers.tolist())) for numbers in (row, fold)]
    yield from _slices(before, predictions.leaf.tolist(), _Endings(answers.of), [])


class _Cells:
    """Turns users' text into the cells of a column. A look at the whole column spares most a look at each cell."""

    def __init__(self, verbatim: bool, terminal: bool) -> None:
        self.verbatim, self.terminal = verbatim, terminal
        self.guarded = False

    def __call__(self, texts: list[str]) -> list[str]:
        whole = "".join(texts)
        if not self.verbatim and any(sign in whole for sign in _EQUALS + _CALLS):
            safe = [_without_formulas(text) if _FORMULA.search(text) else text for text in texts]
            self.guarded |= safe != texts
            texts = safe
        if self.terminal:
            texts = list(map(printable, texts))
        if any(sign in whole for sign in '",\r\n'):
            texts = ['"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text for text in texts]
        return texts


def _without_formulas(text: str) -> str:
    """Put a ' before each =, and before each +, - or @ that a call follows. Without one, -5 is just a number."""
    last_call = max(map(text.rfind, _CALLS))

    def guard(start: re.Match[str]) -> str:
        sign = start[1] or start[2]
        return "'" if sign in _EQUALS or start.start() < last_call else ""

    return _FORMULA.sub(guard, text)


class _Answers:
    """The cells that give a leaf's prediction and any probabilities."""

    def __init__(self, schema: Schema, prediction: Array, probabilities: Floats | None, cells: _Cells) -> None:
        self.names = ["prediction", *(f"p_{label}" for label in schema.classes if probabilities is not None)]
        self.prediction = prediction
        self._probabilities = probabilities
        self._classes = schema.classes
        self._cells = cells

    def of(self, leaf: int) -> str:
        value = self.prediction.item(leaf)
        cells = self._cells([self._classes[value]]) if self._classes else [repr(value)]
        if self._probabilities is not None:
            cells += map(repr, self._probabilities[leaf].tolist())
        return ",".join(cells)


class _Endings(dict[Route, str]):
    """The cells that all rows of a route share, worked out when first asked for. It is emptied when full."""

    def __init__(self, work_out: Callable[..., str]) -> None:
        self._work_out = work_out
        self._size = 0
        self.longest = 0

    def __missing__(self, route: Route) -> str:
        if self._size > KEPT_SIZE:
            self.clear()
            self._size = 0
        ending = self[route] = self._work_out(route)
        self._size += len(ending)
        self.longest = max(self.longest, len(ending))
        return ending

    def prepare(self, leaves: list[int]) -> None:
        """Work these out now, while there is room: rules are quickest to word in ascending order."""
        for leaf in leaves:
            if leaf not in self and self._size <= KEPT_SIZE:
                self.__missing__(leaf)


def _slices(
    before: list[list[str]], routes: Sequence[Route], endings: _Endings, after: list[list[str]]
) -> Iterator[str]:
    """Each row's line: its cells of the columns `before`, the ending of its route, and its cells of those `after`."""
    for start in range(0, len(routes), SLICE_ROWS):
        rows = slice(start, start + SLICE_ROWS)
        shared = list(map(endings.__getitem__, routes[rows]))
        columns = [*(cells[rows] for cells in before), shared, *(cells[rows] for cells in after)]
        lines = map(",".join, zip(*columns, strict=True)) if len(columns) > 1 else shared
        if endings.longest * SLICE_ROWS <= SLICE_SIZE:
            yield "\n".join(lines) + "\n"
        else:
            yield from (line + "\n" for line in lines)


def _routes(leaves: Ints, row: Ints, split: Ints, rank: Ints) -> list[Route]:
    order = np.lexsort((split, row))
    steps = np.column_stack([leaves[row], split, rank]).astype(np.int64)[order]
    rows, first = np.unique(row[order], return_index=True)
    bounds = (np.append(first, len(steps)) * 3 * steps.itemsize).tolist()
    routes = leaves.astype(object)
    routes[rows] = np.array(list(map(steps.tobytes().__getitem__, map(slice, bounds, bounds[1:]))), object)
    return routes.tolist()


def _amounts(values: Floats) -> list[str]:
    """Empty where one is NaN."""
    cells = np.array(list(map(repr, values.tolist())), object)
    cells[np.isnan(values)] = ""
    return cells.tolist()


def _distinct_names(kept: list[str], added: list[str]) -> list[str]:
    """An added column whose name is taken gains _2."""
    names = dict.fromkeys(kept)
    for name in added:
        free, number = name, 1
        while free in names:
            number += 1
            free = f"{name}_{number}"
        names[free] = None
    return list(names)
