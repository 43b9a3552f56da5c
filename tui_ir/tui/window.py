"""The explorer's loop: input goes to the keyboard, requests change the state, tabs show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from textual import events, on
from textual.app import App, ComposeResult
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.tui import requests
from tui_ir.tui.background import Background
from tui_ir.tui.bars import Heading, KeyBar, TabBar
from tui_ir.tui.keyboard import Effect, Keyboard, UserInput
from tui_ir.tui.keys import TAB_TITLES
from tui_ir.tui.requests import Request
from tui_ir.tui.system_bar import SystemBar, SystemView
from tui_ir.tui.tab import Tab
from tui_ir.tui.tabs import tab_class
from tui_ir.tui.workbench.settings import adjustable_settings
from tui_ir.tui.workbench.state import State, TabName
from tui_ir.tui.workbench.workbench import Workbench

_PATIENCE_SECONDS = 0.5
_INTERRUPTING_KEYS = ("escape", "ctrl+c", "ctrl+q")


class _Departure(NamedTuple):
    """Where a link was followed from, for Escape to return to."""

    tab: TabName
    pane: Widget
    state: State


class Window(App[None], inherit_bindings=False):
    """One tab between the bars, kept in line with a workbench. `Explorer` adds the keys."""

    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Prompt LineInput, Overlay > Pane"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, workbench: Workbench, tab_name: TabName) -> None:
        super().__init__()
        self.workbench, self.tab_name = workbench, tab_name
        self.tab_bar, self.system_bar, self.key_bar = TabBar(), SystemBar(), KeyBar()
        self.tabs: dict[TabName, Tab[Any]] = {}
        self.shown = workbench.state
        """The last state that reached the screen: where cancelling, or an error, returns to."""
        self._shown_in: Tab[Any] | None = None
        self._term_count: int | None = None
        self._trail: list[_Departure] = []
        self._viewer = Background(self.call_later, self._show_progress)
        self._worker = Background(self.call_later, self._show_progress)
        """The viewer prepares views. The worker does `Work`, which no new view may replace."""
        self._jobs_ended = 0
        self.keyboard = Keyboard(self, lambda: self.is_working, self.perform)

    @property
    def tab(self) -> Tab[Any]:
        """The tab in view, which is built when it is first shown."""
        if self.tab_name not in self.tabs:
            self.tabs[self.tab_name] = tab_class(self.tab_name)()
        return self.tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        yield from (self.tab_bar, self.tab, self.system_bar, self.key_bar)

    # Input

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, UserInput) or event.is_forwarded:
            await super().on_event(event)
            return
        key = event.key if isinstance(event, events.Key) else None
        if key in _INTERRUPTING_KEYS and self._foot.shows_work:
            self._cancel_work()
            if key == "escape":
                return
        self.keyboard.add(event)

    async def perform(self, event: UserInput, effect: Effect) -> None:
        """Do what an event stands for, now that its turn has come."""
        self._foot.clear_message()
        with self._reporting_errors():
            if effect.act:
                await effect.act()

    # Requests

    @on(Request)
    async def _on_any_request(self, request: Request) -> None:
        with self._reporting_errors():
            await self.carry_out(request)

    async def carry_out(self, request: Request) -> None:
        match request:
            case requests.Change():
                self.workbench.change(**request.changes)
                self.update()
                if request.note:
                    self._foot.say(request.note)
            case requests.Follow():
                await self._follow(request)
            case requests.TypeQuery(text):
                self.workbench.type(text)
                self.update()
            case requests.Adjust(name, steps):
                self.workbench.adjust(name, steps)
                self.update()
            case requests.SelectDocument(find):
                self._start(self._viewer, find, self._select, self._recover)
            case requests.FocusPane(id):
                self.tab.visit(self.tab.get_child_by_id(id))
            case requests.RunAction(node, action):
                if isinstance(node, Widget) and node in self.tab.stops:
                    self.tab.visit(node)
                await self.run_action(action, node)
            case requests.OpenDialog(dialog):
                await self.push_screen(dialog)
            case requests.Say(text):
                self._foot.say(text)
            case requests.Work(work, finish):
                self._start(self._worker, work, finish, self._report)
            case requests.SwitchSource(workbench):
                self.use_workbench(workbench)
                await self.show_tab(self.tab_name if workbench.has_tab(self.tab_name) else "search")
                self.announce_notes()

    def _select(self, doc: int | None) -> Request:
        return requests.Change() if doc is None else requests.Change(doc=doc)

    async def _follow(self, link: requests.Follow) -> None:
        tab_name = link.tab or self.tab_name
        self.workbench.require_tab(tab_name)
        self._trail.append(_Departure(self.tab_name, self.tab.current, self.workbench.state))
        self.workbench.change(**link.changes)
        await self.show_tab(tab_name)
        if link.pane:
            self.tab.visit(self.tab.get_child_by_id(link.pane))

    async def go_back(self) -> bool:
        """Return to where the last link was followed from, if one was. No setting is undone."""
        if not self._trail:
            return False
        departure, now = self._trail.pop(), self.workbench.state
        self.workbench.state = replace(
            departure.state, system=now.system, compared=now.compared, previews=now.previews
        )
        await self.show_tab(departure.tab)
        self.tab.visit(departure.pane)
        return True

    # Showing the state

    def use_workbench(self, workbench: Workbench) -> None:
        self._viewer.cancel()
        self.workbench, self.shown = workbench, workbench.state
        self._trail, self._shown_in, self._term_count = [], None, None

    async def show_tab(self, name: TabName) -> None:
        self.workbench.require_tab(name)
        before, self.tab_name = self.tab, name
        if not self.tab.is_mounted:
            await self.screen_stack[0].mount(self.tab, after=self.tab_bar)
            self.arrange_new_tab()
        before.display, self.tab.display = False, True
        self.tab.visit(self.tab.current)
        self.key_bar.show_zoomed(self.tab.zoomed)
        self.update()

    def on_resize(self) -> None:
        """Prepare the view again for the new height. A pending one notices the change itself."""
        if self.tab.view is not None and not self._viewer.is_busy:
            self.post_message(requests.Change())

    def arrange_new_tab(self) -> None:
        """Called when the tab in view has just been mounted."""

    def update(self) -> None:
        """Bring the screen into line with the workbench: the bars now, the tab when it is ready."""
        tab, workbench, state = self.tab, self.workbench, self.workbench.state
        tab.workbench, height = workbench, self.size.height

        def prepare() -> tuple[int | None, Any]:
            return workbench.term_count(state), tab.prepare(workbench, state, height)

        def show(prepared: tuple[int | None, Any]) -> None:
            self._term_count, view = prepared
            self.shown = state
            self._show_in_tab(view)
            self._show_heading()
            if height != self.size.height:
                self.post_message(requests.Change())

        self._show_heading()
        settings = adjustable_settings(state.system, workbench.collection)
        self.system_bar.show(SystemView(workbench.collection, state, settings))
        self._start(self._viewer, prepare, show, self._recover)

    def _show_in_tab(self, view: object) -> None:
        tab = self._shown_in = self.tab
        had_view = tab.view is not None
        if isinstance(view, Error):
            tab.show_obstacle(view)
        else:
            tab.show(view)
        tab.place_panes()
        unlisted, self.key_bar.unlisted = self.key_bar.unlisted, tab.unlisted_keys()
        if had_view != (tab.view is not None) or unlisted != self.key_bar.unlisted:
            self.refresh_bindings()

    @property
    def main_tab(self) -> TabName:
        """The tab that the top line marks."""
        return self.tab_name if self.tab_name in TAB_TITLES else "learn"

    @property
    def modes(self) -> tuple[tuple[str, str], ...]:
        """The remembered modes that are in force, each with the key that leaves it."""
        return ()

    def _show_heading(self) -> None:
        workbench, collection = self.workbench, self.workbench.collection
        heading = Heading(
            self.main_tab,
            collection.name,
            len(collection),
            collection.language,
            self._term_count,
            workbench.state.own_grades if workbench.judgments.has_grades else None,
            self.modes,
        )
        if not self.tab_bar.has_view or self.tab_bar.view != heading:
            self.tab_bar.show(heading)

    def announce_notes(self) -> None:
        if notes := self.workbench.notes:
            more = _(" (and {n} more: see i)", n=len(notes) - 1) if len(notes) > 1 else ""
            self.key_bar.say(notes[0] + more)

    # Background work

    @property
    def is_working(self) -> bool:
        return self._viewer.is_busy or self._worker.is_busy

    def _start(
        self,
        background: Background,
        work: Callable[[], Any],
        finish: Callable[[Any], Request | None],
        fail: Callable[[Error], None],
    ) -> None:
        """Run a job. Keys wait for it, and the last line says so if it takes long."""

        def end(handle: Callable[[Any], Request | None], outcome: object) -> None:
            self._jobs_ended += 1
            self._foot.clear_work()
            with self._reporting_errors():
                if request := handle(outcome):
                    self.post_message(request)
            self.keyboard.resume()

        # With more keys behind this one, there is no frame worth holding back for the outcome.
        background.run(work, partial(end, finish), partial(end, fail), not self.keyboard.waiting)
        if background.is_busy:
            self.set_timer(_PATIENCE_SECONDS, partial(self._show_waiting, self._jobs_ended))

    def _show_waiting(self, jobs_ended: int) -> None:
        if self.is_working and self._jobs_ended == jobs_ended:
            is_remote = not self.workbench.collection.has_postings
            self._foot.show_waiting(_("Waiting for the server") if is_remote else _("Working"))

    def _show_progress(self, activity: str, fraction: float) -> None:
        if self.is_working:
            self._foot.show_progress(activity, fraction)

    def _cancel_work(self) -> None:
        """The keys that were waiting are dropped too: they were meant for what will not come."""
        was_viewing = self._viewer.is_busy
        self.keyboard.waiting.clear()
        self._viewer.cancel()
        self._worker.cancel()
        self._foot.clear_work()
        if was_viewing:
            self._recover(Error(_("cancelled")))

    def _recover(self, error: Error) -> None:
        """Return to the state that was shown last, so that no key acts on a view of another."""
        if self.workbench.state != self.shown:
            self.workbench.state = self.shown
            self.update()
        else:
            is_current = self._shown_in is self.tab and self.tab.view is not None
            self._show_in_tab(self.tab.view if is_current else error)
        self._report(error)

    @property
    def _foot(self) -> KeyBar:
        """The last line of whichever screen is on top: the tab's, or a dialog's."""
        return self.screen.get_child_by_type(KeyBar)

    def _report(self, error: Error) -> None:
        self._foot.say(str(error), is_error=True)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Any action may raise an `Error`, which becomes one line at the foot of the screen."""
        try:
            yield
        except Error as error:
            self._report(error)
