"""Ways to arrange a picture's lines in the room that it has."""

from collections.abc import Callable, Sequence

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY, ink
from tui_ir.render.table import Bar, Cell, CellValue, Column, Table
from tui_ir.render.text import Line, abridged, beside, centred, span, width_of

GAP = 3
WIDEST = 200
"""More columns than a screen has, for bars that take all the room that is left."""


def around(focus: int, count: int, room: int) -> range:
    """As many of `count` items as there is room for, with `focus` near their middle."""
    room = max(room, 1)
    first = max(min(focus - room // 2, count - room), 0)
    return range(first, min(first + room, count))


def scrolled(lines: list[Line], focus: int, height: int) -> list[Line]:
    """A table's heading, and as many rows around `focus` as fit."""
    return lines[:1] + [lines[1 + row] for row in around(focus, len(lines) - 1, height - 1)]


def folded(lines: list[Line], wanted: list[bool], width: int, height: int) -> list[Line]:
    """A long table in columns, as in a newspaper. If rows must go, the `wanted` stay."""
    heading, *rows = lines
    columns = max((width + GAP) // (width_of(heading) + GAP), 1)
    depth = max(min(height - 1, len(rows)), 1)
    if len(rows) > columns * depth:
        kept = columns * depth - 1
        staying = sorted(sorted(range(len(rows)), key=lambda row: not wanted[row])[:kept])
        rest = span(_("{n:,} more", n=len(rows) - kept), FAINT)
        rows = [*(rows[row] for row in staying), rest]
    depth = -(-len(rows) // -(-len(rows) // depth)) if rows else 1
    result = [heading, *rows[:depth]]
    for first in range(depth, len(rows), depth):
        result = beside(result, [heading, *rows[first : first + depth]])
    return result


def listed(items: Sequence[Line], width: int) -> Line:
    return abridged(list(items), span(" "), width)


def pointed(value: CellValue, line: Line, is_here: bool) -> Cell:
    """A cell that is drawn as `line`, after the pointer if the algorithm is at its row."""
    return Cell(value, drawn=span("▸" if is_here else " ", KEY) + line)


def amounts(title: str, named: Sequence[tuple[str, int]]) -> Table:
    """Some named amounts, with a bar each."""
    top = max(amount for _name, amount in named)
    rows = [(name, amount, Bar(amount, top, ink(0).style)) for name, amount in named]
    return Table([Column("", text=True, least=24), Column(title), Column.of_bars(WIDEST)], rows)


def captioned(
    picture: Callable[[int, int], list[Line]], caption: Line, width: int, height: int
) -> list[Line]:
    """A picture over one centred line. An empty line keeps its row, so the picture stays still."""
    return [*picture(width, height - 1)[: height - 1], *centred([caption], width)]
