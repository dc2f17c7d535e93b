"""The tree in the languages of programs that lay out graphs: Graphviz and Mermaid."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from cart_cli.model.tree import Tree
from cart_cli.render.palette import INK, MUTED
from cart_cli.render.typeset import wrap
from cart_cli.render.view import View

QUESTION_WIDTH = 48
# Graphviz refuses a label of over 16 KB, and a character may take five bytes.
LONGEST_TEXT = 400
# What Mermaid draws unless it is configured for more. One edge leads to each node, so this limits the nodes too.
MERMAID_EDGES = 500
MERMAID_CHARACTERS = 50_000

# Graphviz reads entities even in plain labels.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
# Mermaid reads HTML, Markdown, maths and its own directives inside labels. Punctuation stays as it is only where it
# can start none of them, as in names, numbers and dates.
_MERMAID_MARKUP = re.compile(
    r"(?<![^\W_])_|_(?![^\W_])|[-+.:](?!\d)|[!\"#$%&'*;<=>@\[\\\]^`{|}~]|(?<=\d)\)|(?<=direction)\s"
)
# It finds maths, icons, line breaks, links and its own placeholders even where they are escaped. An invisible word
# joiner after the first part breaks each up.
_MERMAID_SEQUENCES = re.compile(r"\$(?=\$)|:(?=fa-|//)|\\(?=n)|www(?=\.)|@|ﬂ(?=°)|¶(?=ß)")


def dot_lines(view: View) -> Iterator[str]:
    yield "digraph tree {"
    yield f'  graph [ordering=out, labelloc=t, fontname=Helvetica, label="{_dot_text(view.caption())}"];'
    yield f'  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11, fontcolor="{INK}"];'
    yield f'  edge [arrowhead=none, fontname=Helvetica, fontsize=10, color="{MUTED}"];'
    for node in view.nodes:
        border, fill = view.reading.colour(node), view.reading.fill(node)
        yield f'  {node} [label="{_dot_text(_label(view, node))}", color="{border}", fillcolor="{fill}"];'
        if view.opens(node):
            yield f'  {node} -> {node + 1} [label=" yes "];'
            yield f'  {node} -> {view.right[node]} [label=" no "];'
    yield "}"


def mermaid_lines(view: View) -> Iterator[str]:
    yield "flowchart TD"
    yield f'  caption["{_mermaid_text(view.caption())}"] ~~~ n0'
    yield "  style caption fill:none,stroke:none"
    styles: dict[tuple[str, str], int] = {}
    for node in view.nodes:
        style = styles.setdefault((view.reading.colour(node), view.reading.fill(node)), len(styles))
        yield f'  n{node}("{_mermaid_text(_label(view, node))}"):::c{style}'
        if view.opens(node):
            yield f"  n{node} -->|yes| n{node + 1}"
            yield f"  n{node} -->|no| n{view.right[node]}"
    for (border, fill), style in styles.items():
        yield f"  classDef c{style} fill:{fill},stroke:{border},color:{INK}"


def mermaid_view(tree: Tree) -> View:
    """As many levels of the tree as Mermaid will draw."""
    deepest = View(tree, most=MERMAID_EDGES).depth
    depth = bisect(range(1, deepest + 1), False, key=lambda depth: bool(mermaid_excess(View(tree, depth))))
    return View(tree, depth)


def mermaid_excess(view: View) -> str:
    """Says why Mermaid would refuse the flowchart, if it would."""
    if len(view.nodes) > MERMAID_EDGES:
        limit = f"{MERMAID_EDGES} nodes"
    # JavaScript counts the units of UTF-16.
    elif sum(len(line.encode("utf-16-le")) // 2 + 1 for line in mermaid_lines(view)) > MERMAID_CHARACTERS:
        limit = f"{MERMAID_CHARACTERS:,} characters"
    else:
        return ""
    return f"By default Mermaid draws at most {limit}. To stay within that, leave out --depth."


def _label(view: View, node: int) -> list[str]:
    lines = view.label(node)
    if view.opens(node):
        return lines + wrap(_clipped(view.question(node)), QUESTION_WIDTH)
    return [*lines, view.folded(node)] if view.right[node] else lines


def _clipped(text: str) -> str:
    """The middle is left out, as a condition starts with its name and ends with its threshold."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}…{text[-half:]}"


def _dot_text(lines: list[str]) -> str:
    return "\\n".join([_clipped(line).translate(_DOT_ESCAPES) for line in lines])


def _mermaid_text(lines: list[str]) -> str:
    return "<br>".join(map(_mermaid_line, lines))


@lru_cache(4096)
def _mermaid_line(line: str) -> str:
    text = _MERMAID_SEQUENCES.sub("\\g<0>\u2060", _clipped(line))
    return _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", text)
