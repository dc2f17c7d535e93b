"""Cuts a saved tree back."""

from dataclasses import replace

from cart_cli.api.arguments import Data, Rule, check_choice, size_settings, source
from cart_cli.api.defaults import rule_for
from cart_cli.data.options import ReadOptions
from cart_cli.errors import CartError, UsageError, inform, note
from cart_cli.learn.fit import prune_saved
from cart_cli.model.tree import Tree
from cart_cli.render.outcome import summary_lines


def pruned(
    tree: Tree,
    file: str | None,
    prune: Rule | None,
    alpha: float | None,
    leaves: int | None,
    test: "Data | None",
    options: ReadOptions,
) -> Tree:
    check_choice("--prune", prune, Rule)
    sized = alpha is not None or leaves is not None
    if prune is None and not sized and test is None:
        raise UsageError("say how far to cut: --leaves N, --alpha A, or --prune RULE (auto, min or 1se).")
    settings = replace(tree.settings, **size_settings(rule_for(prune, tree.settings.method, sized), alpha, leaves))
    tested = None
    if test is not None:
        from cart_cli.data.columns.applying import Needs, read_labelled
        from cart_cli.learn.estimates.assess import assess_pruned

        tested = read_labelled(source(test), options, Needs.of_tree(tree), settings.weights)
        settings = replace(settings, folds=None, fold_column=None)
    elif prune is not None and not (tree.pruning and tree.pruning.held_out):
        raise CartError("this tree has no held-out risks. Give --test FILE, or grow it with --folds 10.", file)

    result = prune_saved(tree, settings, tested)
    if result.wanted > tree.leaves:
        note("There is no larger tree to cut from, so it is unchanged. Only growing again can give more leaves.")
        return result.tree
    smaller = result.tree if tested is None else assess_pruned(result.tree, tested)
    for line in summary_lines(smaller, result.grown, verb="Read", tested=tested is not None):
        inform(line)
    return smaller
