"""A tree, as parallel arrays in preorder."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from cart_cli.model.arrays import Array, Bools, Columns, Floats, Ints, Ragged, offsets
from cart_cli.model.costs import class_factors
from cart_cli.model.schema import Schema
from cart_cli.model.settings import Settings

LINEAR = -1


def right_children(inner: Bools) -> Ints:
    """Given which nodes of a preorder are split, find each one's right child, or 0 for a leaf."""
    # As many subtrees are still to come at a right child as at its parent, and more at every node between them.
    step = np.where(inner, 1, -1)
    order = (step.cumsum() - step).argsort(kind="stable")
    following = np.zeros(len(inner), np.int64)
    following[order[:-1]] = order[1:]
    return following * inner


@dataclass(frozen=True)
class Questions(Columns):
    """Splits and surrogates alike. Every array is (q,).

    Number or date: x ≤ threshold goes left, or right if `reversed`.
    Category: the threshold is NaN, and `levels` pairs level indices, ascending, with 1 for left or 0 for right.
    Linear: the feature is LINEAR, and `terms` pairs features, ascending, with coefficients. The products are added
    in that order, and a sum that is NaN counts as missing.
    `agreement` and `adjusted` are 1 for a node's own split.
    """

    feature: Ints
    threshold: Floats
    reversed: Bools
    agreement: Floats
    adjusted: Floats
    levels: Ragged
    terms: Ragged


@dataclass(frozen=True)
class Summaries(Columns):
    """What is known of the rows in each of m nodes.

    `prediction` is a mean, or an int64 class index. `counts` pairs the classes that a node holds with their weights.
    `risk` is the node's cost as a leaf, over the weight of the whole table.
    """

    n: Ints
    weight: Floats
    prediction: Array
    impurity: Floats
    risk: Floats
    counts: Ragged


@dataclass(frozen=True)
class Splits(Columns):
    """How each of m nodes is split.

    `asked` counts its questions: the split, then its surrogates in order of use. A leaf has none, and no gain.
    `missing_left` is the side for a row that can answer none of them.
    """

    asked: Ints
    gain: Floats
    missing_left: Bools

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.zeros(count, np.int64), np.zeros(count), np.zeros(count, bool))


@dataclass(frozen=True)
class Pruning(Columns):
    """Trees of the pruning sequence, from the root alone to the largest. Held-out risks are NaN if unknown."""

    alpha: Floats
    cp: Floats
    leaves: Ints
    risk: Floats
    cv_risk: Floats
    cv_se: Floats

    @property
    def held_out(self) -> bool:
        return not np.isnan(self.cv_risk).any()

    def step_within(self, leaves: int) -> int:
        """The largest tree with at most this many leaves."""
        return int(np.count_nonzero(self.leaves <= leaves)) - 1


@dataclass(frozen=True)
class Tree:
    """Node i's left child is i + 1 and its right child is right[i], which is 0 for a leaf.

    Its questions are first_question[i]:first_question[i + 1].
    """

    schema: Schema
    settings: Settings
    depth: Ints
    right: Ints
    nodes: Summaries
    splits: Splits
    questions: Questions
    importance: dict[str, float] = field(default_factory=dict)
    importance_with_surrogates: dict[str, float] | None = None
    pruning: Pruning | None = None

    @property
    def size(self) -> int:
        return len(self.right)

    @property
    def leaves(self) -> int:
        return (self.size + 1) // 2

    @cached_property
    def first_question(self) -> Ints:
        return offsets(self.splits.asked)

    @cached_property
    def own_questions(self) -> Ints:
        """The splits themselves among the questions, without their surrogates."""
        return self.first_question[:-1][self.right > 0]

    @cached_property
    def parent(self) -> Ints:
        """The root is its own parent."""
        parent = np.zeros(self.size, np.int64)
        inner = np.flatnonzero(self.right)
        parent[inner + 1] = parent[self.right[inner]] = inner
        return parent

    @cached_property
    def counts(self) -> Floats:
        """(m, classes)"""
        return self.nodes.counts.dense(len(self.schema.classes))

    @cached_property
    def probabilities(self) -> Floats:
        """Class shares (m, classes), under the priors."""
        counts = np.ldexp(self.counts, -np.frexp(self.counts[0].max())[1])  # Exact, and no sum overflows.
        scaled = counts * class_factors(counts[0], self.settings.priors)
        shares: Floats = scaled / scaled.sum(axis=1, keepdims=True)
        return shares

    def features_asked(self, surrogates: bool) -> Ints:
        """The features that the splits use, and on request their surrogates too."""
        questions = self.questions
        feature = questions.feature if surrogates else questions.feature[self.own_questions]
        uses = np.bincount(np.concatenate([feature[feature != LINEAR], questions.terms.keys]))
        return np.flatnonzero(uses)
