"""The part of a tree that is drawn, and what every drawing says about a node."""

from functools import cached_property

import numpy as np

from cart_cli.errors import counted
from cart_cli.model.tree import Tree
from cart_cli.render.conditions import condition
from cart_cli.render.figures import digits_to_tell_apart, figure, percent
from cart_cli.render.palette import class_colour, scale_colour
from cart_cli.render.printable import printable
from cart_cli.render.questions import QuestionList
from cart_cli.render.rules import ROOT_RULE

# With more classes than this, a node gives the share of only the one that it predicts.
FEW_CLASSES = 4


class View:
    """The branch under `top`, to `depth` levels below it, or else to as many as fit in `most` nodes.

    `nodes` lists their ids in preorder. A split at the last level is *folded*: it is drawn in place of its branch.
    """

    def __init__(self, tree: Tree, depth: int | None = None, most: int | None = None, top: int = 0):
        self.tree, self.top = tree, top
        self.right: list[int] = tree.right.tolist()
        self.parent: list[int] = tree.parent.tolist()
        self.level: list[int] = (tree.depth - tree.depth[top]).tolist()
        self.rows: list[int] = tree.nodes.n.tolist()
        self.support: list[float] = (tree.nodes.weight / tree.nodes.weight[0]).tolist()
        self.questions = QuestionList(tree)
        self.target = printable(tree.schema.target)
        self.classes = [printable(label) for label in tree.schema.classes]
        self._prediction = tree.nodes.prediction.tolist()
        self.low, self.high = min(self._prediction), max(self._prediction)
        self._spread = self.high / 2 - self.low / 2  # Halved, it is finite.
        self._digits = digits_to_tell_apart(self.low, self.high)

        levels = tree.depth[top : self._end[top]] - tree.depth[top]
        self.full_depth = int(levels.max())
        if depth is None and most is not None:
            depth = int((np.bincount(levels).cumsum() <= most).sum()) - 1
        self.depth = self.full_depth if depth is None else min(depth, self.full_depth)
        self.nodes: list[int] = (top + np.flatnonzero(levels <= self.depth)).tolist()

    @cached_property
    def _end(self) -> list[int]:
        """The branch under a node is the ids from its own up to this one."""
        end = list(range(1, len(self.right) + 1))
        for node in reversed(np.flatnonzero(self.tree.right).tolist()):
            end[node] = end[self.right[node]]
        return end

    def leaves(self, node: int) -> int:
        return (self._end[node] - node + 1) // 2

    def opens(self, node: int) -> bool:
        """Whether the node's children are drawn."""
        return self.right[node] > 0 and self.level[node] < self.depth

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

    def amount(self, value: float) -> str:
        """A value of the target, in regression."""
        return figure(value, self._digits)

    def prediction(self, node: int) -> str:
        value = self._prediction[node]
        return self.classes[value] if self.classes else self.amount(value)

    def size(self, node: int) -> str:
        return f"{counted(self.rows[node], 'row')} ({percent(self.support[node])})"

    def shares(self, node: int) -> list[float]:
        shares: list[float] = self.tree.probabilities[node].tolist()
        return shares

    def confidence(self, node: int) -> float:
        """The share of the predicted class."""
        share: float = self.tree.probabilities.item(node, self._prediction[node])
        return share

    def deviation(self, node: int) -> str:
        return figure(self.tree.nodes.impurity.item(node) ** 0.5)

    def mix(self, node: int) -> list[str]:
        """How the node's rows differ: class shares, or the standard deviation."""
        if not self.classes:
            return [f"± {self.deviation(node)}"]
        if len(self.classes) > FEW_CLASSES:
            return [percent(self.confidence(node))]
        return [percent(share) for share in self.shares(node)]

    def colour(self, node: int) -> str:
        return class_colour(self._prediction[node]) if self.classes else scale_colour(round(100 * self._place(node)))

    def bar(self, node: int) -> list[tuple[float, str]]:
        """Lengths, as shares of the whole bar, and their colours."""
        if not self.classes:
            return [(0.06 + 0.94 * self._place(node), self.colour(node))]  # The least still shows its colour.
        return [(share, class_colour(index)) for index, share in enumerate(self.shares(node)) if share]

    def _place(self, node: int) -> float:
        """Where a mean lies between the least and the greatest."""
        return float((self._prediction[node] / 2 - self.low / 2) / self._spread) if self._spread else 0.5

    def summary(self) -> str:
        tree = self.tree
        words = f"{tree.schema.mode} tree, {counted(tree.leaves, 'leaf', 'leaves')}, {counted(self.rows[0], 'row')}"
        if tree.settings.weights is not None:
            words += f", shares weighted by {printable(tree.settings.weights)}"
        return words + (", class shares under the priors" if tree.settings.priors else "")

    def omission(self) -> str:
        """Says what is left out, if anything is."""
        if self.depth == self.full_depth:
            return ""
        total = self._end[self.top] - self.top
        return f"Drawn to depth {self.depth:,} of {self.full_depth:,}: {len(self.nodes):,} of {total:,} nodes."
