"""The explorer's loop: input goes to the keyboard, requests change the state, tabs show it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from textual import events, on
from textual.app import App, ComposeResult
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.tui import requests
from tui_ir.tui.background import Job
from tui_ir.tui.bars import Heading, KeyBar, TabBar
from tui_ir.tui.jobs import Jobs
from tui_ir.tui.keyboard import Effect, Keyboard, UserInput
from tui_ir.tui.keys import TAB_TITLES
from tui_ir.tui.requests import Request
from tui_ir.tui.system_bar import SystemBar, SystemView
from tui_ir.tui.tab import Tab
from tui_ir.tui.tabs import tab_class
from tui_ir.tui.workbench.settings import adjustable_settings
from tui_ir.tui.workbench.state import State, TabName
from tui_ir.tui.workbench.workbench import Workbench

_INTERRUPTING_KEYS = ("escape", "ctrl+c", "ctrl+q")


class _Departure(NamedTuple):
    """Where a link was followed from, for Escape to return to."""

    tab: TabName
    pane: Widget
    state: State


class _MainScreen(Screen[None]):
    """Textual's own would be painted whole whenever the focus moves."""

    focused: Reactive[Widget | None] = Reactive(None, repaint=False)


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
        self._jobs = Jobs(self, self._deliver, self._show_work)
        self.keyboard = Keyboard(self, self._jobs, self.perform, self._show_work)

    @property
    def tab(self) -> Tab[Any]:
        """The tab in view, which is built when it is first shown."""
        if self.tab_name not in self.tabs:
            self.tabs[self.tab_name] = tab_class(self.tab_name)()
        return self.tabs[self.tab_name]

    def get_default_screen(self) -> Screen[None]:
        return _MainScreen()

    def compose(self) -> ComposeResult:
        yield from (self.tab_bar, self.tab, self.system_bar, self.key_bar)

    # Input

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, UserInput) or event.is_forwarded:
            await super().on_event(event)
            return
        key = event.key if isinstance(event, events.Key) else None
        if key in _INTERRUPTING_KEYS and (activity := self._jobs.activity) and activity.is_long:
            self._cancel_work()
            if key == "escape":
                return
        self.keyboard.add(event)

    async def perform(self, event: UserInput, effect: Effect) -> None:
        """Do what an event stands for, now that its turn has come."""
        self._foot.say("")
        with self._reporting_errors():
            if effect.act:
                await effect.act()
        self._show_work()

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
                job = Job(find, self._select, self._recover, self.workbench.state.system)
                self._jobs.select(job, self._may_wait)
            case requests.FocusPane(id):
                self.tab.visit(self.tab.get_child_by_id(id))
            case requests.RunAction(node, action):
                if isinstance(node, Widget) and node in self.tab.stops:
                    self.tab.visit(node)
                await self.run_action(action, node)
            case requests.OpenDialog(dialog):
                # Textual draws a new screen at once, and loses the drawing if it is held back.
                self.keyboard.end_frame()
                await self.push_screen(dialog)
            case requests.Say(text):
                self._foot.say(text)
            case requests.Work(work, finish):
                is_errand = isinstance(request, requests.Errand)
                # No errand needs what another derives.
                job = Job(work, finish, self._report, work if is_errand else None)
                self._jobs.work(job, is_errand, self._may_wait)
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
        self._jobs.cancel_all()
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
        if self.tab.view is not None and not self._jobs.viewer.wanted:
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
        tab.expect(state)
        self._jobs.view(
            self.tab_name, Job(prepare, show, self._recover, state.system), self._may_wait
        )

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
        return bool(self._jobs.busy)

    @property
    def _may_wait(self) -> bool:
        """With more keys behind this one, there is no frame worth holding back for the outcome."""
        return not self.keyboard.waiting

    def _deliver(self, job: Job) -> None:
        with self._reporting_errors():
            if isinstance(job.error, Error):
                job.fail(job.error)
            elif job.error:
                raise job.error
            elif request := job.finish(job.result):
                self.post_message(request)
        self.keyboard.screen_changed()

    def _show_work(self) -> None:
        held = [event for event in self.keyboard.waiting if isinstance(event, events.Key)]
        is_remote = not self.workbench.collection.has_postings
        # While the app closes, it has no screen.
        for screen in self.screen_stack[-1:]:
            for bar in screen.query_children(KeyBar):
                bar.show_work(self._jobs.activity, held, is_remote)

    def _cancel_work(self) -> None:
        """The keys that were waiting are dropped too: they were meant for what will not come."""
        self.keyboard.waiting.clear()
        if background := self._jobs.foremost:
            background.cancel()
        if background is self._jobs.viewer:
            self._recover(Error(_("cancelled")))
        self._show_work()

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
