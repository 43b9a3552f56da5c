"""Tables that fit their width by dropping whole columns, so that no number is ever cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from tui_ir.render.capture import offer
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, fit, plain, span, width_of

_GAP = 2


@dataclass(frozen=True)
class Column:
    title: str
    text: bool = False
    """Text is set left and may be clipped; numbers are set right and stay whole."""
    optional: int = 0
    """When room is short, the column with the highest goes first. With 0, as a last resort."""
    least: int = 0
    """For text, the width that it keeps before columns are dropped; for numbers, a minimum."""


def decimal(value: float | None, places: int = 3) -> str:
    if value is None:
        return "–"
    return f"{value + 0.0:.{places if abs(value) < 1000 else 0}f}"


def table(
    columns: Sequence[Column], rows: Sequence[Sequence[Line | str]], width: int | None
) -> list[Line]:
    """The heading, then a line for each row. With no `width`, nothing is dropped or clipped."""
    grid = [[span(column.title, FAINT) for column in columns]]
    grid += [[span(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    offer(lambda: [list(map(plain, row)) for row in grid])
    widths = {n: max(width_of(row[n]) for row in grid) for n in range(len(columns))}
    widths |= {n: max(widths[n], c.least) for n, c in enumerate(columns) if not c.text}
    if width is not None:
        widths = _squeezed(columns, widths, width)
    gap = span(" " * _GAP)
    lines = []
    for row in grid:
        line: Line = []
        for n, size in widths.items():
            line += (gap if line else []) + fit(row[n], size, right=not columns[n].text)
        lines.append(line)
    return lines


def beside(left: list[Line], right: list[Line], gap: int = 3) -> list[Line]:
    width = max(map(width_of, left), default=0) + gap
    return [fit(one or [], width) + (other or []) for one, other in zip_longest(left, right)]


def _squeezed(columns: Sequence[Column], wanted: dict[int, int], width: int) -> dict[int, int]:
    widths = {
        n: min(size, columns[n].least or 8) if columns[n].text else size
        for n, size in wanted.items()
    }

    def room() -> int:
        return width - sum(widths.values()) - _GAP * (len(widths) - 1)

    while room() < 0 and len(widths) > 1:
        del widths[max(widths, key=lambda n: (columns[n].optional, n))]
    # What is left goes to the text, the shortest first, so that one long cell starves no other.
    short = sorted((n for n in widths if widths[n] < wanted[n]), key=wanted.__getitem__)
    for count, n in enumerate(short):
        widths[n] = min(wanted[n], widths[n] + room() // (len(short) - count))
    return widths
