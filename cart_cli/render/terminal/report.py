"""The readable report of `cart evaluate` and `cart show --held-out`."""

from collections.abc import Iterator

from cart_cli.errors import counted
from cart_cli.model.tree import Tree
from cart_cli.render.measures import (
    Metrics,
    Rows,
    class_rows,
    confusion_rows,
    leaf_rows,
    measure_rows,
    mistake_rows,
    threshold_rows,
)
from cart_cli.render.outcome import UNFAIR_TO_ROOT, unfair_to_root
from cart_cli.render.printable import printable
from cart_cli.render.typeset import PAGE_WIDTH, table, width_of


def report_lines(metrics: Metrics, tree: Tree, held_out: bool = False) -> Iterator[str]:
    """Lines without their ends, from the keys of `cart evaluate --format json`."""
    sections = [_overall(metrics, tree, held_out)]
    if "classes" in metrics:
        sections += [_table(class_rows(metrics)), _confusion(metrics)]
    if "thresholds" in metrics:
        sections.append([f"Cut-offs on {_probability(tree)}", *_table(threshold_rows(metrics))])
    if "leaves" in metrics:
        sections.append(_leaves(metrics, tree))
    yield f"{printable(tree.schema.target)}: {counted(metrics['n'], 'held-out row' if held_out else 'row')}"
    for lines in sections:
        yield ""
        yield from lines


def _table(rows: Rows, left: int = 1) -> list[str]:
    return [line.rstrip() for line in table([list(map(printable, row)) for row in rows], left)]


def _probability(tree: Tree) -> str:
    assert tree.positive is not None
    priors = "" if tree.settings.priors is None else ", under the priors"
    return f'the probability of "{printable(tree.schema.classes[tree.positive])}"{priors}'


def _overall(metrics: Metrics, tree: Tree, held_out: bool) -> list[str]:
    remarks = ["The baseline always predicts what the root does."]
    if held_out and unfair_to_root(tree):
        remarks.append(UNFAIR_TO_ROOT)
    if "positive" in metrics:
        remarks.append(f'The positive class is "{printable(metrics["positive"])}".')
    if tree.settings.priors is not None:
        remarks.append("The Brier score is that of the probabilities under the priors.")
    if tree.schema.groups is not None and not held_out:
        remarks.append(f'The intervals are too narrow if rows share a "{printable(tree.schema.groups)}".')
    return [*_table(measure_rows(metrics)), "", *remarks]


def _confusion(metrics: Metrics) -> list[str]:
    """The matrix under labels, or else under numbers, or if even that is too wide its largest mistakes."""
    if 3 * len(metrics["classes"]) < PAGE_WIDTH and metrics.get("confusion"):
        labelled = confusion_rows(metrics)
        numbered = [["", *(f"#{number}" for number in range(1, len(labelled)))]]
        numbered += [[f"#{number} {label}", *cells] for number, (label, *cells) in enumerate(labelled[1:], 1)]
        for lines in map(_table, (labelled, numbered)):
            if width_of(lines[0]) <= PAGE_WIDTH:
                return ["Confusion: a row per true class, a column per predicted class", *lines]
    if not metrics["mistakes"]:
        return ["No class was mistaken for another."]
    return ["Commonest mistakes", *_table(mistake_rows(metrics), left=2)]


def _leaves(metrics: Metrics, tree: Tree) -> list[str]:
    """A rule may be of any length, so it follows the table's line and is not one of its columns."""
    subject = _probability(tree) if tree.schema.classes else "their prediction"
    rows = leaf_rows(metrics)
    lines = table([row[:-1] for row in rows], left=0)
    return [f"Leaves by {subject}", *(f"{line}  {printable(row[-1])}" for line, row in zip(lines, rows, strict=True))]
