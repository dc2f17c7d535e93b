"""The rule that leads to a node, with the conditions on each feature merged."""

from collections.abc import Mapping
from typing import NamedTuple

from cart_cli.model.routing import BY_MAJORITY
from cart_cli.model.tree import Tree
from cart_cli.render.conditions import Condition, detour
from cart_cli.render.questions import QuestionList, Terms

ROOT_RULE = "all rows"

# A feature's name, the terms of a sum, or the words of a detour in a tuple of their own.
_Subject = str | Terms | tuple[str]


class _Clause(NamedTuple):
    """All that a path says about one subject. A detour has words, but no condition."""

    text: str
    condition: Condition | None = None

    def among_others(self) -> str:
        return f"({self.text})" if self.condition and self.condition.or_missing else self.text


class Rules:
    """Words the rules of a tree's nodes.

    It remembers the path to the last node asked for, so nodes in ascending order cost about one step each.
    """

    def __init__(self, tree: Tree):
        self._questions = QuestionList(tree)
        self._parent: list[int] = tree.parent.tolist()
        self._missing_left: list[bool] = tree.splits.missing_left.tolist()
        self._detours: dict[int, int] = {}
        self._clauses: dict[_Subject, _Clause] = {}
        # Each node on the path below the root, with the subject that it narrowed and the clause that it replaced.
        self._path: dict[int, tuple[_Subject, _Clause | None]] = {}

    def of(self, node: int, detours: Mapping[int, int] | None = None) -> str:
        """The conditions that lead to the node.

        For a row that could not answer some splits, `detours` maps their ids to what decided instead: the rank of a
        surrogate, from 0, or BY_MAJORITY. The rule then says so, in place of the conditions that the row failed.
        """
        return " and ".join(self.clauses(node, detours))

    def clauses(self, node: int, detours: Mapping[int, int] | None = None) -> list[str]:
        """The parts of the rule, all of which hold."""
        if (detours or {}) != self._detours:
            self._detours = dict(detours or {})
            self._path.clear()
            self._clauses.clear()
        self._walk_to(node)
        clauses = list(self._clauses.values())
        if len(clauses) == 1:
            return [clauses[0].text]
        return [clause.among_others() for clause in clauses] or [ROOT_RULE]

    def _walk_to(self, node: int) -> None:
        descent = []
        while node and node not in self._path:
            descent.append(node)
            node = self._parent[node]
        while self._path and next(reversed(self._path)) != node:
            self._step_up()
        for child in reversed(descent):
            self._step_down(child)

    def _step_up(self) -> None:
        _, (subject, replaced) = self._path.popitem()
        if replaced is None:
            self._clauses.popitem()
        else:
            self._clauses[subject] = replaced

    def _step_down(self, child: int) -> None:
        parent = self._parent[child]
        left = child == parent + 1
        subject, clause = self._detour(parent, left) if parent in self._detours else self._answer(parent, left)
        self._path[child] = subject, self._clauses.get(subject)
        self._clauses[subject] = clause

    def _answer(self, node: int, left: bool) -> tuple[_Subject, _Clause]:
        split, *surrogates = self._questions.asked(node)
        side = Condition.of_side(split, left)
        # What the split does with the rows that it has no words for decides what the merged condition may claim.
        if not side.gaps_met and not surrogates:
            side = side._replace(gaps=self._missing_left[node] == left)
        if split.unseen_left == left:
            side = side._replace(unseen=True)
        subject = split.terms or split.feature.name
        earlier = self._clauses.get(subject)
        merged = earlier.condition.narrowed(side) if earlier and earlier.condition else side
        return subject, _Clause(merged.text(), merged)

    def _detour(self, node: int, left: bool) -> tuple[_Subject, _Clause]:
        split, *surrogates = self._questions.asked(node)
        rank = self._detours[node]
        words = detour(split, None if rank == BY_MAJORITY else surrogates[rank], left)
        return (words,), _Clause(words)
