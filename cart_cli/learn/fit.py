"""From a dataset to a tree of the right size, and from a saved tree to a smaller one."""

from dataclasses import replace

import numpy as np

from cart_cli.errors import CartError
from cart_cli.growth.families import family_for
from cart_cli.growth.features.presort import presort
from cart_cli.growth.grower import Grower
from cart_cli.growth.limits import DEEPEST
from cart_cli.growth.schedule import Progress, grow_trees
from cart_cli.growth.workers import SERIAL, Workers
from cart_cli.learn.cross_validation import fold_trials, folds_to_grow
from cart_cli.learn.folds import Folds, deal_folds
from cart_cli.learn.importance import with_importance
from cart_cli.learn.predict import with_missing_counts
from cart_cli.learn.pruning import PruningPath, weakest_links
from cart_cli.learn.selection import FitResult, HeldOut, chosen_step, cut_to_size, judged
from cart_cli.learn.shrinkage import factors_of, shrunk
from cart_cli.learn.trials import Judge, Trial, predictions_at
from cart_cli.learn.units import Units
from cart_cli.model.arrays import Ints
from cart_cli.model.dataset import Dataset
from cart_cli.model.settings import Settings
from cart_cli.model.tree import Tree

# The limit on depth is worth a note if the leaves at that depth hold this share of the rows.
MANY_AT_THE_LIMIT = 0.1
# On a smaller table, NumPy's calls are so short that threads would only queue for the GIL.
CELLS_FOR_THREADS = 200_000


def fit(
    dataset: Dataset,
    settings: Settings,
    test: Dataset | None = None,
    threads: int = 1,
    progress: Progress = lambda share: None,
) -> FitResult:
    """Held-out risks come from `test`, else the dataset's folds, else `settings.folds`; or there are none."""
    folds = None
    if test is None and len(dataset.y) > 1 and (dataset.folds is not None or settings.folds):
        folds = deal_folds(dataset, settings)
    units = Units.fitting(settings, [each.y for each in (dataset, test) if each is not None], dataset.weights)
    with Workers(threads if dataset.x.size >= CELLS_FOR_THREADS else 1) as workers:
        fitting = _Fitting(units.dataset(dataset), folds, test and units.dataset(test), workers)
        scaled = units.settings(settings)
        if settings.linear and settings.prune != "none" and (folds or test):
            # A sum can win at its node and still lead to a worse tree, so it must also win on held-out rows.
            plain = fitting.run(replace(scaled, linear=False), lambda share: progress(share / 4))
            result = min(plain, fitting.run(scaled, lambda share: progress(share * 3 / 4)), key=_merit)
        else:
            result = fitting.run(scaled, progress)
        tree = with_missing_counts(result.tree, dataset.x, workers)
    tree = replace(units.restored(tree, dataset), settings=replace(settings, shrinkage=tree.settings.shrinkage))
    if held_out := result.held_out:
        prediction = units.inverse.values(held_out.predictions.prediction, targets=1)
        held_out = replace(held_out, predictions=replace(held_out.predictions, prediction=prediction))
    return replace(result, tree=tree, held_out=held_out)


def _merit(result: FitResult) -> tuple[float, int]:
    assert result.tree.pruning is not None
    return result.tree.pruning.cv_risk.min(), result.tree.leaves


