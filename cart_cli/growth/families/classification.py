"""Classification: a node predicts the class of least cost, under the priors and losses."""

import numpy as np

from cart_cli.growth.families.criteria import CLASS_CRITERIA, SquaredError
from cart_cli.growth.families.family import Description, Family
from cart_cli.growth.families.regression import Moments
from cart_cli.growth.families.statistics import ClassStatistics, Deviations, RowStatistics, integer_weights
from cart_cli.growth.search.candidates import best_per_node
from cart_cli.growth.segments import Segments, integer_type, occurring
from cart_cli.growth.workers import chunks
from cart_cli.model.arrays import Array, Floats, Ints, Ragged
from cart_cli.model.costs import cheapest_class, class_factors, losses
from cart_cli.model.dataset import Dataset
from cart_cli.model.predictions import Predictions
from cart_cli.model.settings import TIE, Settings
from cart_cli.model.tree import NodeSummaries

# With two classes, the gains of these criteria are in proportion to that of squared error on 0 and 1.
_LIKE_SQUARED_ERROR = ("gini", "twoing")


class Classification(Family):
    """Per class, `factors` gives its rows their prior, and `altered` also folds in their losses, for the search."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        super().__init__(dataset, settings)
        self.classes = len(dataset.schema.classes)
        self.y = dataset.y.astype(np.min_scalar_type(self.classes))
        self.criterion = CLASS_CRITERIA[settings.criterion]
        self.factors = class_factors(_counts(dataset.y, self.weights, self.classes), settings.priors)
        self.altered = self.factors.copy()
        if settings.loss is not None:
            self.altered[: len(settings.loss)] *= np.sum(settings.loss, axis=1)
        self.uniform = bool((self.altered == self.altered[0]).all())

    def describe(self, rows: Ints, segments: Segments) -> Description:
        label = self.y.take(rows)
        weights = self.weights_of(rows)
        # Only the classes that occur in a node are listed: deep nodes hold few.
        cell = segments.spread(np.arange(segments.count) * self.classes) + label
        pairs, entry = occurring(cell, segments.count * self.classes)
        node, present = np.divmod(pairs, self.classes)
        counts = Ragged(node, present, _counts(entry, weights, len(pairs)), segments.count)

        def statistics() -> RowStatistics:
            altered = weights if self.uniform else self.altered.take(label) * (1 if weights is None else weights)
            if self.classes <= 2 and self.settings.criterion in _LIKE_SQUARED_ERROR:
                found: RowStatistics = self._as_deviations(label, altered, segments)
            else:
                found = self._by_class(entry, altered, counts, segments)
            if self.uniform:
                found.unit *= self.altered[0]
            return found

        return Description(NodeSummaries.blank(segments.count, n=segments.sizes, counts=counts), statistics)

    def _as_deviations(self, label: Array, weights: Floats | None, segments: Segments) -> Deviations:
        if weights is not None:
            found = Moments(label.astype(float), weights, segments).deviations()
        else:  # Counted in nths, the deviations from the mean are whole already.
            n = segments.sizes
            ones = segments.sum(label.view(bool))
            factor = np.square(n, dtype=float)
            narrow = integer_type(factor.max() / 4 + n.max())  # No sum of them passes n²/4.
            found = Deviations(
                segments=segments,
                criterion=SquaredError(),
                weight=None,
                score=ones * (n - ones) / n * factor,
                unit=1 / factor,
                value=label * segments.spread(n.astype(narrow)) - segments.spread(ones.astype(narrow)),
            )
        # Twoing gains half of the Gini score at most, and its ties are judged against that score.
        found.perfect_share = self.criterion.perfect_share
        found.score /= found.perfect_share
        found.unit *= 2 * found.perfect_share
        return found

    def _by_class(self, entry: Ints, weights: Floats | None, counts: Ragged, segments: Segments) -> ClassStatistics:
        """`entry` is each row's place in `counts`."""
        nodes = Segments.of_runs(counts.item)
        weight, scale = integer_weights(weights, segments)
        altered = counts.values if self.uniform else counts.values * self.altered[counts.keys]
        return ClassStatistics(
            segments=segments,
            criterion=self.criterion,
            weight=weight,
            score=self.criterion.impurity(altered, nodes) * nodes.sum(altered) * scale,
            unit=1 / scale,
            perfect_share=self.criterion.perfect_share,
            classes=int(nodes.sizes.max()),
            two_sided=self.classes <= 2,
            label=nodes.position.astype(self.y.dtype).take(entry),
        )

    def finish(self, nodes: NodeSummaries) -> NodeSummaries:
        counts = nodes.counts
        runs = Segments.of_runs(counts.item)
        scaled = counts.values * self.factors[counts.keys]
        if self.settings.loss is None:
            prediction = counts.keys[best_per_node(counts.item, counts.keys, scaled, TIE * runs.max(scaled))]
        else:
            spans = chunks(len(nodes), self.classes)
            shares = (counts.dense(self.classes, some) * self.factors for some in spans)
            prediction = np.concatenate([cheapest_class(self.settings, each) for each in shares])
        if self.settings.regularized:  # The Brier score of a node's own shares is its Gini score.
            risk = runs.sum(scaled) * CLASS_CRITERIA["gini"].impurity(scaled, runs)
        else:
            risk = runs.sum(scaled * losses(self.settings, counts.keys, prediction[counts.item]))
        impurity = self.criterion.impurity(scaled, runs)
        return nodes.but(weight=runs.sum(counts.values), prediction=prediction, impurity=impurity, risk=risk)

    def errors(self, rows: Ints, predictions: Predictions) -> Floats:
        truth = self.y.take(rows)
        if self.settings.regularized:
            errors = _brier_scores(truth, predictions)
        else:
            errors = losses(self.settings, truth, predictions.prediction.take(predictions.leaf))
        return errors if self.settings.priors is None else errors * self.factors.take(truth)


def _brier_scores(truth: Array, predictions: Predictions) -> Floats:
    """The squared errors of the probabilities, summed over the classes. A class that the tree never saw has 0."""
    table, leaf = predictions.probabilities, predictions.leaf
    known = table.shape[1]
    own = table.take(leaf * known + np.minimum(truth, known - 1)) * (truth < known)
    return np.maximum(np.square(table).sum(axis=1).take(leaf) + 1 - 2 * own, 0)


def _counts(cell: Ints, weights: Floats | None, size: int) -> Floats:
    if weights is None:
        return np.bincount(cell, minlength=size).astype(float)
    # bincount adds one by one. The short leading parts add up exactly, or nearly, and the rest is tiny.
    leading = weights.astype(np.float32).astype(float)
    return np.asarray(np.bincount(cell, leading, size) + np.bincount(cell, weights - leading, size), float)
