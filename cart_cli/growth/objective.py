"""The part of growth that differs between the modes: what a node's rows add up to, and what its search scores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cart_cli.growth.criteria import CLASS_CRITERIA, SquaredError
from cart_cli.growth.segments import Segments, scale_to_integers
from cart_cli.growth.target import Target, integer_weights
from cart_cli.model.arrays import Array, Floats, Ints
from cart_cli.model.costs import class_factors, losses
from cart_cli.model.dataset import Dataset
from cart_cli.model.settings import TIE, Settings
from cart_cli.model.tree import Summaries

LARGEST = float(np.finfo(float).max)


def _exponent(magnitude: Array | float) -> Array:
    """Dividing by 2**exponent, which is exact, brings the magnitude near 1."""
    exponent: Array = np.frexp(magnitude)[1]
    return np.minimum(np.maximum(exponent, -1000), 1000)


class Objective:
    """Weights are divided by 2**weight_exponent and targets by 2**target_exponent, so that no square overflows.

    Summaries and gains are in those units, means aside, until `restore` puts them back.
    """

    target_exponent = 0

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.y = dataset.y
        self.settings = settings
        self.weight_exponent = 0 if dataset.weights is None else int(_exponent(dataset.weights.max()))
        self.weights = None if dataset.weights is None else np.ldexp(dataset.weights, -self.weight_exponent)

    def describe(self, rows: Ints, segments: Segments) -> tuple[Floats, Callable[[], Target]]:
        """The moments of each node (nodes, any), and a function that makes the target for their search."""
        raise NotImplementedError

    def summarise(self, n: Ints, moments: Floats) -> Summaries:
        """The root comes first."""
        raise NotImplementedError

    def errors(self, rows: Ints, prediction: Array) -> Floats:
        """What each of these rows costs, for its prediction."""
        raise NotImplementedError

    def restore(self, values: Floats, weights: int = 0, squares: int = 0) -> Floats:
        """Give the table's units to values that are in weightᵂ·targetˢ², capped at the largest double."""
        with np.errstate(over="ignore"):
            exponent = weights * self.weight_exponent + 2 * squares * self.target_exponent
            return np.minimum(np.ldexp(values, exponent), LARGEST) if exponent else values

    def _squared_error_target(self, centred: "_Centred", segments: Segments, unit: Floats, slack: int = 1) -> Target:
        value, weight, squares, scale = centred
        score = squares * scale * slack
        return Target(segments, SquaredError(), self.settings.min_leaf, weight, score, unit / scale, value=value)


class _Centred(NamedTuple):
    """Rows' weighted deviations and weights, as integers. Per node: the sum of squares, and the factor on its gains."""

    value: Ints
    weight: Ints | None
    squares: Floats
    scale: Floats


class _Moments:
    """Weighted means and sums of squares per segment. `y` is overwritten."""

    def __init__(self, y: Floats, weights: Floats | None, segments: Segments) -> None:
        self.weights = weights
        self.weight = segments.sizes.astype(float) if weights is None else segments.sum(weights)

        def mean(values: Floats) -> Floats:
            means: Floats = segments.sum(values if weights is None else values * weights) / self.weight
            return means

        # Measured from one of its own values, a constant node has that very mean, and an offset costs no digits.
        anchor = y[segments.starts]
        self.mean = anchor + mean(y - segments.spread(anchor))
        y -= segments.spread(self.mean)
        y -= segments.spread(mean(y))
        self.weighted = y if weights is None else y * weights
        self.squares = segments.sum(self.weighted * y)

    def in_integers(self, segments: Segments) -> _Centred:
        weight, weight_scale = integer_weights(self.weights, segments)
        scale = scale_to_integers(np.sqrt(self.weight * self.squares))  # That bounds Σ w·|deviation|.
        value = np.rint(self.weighted * segments.spread(scale)).astype(np.int64)
        # Spread what rounding left over, so that every node sums to exactly 0.
        each, extra = np.divmod(segments.sum(value), segments.sizes)
        value -= segments.spread(each)
        value -= segments.position < segments.spread(extra)
        return _Centred(value, weight, self.squares, scale * scale / weight_scale)


