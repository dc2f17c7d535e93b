"""--help, with options in groups and examples as typed. Typer's own grouped help takes longer than a small tree."""

from typing import Any

from typer.core import TyperCommand, TyperGroup


class _Examples:
    epilog: str | None

    def format_epilog(self, context: Any, formatter: Any) -> None:
        formatter.write(f"\nExamples:{self.epilog}")


class Group(_Examples, TyperGroup):
    pass


class Command(_Examples, TyperCommand):
    def format_options(self, context: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(context):
            plain = "Arguments" if parameter.param_type_name == "argument" else "Options"
            groups.setdefault(getattr(parameter, "rich_help_panel", None) or plain, []).append(_entry(parameter))
        for title in sorted(groups, key=lambda title: title == "Options"):
            with formatter.section(title):
                formatter.write_dl(groups[title])


def _entry(parameter: Any) -> tuple[str, str]:
    if parameter.param_type_name == "argument":
        return parameter.metavar, parameter.help
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    value = "" if parameter.is_flag else parameter.metavar or "|".join(parameter.type.choices)
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    shown = "" if default is None or default is False else f" Default: {default}."
    return f"{names} {value}".rstrip(), parameter.help + shown
