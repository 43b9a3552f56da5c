"""What a command or a pane shows: lines of text among tables and charts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tui_ir.render.chart import Chart
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.palette import KEY, STRONG
from tui_ir.render.table import Table
from tui_ir.render.text import Headline, Line, paragraphs

Exhibit = Table | Chart | HeatMap
"""Data that every writer can write."""
Content = Sequence[Exhibit | str]
"""Exhibits, among paragraphs that only Markdown, LaTeX and HTML keep."""


class Picture(NamedTuple):
    """Lines that were laid out by hand, with the exhibits that they show."""

    lines: list[Line]
    exhibits: Sequence[Exhibit]


Block = Line | Exhibit | Picture

_USUAL_WIDTH, _WIDEST_CHART = 100, 90


def draw(blocks: Iterable[Block], width: int | None) -> list[Line]:
    """One block under another. With no `width`, no table is cut."""
    lines: list[Line] = []
    for block in blocks:
        match block:
            case Table():
                lines += block.lines(width)
            case Chart():
                lines += block.lines(min(width or _USUAL_WIDTH, _WIDEST_CHART), block.height)
            case HeatMap():
                lines += block.lines(width or _USUAL_WIDTH)
            case Picture():
                lines += block.lines
            case _:
                lines.append(block)
    return lines


def as_table(exhibit: Exhibit) -> Table:
    return exhibit if isinstance(exhibit, Table) else exhibit.table()


def exhibits_in(blocks: Iterable[Block]) -> list[Exhibit]:
    exhibits: list[Exhibit] = []
    for block in blocks:
        if isinstance(block, Picture):
            exhibits += block.exhibits
        elif not isinstance(block, list):
            exhibits.append(block)
    return exhibits


def prose_blocks(content: Content, width: int, spaced: bool = True) -> list[Block]:
    """If `spaced`, an empty line stands between each two parts."""
    blocks: list[Block] = []
    for part in content:
        blocks += [[]] * (spaced and bool(blocks))
        if isinstance(part, Headline):
            blocks += paragraphs([part], width, KEY if part.level == 1 else STRONG)
        else:
            blocks += paragraphs([part], width) if isinstance(part, str) else [part]
    return blocks
