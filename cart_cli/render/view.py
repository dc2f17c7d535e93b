"""The part of a tree that is drawn, and what every drawing says about it."""

import heapq
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from cart_cli.errors import counted
from cart_cli.model.tree import Tree
from cart_cli.render.conditions import condition
from cart_cli.render.content.readings import Columns, reading_of
from cart_cli.render.figures import percent
from cart_cli.render.printable import printable
from cart_cli.render.questions import QuestionList
from cart_cli.render.rules import ROOT_RULE


class View:
    """The branch under `top`, to `depth` levels below it, or else to as many as fit in `most` nodes.

    `nodes` lists their ids in preorder. A split whose children are not among them is *folded*: it is drawn in place
    of its branch. Leaves and folded splits are the drawing's *ends*.
    """

    def __init__(self, tree: Tree, depth: int | None = None, most: int | None = None, top: int = 0):
        self.tree = tree
        self.top = top
        self.right: list[int] = tree.right.tolist()
        self.parent: list[int] = tree.parent.tolist()
        self.level: list[int] = (tree.depth - tree.depth[top]).tolist()
        self.rows: list[int] = tree.nodes.n.tolist()
        self.support: list[float] = (tree.nodes.weight / tree.nodes.weight[0]).tolist()
        self.questions = QuestionList(tree)
        self.reading = reading_of(tree)

        levels = tree.depth[top : self._end[top]] - tree.depth[top]
        self.full_depth = int(levels.max())
        if depth is None and most is not None:
            depth = int((np.bincount(levels).cumsum() <= most).sum()) - 1
        self.depth = self.full_depth if depth is None else min(depth, self.full_depth)
        self.nodes: list[int] = (top + np.flatnonzero(levels <= self.depth)).tolist()
        self._drawn = set(self.nodes)

    @cached_property
    def _end(self) -> list[int]:
        """The branch under a node is the ids from its own up to this one."""
        end = list(range(1, len(self.right) + 1))
        for node in reversed(np.flatnonzero(self.tree.right).tolist()):
            end[node] = end[self.right[node]]
        return end

    def unfolding(self) -> Iterator[Self]:
        """Ever larger parts of this view: its top alone, then each time with the split that gains most of the rest."""
        nodes = [self.top]
        waiting = [(0.0, 0, self.top)] if self.opens(self.top) else []
        yield self._of(nodes)
        while waiting:
            *_, node = heapq.heappop(waiting)
            children = node + 1, self.right[node]
            for child in filter(self.opens, children):
                heapq.heappush(waiting, (-self.tree.splits.gain.item(child), -self.rows[child], child))
            nodes = sorted([*nodes, *children])
            yield self._of(nodes)

    def to_depth(self, depth: int) -> Self:
        return self._of([node for node in self.nodes if self.level[node] <= depth])

    def _of(self, nodes: list[int]) -> Self:
        part = copy(self)
        part.nodes = nodes
        part._drawn = set(nodes)
        part.depth = max(map(self.level.__getitem__, nodes))
        return part

    def leaves(self, node: int) -> int:
        return (self._end[node] - node + 1) // 2

    def opens(self, node: int) -> bool:
        """Whether the node's children are drawn."""
        return self.right[node] > 0 and node + 1 in self._drawn

    def ends(self) -> list[int]:
        return [node for node in self.nodes if not self.opens(node)]

    def folded(self, node: int) -> str:
        """What a folded split stands for. Empty for any other node."""
        return f"… {self.leaves(node):,} leaves" if self.right[node] and not self.opens(node) else ""

    def question(self, node: int) -> str:
        """The condition for going left."""
        return condition(self.questions.split(node), True, brief=True)

    def branch(self, node: int) -> str:
        """The condition that leads here from the parent."""
        parent = self.parent[node]
        return condition(self.questions.split(parent), node == parent + 1, brief=True) if node else ROOT_RULE

    def strays(self, node: int) -> int:
        """How many of the node's rows lack a value that its rule asks for, and so do not meet it.

        A regularized tree has none: wherever its rows had gaps, the rule says "or missing".
        """
        return 0 if self.tree.settings.regularized else self.tree.nodes.n_missing.item(node)

    def columns(self) -> Columns:
        """The figures that follow each node's value in a table."""
        columns: Columns = {
            "rows": lambda node: f"{self.rows[node]:,}",
            "of all": lambda node: percent(self.support[node]),
        }
        if any(map(self.strays, self.nodes)):
            columns["gaps"] = lambda node: f"{self.strays(node):,}"
        return columns | self.reading.columns()

    def summary(self) -> str:
        tree = self.tree
        kind = "Poisson" if tree.settings.criterion == "poisson" else tree.schema.mode
        words = [
            f"{tree.settings.method} {kind} tree",
            counted(tree.leaves, "leaf", "leaves"),
            counted(self.rows[0], "row"),
        ]
        if tree.settings.weights is not None:
            words.append(f"weighted by {printable(tree.settings.weights)}")
        if tree.settings.priors:
            words.append("chances under the priors")
        return ", ".join(words)

    def omission(self) -> str:
        """Says what is left out, if anything is."""
        total = self._end[self.top] - self.top
        if len(self.nodes) == total:
            return ""
        return f"Drawn to depth {self.depth:,} of {self.full_depth:,}: {len(self.nodes):,} of {total:,} nodes."

    def caption(self) -> list[str]:
        """The lines over a graph that another program draws."""
        lines = [f"{self.reading.target}: {self.summary()}", f"Predicts {self.reading.subject}.", self.omission()]
        return list(filter(None, lines))

    def label(self, node: int) -> list[str]:
        """The lines of a node in such a graph."""
        size = f"{counted(self.rows[node], 'row')} ({percent(self.support[node])})"
        return [f"#{node}", self.reading.value(node), self.reading.unit(node), size, *self.reading.remarks(node)]
