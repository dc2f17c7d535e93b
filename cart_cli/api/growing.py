"""Grows a tree, or finds one split."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from cart_cli.api import defaults
from cart_cli.api.arguments import (
    Column,
    Data,
    File,
    Names,
    Reading,
    name,
    names,
    read_options,
    size_settings,
    source,
    whole,
)
from cart_cli.api.tree import Tree
from cart_cli.data.options import Roles, parse_ordered
from cart_cli.errors import UsageError
from cart_cli.model.settings import CriterionName, Method, Mode, PruneRule, Settings
from cart_cli.output import check_output

Orders = Names | Mapping[Any, Iterable[object] | None]


def grow(
    data: Data,
    target: Column | None = None,
    *,
    mode: Mode | None = None,
    features: Names | None = None,
    ignore: Names | None = None,
    categorical: Names | None = None,
    numeric: Names | None = None,
    ordered: Orders | None = None,
    exposure: Column | None = None,
    positive: object = None,
    method: Method | None = None,
    criterion: CriterionName | None = None,
    linear: bool = False,
    surrogates: int | None = None,
    competitors: int = 0,
    split_pure: bool = False,
    depth: int | None = None,
    min_split: int | None = None,
    min_leaf: int = 1,
    prune: PruneRule | None = None,
    alpha: float | None = None,
    leaves: int | None = None,
    folds: int | None = None,
    groups: Column | None = None,
    no_groups: bool = False,
    time: Column | None = None,
    fold_column: Column | None = None,
    test: "Data | None" = None,
    cv_predictions: File | None = None,
    seed: int = 0,
    weights: Column | None = None,
    priors: str | Mapping[Any, float] | None = None,
    loss: "Data | None" = None,
    sample: int | None = None,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Tree:
    """Grow a tree from a DataFrame or a CSV file, and prune it to the right size.

    The arguments are the options of `cart grow`, with the same defaults; `cart grow --help` explains each.
    With `depth` the tree is the textbook's. Left to choose the size, it is the one that predicts best.

    Lists of columns may be lists. `ordered` and `na` may map a column to its words, and `priors` a class to its share.
    `test` and `loss` are tables, like `data`. `reading` takes sep, decimal, encoding, skip, header, na and day_first.
    """
    from cart_cli.api.jobs import fitting
    from cart_cli.data.columns.training import read_training

    criterion = defaults.criterion_for(criterion, exposure)
    mode = defaults.mode_for(mode, criterion, exposure=exposure, priors=priors, loss=loss, positive=positive)
    method = defaults.method_for(method, criterion, prune, depth is not None or alpha is not None or split_pure)
    prune = defaults.rule_for(prune, method, sized=depth is not None or alpha is not None or leaves is not None)
    dealt = defaults.folds_for(
        whole("--folds", folds, 2),
        needed=method == "regularized" or prune != "none" or cv_predictions is not None,
        groups=groups,
        time=time,
        fold_column=fold_column,
        test=test,
    )
    if no_groups and groups is not None:
        raise UsageError("--groups and --no-groups contradict each other. Give only one.")
    settings = Settings(
        criterion=criterion or "squared-error",
        method=method,
        depth=whole("--depth", depth, 0),
        min_split=whole("--min-split", min_split, 1),
        min_leaf=whole("--min-leaf", min_leaf, 1) or 1,
        split_pure=bool(split_pure),
        surrogates=whole("--surrogates", surrogates, 0) or 0,
        competitors=whole("--competitors", competitors, 0) or 0,
        linear=bool(linear),
        weights=name(weights),
        folds=dealt,
        all_folds=folds is not None or cv_predictions is not None,
        fold_column=name(fold_column),
        find_groups=dealt is not None and groups is None and time is None and not no_groups,
        seed=whole("--seed", seed, 0) or 0,
        sample=whole("--sample", sample, 1),
        **size_settings(prune, alpha, leaves),
    )
    roles = Roles(
        target=name(target),
        mode=mode,
        features=names(features),
        ignore=names(ignore),
        categorical=names(categorical),
        numeric=names(numeric),
        ordered=_orders(ordered),
        weights=settings.weights,
        exposure=name(exposure),
        counts=criterion == "poisson",
        fold_column=settings.fold_column,
        groups=name(groups),
        time=name(time),
        find_groups=settings.find_groups,
        sample=settings.sample,
        seed=settings.seed,
    )
    options = read_options(reading, threads)
    if cv_predictions is not None:
        check_output(os.fspath(cv_predictions), [data, test, loss], "--cv-predictions")

    dataset = read_training(source(data), options, roles)
    settings = fitting.with_classes(settings, dataset.schema, options, priors, loss, positive)
    if criterion is None and dataset.schema.classes:
        settings = replace(settings, criterion=defaults.CLASS_CRITERIA[settings.method])
    if surrogates is None and method == "classic" and dataset.has_gaps():
        settings = replace(settings, surrogates=defaults.SURROGATES)
    return Tree(fitting.fit_and_tell(dataset, settings, options, test, cv_predictions, mode_given=mode is not None))


def _orders(ordered: Orders | None) -> dict[str, tuple[str, ...] | None]:
    if not isinstance(ordered, Mapping):
        return parse_ordered(names(ordered))
    return {str(column): None if levels is None else tuple(map(str, levels)) for column, levels in ordered.items()}


def best_split(
    x: File | Iterable[float], y: File | Iterable[float] | None = None, **reading: Unpack[Reading]
) -> tuple[float, float] | None:
    """The threshold on x that leaves the least squared error in y, and that error. None if x has only one value.

    x and y are two lists of numbers, or files as `cart best-split` takes them.
    """
    from cart_cli.api.jobs.fitting import number_pairs
    from cart_cli.learn.best_split import find_best_split

    return find_best_split(*number_pairs(x, y, read_options(reading)))
