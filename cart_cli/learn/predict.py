"""Takes rows to their leaves, and keeps count of those that could not answer a split."""

from dataclasses import replace
from threading import Lock

import numpy as np

from cart_cli.growth.workers import Workers
from cart_cli.model.arrays import Floats, Ints, distinct
from cart_cli.model.routing import BY_GAP_SIDE, BY_MAJORITY, ROWS_AT_ONCE, Fallbacks, Router, met_unseen_level
from cart_cli.model.tree import Tree


class Predictor:
    """Over all the rows that it has seen, it counts those that took a `majority` side."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.router = Router(tree)
        self.majority = 0
        self._counting = Lock()  # Threads may share a predictor.
        self._lacked = np.zeros(tree.size, bool)

    def leaves(self, x: Floats) -> Ints:
        """Map x (features, rows) to each row's leaf."""
        log: list[Fallbacks] = []
        leaf = self.router.leaves(x, np.arange(x.shape[1]), log)
        row, node, rank = Fallbacks.join(log)
        row, node = row[rank == BY_MAJORITY], node[rank == BY_MAJORITY]
        majority = len(distinct(row))
        with self._counting:
            self.majority += majority
        self._lacked[node[~met_unseen_level(self.tree.splits, node, x, row)]] = True
        return leaf

    @property
    def missing_columns(self) -> list[str]:
        """The features of the splits at which a missing value took the majority side."""
        features = self.tree.schema.features
        used = self.tree.splits.take(np.flatnonzero(self._lacked)).features_used(len(features))
        return [features[f].name for f in np.flatnonzero(used).tolist()]

    def detours(self, x: Floats) -> Fallbacks:
        """Where rows went to a side whose condition they do not meet. Only a surrogate's rank is not BY_MAJORITY."""
        log: list[Fallbacks] = []
        self.router.leaves(x, np.arange(x.shape[1]), log)
        row, node, rank = Fallbacks.join(log)
        kept = rank != BY_GAP_SIDE
        return Fallbacks(row[kept], node[kept], np.maximum(rank[kept], BY_MAJORITY))


def with_missing_counts(tree: Tree, x: Floats, workers: Workers) -> Tree:
    """Fill in how many of each node's training rows lacked a value that a split above it asked for."""
    if not tree.splits.gaps.any():
        return tree
    router = Router(tree)

    def counts(start: int) -> Ints:
        log: list[Fallbacks] = []
        lacked = np.zeros(ROWS_AT_ONCE, bool)
        nodes = []
        for rows, node in router.descend(x, np.arange(start, min(start + ROWS_AT_ONCE, x.shape[1])), log):
            if log:
                lacked[log.pop().row - start] = True
            nodes.append(node.compress(lacked.take(rows - start)))
        return np.concatenate(nodes)

    visited = np.concatenate(workers.map(counts, range(0, x.shape[1], ROWS_AT_ONCE)))
    return replace(tree, nodes=tree.nodes.but(n_missing=np.bincount(visited, minlength=tree.size)))