class Regression(Objective):
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        super().__init__(dataset, settings)
        self.target_exponent = int(_exponent(np.abs(dataset.y).max()))

    def describe(self, rows: Ints, segments: Segments) -> tuple[Floats, Callable[[], Target]]:
        y = self.y.take(rows)
        largest = segments.max(np.abs(y).view(np.int64)).view(float)
        exponent = np.minimum(_exponent(largest), self.target_exponent)  # Each node has its own unit.
        y *= segments.spread(np.ldexp(1.0, -exponent))
        moments = _Moments(y, None if self.weights is None else self.weights.take(rows), segments)
        unit = np.ldexp(1.0, 2 * (exponent - self.target_exponent))
        table = np.array([moments.weight, np.ldexp(moments.mean, exponent), moments.squares * unit]).T
        return table, lambda: self._squared_error_target(moments.in_integers(segments), segments, unit)

    def summarise(self, n: Ints, moments: Floats) -> Summaries:
        weight, mean, squares = np.ascontiguousarray(moments.T)
        return Summaries(n, weight, mean, squares / weight, squares / weight[0], np.empty((len(n), 0)))

    def errors(self, rows: Ints, prediction: Array) -> Floats:
        scale = 2.0**-self.target_exponent
        errors: Floats = np.square(self.y.take(rows) * scale - prediction * scale)
        return errors


class Classification(Objective):
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        super().__init__(dataset, settings)
        self.classes = len(dataset.schema.classes)
        self.y = dataset.y.astype(np.min_scalar_type(self.classes))
        self.criterion = CLASS_CRITERIA[settings.criterion]
        self.factors = class_factors(self._counts(dataset.y, self.weights, self.classes), settings.priors)
        self.altered = self.factors.copy()
        if settings.loss is not None:
            self.altered[: len(settings.loss)] *= np.sum(settings.loss, axis=1)
        self.uniform = bool((self.altered == self.altered[0]).all())

    @staticmethod
    def _counts(cell: Ints, weights: Floats | None, size: int) -> Floats:
        if weights is None:
            return np.bincount(cell, minlength=size).astype(float)
        # bincount adds one by one. The short leading parts add up exactly, or nearly, and the rest is tiny.
        leading = weights.astype(np.float32).astype(float)
        return np.asarray(np.bincount(cell, leading, size) + np.bincount(cell, weights - leading, size), float)

    def describe(self, rows: Ints, segments: Segments) -> tuple[Floats, Callable[[], Target]]:
        label = self.y.take(rows)
        weights = None if self.weights is None else self.weights.take(rows)
        cell = segments.spread(np.arange(segments.count) * self.classes) + label
        counts = self._counts(cell, weights, segments.count * self.classes).reshape(-1, self.classes)
        return counts, lambda: self._target(label, cell, weights, counts, segments)

    def _target(self, label: Array, cell: Ints, weights: Floats | None, counts: Floats, segments: Segments) -> Target:
        unit = np.ones(segments.count)
        if self.uniform:
            unit *= self.altered[0]
        else:
            weights = self.altered.take(label) * (1 if weights is None else weights)
            counts = counts * self.altered
        if self.classes <= 2 and self.settings.criterion in ("gini", "twoing"):
            # With two classes the Gini score is twice the squared error of 0 and 1, and twoing is once that.
            times = 2 if self.settings.criterion == "gini" else 1
            if weights is None:  # Counted in nths, the deviations from the mean are whole already.
                n, ones = segments.sizes, counts[:, 1:].sum(axis=1)
                value = label * segments.spread(n) - segments.spread(ones.astype(np.int64))
                centred = _Centred(value, None, ones * (n - ones) / n, np.square(n, dtype=float))
            else:
                centred = _Moments(label.astype(float), weights, segments).in_integers(segments)
            return self._squared_error_target(centred, segments, unit * times, 2 // times)

        # Number the classes within each node: deep nodes hold few.
        local = (counts > 0).cumsum(axis=1, dtype=label.dtype)
        classes = int(local[:, -1].max())
        if classes < self.classes:
            label = local.take(cell) - 1
        weight, scale = integer_weights(weights, segments)
        score = self.criterion.impurity(counts) * counts.sum(axis=1) * scale
        min_leaf = self.settings.min_leaf
        two_sided = self.classes <= 2
        return Target(
            segments, self.criterion, min_leaf, weight, score, unit / scale, None, label, classes, two_sided=two_sided
        )

    def summarise(self, n: Ints, moments: Floats) -> Summaries:
        scaled = moments if self.settings.priors is None else moments * self.factors
        if self.settings.loss is None:
            prediction = (scaled >= scaled.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
            cost = scaled.sum(axis=1, where=np.arange(self.classes) != prediction[:, None])
        else:
            costs = scaled @ np.array(self.settings.loss)
            prediction = (costs <= costs.min(axis=1, keepdims=True) * (1 + TIE)).argmax(axis=1)
            cost = costs[np.arange(len(n)), prediction]
        weight = moments.sum(axis=1)
        return Summaries(n, weight, prediction, self.criterion.impurity(scaled), cost / weight[0], moments)

    def errors(self, rows: Ints, prediction: Array) -> Floats:
        truth = self.y.take(rows)
        return losses(self.settings, truth, prediction) * self.factors.take(truth)


def objective_for(dataset: Dataset, settings: Settings) -> Objective:
    return (Classification if dataset.schema.classes else Regression)(dataset, settings)
