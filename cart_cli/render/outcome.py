"""Notes on how a command turned out: the size of tree chosen, and the rows that took a detour."""

from collections.abc import Iterator

from cart_cli.errors import counted
from cart_cli.model.tree import Tree
from cart_cli.render.figures import figure

# Classes count as unequal when the commonest has this many times the weight of the rarest.
UNEQUAL = 1.2


def size_notes(tree: Tree, grown: int, verb: str = "Grew") -> Iterator[str]:
    table, settings = tree.pruning, tree.settings
    size = f"{verb} {counted(grown, 'leaf', 'leaves')}"
    if table is None:
        yield f"{size}, to depth {tree.depth.max()}."
        return
    message = f"{size} and kept {tree.leaves:,}."
    if table.held_out:
        step = table.step_within(tree.leaves)
        risk, root = (figure(table.cv_risk[each], 4) for each in (step, 0))
        measure = "cost" if settings.loss or settings.priors else "error rate"
        message += (
            f" Held-out {measure if tree.schema.classes else 'mean squared error'}: "
            f"{risk} ± {figure(table.cv_se[step], 2)}, against {root} for the root alone."
        )
    yield message
    if tree.leaves == 1 < grown:
        counts = tree.counts[0]
        unequal = len(counts) and settings.priors is None and counts.max() / UNEQUAL >= counts.min()
        hint = " The classes are unequal: --priors equal makes the rare ones count as much." if unequal else ""
        yield f"Only the root is left. cart grow --prune none keeps every split.{hint}"


def detour_notes(unknown_level: int, majority: int) -> Iterator[str]:
    if unknown_level:
        yield f"{counted(unknown_level, 'row')} had a level unknown to a split on the way, where it is missing."
    if majority:
        yield (
            f"{counted(majority, 'row')} could not answer a split and took its majority side. "
            "A tree grown with more --surrogates has other questions to ask."
        )
