"""Fits a tree, and says how far it can be trusted."""

from dataclasses import dataclass, replace

import numpy as np

from cart_cli.growth.schedule import Progress
from cart_cli.learn.estimates.by_leaf import Arrivals
from cart_cli.learn.estimates.doubts import note_repeated_ids, note_restated_target, note_shared_rows
from cart_cli.learn.estimates.evaluation import held_out_metrics
from cart_cli.learn.estimates.metrics import Metrics
from cart_cli.learn.estimates.sampling import stratified_sample
from cart_cli.learn.fit import fit
from cart_cli.learn.folds import periods
from cart_cli.learn.predict import Predictor
from cart_cli.learn.selection import FitResult
from cart_cli.model.arrays import Ints
from cart_cli.model.dataset import Dataset
from cart_cli.model.predictions import Predictions
from cart_cli.model.settings import Settings
from cart_cli.model.tree import Tree

# The check on later rows holds out the last of this many periods.
PERIODS = 5
# On a large table it grows its tree on a sample of this size, or of one period's size if that is more.
EARLIER_ROWS = 50_000


@dataclass(frozen=True)
class Assessed:
    """The result's tree has its `held_out` measures, if any rows were held out.

    `later` has the measures of a check on the latest rows, with the date's `column` and the date they run `from`.
    """

    result: FitResult
    later: Metrics | None = None


def fit_and_assess(
    dataset: Dataset,
    settings: Settings,
    test: Dataset | None = None,
    threads: int = 1,
    progress: Progress = lambda share: None,
) -> Assessed:
    """`fit`, with the measures on the held-out rows, and notes of any doubts."""
    result = fit(dataset, settings, test, threads, progress)
    tree, held_out = result.tree, result.held_out
    note_restated_target(tree, dataset)
    if test is not None:
        return Assessed(replace(result, tree=assess_pruned(tree, test, dataset)))
    if held_out is None:
        return Assessed(result)

    # Rows that are close in time err alike, so each period counts as one cluster.
    clusters = held_out.clusters if dataset.time is None else held_out.fold
    # The folds' trees share most of their rows, and none is the saved tree. After Nadeau and Bengio, that adds to the
    # variance as much again as the share of the rows that was held out.
    dependence = 1 + len(held_out.rows) / len(dataset.y)
    metrics = held_out_metrics(tree, dataset, held_out.rows, held_out.predictions, clusters, dependence)
    result = replace(result, tree=replace(tree, held_out=metrics))
    if dataset.folds is not None or dataset.time is not None:
        return Assessed(result)
    note_repeated_ids(dataset.schema)
    return Assessed(result, _check_later_rows(tree, dataset, threads))


def assess_pruned(tree: Tree, test: Dataset, training: Dataset | None = None) -> Tree:
    """The tree, with its measures on a test table as `held_out`."""
    leaf = Predictor(tree).leaves(test.x)
    if training is None or not note_shared_rows(training, test):
        arrivals = Arrivals(tree)
        arrivals.add(test.y, leaf)
        arrivals.note_if_training_rows()
    return replace(tree, held_out=held_out_metrics(tree, test, np.arange(len(leaf)), Predictions.of(tree, leaf)))


def _check_later_rows(tree: Tree, dataset: Dataset, threads: int) -> Metrics | None:
    """If the tree splits on a date, grow one like it on the earlier rows, and measure that on the latest."""
    features = dataset.schema.features
    dates = [each for each in tree.features_asked(surrogates=False).tolist() if features[each].kind == "date"]
    if not dates:
        return None
    date = max(dates, key=lambda each: tree.importance.get(features[each].name, 0))
    dated = np.flatnonzero(~np.isnan(dataset.x[date]))
    period = periods(dataset.x[date, dated], PERIODS)
    earlier, latest = dated[period < period.max()], dated[period == period.max()]
    if not len(earlier):
        return None
    drawn, _ = stratified_sample(np.zeros_like(earlier), max(EARLIER_ROWS, len(latest)))

    settings = replace(tree.settings, prune="none", alpha=None, leaves=tree.leaves, folds=None)
    early_tree = fit(_subset(dataset, earlier[drawn]), settings, threads=threads).tree
    leaf = Predictor(early_tree).leaves(dataset.x.take(latest, axis=1))
    metrics = held_out_metrics(early_tree, dataset, latest, Predictions.of(early_tree, leaf))
    return metrics | {"column": features[date].name, "from": features[date].date_text(dataset.x[date, latest].min())}


def _subset(dataset: Dataset, rows: Ints) -> Dataset:
    weights, exposure = (None if each is None else each[rows] for each in (dataset.weights, dataset.exposure))
    return Dataset(dataset.schema, dataset.x.take(rows, axis=1), dataset.y[rows], weights, exposure=exposure)
