"""The rule that leads to a node, with the conditions on each feature merged."""

from typing import NamedTuple

from cart_cli.model.tree import Tree
from cart_cli.render.conditions import one_of, within
from cart_cli.render.questions import Question, QuestionList, Terms

ROOT_RULE = "all rows"


class _Clause(NamedTuple):
    """All that a path says about one feature or one sum."""

    text: str = ""
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] | None = None

    def narrowed(self, question: Question, left: bool) -> "_Clause":
        _, low, high, levels = self
        if question.feature.kind == "category":
            allowed = set(question.levels(left))
            levels = question.levels(left) if levels is None else tuple(each for each in levels if each in allowed)
            return _Clause(one_of(question, levels), levels=levels)
        if question.at_most(left):
            high = question.threshold if high is None else min(high, question.threshold)
        else:
            low = question.threshold if low is None else max(low, question.threshold)
        return _Clause(within(question, low, high), low, high)


_ANYTHING = _Clause()


class Rules:
    """Remembers the path to the last node asked for, so nodes in ascending order cost about one step each."""

    def __init__(self, tree: Tree):
        self._questions = QuestionList(tree)
        self._parent: list[int] = tree.parent.tolist()
        self._clauses: dict[str | Terms, _Clause] = {}
        # Each node on the path below the root, with the subject that it narrowed and the clause that it replaced.
        self._path: dict[int, tuple[str | Terms, _Clause]] = {}

    def of(self, node: int) -> str:
        descent = []
        while node and node not in self._path:
            descent.append(node)
            node = self._parent[node]
        while self._path and next(reversed(self._path)) != node:
            self._step_up()
        for child in reversed(descent):
            self._step_down(child)
        return " and ".join([clause.text for clause in self._clauses.values()]) or ROOT_RULE

    def _step_up(self) -> None:
        _, (subject, replaced) = self._path.popitem()
        if replaced is _ANYTHING:
            self._clauses.popitem()
        else:
            self._clauses[subject] = replaced

    def _step_down(self, child: int) -> None:
        parent = self._parent[child]
        question = self._questions.split(parent)
        subject = question.terms or question.feature.name
        replaced = self._clauses.get(subject, _ANYTHING)
        self._path[child] = subject, replaced
        self._clauses[subject] = replaced.narrowed(question, child == parent + 1)
