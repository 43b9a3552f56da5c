"""Wires the tabs, the bars and the workbench together."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App, ComposeResult
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.widget import Widget

from tui_ir.collection.local import LocalCollection
from tui_ir.engine.protocol import AnyTerm
from tui_ir.errors import Error, NeedsLocalIndex
from tui_ir.i18n import _
from tui_ir.plumbing import preferences
from tui_ir.render.blocks import Block
from tui_ir.render.palette import Ink
from tui_ir.teaching.lessons.views import View
from tui_ir.tui import commands, playing
from tui_ir.tui.background import Background
from tui_ir.tui.bars import KeyBar, TabBar
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet
from tui_ir.tui.display import THEMES, Look
from tui_ir.tui.fetcher import Fetcher
from tui_ir.tui.keys import EVERYWHERE, LOCAL_TABS, TAB_TITLES
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.preloading import preload
from tui_ir.tui.reader import Reader
from tui_ir.tui.resumption import Resumption
from tui_ir.tui.system_bar import SystemBar
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tui_ir.teaching.lessons.staging import Staged
    from tui_ir.tui.teaching import LessonBar

_PATIENCE_SECONDS = 0.5


class Explorer(App[Resumption], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Prompt LineInput, Overlay > Pane"
    BINDINGS = EVERYWHERE
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        workbench: Workbench,
        tab_name: str = "search",
        lesson: "Staged | None" = None,
        place: int = 0,
    ) -> None:
        """With a `lesson`, it opens at that `place` in it."""
        super().__init__()
        self.workbench = workbench
        self.tab_name = tab_name
        self.term_count: int | None = None
        self._heading: object = None
        self.tab_bar, self.system_bar, self.key_bar = TabBar(), SystemBar(), KeyBar()
        self._tabs: dict[str, Tab] = {}
        self.shown = workbench.state
        """The last state that reached the screen: where cancelling, or an error, returns to."""
        self._trail: list[tuple[str, Widget, State]] = []
        self.drawing = Background(self.call_later, self._show_progress)
        self.working = Background(self.call_later, self._show_progress)
        self.fetcher = Fetcher(self.call_later, self._complain)
        self.lesson: LessonBar | None = None
        self.before_lesson: Workbench | None = None
        self._first_lesson = lesson, place
        self.recording = "lesson.txt"
        """The file that steps were last recorded in."""
        chosen = preferences.recall()
        theme = chosen.get("theme", "") if chosen.get("theme") in THEMES else "desk"
        self.look = Look(
            theme, bool(os.environ.get("TUI_IR_ASCII")) or chosen.get("glyphs") == "ascii"
        )
        for known in THEMES.values():
            self.register_theme(known)
        self.theme = theme

    @property
    def tab(self) -> Tab:
        """The tab in view. A tab is imported and built when it is first shown."""
        if self.tab_name not in self._tabs:
            module = import_module(f"tui_ir.tui.{self.tab_name}.tab")
            self._tabs[self.tab_name] = getattr(module, f"{self.tab_name.title()}Tab")()
        return self._tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        yield from (self.tab_bar, self.tab, self.system_bar, self.key_bar)

    async def on_mount(self) -> None:
        if not self.is_headless:
            self.set_timer(0.5, preload)
        staged, place = self._first_lesson
        if staged:
            await self.teach(staged, place)
            return
        self.update()
        first = self.tab.current
        if self.look.projected:
            self.tab.feature((), projected=True)
        self.tab.visit(first if isinstance(first, LineInput) else self.tab.current)
        self._announce_notes()

    def on_resize(self) -> None:
        """These two take more lines in a taller terminal."""
        self.call_later(self.system_bar.redraw)
        if self.lesson:
            self.call_later(self.lesson.on_resize)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.key_bar.clear_message()
            if self.look.projected:
                self.tab_bar.echo(event)
        await super().on_event(event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*[self.look] * (self.look != Look()), *super().get_line_filters()]

    def wear(self, look: Look) -> None:
        was_projected, self.look, self.theme = self.look.projected, look, look.theme
        if (look.projected != was_projected and not self.tab.featured) or not look.projected:
            for tab in sorted(self._tabs.values(), key=lambda tab: tab is self.tab):
                tab.feature((), look.projected)
        for widget in self.screen.query("*"):
            widget.refresh()
        self.tab_bar.redraw()

    async def _dispatch_action(self, namespace: DOMNode, action_name: str, params: Any) -> bool:
        """Any action may raise an `Error`, which becomes one line at the foot of the screen."""
        try:
            return await super()._dispatch_action(namespace, action_name, params)
        except Error as error:
            self._complain(error)
            return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        name = parameters[0] if action == "do" else action
        if name in ("quit", "save_handout"):
            return name == "quit" or not isinstance(self.screen, Prompt)
        unavailable = {
            "choose_topic": not self.workbench.topics,
            **dict.fromkeys(("choose_setting", "adjust", "type_system"), not self.tab.SHOWS_SYSTEM),
            **dict.fromkeys(("query", "show_help"), isinstance(self.focused, LineInput)),
            **dict.fromkeys(("step_lesson", "end_lesson"), self.lesson is None),
        }
        return len(self.screen_stack) == 1 and not unavailable.get(str(name))

    def action_do(self, command: str, *arguments: object) -> None:
        getattr(commands, command)(self, *arguments)

    def update(self) -> None:
        """Bring the screen into line with the workbench."""
        tab, workbench, state = self.tab, self.workbench, self.workbench.state
        self.system_bar.display = tab.SHOWS_SYSTEM

        def prepare() -> tuple[int | None, Any]:
            local = (
                workbench.collection if isinstance(workbench.collection, LocalCollection) else None
            )
            terms = None if local is None else len(local.searcher(state.system).scope.matrix.terms)
            return terms, tab.prepare(workbench, state)

        def show(prepared: tuple[int | None, Any]) -> None:
            self.shown = state
            self.key_bar.clear_progress()
            heading = (prepared[0], workbench.judgments.revision, state.own_grades)
            if self._heading != heading:
                self._heading, self.term_count = heading, prepared[0]
                self.tab_bar.redraw()
            tab.is_filled = True
            tab.show(prepared[1])

        if state.system != self.shown.system or self.system_bar.has_focus:
            self.system_bar.redraw()
        if self.lesson:
            self.lesson.redraw()
        self.drawing.run(prepare, show, self._recover)
        if not workbench.collection.has_postings and self.drawing.busy:
            self.set_timer(_PATIENCE_SECONDS, partial(self._show_waiting, self.shown))

    def _show_waiting(self, shown: State) -> None:
        if self.drawing.busy and self.shown is shown:
            self.key_bar.show_waiting(_("Waiting for the server"))

    def change(self, **changes: Any) -> None:
        self.workbench.change(**changes)
        self.update()

    def in_background(self, work: Callable[[], Any], deliver: Callable[[Any], object]) -> None:
        """Run long work that typing and moving must not replace."""

        def finish(result: Any) -> None:
            self.key_bar.clear_progress()
            deliver(result)

        self.working.run(work, finish, self._complain)

    def _show_progress(self, activity: str, fraction: float) -> None:
        if self.drawing.busy or self.working.busy:
            self.key_bar.show_progress(activity, fraction)

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, Error):
            raise error
        self.key_bar.say(str(error), is_error=True)

    def _recover(self, error: Exception | None = None) -> None:
        if self.workbench.state != self.shown:
            self.workbench.restore(self.shown)
            self.system_bar.redraw()
            self.update()
        if error:
            self._complain(error)

    def _announce_notes(self) -> None:
        if notes := self.workbench.notes:
            more = _(" (and {n} more: see i)", n=len(notes) - 1) if len(notes) > 1 else ""
            self.key_bar.say(notes[0] + more)

    def _mark_trail(self) -> None:
        self._trail.append((self.tab_name, self.tab.current, self.workbench.state))

    def follow(self, **changes: Any) -> None:
        """A change that Escape takes back."""
        self._mark_trail()
        self.change(**changes)

    def _can_show(self, tab_name: str) -> bool:
        return tab_name not in LOCAL_TABS or self.workbench.collection.has_postings

    def _check_tab(self, tab_name: str) -> None:
        if not self._can_show(tab_name):
            raise NeedsLocalIndex(LOCAL_TABS[tab_name])

    async def go(self, tab_name: str, pane: int | None = None, **changes: Any) -> None:
        """Follow a link to a tab. Escape comes back."""
        self._check_tab(tab_name)
        self._mark_trail()
        self.workbench.change(**changes)
        await self.action_show_tab(tab_name)
        if pane is not None:
            self.tab.visit(self.tab.panes[pane])

    def read(self, document: int, terms: list[tuple[AnyTerm, Ink]]) -> None:
        index = self.workbench.collection.index

        def open_reader() -> None:
            index.fields_of(document)
            self.push_screen(Overlay(Reader().read(index, document, terms)))

        self.fetcher.when_ready(open_reader)

    def show_sheet(self, title: str, lines_for: Callable[[int], Sequence[Block]]) -> None:
        self.push_screen(Overlay(Sheet(title, lines_for)))

    async def action_back(self) -> None:
        if self.working.busy or self.drawing.busy:
            self.working.cancel()
            self.drawing.cancel()
            self.key_bar.clear_progress()
            self._recover()
        elif self.tab.zoomed:
            self.action_zoom()
        elif self._trail:
            tab_name, pane, state = self._trail.pop()
            now = self.workbench.state
            # Going back is a move, and undoes no setting.
            self.workbench.restore(replace(state, system=now.system, compared=now.compared))
            await self.action_show_tab(tab_name)
            self.tab.visit(pane)
        elif self.workbench.state.document is not None:
            self.change(document=None)

    async def action_show_tab(self, name: str) -> None:
        self._check_tab(name)
        before, self.tab_name = self.tab, name
        if not self.tab.is_mounted:
            await self.screen_stack[0].mount(self.tab, after=self.tab_bar)
            if self.look.projected:
                self.tab.feature((), projected=True)
        before.display, self.tab.display = False, True
        self.tab_bar.redraw()
        self.update()
        self.action_return_to_tab()

    async def action_step_tab(self, steps: int) -> None:
        names = list(filter(self._can_show, TAB_TITLES))
        await self.action_show_tab(names[(names.index(self.tab_bar.active) + steps) % len(names)])

    def action_return_to_tab(self) -> None:
        self.tab.visit(self.tab.current)

    def action_step_pane(self, steps: int) -> None:
        self.tab.step(0 if self.system_bar.has_focus else steps)

    def action_zoom(self) -> None:
        self.tab.zoom(not self.tab.zoomed)
        self.tab.place_panes()

    async def action_query(self) -> None:
        await self.action_show_tab("search")
        self.tab.visit(self.tab.panes[0])

    def adopt(self, workbench: Workbench) -> None:
        self.take(workbench)
        if self._can_show(self.tab_name):
            self.update()
        else:
            self.call_later(self.action_show_tab, "search")
        self._announce_notes()

    def take(self, workbench: Workbench) -> None:
        self.drawing.cancel()
        self.workbench, self.shown, self._trail = workbench, workbench.state, []
        for bar in self.tab_bar, self.system_bar, self.key_bar:
            bar.redraw()

    @property
    def view(self) -> View:
        return View(self.workbench.state, self.tab_name, self.tab.featured)

    async def present(self, workbench: Workbench, view: View) -> None:
        workbench.restore(view.state)
        self.take(workbench)
        await self.action_show_tab(view.tab)
        self.tab.feature(view.panes, self.look.projected)

    async def teach(self, staged: "Staged", place: int = 0) -> None:
        await playing.start(self, staged, place)

    async def action_step_lesson(self, steps: int) -> None:
        if self.lesson:
            await self.lesson.step(steps)

    async def action_end_lesson(self) -> None:
        await playing.end(self)
