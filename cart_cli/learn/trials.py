"""Scores every tree of the pruning sequence on held-out rows: those of a fold, or of a test table."""

from collections.abc import Iterator

import numpy as np

from cart_cli.growth.families.family import Family
from cart_cli.growth.segments import Segments
from cart_cli.growth.workers import CHUNK
from cart_cli.learn.pruning import PruningPath, splits_for_leaves, step_for_alpha
from cart_cli.learn.shrinkage import Estimates
from cart_cli.model.arrays import Bools, Floats, Ints, record
from cart_cli.model.predictions import Predictions
from cart_cli.model.routing import Router
from cart_cli.model.tree import Tree


class Trial:
    """A tree, and some rows that it was not grown on. Only the nodes that those rows reach are kept.

    The steps are those of the sequence being judged, whose ranges of alpha have these `middles`.
    Node t is a leaf from step born[t] until step gone[t], when it is split.
    """

    def __init__(self, tree: Tree, path: PruningPath, middles: Floats, factors: Floats, x: Floats, rows: Ints) -> None:
        self.rows = rows
        self.steps = len(middles)
        reached = np.zeros(tree.size, bool)
        leaf = np.empty(x.shape[1], np.int64)
        for arrived, node in Router(tree).descend(x, rows):
            reached[node] = True
            leaf[arrived] = node
        kept = np.flatnonzero(reached)
        self.leaf = kept.searchsorted(leaf.take(rows))
        self.estimates = Estimates.of(tree, kept, factors)
        self.gone = step_for_alpha(path.table, middles).searchsorted(path.entry[kept])
        self.born = self.gone[self.estimates.parent]
        self.born[0] = 0
        self._is_split = tree.right[kept] > 0
        if tree.settings.exact_leaves:
            self._is_split = splits_for_leaves(tree, path, tree.settings.exact_leaves)[kept]

    def leaves_at(self, step: int | None) -> Ints:
        """Each row's leaf at this step. With no step, the tree is as large as its own settings let it be."""
        is_split: Bools = self._is_split if step is None else self.gone <= step
        parent, node = self.estimates.parent, self.leaf.copy()
        climbing = np.flatnonzero(node)
        while len(climbing := climbing[~is_split[parent[node[climbing]]]]):
            node[climbing] = parent[node[climbing]]
            climbing = climbing[node[climbing] > 0]
        return node

    def visits(self) -> Iterator[tuple[Ints, Ints]]:
        """Pairs of a row and a node on its path that is a leaf at some step, in bundles of a bounded size."""
        rows, node = self.rows, self.leaf
        live = self.born < self.gone
        bundle: list[tuple[Ints, Ints]] = []
        size = 0
        while len(node):
            seen = live.take(node).nonzero()[0]
            bundle.append((rows.take(seen), node.take(seen)))
            size += len(seen)
            below = node.nonzero()[0]
            rows, node = rows.take(below), self.estimates.parent.take(node.take(below))
            if size > CHUNK or not len(node):
                yield np.concatenate([each for each, _ in bundle]), np.concatenate([each for _, each in bundle])
                bundle, size = [], 0

    def by_step(self, at_node: Floats) -> Floats:
        """For each step, the sum over its leaves of a figure for each node."""
        live = np.flatnonzero(self.born < self.gone)
        return _range_sums(self.born[live], self.gone[live], at_node[live], self.steps)