class _Fitting:
    """A table, and the rows that judge its trees: its folds, a test table, or neither."""

    def __init__(self, dataset: Dataset, folds: Folds | None, test: Dataset | None, workers: Workers) -> None:
        self.dataset = dataset
        self.folds = folds
        self.test = test
        self.workers = workers

    def run(self, settings: Settings, progress: Progress) -> FitResult:
        dataset, folds, workers = self.dataset, self.folds, self.workers
        chosen = np.arange(0) if folds is None else folds_to_grow(folds, dataset, settings)
        if settings.regularized and settings.shrinkage is None and folds is None and self.test is None:
            settings = replace(settings, shrinkage=0.0)  # There are no held-out rows to ask.

        def advance(share: float) -> None:
            progress(share / (1 + len(chosen)))

        table = presort(dataset, workers)
        grower = Grower(dataset, family_for(dataset, settings), table.distinct)
        root = np.arange(len(dataset.y)), table.groups if folds is None else table.groups.copy()
        (tree,) = grow_trees(grower, [root], workers, advance)
        if self.test is not None:
            result = _tested(tree, weakest_links(tree), self.test, workers)
        elif folds is not None:
            path = weakest_links(tree)
            trials = fold_trials(grower, table, folds, chosen, path.middles, factors_of(tree), workers, advance)
            result = _sized_by_trials(tree, path, trials, Judge(grower.family, folds.clusters), folds.fold, workers)
        elif settings.prunes:
            path = weakest_links(tree)
            result = cut_to_size(tree, path, path.table)
        else:
            result = FitResult(with_importance(shrunk(tree, settings.shrinkage)), tree.leaves, tree.leaves)
        return replace(result, depth_limited=_depth_limited(tree, result.tree))


def _depth_limited(grown: Tree, kept: Tree) -> bool:
    if not grown.settings.regularized or grown.settings.depth is not None:
        return False
    at_limit = grown.nodes.n[(grown.depth == DEEPEST) & (grown.nodes.impurity > 0)].sum()
    return bool(at_limit >= MANY_AT_THE_LIMIT * grown.nodes.n[0] or (at_limit and kept.depth.max() == DEEPEST))


def _tested(tree: Tree, path: PruningPath, test: Dataset, workers: Workers) -> FitResult:
    rows = np.arange(len(test.y))
    trial = Trial(tree, path, path.middles, factors_of(tree), test.x, rows)
    return _sized_by_trials(tree, path, [trial], Judge(family_for(test, tree.settings)), np.zeros_like(rows), workers)


def _sized_by_trials(
    tree: Tree, path: PruningPath, trials: list[Trial], judge: Judge, fold: Ints, workers: Workers
) -> FitResult:
    tree, table = judged(tree, path.table, trials, judge, workers)
    result = cut_to_size(tree, path, table)
    settings = tree.settings
    step = None if settings.exact_leaves else chosen_step(table, settings)
    predictions = predictions_at(trials, step, tree.settings.shrinkage)
    rows = np.concatenate([trial.rows for trial in trials])
    order = rows.argsort()
    rows = rows[order]
    clusters = None if judge.clusters is None else judge.clusters[rows]
    held_out = HeldOut(rows, fold[rows], clusters, replace(predictions, leaf=predictions.leaf[order]))
    return replace(result, held_out=held_out)


def prune_saved(tree: Tree, settings: Settings, test: Dataset | None) -> FitResult:
    """Cut a saved tree back. Asked for more than it holds, this returns the tree as it is."""
    if test is None and settings.leaves is not None and settings.leaves > tree.leaves:
        return FitResult(tree, tree.leaves, settings.leaves)
    if np.ptp(tree.nodes.mean / 2) and not 1e-280 < tree.nodes.risk[0] < 1e300:
        raise CartError("this tree's risks are past the range of a double. Choose its size with cart grow instead.")
    units = Units() if test is None else Units.fitting(settings, [tree.nodes.prediction, test.y], None)
    scaled = units.tree(replace(tree, settings=units.settings(settings)))
    path = weakest_links(scaled)
    if test is None:
        result = cut_to_size(scaled, path, scaled.pruning or path.table)
    else:
        result = _tested(scaled, path, units.dataset(test), SERIAL)
    if result.wanted > tree.leaves:
        return FitResult(tree, tree.leaves, result.wanted)
    pruned = replace(units.inverse.tree(result.tree), settings=settings)
    # The held-out measures were those of the saved size.
    held_out = tree.held_out if pruned.leaves == tree.leaves and test is None else None
    return FitResult(replace(pruned, held_out=held_out), tree.leaves, result.wanted)
