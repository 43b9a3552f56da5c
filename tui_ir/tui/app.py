"""Wires the tabs, the bars and the workbench together."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget

from tui_ir import collection
from tui_ir.engine.query.terms import Term
from tui_ir.engine.system import System
from tui_ir.errors import Error
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.render.overview import overview_lines
from tui_ir.render.palette import Ink
from tui_ir.render.text import Line, paragraphs
from tui_ir.sources.layout import locate
from tui_ir.tui import suggestions
from tui_ir.tui.background import Background
from tui_ir.tui.bars import KeyBar, TabBar, key_name
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet
from tui_ir.tui.help import help_lines, own_bindings
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.reader import Reader
from tui_ir.tui.system_bar import SystemBar
from tui_ir.tui.tab import Tab
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench

THEME = Theme(
    name="tui-ir",
    primary="#56b4e9",
    foreground="#dfe3ea",
    background="#14171d",
    surface="#14171d",
    panel="#222834",
    variables={"border": "#56b4e9", "border-blurred": "#454c5a"},
)


class Explorer(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "Prompt LineInput, Overlay > Pane"
    TAB_TITLES = {
        "search": _("Search"),
        "index": _("Index"),
        "evaluate": _("Evaluate"),
        "judge": _("Judge"),
    }
    BINDINGS = [
        Binding("slash", "query", _("query"), tooltip=_("type a query")),
        Binding("m", "set('model')", _("model"), tooltip=_("change the model or its parameters")),
        Binding("a", "set('stemmer')", _("analysis"), tooltip=_("change stemming or stop words")),
        Binding("plus", "adjust(1)", _("raise the underlined setting"), False, "+"),
        Binding("minus", "adjust(-1)", _("lower the underlined setting"), False, "-"),
        Binding("equals_sign", "type_system", _("type a model as a SPEC"), False, "="),
        Binding(
            "t", "choose_topic", _("topic"), tooltip=_("choose one of the collection's topics")
        ),
        Binding(
            "z", "zoom", _("zoom"), tooltip=_("give this pane the whole screen, or give it back")
        ),
        Binding("o", "open_source", _("open"), tooltip=_("open another file, folder or corpus")),
        Binding("u", "undo(True)", _("undo a grade"), False),
        Binding("U", "undo(False)", _("redo a grade"), False),
        Binding("g", "own_grades", _("switch your grades off or on, over the collection's"), False),
        Binding("i", "about", _("what was made of this source"), False),
        *(
            Binding(f"f{number}", f"show_tab('{name}')", title, False, f"F{number}")
            for number, (name, title) in enumerate(TAB_TITLES.items(), 1)
        ),
        Binding("right_square_bracket", "step_tab(1)", _("next tab"), False, "]"),
        Binding("left_square_bracket", "step_tab(-1)", _("previous tab"), False, "["),
        Binding("tab", "step_pane(1)", _("next pane"), priority=True),
        Binding("shift+tab", "step_pane(-1)", _("previous pane"), False, priority=True),
        Binding("escape", "back", _("go back, or cancel long work"), False),
        Binding("ctrl+p", "command_palette", _("commands"), priority=True),
        Binding("q", "quit", _("quit"), False),
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("question_mark", "help", _("help")),
    ]

    def __init__(self, workbench: Workbench, tab_name: str = "search") -> None:
        super().__init__()
        self.workbench = workbench
        self.tab_name = tab_name
        self.term_count: int | None = None
        self._heading: object = None
        self.tab_bar, self.system_bar, self.key_bar = TabBar(), SystemBar(), KeyBar()
        self._tabs: dict[str, Tab] = {}
        self._shown = workbench.state
        """The last state that reached the screen: where cancelling, or an error, returns to."""
        self._trail: list[tuple[str, Widget, State]] = []
        self.drawing = Background(self.call_later, self._show_progress)
        self.working = Background(self.call_later, self._show_progress)
        self._progress_shown = False
        self.register_theme(THEME)
        self.theme = THEME.name

    @property
    def tab(self) -> Tab:
        """The tab in view. A tab is imported and built when it is first shown."""
        if self.tab_name not in self._tabs:
            module = import_module(f"tui_ir.tui.{self.tab_name}.tab")
            self._tabs[self.tab_name] = getattr(module, f"{self.tab_name.title()}Tab")()
        return self._tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        yield from (self.tab_bar, self.tab, self.system_bar, self.key_bar)

    def on_mount(self) -> None:
        self.update()
        self.action_return_to_tab()
        self._announce_notes()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and not self._progress_shown:
            self.key_bar.say("")
        await super().on_event(event)

    async def _dispatch_action(self, namespace: DOMNode, action_name: str, params: Any) -> bool:
        """Any action may raise an `Error`, which becomes one line at the foot of the screen."""
        try:
            return await super()._dispatch_action(namespace, action_name, params)
        except Error as error:
            self._complain(error)
            return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "choose_topic" and not self.workbench.topics:
            return False
        if action in ("set", "adjust", "type_system") and not self.tab.SHOWS_SYSTEM:
            return False
        if action in ("query", "help") and isinstance(self.focused, LineInput):
            return False
        return action == "quit" or len(self.screen_stack) == 1

    def update(self) -> None:
        """Bring the screen into line with the workbench."""
        tab, workbench, state = self.tab, self.workbench, self.workbench.state
        self.system_bar.display = tab.SHOWS_SYSTEM

        def prepare() -> tuple[int, Any]:
            scope = workbench.collection.searcher(state.system).scope
            return len(scope.matrix.terms), tab.prepare(workbench, state)

        def show(prepared: tuple[int, Any]) -> None:
            self._shown = state
            self._clear_progress()
            heading = (prepared[0], workbench.judgments.revision, state.own_grades)
            if self._heading != heading:
                self._heading, self.term_count = heading, prepared[0]
                self.tab_bar.redraw()
            tab.show(prepared[1])

        if state.system != self._shown.system or self.system_bar.has_focus:
            self.system_bar.redraw()
        self.drawing.run(prepare, show, self._recover)

    def change(self, **changes: Any) -> None:
        self.workbench.change(**changes)
        self.update()

    def in_background(self, work: Callable[[], Any], deliver: Callable[[Any], object]) -> None:
        """Run long work that typing and moving must not replace."""

        def finish(result: Any) -> None:
            self._clear_progress()
            deliver(result)

        self.working.run(work, finish, self._complain)

    def _show_progress(self, activity: str, fraction: float) -> None:
        if self.drawing.busy or self.working.busy:
            self._progress_shown = True
            self.key_bar.show_progress(activity, fraction)

    def _clear_progress(self) -> None:
        if self._progress_shown:
            self._progress_shown = False
            self.key_bar.say("")

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, Error):
            raise error
        self._progress_shown = False
        self.key_bar.say(str(error), is_error=True)

    def _recover(self, error: Exception | None = None) -> None:
        if self.workbench.state != self._shown:
            self.workbench.restore(self._shown)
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

    async def go(self, tab_name: str, pane: int | None = None, **changes: Any) -> None:
        """Follow a link to a tab. Escape comes back."""
        self._mark_trail()
        self.workbench.change(**changes)
        await self.action_show_tab(tab_name)
        if pane is not None:
            self.tab.visit(self.tab.panes[pane])

    def read(self, document: int, terms: list[tuple[Term, Ink]]) -> None:
        self.push_screen(Overlay(Reader().read(self.workbench.collection.index, document, terms)))

    def show_sheet(self, title: str, lines_for: Callable[[int], list[Line]]) -> None:
        self.push_screen(Overlay(Sheet(title, lines_for)))

    async def action_back(self) -> None:
        if self.working.busy or self.drawing.busy:
            self.working.cancel()
            self.drawing.cancel()
            self._clear_progress()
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
        before, self.tab_name = self.tab, name
        if not self.tab.is_mounted:
            await self.screen_stack[0].mount(self.tab, before=self.system_bar)
        before.display, self.tab.display = False, True
        self.tab_bar.redraw()
        self.update()
        self.action_return_to_tab()

    async def action_step_tab(self, steps: int) -> None:
        names = list(self.TAB_TITLES)
        await self.action_show_tab(names[(names.index(self.tab_name) + steps) % len(names)])

    def action_return_to_tab(self) -> None:
        self.tab.visit(self.tab.current)

    def action_step_pane(self, steps: int) -> None:
        self.tab.step(0 if self.system_bar.has_focus else steps)

    def action_zoom(self) -> None:
        self.tab.zoomed = not self.tab.zoomed
        self.tab.place_panes()

    async def action_query(self) -> None:
        await self.action_show_tab("search")
        self.tab.visit(self.tab.panes[0])

    def action_set(self, name: str) -> None:
        """Open the system bar at a setting; the same key again changes it."""
        if self.system_bar.has_focus and self.system_bar.chosen == name:
            self.action_adjust(1)
        self.system_bar.choose(name)
        self.system_bar.focus()

    def action_adjust(self, steps: int) -> None:
        self.workbench.adjust(self.system_bar.chosen, steps)
        self.system_bar.redraw()
        self.update()

    def action_type_system(self) -> None:
        def accept(spec: str) -> None:
            system = System.parse(spec)
            self.workbench.collection.searcher(system)
            self.change(system=system)

        title = _("Model, such as bm25:k1=1.5,stemmer=none")
        self.push_screen(
            Prompt(title, accept, str(self.workbench.state.system), suggestions.models)
        )

    def action_choose_topic(self) -> None:
        topics = self.workbench.topics

        def accept(topic_id: str) -> None:
            if topic_id not in topics:
                raise Error(_("no topic has these words"))
            self.workbench.open_topic(topic_id)
            self.change(examined=topic_id, judging=(topic_id, ""))

        suggest = partial(suggestions.topics, topics)
        self.push_screen(Prompt(_("Topic"), accept, suggest=suggest, pick_first=True))

    def ask_need(self, topic: Topic) -> None:
        def accept(need: str) -> None:
            self.workbench.judgments.describe(topic, need)
            self.update()

        title, hint = (
            _("The need behind topic {id}", id=topic.id),
            _("It guides the judges, and is never searched."),
        )
        self.push_screen(Prompt(title, accept, topic.need, hint=hint))

    def action_undo(self, back: bool) -> None:
        pair = self.workbench.grader.step(back)
        if pair is None:
            raise Error(_("nothing to undo") if back else _("nothing to redo"))
        if self.tab_name == "search":
            self.workbench.open_topic(pair[0])
        self.change(judging=pair, document=self.workbench.collection.index.find(pair[1]))

    def action_own_grades(self) -> None:
        self.change(own_grades=not self.workbench.state.own_grades)

    def action_open_source(self) -> None:
        judgments = self.workbench.judgments

        def load(source: str) -> Workbench:
            workbench = Workbench(collection.open(source), None, judgments.judge, judgments.path)
            workbench.results(workbench.state)
            return workbench

        def accept(source: str) -> None:
            locate(source.strip())
            self.call_after_refresh(self.in_background, partial(load, source.strip()), self._adopt)

        title = _("Open a file, a folder or a bundled corpus")
        self.push_screen(Prompt(title, accept, suggest=suggestions.sources))

    def _adopt(self, workbench: Workbench) -> None:
        self.drawing.cancel()
        self.workbench, self._shown, self._trail = workbench, workbench.state, []
        for bar in self.tab_bar, self.system_bar, self.key_bar:
            bar.redraw()
        self.update()
        self._announce_notes()

    def action_about(self) -> None:
        workbench = self.workbench
        searcher = workbench.collection.searcher(self._shown.system)

        def lines(width: int) -> list[Line]:
            facts = overview_lines(workbench.collection, searcher, width)
            skipped = [f"{name}: {why}" for name, why in workbench.collection.source.skipped]
            log = _("Your judgments go to {path}", path=workbench.judgments.path)
            return [*facts, [], *paragraphs([log, *workbench.notes, *skipped], width)]

        self.show_sheet(workbench.collection.name, lines)

    def action_help(self) -> None:
        tab = self.tab
        sections: list[Any] = [(_("Everywhere"), self), (tab.TITLE, tab)]
        sections += [(getattr(pane, "TITLE", ""), pane) for pane in tab.panes]
        sections += [(SystemBar.TITLE, SystemBar), (Reader.TITLE, Reader)]
        self.show_sheet(_("Help"), partial(help_lines, sections))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        async def run(node: Any, action: str) -> None:
            if node in self.tab.panes:
                self.tab.visit(node)
            await self.run_action(action, node)

        for node in (self.tab, *self.tab.panes, self):
            for binding in own_bindings(node):
                if (binding.show or node in (self, self.tab)) and "palette" not in binding.action:
                    text = binding.tooltip or binding.description
                    where = (
                        f" · {title}"
                        if node is not self and (title := getattr(node, "TITLE", ""))
                        else ""
                    )
                    action = partial(self.call_later, run, node, binding.action)
                    yield SystemCommand(
                        text[0].upper() + text[1:], key_name(binding) + where, action
                    )
