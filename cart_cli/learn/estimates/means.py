"""Weighted means with their standard errors and 95% intervals. Every measure is such a mean, or is made from some."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cart_cli.model.arrays import Array, Floats, Ints

# The 97.5% points of Student's t by degrees of freedom. Between these, it is close to linear in their inverse.
_STUDENT = {
    math.inf: 1.959964,
    30: 2.042272,
    10: 2.228139,
    5: 2.570582,
    4: 2.776445,
    3: 3.182446,
    2: 4.302653,
    1: 12.7062,
}
_NORMAL = _STUDENT[math.inf]


def unit_for(largest: float) -> float:
    """A power of two to divide values by, so that their fourth powers neither overflow nor vanish. Mostly it is 1."""
    return 1.0 if largest == 0 or 1e-30 < largest < 1e30 else 2.0 ** (math.frexp(largest)[1] - 1)


@dataclass(frozen=True)
class Weights:
    """What each of m cases counts for. A case is a row, or several rows that are alike.

    `total` is the sum of its rows' weights, and `square` that of their squares.
    Cases are independent unless they share a number in `clusters`. Any other `dependence` multiplies all variances.
    """

    total: Floats
    square: Floats
    clusters: Ints | None = None
    dependence: float = 1

    @classmethod
    def of_rows(cls, weights: Floats, clusters: Ints | None = None, dependence: float = 1) -> Self:
        return cls(weights, weights * weights, clusters, dependence)


class Estimate(NamedTuple):
    """A figure, its standard error and its 95% interval, or an array of each. NaN stands for undefined."""

    value: Array
    error: Array
    low: Array
    high: Array

    def at(self, cell: int) -> "Estimate":
        return Estimate(*(each[cell] for each in self))

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(each * factor for each in self))


@dataclass(frozen=True)
class Means:
    """Sums that give a weighted mean in each of several cells. Those of independent blocks of rows can be added.

    With values v and weights w: `weight` is Σw, `total` Σwv, `second` Σwv² and `square` Σw², over the rows.
    With a = Σwv and b = Σw in each cluster: `aa` is Σa², `ab` Σab and `bb` Σb², over the clusters.
    """

    weight: Floats
    total: Floats
    second: Floats
    square: Floats
    aa: Floats
    ab: Floats
    bb: Floats
    dependence: float

    @classmethod
    def of(cls, values: Array, weights: Weights, cell: Ints | None = None, cells: int = 1) -> Self:
        """`cell` puts each case into one of `cells` cells."""

        def summed(terms: Array, cell: Ints | None) -> Array:
            return terms.sum(keepdims=True) if cell is None else np.bincount(cell, terms, cells)

        weighted = weights.total * values
        square = summed(weights.square, cell)
        by_row = summed(weights.total, cell), summed(weighted, cell), summed(weighted * values, cell), square
        if weights.clusters is None:
            products = weights.square * values
            return cls(*by_row, summed(products * values, cell), summed(products, cell), square, weights.dependence)
        cluster = weights.clusters
        if cell is not None:
            pairs, cluster = np.unique(cluster * cells + cell, return_inverse=True)
            cell = pairs % cells
        a, b = np.bincount(cluster, weighted), np.bincount(cluster, weights.total)
        return cls(*by_row, summed(a * a, cell), summed(a * b, cell), summed(b * b, cell), weights.dependence)

    def __add__(self, other: Self) -> Self:
        sums = {name: own + getattr(other, name) for name, own in vars(self).items() if name != "dependence"}
        return replace(self, **sums)

    @property
    def mean(self) -> Floats:
        return self.total / self.weight

    @property
    def variance(self) -> Floats:
        """Of the values themselves."""
        return np.maximum(self.second / self.weight - self.mean**2, 0)

    @property
    def error(self) -> Floats:
        """The standard error of the mean: √Σ(a - mean·b)² / Σw. One cluster alone does not give any."""
        squares = squared_deviations(self.aa, self.ab, self.bb, self.mean)
        return np.where(self._clusters > 1 + 1e-9, np.sqrt(self.dependence * squares) / self.weight, np.nan)

    @property
    def _rows(self) -> Floats:
        """How many rows of equal weight would be as good as these (Kish's effective size)."""
        return self.weight**2 / self.square

    @property
    def _clusters(self) -> Floats:
        return self.weight**2 / self.bb

    @property
    def reach(self) -> Floats:
        """How many standard errors an interval extends to each side: about 2, or more if there are few clusters."""
        freedom = np.maximum(self._clusters - 1, 1)
        return _student(freedom) * np.sqrt(1 + 1 / freedom)

    def amount(self) -> Estimate:
        """The mean of values of either sign."""
        margin = self.reach * self.error
        return Estimate(self.mean, self.error, self.mean - margin, self.mean + margin)

    def size(self) -> Estimate:
        """The mean of values that are never negative, such as losses. Its interval is even on a log scale."""
        factor = np.exp(self.reach * self.error / self.mean)
        return Estimate(self.mean, self.error, self.mean / factor, self.mean * factor)

    def rate(self, rate: Array | None = None) -> Estimate:
        """The mean of zeros and ones, or else a `rate` that has this standard error.

        The interval is Wilson's, for as many independent rows as would give that error (after Korn and Graubard). So
        it stays between 0 and 1, and is not empty when every row agrees.
        """
        rate = np.clip(self.mean if rate is None else rate, 0, 1)
        spread = rate * (1 - rate)
        rows = np.where((self.error > 0) & (spread > 0), spread / self.error**2, self._clusters / self.dependence)
        rows = np.minimum(rows, self._rows / self.dependence)
        rows *= (_student(self._rows - 1) / _student(self._clusters - 1)) ** 2
        prior = _NORMAL**2 / rows
        centre = (rate + prior / 2) / (1 + prior)
        margin = np.sqrt(prior * spread + prior**2 / 4) / (1 + prior)
        return Estimate(rate, self.error, np.clip(centre - margin, 0, rate), np.clip(centre + margin, rate, 1))


def _student(freedom: Floats) -> Floats:
    return np.interp(1 / np.maximum(freedom, 1), [1 / each for each in _STUDENT], list(_STUDENT.values()))


def squared_deviations(aa: Floats, ab: Floats, bb: Floats, mean: Floats) -> Floats:
    """Σ(a - mean·b)², from Σa², Σab and Σb²."""
    squares = aa - 2 * mean * ab + mean**2 * bb
    squares[squares < 1e-14 * aa] = 0  # All that is left there is rounding.
    return squares
