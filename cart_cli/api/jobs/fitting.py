"""The work of `grow` and `prune` once their arguments are checked: read the other tables, fit, and tell the outcome."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cart_cli.api.arguments import Data, File, source
from cart_cli.api.jobs.labels import class_index, note_priors
from cart_cli.api.jobs.progress import showing_progress
from cart_cli.data.columns.applying import Needs, read_labelled
from cart_cli.data.costs import parse_priors, read_loss
from cart_cli.data.lists import read_pairs
from cart_cli.data.options import ReadOptions
from cart_cli.errors import CartError, UsageError, inform, note
from cart_cli.learn.estimates.assess import fit_and_assess
from cart_cli.learn.selection import FitResult
from cart_cli.model.arrays import Floats
from cart_cli.model.dataset import Dataset
from cart_cli.model.schema import Schema
from cart_cli.model.settings import Settings
from cart_cli.model.tree import Tree
from cart_cli.output import to_terminal, write_text
from cart_cli.render.outcome import DEPTH_NOTE, later_rows_note, summary_lines
from cart_cli.render.predictions import held_out_chunks


def with_classes(
    settings: Settings,
    schema: Schema,
    options: ReadOptions,
    priors: str | Mapping[Any, float] | None,
    loss: "Data | None",
    positive: object,
) -> Settings:
    """Add the settings that name classes, now that those are known."""
    if isinstance(priors, Mapping):
        priors = ",".join(f"{label}={share}" for label, share in priors.items())
    return replace(
        settings,
        priors=None if priors is None else parse_priors(str(priors), schema.classes),
        loss=None if loss is None else read_loss(source(loss), options, schema.classes),
        positive=None if positive is None else schema.classes[class_index(schema, "--positive", positive)],
    )


def fit_and_tell(
    dataset: Dataset,
    settings: Settings,
    options: ReadOptions,
    test: "Data | None",
    cv_predictions: File | None,
    mode_given: bool,
) -> Tree:
    tested = None
    if test is not None:
        needs = Needs.everything(dataset.schema, counts=settings.criterion == "poisson")
        tested = read_labelled(source(test), options, needs, settings.weights)
    with showing_progress("Growing") as progress:
        assessed = fit_and_assess(dataset, settings, tested, options.threads, progress)
    result, later = assessed.result, assessed.later
    for line in summary_lines(result.tree, result.grown, mode_given=mode_given, tested=test is not None):
        inform(line)
    if later is not None:
        note(later_rows_note(result.tree, later))
    if result.depth_limited:
        note(DEPTH_NOTE)
    if cv_predictions is not None:
        _write_held_out(os.fspath(cv_predictions), result, tested or dataset)
    return result.tree


def _write_held_out(path: str, result: FitResult, dataset: Dataset) -> None:
    held_out = result.held_out
    if held_out is None:
        raise CartError("no row could be held out, so --cv-predictions has nothing to write.")
    note_priors(result.tree)
    row = held_out.rows + 1 if dataset.rows is None else dataset.rows[held_out.rows]
    write_text(
        path, held_out_chunks(result.tree.schema, row, held_out.fold + 1, held_out.predictions, to_terminal(path))
    )


def number_pairs(x: Any, y: Any, options: ReadOptions) -> tuple[Floats, Floats]:
    """What `best_split` was given, as two arrays with no gaps."""
    if isinstance(x, str | os.PathLike) and isinstance(y, str | os.PathLike | None):
        return read_pairs(os.fspath(x), None if y is None else os.fspath(y), options)
    try:
        x, y = np.fromiter(x, float), np.fromiter(y, float)
    except (TypeError, ValueError):
        raise UsageError("x and y must be two lists of numbers, or the names of files.") from None
    if len(x) != len(y):
        raise CartError(f"x has {len(x):,} numbers, but y has {len(y):,}. The lists must be equally long.")
    if len(faulty := np.flatnonzero(np.isnan(x) | ~np.isfinite(y))):
        raise CartError(f"at position {faulty[0]}, a number is missing or y is infinite. Correct it.")
    return x, y
