"""A tab arranges its panes for the room it has, and fills them from the workbench."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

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
    PROJECTED = ""
    """The pane that has the screen to itself, at first, on a projector."""

    def __init__(self, *panes: Widget, fixtures: Sequence[Widget] = ()) -> None:
        """The Tab key visits the `panes` in order, and never the `fixtures`."""
        super().__init__(*panes, *fixtures)
        self.panes = panes
        self.zoomed = self.is_filled = False
        self._featured: list[list[Widget]] = []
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
        if event.widget in self.panes and event.widget is self.screen.focused:
            self.visit(event.widget)

    def visit(self, pane: Widget) -> None:
        self._by_recency.remove(pane)
        self._by_recency.insert(0, pane)
        self.place_panes()
        self.screen.set_focus(pane, scroll_visible=False)

    @property
    def named_panes(self) -> dict[str, Widget]:
        """By the names that lessons know them by."""
        found = {name: value for name, value in vars(self).items() if isinstance(value, Widget)}
        return {
            name.removesuffix("_pane"): pane for name, pane in found.items() if pane in self.panes
        }

    @property
    def featured(self) -> tuple[tuple[str, ...], ...]:
        """The panes that are shown instead of the usual ones, if any are."""
        names = {pane: name for name, pane in self.named_panes.items()}
        alone = [[pane for pane in self._placed if pane is not self.named_panes.get("input")]]
        chosen = alone if self.zoomed and self.PROJECTED else self._featured
        return tuple(tuple(names[pane] for pane in row) for row in chosen)

    def feature(self, names: Sequence[Sequence[str]], projected: bool = False) -> None:
        """Show just these rows of panes, until the user goes to another."""
        self._featured = [[self.named_panes[name] for name in row] for row in names]
        self.zoom(bool(projected and self.PROJECTED and not names))
        first = names[0][0] if names else self.PROJECTED
        self.visit(
            self.named_panes[first]
            if first and (names or projected or self.current is self.named_panes.get("input"))
            else self.current
        )

    def zoom(self, zoomed: bool) -> None:
        self.zoomed = zoomed
        # It keeps the way back in view.
        self.explorer.key_bar.redraw()

    def around(self, area: Region) -> tuple[Plan, Region]:
        """What stays in view whichever panes are chosen, and the room that is left for those."""
        return {}, area

    def _featured_plan(self, area: Region) -> Plan:
        plan, room = self.around(area)
        for row, panes in zip(
            rows(room, *[1.0] * len(self._featured)), self._featured, strict=True
        ):
            places = columns(row, *[1.0] * len(panes))
            plan |= {place: [pane] for place, pane in zip(places, panes, strict=True)}
        return plan

    def skips(self, pane: Widget) -> bool:
        return False

    def step(self, steps: int) -> None:
        # A lesson's panes come first, so that moving among them keeps its layout.
        order = dict.fromkeys([*(pane for row in self._featured for pane in row), *self.panes])
        panes = [pane for pane in order if pane is self.current or not self.skips(pane)]
        self.visit(panes[(panes.index(self.current) + steps) % len(panes)])

    def place_panes(self) -> None:
        area = self.size.region
        if not area:
            return
        if not any(
            self.current in row for row in [*self._featured, *self.around(area)[0].values()]
        ):
            self._featured = []
        plan = self._featured_plan(area) if self._featured else self.plan(area)
        if self.zoomed or not any(self.current in panes for panes in plan.values()):
            plan, room = self.around(area)
            plan[room] = [pane for pane in self.panes if [pane] not in plan.values()]
        placed = {min(panes, key=self._by_recency.index): region for region, panes in plan.items()}
        if placed == self._placed:
            return
        self._placed = placed
        for pane in self._by_recency:
            pane.display = pane in placed
            if region := placed.get(pane):
                pane.styles.offset = region.offset
                pane.styles.width, pane.styles.height = region.size
