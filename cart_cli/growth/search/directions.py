"""Directions for linear splits. Nodes of like size are padded into one array, so that their algebra runs together."""

from collections.abc import Iterator

import numpy as np

from cart_cli.growth.families.statistics import RowStatistics
from cart_cli.model.arrays import Bools, Floats, Ints, distinct

MOST_TERMS = 24
RIDGE = 10  # Times features / rows, on standardised features.
LEAST_EVIDENCE = 3.0  # A term stays if its squared t statistic reaches this.
LEAST_SHARE = 0.04  # Of the strongest term, in a sharpened direction.
NEWTON_STEPS = 12


class PaddedNodes:
    """Some nodes of a batch. Arrays are (nodes, ..., rows), and a padded row has weight 0.

    z holds standardised features, with 0 for a value that is missing or infinite; y holds the centred statistics.
    """

    def __init__(self, x: Floats, rows: Ints, features: Ints, statistics: RowStatistics, nodes: Ints) -> None:
        self.n = statistics.segments.sizes[nodes]
        step = np.arange(self.n.max())
        self.places = statistics.segments.starts[nodes, None] + np.minimum(step, self.n[:, None] - 1)
        weight = (
            np.ones(self.places.shape) if statistics.weight is None else statistics.weight[self.places].astype(float)
        )
        y = statistics.responses(self.places)
        weight *= step < self.n[:, None]
        self.weight = weight / weight.sum(axis=1, keepdims=True)
        y -= y @ self.weight[..., None]
        self.y = y / np.sqrt(np.maximum((y * y).sum(axis=1, keepdims=True) @ self.weight[..., None], 1e-300))

        self.z, self.spread = self._standardised(x.take(features[:, None] * x.shape[1] + rows[self.places][:, None]))
        self.features = np.broadcast_to(features, self.spread.shape)
        if len(features) > MOST_TERMS:
            strength = np.square(self._moment(self.z, self.y)).sum(axis=2)
            self._keep(np.sort(np.argsort(-strength.round(12), axis=1, kind="stable")[:, :MOST_TERMS], axis=1))

    def _standardised(self, x: Floats) -> tuple[Floats, Floats]:
        weight, finite = self.weight[..., None], np.isfinite(x)
        complete = finite.all()
        if not complete:
            x[~finite] = 0
        top = np.maximum(np.maximum(x.max(axis=2), -x.min(axis=2)), 1e-300)[..., None]
        x /= top
        x -= x @ weight / (1 if complete else np.maximum(finite @ weight, 1e-300))
        if not complete:
            x *= finite
        deviation = np.sqrt(np.square(x) @ weight)
        deviation[deviation < 1e-12] = np.inf  # A constant feature becomes all 0.
        x /= deviation
        return x, (deviation * top)[..., 0]

    def _keep(self, terms: Ints) -> None:
        node = np.arange(len(terms))[:, None]
        self.z, self.spread, self.features = self.z[node, terms], self.spread[node, terms], self.features[node, terms]

    def _moment(self, a: Floats, b: Floats) -> Floats:
        return a @ (b * self.weight[:, None]).transpose(0, 2, 1)

    def least_squares(self) -> Floats:
        """The ridge direction (nodes, terms) that explains most of y, with its weak terms dropped one by one."""
        terms, node = self.z.shape[1], np.arange(len(self.n))
        cross = self._moment(self.z, self.y)
        ridge = RIDGE * terms / self.n
        inverse = np.linalg.inv(_gram(self.z, self.weight) + ridge[:, None, None] * np.eye(terms))
        if cross.shape[2] > 1:  # The contrast between classes that the features explain best.
            contrast = np.linalg.eigh(cross.transpose(0, 2, 1) @ inverse @ cross)[1][..., -1:]
            self.y, cross = contrast.transpose(0, 2, 1) @ self.y, cross @ contrast
        direction = (inverse @ cross)[..., 0]
        residual = np.square(self.y - direction[:, None] @ self.z) @ self.weight[..., None]
        needed = LEAST_EVIDENCE * residual[:, 0, 0] / self.n

        kept = np.ones(direction.shape, bool)
        for _ in range(terms - 2):
            pivots = np.where(kept, np.diagonal(inverse, axis1=1, axis2=2), 1)
            loss = np.where(kept, direction**2 / pivots, np.inf)
            weakest = loss.argmin(axis=1)
            drop = loss[node, weakest] <= needed
            if not drop.any():
                break
            column = inverse[node, weakest] * drop[:, None]
            ratio = column / pivots[node, weakest, None]
            direction -= ratio * direction[node, weakest, None]
            inverse -= ratio[:, :, None] * column[:, None]
            kept[node[drop], weakest[drop]] = False
        return np.where(kept, direction, 0)

    def sharpened(self, direction: Floats, low: Bools) -> Floats:
        """Turn a direction towards the boundary between the rows that suit each side of its cut.

        Least squares weighs far rows most, so it misses even a clean boundary. Logistic regression weighs near ones.
        `low` (nodes, rows) marks the low side of the cut.
        """
        y, share = self.y[:, 0], np.clip((self.weight * low).sum(axis=1, keepdims=True), 1e-12, 1 - 1e-12)
        moment = (self.weight * low * y).sum(axis=1, keepdims=True)
        pull = (y - (moment / share - moment / (1 - share)) / 2) * -np.sign(moment)
        weight = self.weight * np.abs(pull)
        weight /= np.maximum(weight.sum(axis=1, keepdims=True), 1e-300)
        beta = self._logistic(direction != 0, pull > 0, weight)
        strong = np.abs(beta) > LEAST_SHARE * np.abs(beta).max(axis=1, keepdims=True)
        return beta if (strong == (beta != 0)).all() else self._logistic(strong, pull > 0, weight)

    def _logistic(self, used: Bools, outcome: Bools, weight: Floats) -> Floats:
        """Newton's method on the terms that each node uses (nodes, terms). A slight ridge keeps the answer finite."""
        node = np.arange(len(used))[:, None]
        terms = np.argsort(~used, axis=1, kind="stable")[:, : used.sum(axis=1).max()]
        z = np.concatenate([self.z[node, terms] * used[node, terms, None], np.ones_like(self.y)], axis=1)
        ridge = np.eye(z.shape[1]) * (1e-4 / self.n)[:, None, None]
        beta, moving = np.zeros((len(z), z.shape[1], 1)), np.arange(len(z))
        lean = outcome - 0.5
        for _ in range(NEWTON_STEPS):
            # This is the chance of the outcome, less a half.
            tilt = np.tanh((beta[moving].transpose(0, 2, 1) / 2 @ z)[:, 0]) / 2
            curvature = _gram(z, weight * (0.25 - np.square(tilt))) + ridge
            step = np.linalg.solve(curvature, z @ (weight * (lean - tilt))[..., None] - ridge @ beta[moving])
            beta[moving] += step
            unsettled = np.abs(step).max(axis=(1, 2)) > 1e-2 * np.abs(beta[moving]).max(axis=(1, 2))
            if not unsettled.any():
                break
            if not unsettled.all():
                moving, z, weight, lean, ridge = (each[unsettled] for each in (moving, z, weight, lean, ridge))
        direction = np.zeros(used.shape)
        direction[node, terms] = beta[:, :-1, 0]
        return direction


def _gram(z: Floats, weight: Floats) -> Floats:
    """Σ weight·z·zᵀ for each node. A matrix times its own transpose is half the work of any other product."""
    scaled = z * np.sqrt(weight)[:, None]
    return scaled @ scaled.transpose(0, 2, 1)


def like_sizes(sizes: Ints, nodes: Ints, most_rows: int) -> Iterator[Ints]:
    """These nodes in bundles whose sizes are within a factor of 2, with about `most_rows` in all or one node."""
    octave = np.frexp(sizes[nodes] - 1)[1]
    for each in distinct(octave).tolist():
        alike, step = nodes[octave == each], max(1, most_rows >> each)
        yield from (alike[start : start + step] for start in range(0, len(alike), step))
