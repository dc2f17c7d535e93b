"""The sections of the page that describe the tree as a whole. Each is absent if the tree file lacks its figures."""

from collections.abc import Iterator

from cart_cli.errors import counted
from cart_cli.render.content.importance import importance_table
from cart_cli.render.content.risks import risk_name
from cart_cli.render.content.sizes import ONE_SE, marked_sizes, marks_on, sample_steps, size_rows
from cart_cli.render.measures import class_rows, confusion_rows, measure_rows, mistake_rows, threshold_rows
from cart_cli.render.outcome import UNFAIR_TO_ROOT, unfair_to_root
from cart_cli.render.palette import ACCENT
from cart_cli.render.pictures.page.curve import curve_lines
from cart_cli.render.pictures.page.markup import bar, grid, on_request, paragraph, table, to_fit, words
from cart_cli.render.view import View

MOST_FEATURES = 30
MOST_SIZES = 15
# A larger confusion matrix would not fit across a sheet of paper.
MOST_CONFUSED_CLASSES = 6
WIDEST_CURVE = 680


def held_out(view: View) -> Iterator[str]:
    tree = view.tree
    metrics = tree.held_out
    if metrics is None:
        return
    yield paragraph(
        f"Measured on {counted(metrics['n'], 'row')}, each predicted by a tree that had not learned from it. "
        "The baseline gives every row the same prediction." + f" {UNFAIR_TO_ROOT}" * unfair_to_root(tree)
    )
    measures = measure_rows(metrics)
    terms = ["held-out", *measures[0], *(row[0] for row in measures)]
    yield table(measures)
    if tree.schema.classes:
        by_class = class_rows(metrics)
        terms += by_class[0]
        yield table(by_class, "Each class")
        if len(metrics["classes"]) <= MOST_CONFUSED_CLASSES:
            yield table(confusion_rows(metrics), "What each class (down) was taken for (across)")
        elif metrics["mistakes"]:
            yield table(mistake_rows(metrics), "The commonest mistakes")
    yield on_request(terms)


def cut_offs(view: View) -> Iterator[str]:
    metrics = view.tree.held_out
    if metrics is None or not metrics.get("thresholds"):
        return
    yield paragraph(
        f"You may flag every row for which {view.reading.subject} reaches a cut-off. A lower cut-off catches more, "
        "and raises more false alarms. This is what each did on the held-out rows."
    )
    rows = threshold_rows(metrics)
    yield table(rows)
    yield on_request(rows[0])


def importance(view: View) -> Iterator[str]:
    titles, rows = importance_table(view.tree)
    if not rows:
        return
    yield paragraph("How much of the tree's work each column does.")
    # The bar stands beside the measure that it shows.
    body = [
        [words(name), bar([(length, ACCENT)]), *map(words, shares)] for (name, *shares), length in rows[:MOST_FEATURES]
    ]
    yield grid([["column", "", *titles[1:]], *body])
    if len(rows) > MOST_FEATURES:
        yield paragraph(f"These are the first {MOST_FEATURES} of {len(rows):,} columns.")
    yield on_request(titles)


def sizes(view: View) -> Iterator[str]:
    tree = view.tree
    pruning = tree.pruning
    if pruning is None:
        return
    yield paragraph(
        "More leaves always fit the training rows better, but past some size they stop helping on new rows."
        + ("" if pruning.held_out else " No rows were held out for this tree, so that size is not known.")
    )
    yield to_fit(lambda width: curve_lines(tree, pruning, min(width, WIDEST_CURVE)))
    marked = marked_sizes(pruning, tree.leaves)
    steps = sample_steps(pruning, marked, MOST_SIZES)
    marks = ["", *(marks_on(leaves, marked) for leaves in pruning.leaves[steps].tolist())]
    # What a reader wants comes first, and the prices of a leaf last.
    rows = [
        [leaves, mark, *risks, alpha, cp]
        for mark, (leaves, alpha, cp, *risks) in zip(marks, size_rows(pruning, steps), strict=True)
    ]
    listed = "each size" if len(steps) == len(pruning.leaves) else f"{len(steps)} of {len(pruning.leaves):,} sizes"
    yield table(rows, f"The {risk_name(tree)} at {listed}")
    yield on_request([risk_name(tree), *rows[0], *[ONE_SE] * pruning.held_out])
