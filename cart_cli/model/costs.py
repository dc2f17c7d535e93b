"""What a prediction costs: priors, losses and the Poisson deviance, as arrays."""

import numpy as np

from cart_cli.model.arrays import Floats, Ints
from cart_cli.model.settings import TIE, Settings


def class_factors(totals: Floats, priors: tuple[float, ...] | None) -> Floats:
    """What each class's weight is multiplied by, to give it its prior.

    A class that the tree never saw has no prior, and keeps its weight.
    """
    factors = np.ones(len(totals))
    if priors is not None:
        known = len(priors)
        np.divide(np.array(priors) * totals.sum(), totals[:known], out=factors[:known], where=totals[:known] > 0)
    return factors


def losses(settings: Settings, truth: Ints, predicted: Ints) -> Floats:
    """The cost of each prediction. A class that the tree never saw costs as much as the worst known mistake."""
    if settings.loss is None:
        return (truth != predicted).astype(float)
    table = np.array(settings.loss)
    table = np.vstack([table, np.full(len(table), table.max())])
    return table[np.minimum(truth, len(table) - 1), predicted]


def class_shares(counts: Floats, factors: Floats) -> Floats:
    """Map the weights of classes (nodes, classes) to their shares under the priors, in place."""
    counts *= factors
    counts /= counts.sum(axis=1, keepdims=True)
    return counts


def cheapest_class(settings: Settings, shares: Floats) -> Ints:
    """For each row of shares (nodes, classes), the class of least expected cost, and the first on a tie."""
    if settings.loss is None:
        return (shares >= shares.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
    costs = shares @ np.array(settings.loss)
    return (costs <= costs.min(axis=1, keepdims=True) * (1 + TIE)).argmax(axis=1)


def poisson_deviance(events: Floats, expected: Floats) -> Floats:
    """2·(y·ln(y/μ) − y + μ) for each count y. It is large but finite where an event was held to be impossible."""
    excess = events - expected
    ratio = excess / np.maximum(expected, 1e-100 * events + 1e-300)
    # By way of log1p, a large count near its mean keeps its digits.
    return 2 * np.maximum(events * np.log1p(np.maximum(ratio, 2.0**-53 - 1)) - excess, 0)


def brier_scale(classes: int) -> float:
    """What a Brier score is multiplied by in a report. By custom it is halved for two classes."""
    return 0.5 if classes == 2 else 1
