"""What all tabs have in common."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Generic

from textual import events
from textual.geometry import Region
from textual.layout import Layout
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.tui.canvas import Sender, View
from tui_ir.tui.keys import HasKeys
from tui_ir.tui.layout import Plan, Planned, grid, rows
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.pane import Pane
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_INPUT_HEIGHT = 3


class Tab(Sender, HasKeys, Generic[View]):
    """Prepares one view of a state, hands it to its panes, and arranges them in the room it has.

    A tab's own keys may act on the workbench. They then send a `Change`, to have the outcome shown.
    """

    SHOWS_SYSTEM: ClassVar[bool] = True
    """Whether the system bar is in view under it."""
    PROJECTS_ONE_PANE: ClassVar[bool] = False
    """Whether a projector shows its panes one at a time."""
    workbench: Workbench
    """The open one. The explorer sets it."""

    def __init__(self, *panes: Pane[Any], pinned: LineInput | None = None) -> None:
        """The Tab key visits the panes in this order. A `pinned` line stays above any of them."""
        widgets: list[Widget] = [pinned, *panes] if pinned else [*panes]
        super().__init__(*widgets)
        self.panes, self.pinned = panes, pinned
        self.stops = [widget for widget in widgets if widget.can_focus]
        """What the Tab key visits."""
        self.view: View | None = None
        self.zoomed = False
        self._featured: list[list[Widget]] = []
        self._by_recency = widgets
        self.placed: dict[Widget, Region] = {}
        """The panes that are in view."""
        self._area = Region()

    def prepare(self, workbench: Workbench, state: State, height: int) -> View | Error:
        """All that the panes will draw in so many lines, or why there is nothing.

        This runs in the background, so it may wait for a server and must touch no widget. An error
        that it returns is shown in the panes; one that it raises takes the change of state back.
        """
        raise NotImplementedError

    def plan(self, area: Region) -> Plan:
        """Where the panes go. One that is left out gets the whole area while it has the focus."""
        raise NotImplementedError

    def zoomed_plan(self, area: Region, pane: Widget) -> Plan:
        """Where the pane goes that has the screen to itself."""
        return {area: [pane]}

    def expect(self, state: State) -> None:
        """Show what can be shown of a state before its view is ready."""

    def show(self, view: View) -> None:
        self.view = view
        for pane in self.panes:
            pane.show(view)

    def show_obstacle(self, error: Error) -> None:
        """Empty the panes, and say why in the first of them."""
        self.view = None
        for pane in self.panes:
            pane.show_notice(*[str(error)] * (pane is self.panes[0]))

    @property
    def notes(self) -> list[str]:
        """What `i` says of the view, after what it says of the source."""
        return []

    def unlisted_keys(self) -> Collection[str]:
        """The keys that work now, but matter too little here for the last line."""
        return ()

    def skips(self, pane: Widget) -> bool:
        """Whether the Tab key passes over this pane, since it has nothing to say now."""
        return False

    @property
    def current(self) -> Widget:
        """The pane that has the focus, or had it last."""
        return self._by_recency[0]

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget in self.stops and event.widget is self.screen.focused:
            self.visit(event.widget)

    def visit(self, pane: Widget) -> None:
        """Bring a pane into view and give it the focus."""
        self._by_recency.remove(pane)
        self._by_recency.insert(0, pane)
        self.place_panes()
        self.screen.set_focus(pane, scroll_visible=False)

    def step(self, steps: int) -> None:
        # A lesson's panes come first, so that moving among them keeps its layout.
        order = dict.fromkeys([*(pane for row in self._featured for pane in row), *self.stops])
        stops = [pane for pane in order if pane is self.current or not self.skips(pane)]
        self.visit(stops[(stops.index(self.current) + steps) % len(stops)])

    @property
    def featured(self) -> tuple[tuple[str, ...], ...]:
        """The ids of the panes that are shown instead of the usual ones, row by row."""
        alone = [[pane for pane in self.placed if pane is not self.pinned]]
        chosen = alone if self.zoomed else self._featured
        return tuple(tuple(str(pane.id) for pane in row) for row in chosen)

    def feature(self, ids: Sequence[Sequence[str]], projected: bool = False) -> None:
        """Show just these rows of panes until the user goes to another; with none, the usual."""
        self._featured = [[self.get_child_by_id(id) for id in row] for row in ids]
        is_first = (projected and self.PROJECTS_ONE_PANE) or self.current is self.pinned
        self.visit(self._featured[0][0] if ids else self.panes[0] if is_first else self.current)
        self.project(projected)

    def project(self, projected: bool) -> None:
        """Lay the tab out for a projector or for a desk. The focus stays where it is."""
        self.zoomed = projected and self.PROJECTS_ONE_PANE and not self._featured
        self.place_panes()

    def reveal(self, pane: Widget, back: Widget) -> None:
        """Bring a pane into view, and go `back` unless there is no room for both."""
        self.visit(pane)
        self.visit(back)
        if pane not in self.placed:
            self.visit(pane)

    @property
    def layout(self) -> Layout:
        return Planned(self._place_in)

    def place_panes(self) -> None:
        """Have the tab laid out again, if its plan has changed."""
        before = self.placed
        if self._place_in(self._area) != before:
            # Textual arranges a widget's children anew only when one of them asks.
            self.current.refresh(layout=True)

    def _place_in(self, area: Region) -> dict[Widget, Region]:
        self._area, self.placed = area, {}
        if not area:
            return {}
        if self.pinned:
            self.placed[self.pinned], area = rows(area, _INPUT_HEIGHT, 1.0)
        for region, panes in self._plan_in_force(area).items():
            self.placed[min(panes, key=self._by_recency.index)] = region
        return self.placed

    def _plan_in_force(self, area: Region) -> Plan:
        def has_current(groups: Sequence[Sequence[Widget]]) -> bool:
            return self.current is self.pinned or any(self.current in group for group in groups)

        if not has_current(self._featured):
            self._featured = []
        plan = grid(area, self._featured) if self._featured else self.plan(area)
        if self.zoomed or not has_current([*plan.values()]):
            return self.zoomed_plan(area, min(self.panes, key=self._by_recency.index))
        return plan
