"""A tab arranges its panes for the room it has, and fills them from the workbench."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer

Plan = dict[Region, list[Widget]]
"""Each place on the screen, with the panes that take turns in it."""

WIDE, NARROW, SHORT = 120, 64, 14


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


class Tab(Widget):
    TITLE = ""
    SHOWS_SYSTEM = True

    def __init__(self, *panes: Widget, fixtures: Sequence[Widget] = ()) -> None:
        """The Tab key visits the `panes` in order, and never the `fixtures`."""
        super().__init__(*panes, *fixtures)
        self.panes = panes
        self.zoomed = False
        self._by_recency = [*panes, *fixtures]
        self._placed: dict[Widget, Region] = {}

    @property
    def explorer(self) -> "Explorer":
        return cast("Explorer", self.app)

    @property
    def current(self) -> Widget:
        """The pane that has the focus, or had it last."""
        return self._by_recency[0]

    def plan(self, area: Region) -> Plan:
        """A pane that the plan leaves out gets the whole tab while it has the focus."""
        raise NotImplementedError

    def prepare(self, workbench: Workbench, state: State) -> Any:
        """Compute what the panes need. It runs in the background, so it touches no widget."""
        raise NotImplementedError

    def show(self, prepared: Any) -> None:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.place_panes()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget in self.panes and event.widget.has_focus:
            self.visit(event.widget)

    def visit(self, pane: Widget) -> None:
        self._by_recency.remove(pane)
        self._by_recency.insert(0, pane)
        self.place_panes()
        self.screen.set_focus(pane, scroll_visible=False)

    def skips(self, pane: Widget) -> bool:
        return False

    def step(self, steps: int) -> None:
        panes = [pane for pane in self.panes if pane is self.current or not self.skips(pane)]
        self.visit(panes[(panes.index(self.current) + steps) % len(panes)])

    def place_panes(self) -> None:
        area = self.size.region
        plan = self.plan(area)
        if self.zoomed or not any(self.current in panes for panes in plan.values()):
            plan = self.zoomed_plan(area)
        placed = {min(panes, key=self._by_recency.index): region for region, panes in plan.items()}
        if placed == self._placed:
            return
        self._placed = placed
        for pane in self._by_recency:
            pane.display = pane in placed
            if region := placed.get(pane):
                pane.styles.offset = region.offset
                pane.styles.width, pane.styles.height = region.size

    def zoomed_plan(self, area: Region) -> Plan:
        return {area: [self.current]}
