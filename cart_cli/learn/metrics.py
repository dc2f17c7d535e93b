"""How well a tree predicts a table."""

import math
from typing import Any

import numpy as np

from cart_cli.model.arrays import LARGEST, Array, Floats, Ints
from cart_cli.model.costs import losses
from cart_cli.model.dataset import Dataset
from cart_cli.model.tree import Tree

Metrics = dict[str, Any]


def measure(tree: Tree, dataset: Dataset, leaf: Ints) -> Metrics:
    """An undefined value is None. `baseline` scores the root's prediction for every row."""
    weights = np.ones(len(leaf)) if dataset.weights is None else dataset.weights / dataset.weights.max()
    predicted, root = tree.nodes.prediction[leaf], tree.nodes.prediction[np.zeros_like(leaf)]
    if not tree.schema.classes:
        return {"n": len(leaf), **_fit(dataset, predicted, weights), "baseline": _fit(dataset, root, weights)}

    classes, truth = dataset.schema.classes, dataset.y
    confusion = np.bincount(truth * len(classes) + predicted, dataset.weights, len(classes) ** 2)
    right = np.bincount(truth, weights * (truth == predicted), len(classes)).tolist()

    def right_among(labels: Ints) -> dict[str, float | None]:
        totals = np.bincount(labels, weights, len(classes)).tolist()
        return {label: _ratio(hits, total) for label, hits, total in zip(classes, right, totals, strict=True)}

    two = len(tree.schema.classes) == 2
    return {
        "n": len(leaf),
        **_accuracy(tree, truth, predicted, weights),
        **({"auc": _auc(tree.probabilities[:, 1], leaf, truth, weights) if len(classes) == 2 else None} if two else {}),
        "classes": list(classes),
        "confusion": np.nan_to_num(confusion).reshape(len(classes), -1).tolist(),
        "precision": right_among(predicted),
        "recall": right_among(truth),
        "baseline": _accuracy(tree, truth, root, weights),
    }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole > 0 and math.isfinite(part / whole) else None


def _accuracy(tree: Tree, truth: Ints, predicted: Ints, weights: Floats) -> Metrics:
    totals, right = np.bincount(truth, weights), np.bincount(truth, weights * (truth == predicted))
    scores = {
        "accuracy": float(right.sum() / totals.sum()),
        "balanced_accuracy": float(np.mean(right[totals > 0] / totals[totals > 0])),
    }
    if tree.settings.loss is not None:
        scores["cost"] = float(np.average(losses(tree.settings, truth, predicted), weights=weights))
    return scores


def _auc(share: Floats, leaf: Ints, truth: Ints, weights: Floats) -> float | None:
    """The chance that a row of the second class gets a larger share than one of the first. A tie counts half."""
    distinct, rank = np.unique(share.round(14), return_inverse=True)
    first, second = (np.bincount(rank[leaf], weights * (truth == k), len(distinct)) for k in (0, 1))
    return _ratio(float(second @ (first.cumsum() - first / 2)), float(first.sum() * second.sum()))


def _fit(dataset: Dataset, predicted: Array, weights: Floats) -> Metrics:
    # In units of a power of two near the largest value, so that no square overflows or vanishes.
    unit = 2.0 ** (math.frexp(max(np.abs(dataset.y).max(), np.abs(predicted).max(), 1e-300))[1] - 1)
    y = dataset.y / unit
    error, offset = y - predicted / unit, y - y[0]
    mse = float(np.average(error**2, weights=weights))
    variance = float(np.average((offset - np.average(offset, weights=weights)) ** 2, weights=weights))
    sizes = {"mse": mse * unit * unit, "rmse": math.sqrt(mse) * unit}
    sizes["mae"] = float(np.average(np.abs(error), weights=weights)) * unit
    return {key: min(size, LARGEST) for key, size in sizes.items()} | {"r2": _ratio(variance - mse, variance)}
