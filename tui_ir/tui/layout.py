"""Divides a tab's area into places for its panes."""

from collections.abc import Callable, Sequence

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.widget import Widget

Plan = dict[Region, Sequence[Widget]]
"""Each place on the screen, with the panes that take turns in it."""

WIDE, NARROW, SHORT = 120, 64, 14
"""The two widths and the height at which tabs change their layout."""


class Planned(Layout):
    """Has Textual put each widget where a function says, and leave out the rest."""

    def __init__(self, place: Callable[[Region], dict[Widget, Region]]) -> None:
        self._place = place

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> list[WidgetPlacement]:
        places = self._place(size.region).items()
        return [WidgetPlacement(place, NULL_OFFSET, NULL_SPACING, pane) for pane, place in places]


def _sizes(total: int, wanted: tuple[float, ...]) -> list[int]:
    """An int is a number of cells; the floats share what is left, in proportion."""
    left = max(total - sum(size for size in wanted if isinstance(size, int)), 0)
    weight = sum(size for size in wanted if isinstance(size, float))
    sizes = []
    for size in wanted:
        if isinstance(size, float):
            cells = round(left * size / weight)
            left, weight, size = left - cells, weight - size, cells
        sizes.append(int(size))
    return sizes


def rows(area: Region, *heights: float) -> list[Region]:
    sizes = _sizes(area.height, heights)
    return [Region(area.x, area.y + sum(sizes[:n]), area.width, h) for n, h in enumerate(sizes)]


def columns(area: Region, *widths: float) -> list[Region]:
    sizes = _sizes(area.width, widths)
    return [Region(area.x + sum(sizes[:n]), area.y, w, area.height) for n, w in enumerate(sizes)]


def grid(area: Region, panes: Sequence[Sequence[Widget]]) -> Plan:
    """Rows of equal height, each of panes of equal width."""
    plan: Plan = {}
    for row, in_row in zip(rows(area, *[1.0] * len(panes)), panes, strict=True):
        places = columns(row, *[1.0] * len(in_row))
        plan |= {place: [pane] for place, pane in zip(places, in_row, strict=True)}
    return plan
