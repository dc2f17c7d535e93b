"""All that is known about one node."""

from cart_cli.model.splits import SplitKind
from cart_cli.render.conditions import condition
from cart_cli.render.content.readings import Facts
from cart_cli.render.content.risks import impurity_name, risk_name
from cart_cli.render.figures import figure, fine_percent
from cart_cli.render.questions import Question
from cart_cli.render.view import View


def node_title(view: View, node: int) -> str:
    kind = f"{view.leaves(node):,} leaves" if view.right[node] else "a leaf"
    return f"Node {node}: depth {view.tree.depth[node]}, {kind}"


def plain_facts(view: View, node: int) -> Facts:
    """What anyone would ask: what the node predicts, from how many rows, and where they go next."""
    facts = view.reading.facts(node) | {"rows": _rows(view, node)}
    if view.right[node]:
        split = view.questions.split(node)
        facts["left"] = [f"{condition(split, True)} → node {node + 1}"]
        facts["right"] = [f"{condition(split, False)} → node {view.right[node]}"]
    return facts


def technical_facts(view: View, node: int) -> Facts:
    tree = view.tree
    facts = {} if tree.schema.classes else {"unrounded": [repr(tree.nodes.prediction.item(node))]}
    facts |= {
        "impurity": [f"{figure(tree.nodes.impurity[node])} ({impurity_name(tree)})"],
        "risk": [f"{figure(tree.nodes.risk[node])}, its part as a leaf in the whole table's {risk_name(tree)}"],
    }
    if not view.right[node]:
        return facts
    split, *surrogates = view.questions.asked(node)
    facts["gain"] = [figure(tree.splits.gain[node])]
    for rank, competitor in enumerate(view.questions.competitors(node), 1):
        facts[f"competitor {rank}"] = [condition(competitor, True), f"gain {figure(competitor.gain)}"]
    for rank, surrogate in enumerate(surrogates, 1):
        facts[f"surrogate {rank}"] = _surrogate(surrogate)
    return facts | _fallbacks(split, bool(surrogates), tree.splits.missing_left.item(node))


def _rows(view: View, node: int) -> list[str]:
    tree, rows = view.tree, view.rows[node]
    weight = "" if tree.settings.weights is None else f", of weight {figure(tree.nodes.weight[node])}"
    lines = [f"{rows:,}{weight} ({fine_percent(view.support[node])} of all)"]
    if strays := view.strays(node):
        lines.append(f"{rows - strays:,} meeting the rule")
        lines.append(f"{strays:,} lacking a value, sent by a surrogate or with the majority")
    elif gaps := tree.nodes.n_missing.item(node):
        lines.append(f"{gaps:,} lacking a value that the rule asks for")
    return lines


def _surrogate(surrogate: Question) -> list[str]:
    lines = [f"left if {condition(surrogate, True)}"]
    if surrogate.right_levels:
        # A level on neither list passes on to the next surrogate, so the right side is not simply the rest.
        lines.append(f"right if {condition(surrogate, False)}")
    return [*lines, f"agreement {fine_percent(surrogate.agreement)}, adjusted {fine_percent(surrogate.adjusted)}"]


def _fallbacks(split: Question, has_surrogates: bool, majority_left: bool) -> Facts:
    """Where a row goes if its value is missing, or is a level that the split does not list."""
    if split.gaps_left is not None:
        missing = _side(split.gaps_left)
    else:
        missing = "the first surrogate that can answer, else " * has_surrogates + _side(majority_left)
    facts = {"missing": [f"{missing} ({split.gaps:,} of these rows)" if split.gaps else missing]}
    if split.kind == SplitKind.SUBSET:
        facts["other level"] = ["as if missing" if split.unseen_left is None else _side(split.unseen_left)]
    return facts


def _side(left: bool) -> str:
    return "left" if left else "right"
