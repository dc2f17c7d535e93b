"""The sentence over a picture or a page."""

from cart_cli.errors import counted
from cart_cli.render.measures import headline
from cart_cli.render.outcome import risk_phrase, root_sentence, unfair_to_root
from cart_cli.render.printable import printable
from cart_cli.render.view import View


def lead(view: View) -> str:
    """What is predicted, from how many rows, and how well."""
    tree = view.tree
    start = f"Learned from {counted(view.rows[0], 'row')}, this tree predicts {view.reading.subject}"
    if tree.held_out is not None and unfair_to_root(tree):
        return f"{start}. {printable(root_sentence(tree, tree.held_out))}"
    if tree.held_out is not None:
        figures = headline(tree.held_out, tree.settings, with_interval=False)
    elif tree.pruning is not None and tree.pruning.tried(tree.leaves):
        figures = risk_phrase(tree)
    else:
        return f"{start}; it has not been tested on held-out rows."
    return f"{start}; on held-out rows it scores {figures}."
