"""Ways to arrange a picture's lines in the room that it has."""

from collections.abc import Sequence

from tui_ir.i18n import _
from tui_ir.render.bars import bar
from tui_ir.render.palette import FAINT, KEY, ink
from tui_ir.render.table import Column, beside, table
from tui_ir.render.text import Line, as_many_as_fit, joined, span, width_of

GAP = 3


def around(focus: int, count: int, room: int) -> range:
    """As many of `count` items as there is room for, with `focus` near their middle."""
    room = max(room, 1)
    first = max(min(focus - room // 2, count - room), 0)
    return range(first, min(first + room, count))


def scrolled(lines: list[Line], focus: int, height: int) -> list[Line]:
    """A table's heading, and the rows around one."""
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
    """Whole items, and an ellipsis if some are left out."""
    whole = joined(span(" "), items)
    if width_of(whole) <= width:
        return whole
    return as_many_as_fit(list(items), span(" "), width - 2) + span(" …", FAINT)


def pointer(is_here: bool) -> Line:
    return span("▸" if is_here else " ", KEY)


def amounts(title: str, rows: Sequence[tuple[str, int]], width: int) -> list[Line]:
    """Some named amounts, with a bar each."""
    top = max(amount for _name, amount in rows)
    digits = max(len(title), len(f"{top:,}"))
    length = max(width - max(len(name) for name, _amount in rows) - digits - 4, 8)
    columns = [Column("", text=True, least=24), Column(title), Column("", text=True, optional=1)]
    cells: list[list[Line | str]] = [
        [name, f"{amount:,}", bar(amount, top, length, ink(0).style)] for name, amount in rows
    ]
    return table(columns, cells, width)
