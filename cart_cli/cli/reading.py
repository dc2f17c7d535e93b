"""The options of every command that reads a table."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from cart_cli.data.options import ReadOptions

# Field of ReadOptions: type, flags, metavar, help, and what happens without it.
_OPTIONS: dict[str, tuple[Any, str, str | None, str, str | bool]] = {
    "sep": (str, "--sep", "CHAR", "Separator: one character, tab, or space for runs of blanks.", "found in the file"),
    "decimal": (str, "--decimal", "MARK", 'Decimal mark, "." or ",", for numbers like 1,234.', "found in the file"),
    "encoding": (str, "--encoding", "NAME", "Text encoding, such as cp1252 or utf-16.", "utf-8"),
    "skip": (int, "--skip", "N", "Lines above the header.", "title rows"),
    "header": (bool, "--header/--no-header", None, "Whether the first row names the columns.", "found in the file"),
    "na": (list[str], "--na", "TEXT", "A cell that means missing. May be repeated.", False),
    "day_first": (bool, "--day-first/--month-first", None, "How to read 01/02/2024.", "found in the file"),
}


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Show the reading options in place of the command's keyword-only parameter `reading`, and pass them as that."""

    @wraps(command)
    def with_options(*args: Any, **given: Any) -> None:
        chosen = {name: given.pop(name, None) for name in _OPTIONS}
        chosen["na"] = tuple(chosen["na"] or ())
        command(*args, **given, reading=ReadOptions(**chosen))

    signature = inspect.signature(command, eval_str=True)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name != "reading"]
    for name, (kind, flags, metavar, text, default) in _OPTIONS.items():
        option = typer.Option(flags, metavar=metavar, help=text, show_default=default, rich_help_panel="Reading tables")
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    with_options.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options
