"""Chooses a tree from the pruning sequence, and the strength of its shrinkage."""

from dataclasses import replace

import numpy as np

from cart_cli.growth.workers import Workers
from cart_cli.learn.estimates.means import squared_deviations
from cart_cli.learn.importance import with_importance
from cart_cli.learn.pruning import PruningPath, splits_for_leaves, step_for_alpha, subtree
from cart_cli.learn.shrinkage import STRENGTHS, shrunk
from cart_cli.learn.trials import Judge, Trial, predictions_at
from cart_cli.model.arrays import Ints, record
from cart_cli.model.predictions import Predictions
from cart_cli.model.settings import TIE, Settings
from cart_cli.model.tree import CpTable, Tree

MOST_LARGER_TREES = 100
# For the rule `auto`, a tree does about as well as the best if it gives up at most a hundredth of the best's gain over
# the root, or a fifth of that gain's standard error; and if its risk is at most a fiftieth above the best's.
GAIN_GIVEN_UP = 0.01
ERROR_GIVEN_UP = 0.2
RISK_ADDED = 0.02


@record
class HeldOut:
    """The predictions, at the saved size, for the `rows` that were held out, with the `fold` and cluster of each."""

    rows: Ints
    fold: Ints
    clusters: Ints | None
    predictions: Predictions


@record
class FitResult:
    """A tree, the number of leaves that it was cut from, and the number that the rule asked for.

    It is `depth_limited` if the method's own limit on depth kept many rows from being split further.
    """

    tree: Tree
    grown: int
    wanted: int
    held_out: HeldOut | None = None
    depth_limited: bool = False


def chosen_step(table: CpTable, settings: Settings) -> int | None:
    """None if the tree is to stay as it is."""
    if settings.alpha is not None:
        return min(int(step_for_alpha(table, settings.alpha)), len(table) - 1)
    if settings.leaves is not None:
        return table.step_within(settings.leaves)
    if settings.prune == "none" or not table.held_out:
        return None
    if settings.prune == "auto":
        return _about_as_good(table)
    return table.best_step if settings.prune == "min" else table.one_se_step


def _about_as_good(table: CpTable) -> int:
    best = table.best_step
    gain = table.cv_risk[0] - table.cv_risk[best]
    # A tree file of version 1 has only the error of the risk itself.
    error = table.cv_se[best] if np.isnan(table.cv_gain_se[best]) else table.cv_gain_se[best]
    if gain <= error:
        return 0
    least = table.cv_risk.item(best)
    allowance = min(max(GAIN_GIVEN_UP * gain, ERROR_GIVEN_UP * error), RISK_ADDED * least)
    return table.first_within(least + float(allowance))


def judged(tree: Tree, table: CpTable, trials: list[Trial], judge: Judge, workers: Workers) -> tuple[Tree, CpTable]:
    """The tree with the strength that does best on the trials, and the table with its held-out risks at that."""
    settings = tree.settings
    strengths: list[float | None] = [settings.shrinkage]
    if settings.regularized and settings.shrinkage is None:
        strengths = [each for each in STRENGTHS if each or judge.family.MAY_GO_UNSHRUNK]
    rows = np.concatenate([trial.rows for trial in trials])
    weight = float(judge.weights(rows).sum())
    risks = np.sum(workers.map(lambda trial: judge.loss_sums(trial, strengths), trials), axis=0) / weight
    if len(strengths) > 1 and (settings.leaves is not None or (settings.depth is not None and not settings.prunes)):
        # Such a size need not be in the sequence, so the trials' own trees are scored at it.
        merits = np.array([judge.losses(rows, predictions_at(trials, None, each)).sum() for each in strengths])
    else:
        merits = risks.min(axis=1) if settings.alpha is None else risks[:, chosen_step(table, settings)]
    index = np.flatnonzero(merits <= merits.min() * (1 + TIE))[-1]  # Of strengths that tie, the greatest is the safest.
    strength = strengths[index]

    aa, ab, bb = np.sum(workers.map(lambda trial: judge.spread_sums(trial, strength), trials), axis=0)
    table = table.but(cv_risk=risks[index], cv_se=np.sqrt(squared_deviations(aa, ab, bb, risks[index])) / weight)
    cv_gain_se = np.full(len(table), np.nan)
    root, best = (predictions_at(trials, step, strength) for step in (0, table.best_step))
    cv_gain_se[table.best_step] = judge.gain_error(rows, root, best)
    return replace(tree, settings=replace(settings, shrinkage=strength)), table.but(cv_gain_se=cv_gain_se)


def shortened(table: CpTable, leaves: int) -> CpTable:
    """Thin out the trees larger than the saved one, evenly in the logarithm of their distance from it."""
    saved = table.step_within(leaves)
    larger = len(table) - 1 - saved
    if larger <= MOST_LARGER_TREES:
        return table
    listed = np.arange(len(table)) <= saved
    listed[saved + np.rint(np.geomspace(1, larger, MOST_LARGER_TREES - 1)).astype(np.int64)] = True
    if table.held_out:
        listed[table.best_step] = True
    return table.take(np.flatnonzero(listed))


def cut_to_size(tree: Tree, path: PruningPath, table: CpTable) -> FitResult:
    """Apply the rule in the tree's settings. A saved tree's table may list larger trees, which are out of reach."""
    settings = tree.settings
    step = chosen_step(table, settings)
    wanted = tree.leaves if step is None else int(table.leaves[step])
    if settings.exact_leaves:
        wanted = min(settings.exact_leaves, tree.leaves)
    pruned = subtree(tree, splits_for_leaves(tree, path, wanted)) if wanted < tree.leaves else tree
    pruned = replace(shrunk(pruned, settings.shrinkage), pruning=shortened(table, pruned.leaves))
    return FitResult(with_importance(pruned), tree.leaves, wanted)
