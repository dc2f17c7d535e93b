"""The measures of a classification tree."""

from dataclasses import dataclass, replace

import numpy as np

from cart_cli.learn.estimates.means import Estimate, Means, Weights
from cart_cli.learn.estimates.metrics import Metrics, intervals, overall, values
from cart_cli.model.arrays import Array, Floats, Ints
from cart_cli.model.costs import brier_scale, losses
from cart_cli.model.predictions import Predictions
from cart_cli.model.tree import Tree

MOST_MISTAKES = 15
# The squared error of probabilities that are certain of a wrong class.
WORST_BRIER = 2


@dataclass(frozen=True)
class Cases:
    """Known classes beside a tree's predictions, for `rows` rows.

    `truth` indexes `classes`, which are the tree's own and then those that it never saw.
    """

    rows: int
    classes: tuple[str, ...]
    truth: Ints
    predictions: Predictions
    weights: Weights

    @property
    def predicted(self) -> Ints:
        return self.predictions.prediction[self.predictions.leaf]

    def ranked(self, label: int) -> tuple[Floats, Ints]:
        """The distinct probabilities of a class, ascending, and each case's place among them."""
        probability = self.predictions.probabilities[:, label]
        # Shares that are equal may differ in their last digit, by the order in which they were summed.
        _, first, rank = np.unique(probability.round(14), return_index=True, return_inverse=True)
        return probability[first], rank[self.predictions.leaf]


class LeafCounts:
    """The weight of each class in each leaf, added up block by block. All the measures follow from it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rows = 0
        self._classes = tree.schema.classes
        self._total = np.zeros(len(self._classes) * tree.size)
        self._square = np.zeros(len(self._total))

    def add(self, classes: tuple[str, ...], truth: Ints, leaf: Ints, weights: Weights) -> None:
        """`classes` begin with those of the blocks before."""
        if added := (len(classes) - len(self._classes)) * self._tree.size:
            self._total, self._square = np.pad(self._total, (0, added)), np.pad(self._square, (0, added))
        self._classes = classes
        self._rows += len(truth)
        cell = truth * self._tree.size + leaf
        np.add.at(self._total, cell, weights.total)
        np.add.at(self._square, cell, weights.square)

    def cases(self) -> Cases:
        cell = np.flatnonzero(self._total)
        truth, leaf = np.divmod(cell, self._tree.size)
        weights = Weights(self._total[cell], self._square[cell])
        return Cases(self._rows, self._classes, truth, Predictions.of(self._tree, leaf), weights)


def class_metrics(tree: Tree, cases: Cases, weight_unit: float) -> Metrics:
    """The cases' weights were divided by `weight_unit`."""
    at_root = replace(cases, predictions=Predictions.of(tree, np.zeros_like(cases.truth)))
    metrics = overall(cases.rows, _estimates(tree, cases), _estimates(tree, at_root))
    classes, count = cases.classes, len(cases.classes)
    if tree.positive is not None and len(tree.schema.classes) == 2:
        metrics["positive"] = classes[tree.positive]
    metrics["classes"] = list(classes)

    pair = cases.truth * count + cases.predicted
    confusion = np.bincount(pair, cases.weights.total, count**2).reshape(count, count) * weight_unit
    metrics["support"] = dict(zip(classes, np.nan_to_num(confusion.sum(axis=1)).tolist(), strict=True))
    for key, labels in (("precision", cases.predicted), ("recall", cases.truth)):
        rates = _right_among(labels, cases).rate()
        by_label = {label: rates.at(index) for index, label in enumerate(classes)}
        metrics[key] = values(by_label)
        metrics["intervals"][key] = intervals(by_label)
    confusion = np.nan_to_num(confusion)
    return metrics | {"confusion": confusion.tolist(), "mistakes": _commonest_mistakes(confusion, classes)}


def _estimates(tree: Tree, cases: Cases) -> dict[str, Estimate]:
    truth, predicted, weights = cases.truth, cases.predicted, cases.weights
    estimates = {"accuracy": Means.of(truth == predicted, weights).rate(), "balanced_accuracy": _balanced(cases)}
    if len(tree.schema.classes) == 2:
        is_positive = truth == tree.positive
        rates = Means.of(is_positive == (predicted == tree.positive), weights, is_positive.astype(np.int64), 2).rate()
        estimates |= {"auc": _auc(cases), "sensitivity": rates.at(1), "specificity": rates.at(0)}
    estimates["brier"] = _brier(cases)
    if tree.settings.loss is not None:
        estimates["cost"] = Means.of(losses(tree.settings, truth, predicted), weights).size()
    return {key: Estimate(*map(np.squeeze, estimate)) for key, estimate in estimates.items()}


def _right_among(labels: Ints, cases: Cases) -> Means:
    return Means.of(cases.truth == cases.predicted, cases.weights, labels, len(cases.classes))


def _mean_over_classes(scores: Floats, cases: Cases) -> tuple[Floats, Means]:
    """The mean over the classes present of each one's mean score, and how far each case moves that."""
    by_class = Means.of(scores, cases.weights, cases.truth, len(cases.classes))
    present = by_class.weight > 0
    scale = by_class.weight.sum() / (by_class.weight * present.sum())
    influence = (scores - by_class.mean[cases.truth]) * scale[cases.truth]
    return by_class.mean[present].mean(), Means.of(influence, cases.weights)


def _balanced(cases: Cases) -> Estimate:
    mean_recall, influence = _mean_over_classes((cases.truth == cases.predicted).astype(float), cases)
    return influence.rate(mean_recall)


def _auc(cases: Cases) -> Estimate:
    """The chance that a row of the second class ranks above one of the first, a tie counting half. DeLong's error."""
    if len(cases.classes) > 2 or np.ptp(cases.truth) == 0:
        return Estimate(*np.full(4, np.nan))
    probabilities, rank = cases.ranked(1)
    first, second = (np.bincount(rank, cases.weights.total * (cases.truth == k), len(probabilities)) for k in (0, 1))
    first_below = (first.cumsum() - first / 2) / first.sum()
    second_above = 1 - (second.cumsum() - second / 2) / second.sum()
    # The AUC is the mean of these scores in either class, so each class moves it twice as far as it does their mean.
    scores = np.where(cases.truth == 1, first_below[rank], second_above[rank])
    twice, influence = _mean_over_classes(2 * scores, cases)
    return influence.rate(twice / 2)


def _brier(cases: Cases) -> Estimate:
    """The squared error of the probabilities, summed over the classes. By custom it is halved for two."""
    table, leaf = cases.predictions.probabilities, cases.predictions.leaf
    known = table.shape[1]
    of_truth = np.where(cases.truth < known, table[leaf, np.minimum(cases.truth, known - 1)], 0)
    of_others = np.einsum("ij,ij->i", table, table)[leaf] - of_truth**2
    score = Means.of((1 - of_truth) ** 2 + np.maximum(of_others, 0), cases.weights).size()
    return score._replace(high=np.minimum(score.high, WORST_BRIER)).times(brier_scale(known))


def _commonest_mistakes(confusion: Array, classes: tuple[str, ...]) -> list[Metrics]:
    truth, predicted = (confusion * ~np.eye(len(classes), dtype=bool)).nonzero()
    counts = confusion[truth, predicted]
    return [
        {"true": classes[truth[each]], "predicted": classes[predicted[each]], "count": counts.item(each)}
        for each in np.argsort(-counts, kind="stable")[:MOST_MISTAKES]
    ]
