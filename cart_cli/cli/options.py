"""How an option is declared, and those that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from cart_cli.cli.streams import show_notes
from cart_cli.output import check_output

Command = Callable[..., None]

EVERYDAY = "Options"  # Typer shows this group first.
INPUTS = ("tree_file", "data", "x", "y", "test", "loss")  # The parameters that name a file to read.
NO_VALUE = " "  # Without this blank metavar, the help shows <bool> after a flag that takes no value.

TreeFile = Annotated[str, typer.Argument(metavar="TREE", help="A tree file from cart grow, or - for standard input.")]
DataFile = Annotated[str, typer.Argument(metavar="DATA", help="A CSV file, or - for standard input.")]
Output = Annotated[
    str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]
TreeFormat = Annotated[
    Literal["json", "text"], typer.Option("--format", metavar="NAME", help="json, the tree file; or text, a drawing.")
]
ResultFormat = Annotated[Literal["text", "json"], typer.Option("--format", metavar="NAME", help="text or json.")]


def option(kind: Any, usage: str, text: str, default: str = "") -> tuple[Any, str, str]:
    """`usage` is the flags, long one first, and then any value: "--depth -d N". `default` only describes."""
    return kind, usage, f"{text} Default: {default}." if default else text


def command(groups: dict[str, list[tuple[Any, str, str]]]) -> Callable[[Command], Command]:
    """Make a command that checks its output first, and has these titled groups of options and --quiet.

    Its **options then holds those that were given, each under the name of its long flag.
    """
    added = {}
    for title, options in [*groups.items(), (EVERYDAY, [QUIET])]:
        for kind, usage, text in options:
            flags = usage.split()
            metavar = NO_VALUE if kind is bool else flags.pop()
            name = flags[0].split("/")[0].removeprefix("--").replace("-", "_")
            declared = typer.Option(*flags, metavar=metavar, help=text, rich_help_panel=title)
            annotation = Annotated[kind | None, declared]  # type: ignore[valid-type]
            added[name] = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def decorate(function: Command) -> Command:
        @wraps(function)
        def with_options(quiet: bool | None, **given: Any) -> None:
            show_notes(bool(quiet))
            check_output(given["output"], [given.get(name) for name in INPUTS])
            function(**{name: value for name, value in given.items() if value is not None})

        *own, _ = inspect.signature(function).parameters.values()
        parameters = sorted([*added.values(), *own], key=lambda parameter: parameter.kind)
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


QUIET = option(bool, "--quiet -q", "No notes or progress.")
WEIGHTS = option(str, "--weights COL", "How many times each row counts.", "1")
POSITIVE = option(
    str, "--positive LABEL", "The class of interest.", "1, true or yes; else the rarer of two; else the last"
)
THRESHOLD = option(float, "--threshold P", "Predict the positive class wherever its probability is at least P.")
RULES = (
    "auto, the smallest tree that does about as well as the best; min, the least held-out risk; "
    "or 1se, the smallest within a standard error of that."
)
ALPHA = option(float, "--alpha A", "Keep the subtree that is best at this cost per leaf.")
LEAVES = option(int, "--leaves N", "Keep at most N leaves.")
TEST = option(str, "--test FILE", "Measure held-out risk on this file.")
READING = {
    "Reading tables (by default, as found in the file)": [
        option(str, "--sep CHAR", "Separator: one character, tab, or space for runs of blanks."),
        option(str, "--decimal MARK", 'Decimal mark, "." or ",", for numbers like 1,234.'),
        option(str, "--encoding NAME", "Text encoding, such as cp1252 or utf-16.", "utf-8"),
        option(int, "--skip N", "Lines above the header."),
        option(bool, "--header/--no-header", "Whether the first row names the columns."),
        option(list[str], "--na TEXT", "A cell that means missing; COL=TEXT for one column. May be repeated."),
        option(bool, "--day-first/--month-first", "How to read 01/02/2024."),
    ]
}
