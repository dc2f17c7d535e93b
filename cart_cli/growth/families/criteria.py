"""The criteria: what gain the sums on the two sides of a cut give."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import starmap

import numpy as np

from cart_cli.growth.lazy import lazy
from cart_cli.growth.segments import Segments, integer_type
from cart_cli.model.arrays import Array, Bools, Floats, Ints, record
from cart_cli.model.settings import CriterionName

# For each statistic, its integer sums to the left and right of every cut.
Sums = Iterable[tuple[Ints, Ints]]


@record
class ChildWeights:
    """The integer weights of the two children of every cut. One may be empty: the gain is then finite, and unused.

    `allowed` says where both have enough rows.
    `most_rows` bounds the weights if they are plain counts of rows, and is 0 otherwise.
    `credibility` is the share of each cut's gain that a regularized search believes.
    `segments` is given if there is a cut after every position of some. The cuts of one then share their parent.
    """

    left: Array
    right: Array
    allowed: Bools
    most_rows: int = 0
    credibility: Floats | None = None
    segments: Segments | None = None

    def weighing(self, left: Ints, right: Ints) -> "ChildWeights":
        """The same cuts, with these weights in place of counts of rows."""
        return replace(self, left=left, right=right)

    def in_parents(self, left: Array, right: Array) -> Array:
        """The sum over both sides, once for each parent."""
        return left + right if self.segments is None else left.take(self.segments.last, axis=-1)

    def spread(self, values: Array) -> Array:
        """Each parent's value at each of its cuts."""
        return values if self.segments is None else self.segments.spread(values)

    @lazy
    def believed(self) -> Array:
        """What each cut's gain is multiplied by: its credibility or 1, and 0 where it is not allowed."""
        return self.allowed if self.credibility is None else self.credibility * self.allowed

    @lazy
    def divisors(self) -> tuple[Floats, Floats]:
        left, right = self.left.astype(float), self.right.astype(float)
        return np.maximum(left, 1, out=left), np.maximum(right, 1, out=right)

    @lazy
    def total(self) -> Floats:
        return self.divisors[0] + self.divisors[1]

    @lazy
    def norm(self) -> Floats:
        """1 / (W_L·W_R·W)"""
        left, right = self.divisors
        norm = self.total * left
        norm *= right
        return np.divide(1, norm, out=norm)

    @lazy
    def balance(self) -> Floats:
        """W / (W_L·W_R)"""
        left, right = self.divisors
        balance = left * right
        return np.divide(self.total, balance, out=balance)

    @lazy
    def twice_inverse(self) -> tuple[Floats, Floats]:
        return 2 / self.divisors[0], 2 / self.divisors[1]

    @lazy
    def entropy_terms(self) -> Ints:
        """The part of the children's entropy scores that depends on their rows alone."""
        return _entropy_terms(_entropy_table(self.most_rows.bit_length())[0], self.left, self.right)

    def contrast(self, left: Ints, right: Ints) -> Floats:
        """W_L·W_R times the difference between the two means. Unlike Σ sum²/W, it has no large part that cancels."""
        contrast, other = left.astype(float), right.astype(float)
        contrast *= self.divisors[1]
        other *= self.divisors[0]
        contrast -= other
        return contrast


class Criterion:
    """How much a split improves its node."""

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        raise NotImplementedError

    def slope(self, left: Floats, right: Floats) -> Floats:
        """From the two sides' means (statistics, m), how moving more of each statistic to the left adds gain."""
        return left - right

    @property
    def running(self) -> "RunningCriterion | None":
        """Itself, if it can be scored a row at a time."""
        return None


class SquaredError(Criterion):
    """Summed over the indicators of the classes, this is also the Gini score."""

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        gain = _total(np.square(each, out=each) for each in starmap(children.contrast, sums))
        gain *= children.norm
        return gain

    @staticmethod
    def centred_gain(balance: Floats, left: Ints) -> Floats:
        """The same gain for one statistic whose sums on the two sides cancel, from `ChildWeights.balance`."""
        gain = np.square(left, dtype=float)
        gain *= balance
        return gain


class PoissonDeviance(Criterion):
    """The statistic is the events, and the weight their exposure."""

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        ((left, right),) = sums
        return 2 * _divergence(children, left, right)


class ClassCriterion(Criterion):
    """The statistics are the weights of the classes."""

    # The share of the node's score that a perfect split gains.
    perfect_share = 1.0

    def impurity(self, counts: Floats, nodes: Segments) -> Floats:
        """Q for each node, from the weights of the classes that it holds."""
        return nodes.sum(counts * _others(counts, nodes)) / nodes.sum(counts) ** 2


class RunningCriterion(ClassCriterion):
    """One whose score can be built up a row at a time, at a cost that does not depend on the number of classes."""

    @property
    def running(self) -> "RunningCriterion":
        return self

    def step(self, children: ChildWeights, weight: Floats | None, same: Array, held: Array) -> Array:
        """What a row adds to a side that has `held` weight so far, of which `same` is of the row's class."""
        raise NotImplementedError

    def score(self, children: ChildWeights, steps: Array, side: int) -> Floats:
        """The score of the left (0) or right (1) side, from the sum of its rows' steps."""
        raise NotImplementedError


class Gini(SquaredError, RunningCriterion):
    """The steps count pairs of rows in different classes, and W·Q is twice that count over W."""

    def step(self, children: ChildWeights, weight: Floats | None, same: Array, held: Array) -> Array:
        if weight is None:
            return np.subtract(held, same, dtype=integer_type(children.most_rows**2))  # Their sums must fit too.
        return weight * (held - same)

    def score(self, children: ChildWeights, steps: Array, side: int) -> Floats:
        score: Floats = steps.astype(float, copy=False)
        score *= children.twice_inverse[side]
        return score