@record
class Judge:
    """Scores trials whose rows index the table of this family. Errors within `clusters` are not independent."""

    family: Family
    clusters: Ints | None = None

    def weights(self, rows: Ints) -> Floats:
        return np.ones(len(rows)) if self.family.weights is None else self.family.weights.take(rows)

    def losses(self, rows: Ints, predictions: Predictions) -> Floats:
        """w·e for each row."""
        errors = self.family.errors(rows, predictions)
        return errors if self.family.weights is None else errors * self.weights(rows)

    def loss_sums(self, trial: Trial, strengths: list[float | None]) -> Floats:
        """Σw·e for each strength and step."""
        at_node = np.zeros((len(strengths), len(trial.gone)))
        for rows, node in trial.visits():
            for sums, strength in zip(at_node, strengths, strict=True):
                losses = self.losses(rows, Predictions(node, *trial.estimates.at(strength)))
                sums += np.bincount(node, losses, len(sums))
        return np.array([trial.by_step(sums) for sums in at_node])

    def spread_sums(self, trial: Trial, strength: float | None) -> Floats:
        """ΣL², ΣL·W and ΣW² for each step, where L and W are the loss and weight of a cluster, or of a lone row."""
        values = trial.estimates.at(strength)
        visits = ((rows, node, self.losses(rows, Predictions(node, *values))) for rows, node in trial.visits())
        if self.clusters is not None:
            return self._cluster_sums(trial, self.clusters, *map(np.concatenate, zip(*visits, strict=True)))
        squares, products = np.zeros((2, len(trial.gone)))
        for rows, node, losses in visits:
            squares += np.bincount(node, losses**2, len(squares))
            products += np.bincount(node, losses * self.weights(rows), len(squares))
        weights = np.full(trial.steps, np.sum(self.weights(trial.rows) ** 2))
        return np.array([trial.by_step(squares), trial.by_step(products), weights])

    def _cluster_sums(self, trial: Trial, clusters: Ints, rows: Ints, node: Ints, losses: Floats) -> Floats:
        """A cluster's loss changes only at the steps where one of its rows gets a new leaf."""
        weight = np.bincount(clusters.take(trial.rows), self.weights(trial.rows))
        span = trial.steps + 1
        changes = np.concatenate([clusters.take(rows) * span + step.take(node) for step in (trial.born, trial.gone)])
        changes, which = np.unique(changes, return_inverse=True)
        cluster, step = np.divmod(changes, span)
        # Every loss that is added is taken off again by the cluster's last change, so the running sum starts afresh.
        loss = np.maximum(np.bincount(which, np.concatenate([losses, -losses])).cumsum(), 0)
        held = np.delete(np.arange(len(step)), Segments.of_runs(cluster).last)
        figures = loss[held] ** 2, loss[held] * weight[cluster[held]]
        sums = [_range_sums(step[held], step[held + 1], each, trial.steps) for each in figures]
        return np.array([*sums, np.full(trial.steps, np.sum(weight**2))])

    def gain_error(self, rows: Ints, before: Predictions, after: Predictions) -> float:
        """The standard error of the mean fall in these rows' errors, from one set of predictions to another."""
        weights = self.weights(rows)
        falls = self.losses(rows, before) - self.losses(rows, after)
        falls -= weights * (falls.sum() / weights.sum())
        if self.clusters is not None:
            falls = np.bincount(self.clusters.take(rows), falls).astype(float)
        return float(np.sqrt(np.sum(falls**2)) / weights.sum())


def predictions_at(trials: list[Trial], step: int | None, strength: float | None) -> Predictions:
    """For the trials' rows, end to end."""
    leaves, tables = [], []
    first = 0
    for trial in trials:
        used, leaf = np.unique(trial.leaves_at(step), return_inverse=True)
        leaves.append(first + leaf)
        tables.append(trial.estimates.of_nodes(used, strength))
        first += len(used)
    return Predictions(np.concatenate(leaves), *map(np.concatenate, zip(*tables, strict=True)))


def _range_sums(first: Ints, stop: Ints, values: Floats, steps: int) -> Floats:
    """For each step, the sum of the values (≥ 0) whose range holds it.

    Adding each value and later taking it off would leave rounding behind, so its leading bits are summed as integers.
    """
    sums = np.zeros(steps)
    for _ in range(2):
        unit = max(2.0 ** (np.frexp(values.sum())[1] - 52), 1e-300)
        whole = np.floor(values / unit)
        sums += (np.bincount(first, whole, steps + 1) - np.bincount(stop, whole, steps + 1)).cumsum()[:-1] * unit
        values = values - whole * unit
    return sums
