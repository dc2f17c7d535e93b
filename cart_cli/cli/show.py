"""cart show"""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cart_cli.cli.options import Output, Quiet, TreeFile
from cart_cli.cli.streams import check_output, notes, write_text
from cart_cli.errors import CartError, UsageError

if TYPE_CHECKING:
    from cart_cli.model.tree import Tree
    from cart_cli.render.screen import Screen

EXAMPLES = [
    ("Draw the tree", "cart show tree.json"),
    ("Only its first two levels", "cart show tree.json --depth 2"),
    ("Which features matter", "cart show tree.json --importance"),
    ("How its size was chosen", "cart show tree.json --pruning"),
    ("One node, with its rule and surrogates", "cart show tree.json --node 1"),
]

WHAT = "What to show"
MOST_NODES_ON_A_TERMINAL = 100


def depth_option(text: str, default: str, panel: str) -> Any:
    return typer.Option("--depth", "-d", min=0, metavar="N", help=text, show_default=default, rich_help_panel=panel)


def show(
    tree_file: TreeFile,
    depth: Annotated[
        int | None,
        depth_option(
            "Draw N levels, below the root or below --node.",
            f"all, or on a terminal as many as fit in {MOST_NODES_ON_A_TERMINAL} nodes",
            WHAT,
        ),
    ] = None,
    node: Annotated[
        int | None,
        typer.Option(min=0, metavar="ID", help="One node: its rule, statistics and surrogates.", rich_help_panel=WHAT),
    ] = None,
    importance: Annotated[
        bool, typer.Option("--importance", help="Each feature's share of the gain.", rich_help_panel=WHAT)
    ] = False,
    pruning: Annotated[
        bool, typer.Option("--pruning", help="The pruning sequence, with its held-out risks.", rich_help_panel=WHAT)
    ] = False,
    output: Output = None,
    quiet: Quiet = False,
) -> None:
    """Draw a tree, or show one node, the importance of the features or the pruning sequence."""
    from cart_cli.cli.trees import load_tree
    from cart_cli.data.source import source_name
    from cart_cli.render.details import detail_lines
    from cart_cli.render.drawing import drawing_lines
    from cart_cli.render.importance import importance_lines
    from cart_cli.render.pruning import pruning_lines
    from cart_cli.render.rules import Rules
    from cart_cli.render.view import View

    if depth is not None and node is None and (importance or pruning):
        raise UsageError("--depth limits the drawing, which --importance and --pruning replace. Leave it out.")
    check_output(output, [tree_file])
    tree, name = load_tree(tree_file, notes(quiet)), source_name(tree_file)
    if node is None and not importance and not pruning:
        print_tree(tree, output, depth=depth)
        return

    screen = _screen(output)
    sections: list[Iterable[str]] = []
    if node is not None:
        if node >= tree.size:
            raise CartError(f"there is no node {node}. Give --node an id from 0 to {tree.size - 1}.", name)
        view = View(tree, depth or 0, top=node)
        sections.append(detail_lines(view, node, Rules(tree).of(node), screen))
        if depth is not None:
            sections.append(drawing_lines(view, screen))
    if importance:
        sections.append(importance_lines(tree, screen))
    if pruning:
        if tree.pruning is None:
            raise CartError("this tree has no pruning sequence. Grow it with --folds 10, or with --prune min.", name)
        sections.append(pruning_lines(tree.pruning, tree.leaves, screen))
    _write([line for section in sections for line in ("", *section)][1:], screen, output)


def print_tree(tree: "Tree", output: str | None, stderr: bool = False, depth: int | None = None) -> None:
    """Draw to a file or standard output, or as a note to standard error."""
    from cart_cli.render.drawing import drawing_lines
    from cart_cli.render.view import View

    screen = _screen(output, stderr)
    view = View(tree, depth, MOST_NODES_ON_A_TERMINAL if screen.terminal else None)
    _write(drawing_lines(view, screen), screen, output, stderr)


def _screen(output: str | None, stderr: bool = False) -> "Screen":
    from cart_cli.render.screen import Screen

    return Screen.of_stream(stderr) if output in (None, "-") else Screen()


def _write(lines: Iterable[str], screen: "Screen", output: str | None, stderr: bool = False) -> None:
    chunks = (screen.spell(line) + "\n" for line in lines)
    if stderr:
        sys.stderr.writelines(chunks)
    else:
        write_text(output, chunks)
