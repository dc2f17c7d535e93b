"""Text in columns of a fixed-width font."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

PAGE_WIDTH = 80


def width_of(text: str) -> int:
    # Most text is ASCII but for one sign, and is quicker to count than to look up.
    return len(text) if text.replace("≤", "").isascii() else cell_len(text)


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces only, so that a name or a threshold always stays whole."""
    if width_of(text) <= width:
        return [text]
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def table(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    """Lines of equal width. The first `left` columns are aligned to the left, and the others to the right."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(cell + gaps[index] if index < left else gaps[index] + cell for index, cell in enumerate(row))