class Twoing(ClassCriterion):
    perfect_share = 0.5

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        distance = _total(np.abs(each, out=each) for each in starmap(children.contrast, sums))
        return np.square(distance) * children.norm / 4

    def slope(self, left: Floats, right: Floats) -> Floats:
        return np.sign(left - right)


class Misclassification(ClassCriterion):
    def impurity(self, counts: Floats, nodes: Segments) -> Floats:
        return nodes.min(_others(counts, nodes)) / nodes.sum(counts)

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        most: tuple[Array | int, ...] = (0, 0, 0)
        for left, right in sums:
            most = tuple(map(np.maximum, most, (left, right, left + right)))
        return np.asarray(most[0] + most[1] - most[2], float)

    def slope(self, left: Floats, right: Floats) -> Floats:
        return (left == left.max(axis=0)) * 1.0 - (right == right.max(axis=0))


class Entropy(RunningCriterion):
    """W·Q is f(W) - Σ f(count), with f(c) = c·log₂c. Counts of rows look f up; other weights need logarithms."""

    def impurity(self, counts: Floats, nodes: Segments) -> Floats:
        impurity: Floats = nodes.sum(counts * np.log1p(_others(counts, nodes) / counts)) / nodes.sum(counts)
        impurity /= math.log(2)
        return impurity

    def gain(self, children: ChildWeights, sums: Sums) -> Floats:
        if not children.most_rows:
            return _total(_divergence(children, *each) for each in sums) / math.log(2)
        table, _, unit = _entropy_table(children.most_rows.bit_length())
        parent_score = table.take(children.in_parents(children.left, children.right))
        gain = -children.entropy_terms
        for left, right in sums:
            parent_score = parent_score - table.take(children.in_parents(left, right))
            terms = _entropy_terms(table, left, right)
            gain = np.add(terms, gain, out=terms)
        gain += children.spread(parent_score)
        return np.multiply(gain, unit, dtype=float)

    def slope(self, left: Floats, right: Floats) -> Floats:
        return np.log((left + 1e-3) / (right + 1e-3))

    def step(self, children: ChildWeights, weight: Floats | None, same: Array, held: Array) -> Array:
        if weight is None:
            _, rise, _ = _entropy_table(children.most_rows.bit_length())
            return rise.take(held) - rise.take(same)
        other = held - same
        # f(s + o + w) - f(s + o) - f(s + w) + f(s), arranged so that nothing large cancels.
        own, rest = other / np.maximum(same + weight, 1), weight / np.maximum(held, 1)
        step: Floats = weight * np.log1p(own) + other * np.log1p(rest) + same * _log1p(-own * rest)
        return np.maximum(step, 0, out=step)

    def score(self, children: ChildWeights, steps: Array, side: int) -> Floats:
        return steps * (_entropy_table(children.most_rows.bit_length())[2] if children.most_rows else 1 / math.log(2))


CLASS_CRITERIA: dict[CriterionName, ClassCriterion] = {
    "gini": Gini(),
    "entropy": Entropy(),
    "misclassification": Misclassification(),
    "twoing": Twoing(),
}


@cache
def _entropy_table(bits: int) -> tuple[Ints, Ints, float]:
    """c·log₂c for c ≤ 2**bits in integer units, its rises, and the unit. Doubles would round past the tie rule."""
    count = np.arange(1.0, 2**bits)
    unit = 2.0 ** (bits + bits.bit_length() - 63)
    fraction, whole = np.modf((np.log2(count + 1) + count * np.log1p(1 / count) / math.log(2)) / unit)
    table = np.concatenate([[0, 0], whole.astype(np.int64).cumsum() + fraction.cumsum().round().astype(np.int64)])
    return table, np.diff(table), unit


def _entropy_terms(table: Ints, left: Array, right: Array) -> Ints:
    """f(left) + f(right)"""
    terms = table.take(left, mode="wrap")
    terms += table.take(right, mode="wrap")
    return terms


def _divergence(children: ChildWeights, left: Ints, right: Ints) -> Floats:
    """The sum over both children of a statistic times the logarithm of its mean there over its mean in the node."""
    first, second = left.astype(float), right.astype(float)
    mean = first + second
    mean /= children.total
    divergence = _excess_log(first, mean * children.divisors[0])
    divergence += _excess_log(second, np.multiply(mean, children.divisors[1], out=mean))
    return divergence


def _excess_log(found: Floats, expected: Floats) -> Floats:
    """found·ln(u) − (found − expected), for u = found / expected. `found` is overwritten.

    The second parts of two sides add up to 0. Taking them off here makes the rounding of u cancel.
    """
    ratio = np.divide(found, expected + 1e-200, out=found)
    ratio += 1e-200
    excess = np.log(ratio)
    excess *= ratio
    ratio -= 1
    excess -= ratio
    excess *= expected
    return excess


def _log1p(values: Floats) -> Floats:
    """Finite at -1, where it is only ever multiplied by 0."""
    return np.log1p(np.maximum(values, 2.0**-53 - 1))


def _total(terms: Iterable[Array]) -> Array:
    remaining = iter(terms)
    total = next(remaining)
    for term in remaining:
        total += term
    return total


def _others(counts: Floats, nodes: Segments) -> Floats:
    """The weight outside each class. Outside a majority it is added up, as subtracting would lose a light remainder."""
    total = nodes.spread(nodes.sum(counts))
    majority = counts > 0.75 * total
    return np.where(majority, nodes.spread(nodes.sum(counts * ~majority)), total - counts)
