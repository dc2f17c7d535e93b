"""How a command turned out: the summary of a tree that was grown or pruned, and the rows that took a detour."""

import math
import re
import shlex
from collections.abc import Iterator, Sequence

from cart_cli.errors import counted
from cart_cli.model.costs import brier_scale
from cart_cli.model.tree import Tree
from cart_cli.render.figures import figure, fine_percent
from cart_cli.render.measures import MEASURE_NAMES, Metrics, headline, measure_text

MOST_COLUMNS_NAMED = 6
# Below this sensitivity, the predicted class is of little use without a cut-off.
FEW_FOUND = 0.25
UNFAIR_TO_ROOT = "So does this tree. Where the two differ, the folds have been unfair to it."
DEPTH_NOTE = (
    "Growth stopped at the regularized method's limit on depth, and a deeper tree may do better. "
    "To try, pass --method regularized --prune auto --depth 1000."
)


def summary_lines(
    tree: Tree,
    grown: int,
    *,
    verb: str = "Grew",
    mode_given: bool = True,
    tested: bool = False,
) -> Iterator[str]:
    """A few lines on a tree that had `grown` leaves before pruning. It was `tested` if a test table was given."""
    size = f"{verb} a {tree.settings.method} tree of {counted(grown, 'leaf', 'leaves')}"
    yield f"{size}, to depth {tree.depth.max()}." if tree.pruning is None else f"{size} and kept {tree.leaves:,}."
    yield from _held_out_lines(tree, tested)
    if tree.leaves == 1 < grown and tree.settings.prune != "none":
        yield _why_the_root(tree)
    elif tree.leaves > 1 and tree.held_out is not None and _misses_most_positives(tree.held_out):
        yield (
            f'It predicts "{tree.held_out["positive"]}" for {fine_percent(tree.held_out["sensitivity"])} of the rows '
            "of that class. cart show --held-out lists lower cut-offs, for --threshold."
        )
    if not mode_given and _has_whole_numbers_as_classes(tree):
        yield f'The whole numbers in "{tree.schema.target}" were taken as classes. For amounts, pass --mode regression.'


def later_rows_note(tree: Tree, later: Metrics) -> str:
    """`later` has the measures on the rows `from` some date on, in a `column` that the tree splits on."""
    return (
        f"On the latest rows, from {later['from']}, a tree grown on the earlier ones has "
        f"{headline(later, tree.settings, with_interval=False)}. "
        f"To predict the future, pass --time {shlex.quote(later['column'])}."
    )


def detour_notes(tree: Tree, majority: int, missing_columns: Sequence[str]) -> Iterator[str]:
    """`majority` rows took a split's majority side, for lack of a value in these columns or for an unknown level."""
    if not majority:
        return
    names = [f'"{name}"' for name in missing_columns[:MOST_COLUMNS_NAMED]]
    if len(missing_columns) > len(names):
        names.append(counted(len(missing_columns) - len(names), "other column"))
    cause = f"Missing: {', '.join(names)}." if names else "The split had never seen the level."
    # A tree that was allowed surrogates has already asked all that agree with its splits.
    could_help = not tree.settings.surrogates and 0 < len(missing_columns) < len(tree.schema.features)
    advice = " A tree grown with --surrogates 5 can ask other columns instead." if could_help else ""
    yield f"{counted(majority, 'row')} could not answer a split and took its majority side. {cause}{advice}"


def _held_out_lines(tree: Tree, tested: bool) -> Iterator[str]:
    metrics = tree.held_out
    if metrics is None:
        if tree.pruning is None or not tree.pruning.held_out:
            return
        if tree.pruning.tried(tree.leaves):
            yield f"Held out: {risk_phrase(tree)}."
        else:
            command = f"{_grow_command(tree)} --leaves {tree.leaves}"
            yield f"No tree of this size was tried on held-out rows. {command} would do that."
    elif unfair_to_root(tree):
        yield root_sentence(tree, metrics)
    else:
        yield f"{_which_rows(tree, tested)}: {headline(metrics, tree.settings)}."


def unfair_to_root(tree: Tree) -> bool:
    """Whether the folds understate a tree, as they do one that always predicts the same class.

    Holding out rows of one class tips the majority of the rest against them.
    """
    return tree.leaves == 1 and bool(tree.schema.classes) and tree.schema.time is None and _by_folds(tree)


def root_sentence(tree: Tree, metrics: Metrics) -> str:
    """What is said of such a tree, in place of its held-out figures."""
    label, right = tree.schema.classes[tree.nodes.prediction[0]], fine_percent(metrics["baseline"]["accuracy"])
    return f'It predicts "{label}" for every row, as the baseline does: accuracy {right}.'


def _by_folds(tree: Tree) -> bool:
    return tree.settings.folds is not None or tree.settings.fold_column is not None


def _grow_command(tree: Tree) -> str:
    """The method is named, as other options would change the default one."""
    return f"cart grow --method {tree.settings.method}"


def _which_rows(tree: Tree, tested: bool) -> str:
    if tested:
        return "On the test rows"
    if tree.schema.time is not None:
        return f'Held out, later in "{tree.schema.time}"'
    return "Held out" if tree.schema.groups is None else f'Held out by "{tree.schema.groups}"'


def risk_phrase(tree: Tree) -> str:
    """All that is known of a tree cut to another size is the held-out risk in its pruning table."""
    table, settings = tree.pruning, tree.settings
    assert table is not None
    step = table.step_within(tree.leaves)
    risk, error = table.cv_risk.item(step), table.cv_se.item(step)
    root = table.risk.item(0) if _by_folds(tree) else table.cv_risk.item(0)
    if unfair_to_root(tree):
        risk = root
    if settings.criterion == "poisson":
        key = "deviance"
    elif not tree.schema.classes:
        key, risk, root = "rmse", math.sqrt(risk), math.sqrt(root)
        error = error / (2 * risk) if risk else 0
    elif settings.regularized:
        scale = brier_scale(len(tree.schema.classes))
        key, risk, error, root = "brier", risk * scale, error * scale, root * scale
    elif settings.loss is not None:
        key = "cost"
    else:
        key, risk, root = "accuracy", 1 - risk, 1 - root
    priors = "" if settings.priors is None else " under the priors"
    spread = fine_percent(error) if key == "accuracy" else figure(error, 2)
    figures = f"{measure_text(key, risk)}{priors} (standard error {spread}; baseline {measure_text(key, root)})"
    return f"{MEASURE_NAMES[key]} {figures}"


def _why_the_root(tree: Tree) -> str:
    if tree.schema.classes and not tree.settings.regularized:
        advice = "--method regularized also keeps splits that only change the probabilities."
    else:
        advice = f"{_grow_command(tree)} --prune none keeps them all."
    return f"Only the root is left, as no split did clearly better on held-out rows. {advice}"


def _misses_most_positives(metrics: Metrics) -> bool:
    return "positive" in metrics and metrics.get("sensitivity") is not None and metrics["sensitivity"] < FEW_FOUND


def _has_whole_numbers_as_classes(tree: Tree) -> bool:
    """0 and 1 are plainly meant as classes."""
    classes = tree.schema.classes
    return not set(classes) <= {"0", "1"} and all(re.fullmatch(r"[-+]?\d+([.,]0*)?", label) for label in classes)
