"""Shrinks each node's prediction towards its parent's, the more so the less evidence the parent's split had."""

from dataclasses import replace
from typing import Self

import numpy as np

from cart_cli.growth.families.evidence import evidence
from cart_cli.growth.lazy import lazy
from cart_cli.model.arrays import Array, Floats, Ints, record
from cart_cli.model.costs import cheapest_class, class_factors, class_shares
from cart_cli.model.settings import Settings
from cart_cli.model.tree import NodeSummaries, Tree, by_depth

# The strengths that held-out rows choose among. A strength is the evidence, in rows, at which a step is halved.
STRENGTHS = (0.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0)


@record
class Estimates:
    """What some nodes of a tree predict, at any strength. The root comes first, and each node's `parent` is among them.

    `evidence` is that of the parent's split. `factors` gives the classes their priors.
    """

    settings: Settings
    nodes: NodeSummaries
    parent: Ints
    depth: Ints
    evidence: Floats
    factors: Floats

    @classmethod
    def of(cls, tree: Tree, kept: Ints, factors: Floats) -> Self:
        """Of the nodes `kept`, which are ascending and include all those above any."""
        parent = tree.parent[kept]
        left = tree.nodes.n[np.minimum(parent + 1, tree.size - 1)]
        rows = evidence(left, tree.nodes.n[parent] - left)
        return cls(tree.settings, tree.nodes.take(kept), kept.searchsorted(parent), tree.depth[kept], rows, factors)

    def at(self, strength: float | None) -> tuple[Array, Floats]:
        """Each node's prediction and probabilities. A classic tree has no strength, and needs no probabilities."""
        if strength is None:
            return self.nodes.prediction, np.empty((len(self.nodes), 0))
        values = self._own(self.nodes)
        if not len(self.factors):
            values[0] = self.nodes.prediction[0]  # A root with no events has a rate above its mean of 0.
        believed = (self.evidence / np.maximum(self.evidence + strength, 1e-300))[:, None]
        for nodes in self._below_root if strength else []:
            above = values.take(self.parent[nodes], axis=0)
            values[nodes] = above + believed[nodes] * (values.take(nodes, axis=0) - above)
        if not len(self.factors):
            return values[:, 0], values[:, :0]
        return cheapest_class(self.settings, values), values

    def of_nodes(self, some: Ints, strength: float | None) -> tuple[Array, Floats]:
        """`at`, for a few nodes, and with the probabilities of a classic tree too."""
        prediction, probabilities = self.at(strength)
        if strength is None and len(self.factors):
            return prediction[some], self._own(self.nodes.take(some))
        return prediction[some], probabilities[some]

    @lazy
    def _below_root(self) -> list[Ints]:
        """The nodes of each further depth. Only shrinking needs them."""
        return by_depth(self.depth)[1:]

    def _own(self, nodes: NodeSummaries) -> Floats:
        """The class shares, or the mean, of each node's own rows: (nodes, classes or 1)."""
        if len(self.factors):
            return class_shares(nodes.counts.dense(len(self.factors)), self.factors)
        return nodes.mean[:, None].copy()


def factors_of(tree: Tree) -> Floats:
    """The class factors of the table that the tree was grown on. There are none in regression."""
    (totals,) = tree.nodes.counts.dense(len(tree.schema.classes), slice(1))
    return class_factors(totals, tree.settings.priors)


def shrunk(tree: Tree, strength: float | None) -> Tree:
    if strength is None:
        return tree
    prediction, probabilities = Estimates.of(tree, np.arange(tree.size), factors_of(tree)).at(strength)
    return replace(
        tree,
        settings=replace(tree.settings, shrinkage=strength),
        nodes=tree.nodes.but(prediction=prediction),
        shrunk=probabilities if tree.schema.classes else None,
    )
