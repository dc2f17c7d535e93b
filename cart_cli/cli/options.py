"""Arguments and options that several commands share."""

from typing import Annotated, Any, Literal

import typer

from cart_cli.errors import UsageError

SIZE = "Size of the tree"
COSTS = "Weights and costs"
OUTPUT = "Output"
MOST_NODES_ON_A_TERMINAL = 100

TreeFile = Annotated[str, typer.Argument(metavar="TREE", help="A tree file from cart grow, or - for standard input.")]
DataFile = Annotated[str, typer.Argument(metavar="DATA", help="A CSV file, or - for standard input.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write here.", show_default="standard output", rich_help_panel=OUTPUT
    ),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="No notes or progress.", rich_help_panel=OUTPUT)]
TreeFormat = Annotated[
    Literal["json", "text"], typer.Option("--format", help="The tree file, or a drawing.", rich_help_panel=OUTPUT)
]
ResultFormat = Annotated[
    Literal["text", "json"], typer.Option("--format", help="For people, or for programs.", rich_help_panel=OUTPUT)
]
Weights = Annotated[
    str | None,
    typer.Option(metavar="COL", help="How many times each row counts.", show_default="1", rich_help_panel=COSTS),
]
Alpha = Annotated[
    float | None,
    typer.Option(metavar="A", help="Keep the subtree that is best at this cost per leaf.", rich_help_panel=SIZE),
]
Leaves = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Keep the largest subtree with at most N leaves.", rich_help_panel=SIZE),
]
TestFile = Annotated[
    str | None, typer.Option("--test", metavar="FILE", help="Measure held-out risk on this file.", rich_help_panel=SIZE)
]


def depth_option(text: str, default: str, panel: str) -> Any:
    return typer.Option("--depth", "-d", min=0, metavar="N", help=text, show_default=default, rich_help_panel=panel)


def check_size_options(prune: str | None, alpha: float | None, leaves: int | None) -> None:
    if (prune in ("min", "1se")) + (alpha is not None) + (leaves is not None) > 1:
        raise UsageError("--alpha, --leaves and --prune min|1se each choose the size of the tree. Give only one.")
    if alpha is not None and not 0 <= alpha < float("inf"):
        raise UsageError("--alpha must be a finite number, 0 or more.")
