"""A tree, as parallel arrays in preorder."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from cart_cli.model.arrays import Array, Bools, Columns, Floats, Ints, Ragged, record
from cart_cli.model.costs import class_factors, class_shares
from cart_cli.model.numerals import label_value
from cart_cli.model.schema import Schema
from cart_cli.model.settings import TIE, Settings
from cart_cli.model.splits import Competitors, NodeSplits, SplitKind, Surrogates


def right_children(inner: Bools) -> Ints:
    """Given which nodes of a preorder are split, find each one's right child, or 0 for a leaf."""
    # As many subtrees are still to come at a right child as at its parent, and more at every node between them.
    step = np.where(inner, 1, -1)
    order = (step.cumsum() - step).argsort(kind="stable")
    following = np.zeros(len(inner), np.int64)
    following[order[:-1]] = order[1:]
    return following * inner


def by_depth(depth: Ints) -> list[Ints]:
    """The indices of the nodes at each depth, from the top."""
    return np.split(depth.argsort(kind="stable"), np.bincount(depth).cumsum()[:-1]) if len(depth) else []


@record
class NodeSummaries(Columns):
    """What is known of the training rows in each node.

    `prediction` is a mean, a rate, or an int64 class index. `mean` is the mean or rate before any shrinking.
    `risk` is the node's cost as a leaf, over the weight of the whole table.
    `counts` pairs the classes that a node holds with their weights.
    `exposure` is the weighted exposure behind a rate.
    `n_missing` counts the rows that lacked a value which some split above asked for.
    """

    n: Ints
    weight: Floats
    prediction: Array
    mean: Floats
    impurity: Floats
    risk: Floats
    counts: Ragged
    exposure: Floats
    n_missing: Ints


@record
class CpTable(Columns):
    """The trees of the pruning sequence, from the root alone to the largest. Held-out risks are NaN if unknown.

    `cv_gain_se` is known for the best tree alone. It is the standard error of that tree's held-out gain over the root.
    """

    alpha: Floats
    cp: Floats
    leaves: Ints
    risk: Floats
    cv_risk: Floats
    cv_se: Floats
    cv_gain_se: Floats

    @property
    def held_out(self) -> bool:
        return not np.isnan(self.cv_risk).any()

    @property
    def best_step(self) -> int:
        """The smallest tree with the least held-out risk."""
        return self.first_within(float(self.cv_risk.min()))

    @property
    def one_se_step(self) -> int:
        """The smallest tree within one standard error of the best."""
        return self.first_within(self.cv_risk.item(self.best_step) + self.cv_se.item(self.best_step))

    def first_within(self, risk: float) -> int:
        """The smallest tree whose held-out risk is at most this."""
        return int(np.argmax(self.cv_risk <= risk * (1 + TIE)))

    def tried(self, leaves: int) -> bool:
        """Whether a tree of this size has a held-out risk."""
        return self.held_out and leaves in self.leaves

    def step_within(self, leaves: int) -> int:
        """The largest tree with at most this many leaves."""
        return int(np.count_nonzero(self.leaves <= leaves)) - 1


@dataclass(frozen=True)
class Tree:
    """Node i's left child is i + 1 and its right child is right[i], which is 0 for a leaf.

    `shrunk` (nodes, classes) holds the probabilities of a regularized classification tree.
    `held_out` has the measures of `evaluate`, from the predictions for held-out rows.
    """

    schema: Schema
    settings: Settings
    depth: Ints
    nodes: NodeSummaries
    splits: NodeSplits
    surrogates: Surrogates
    competitors: Competitors
    shrunk: Floats | None = None
    importance: dict[str, float] = field(default_factory=dict)
    importance_with_surrogates: dict[str, float] | None = None
    pruning: CpTable | None = None
    held_out: dict[str, Any] | None = None

    @property
    def size(self) -> int:
        return len(self.depth)

    @property
    def leaves(self) -> int:
        return (self.size + 1) // 2

    @cached_property
    def right(self) -> Ints:
        return right_children(self.splits.kind != SplitKind.LEAF)

    @cached_property
    def parent(self) -> Ints:
        """The root is its own parent."""
        parent = np.zeros(self.size, np.int64)
        inner = np.flatnonzero(self.right)
        parent[inner + 1] = inner
        parent[self.right[inner]] = inner
        return parent

    @cached_property
    def counts(self) -> Floats:
        """The weight of each class in each node: (nodes, classes)."""
        return self.nodes.counts.dense(len(self.schema.classes))

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of each node's training rows, under the priors: (nodes, classes)."""
        counts = self.nodes.counts.dense(len(self.schema.classes))
        np.ldexp(counts, -np.frexp(counts[0].max(initial=0))[1], out=counts)  # Exact, and no sum overflows.
        return class_shares(counts, class_factors(counts[0], self.settings.priors))

    @property
    def probabilities(self) -> Floats:
        """The predicted probabilities: (nodes, classes)."""
        return self.shares if self.shrunk is None else self.shrunk

    @cached_property
    def positive(self) -> int | None:
        """The class of interest: the one named, else 1, true or yes, else the rarer of two, else the last."""
        classes = self.schema.classes
        if not classes:
            return None
        if self.settings.positive in classes:
            return classes.index(self.settings.positive)
        if yes := [k for k, label in enumerate(classes) if label.lower() in ("true", "yes") or label_value(label) == 1]:
            return yes[-1]
        return 0 if len(classes) == 2 and self.counts[0, 0] < self.counts[0, 1] else len(classes) - 1

    def features_asked(self, surrogates: bool) -> Ints:
        """The features that the splits use, and on request their surrogates too."""
        count = len(self.schema.features)
        return np.flatnonzero(self.splits.features_used(count) | (surrogates & self.surrogates.features_used(count)))
