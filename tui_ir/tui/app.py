"""What the keys that work everywhere do. `keys.py` binds them."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.engine import Passage, System
from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.render.text import harmless
from tui_ir.tui import opener, prompts
from tui_ir.tui.dialogs import Overlay
from tui_ir.tui.help import open_help
from tui_ir.tui.keys import EVERYWHERE, TAB_TITLES, HasKeys
from tui_ir.tui.lesson.bar import LessonView
from tui_ir.tui.lesson.recording import Recorder
from tui_ir.tui.lesson.staging import StagedLesson
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.palette import open_palette
from tui_ir.tui.presenter import Presenter
from tui_ir.tui.requests import (
    Change,
    CopyLocation,
    Follow,
    OpenDialog,
    OpenPassage,
    Request,
    Say,
    Work,
)
from tui_ir.tui.setting_editor import FORMULA, WORDS, SettingEditor
from tui_ir.tui.workbench.state import TabName
from tui_ir.tui.workbench.workbench import Workbench

_SETTLING_SECONDS = 0.5


class Explorer(Presenter, HasKeys, inherit_bindings=False):
    """The Textual app: a presenter with the keys that work everywhere."""

    NAME = N_("Everywhere")
    BINDINGS = EVERYWHERE
    RUNS_AHEAD = frozenset({"adjust", "show_tab", "step_tab", "step_lesson"})
    ACTS_ON_VIEW = frozenset(
        {"step_pane", "show_palette", "about", "save_handout", "record_step", "undo", "redo"}
    )

    def __init__(
        self,
        workbench: Workbench,
        tab_name: TabName = "search",
        lesson: StagedLesson | None = None,
        once_settled: Callable[[], object] | None = None,
    ) -> None:
        """`once_settled` is called when the first screen has been in view for a moment."""
        super().__init__(workbench, tab_name)
        self._first_lesson, self._once_settled = lesson, once_settled
        self._recorder = Recorder()
        self._opened: dict[Path, object] = {}
        """The stamp of each file that was opened elsewhere, as the index has it."""

    async def on_mount(self) -> None:
        if self._once_settled:
            self.set_timer(_SETTLING_SECONDS, self._once_settled)
        self._lesson_bar.display = False
        await self.mount(self._lesson_bar, before=self.key_bar)
        self.arrange_new_tab()
        if self._first_lesson:
            await self._show_slide(LessonView(self._first_lesson, 0))
        else:
            self.tab.visit(self.tab.pinned or self.tab.current)
            await self.show_tab(self.tab_name)
            self.announce_notes()
        self.keyboard.resume()

    async def carry_out(self, request: Request) -> None:
        if isinstance(request, OpenPassage):
            self._open_elsewhere(request.passage)
        elif isinstance(request, CopyLocation):
            self.copy_to_clipboard(location := harmless(request.passage.location or ""))
            self.post_message(Say(_("copied {location}", location=location)))
        else:
            await super().carry_out(request)

    def needs_view(self, action: str) -> bool:
        return action in self.ACTS_ON_VIEW

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "choose_topic":
                return bool(self.workbench.topics)
            case "choose_setting" | "adjust" | "type_system" | "edit_words" | "edit_formula":
                return self.tab.SHOWS_SYSTEM
            case "query" | "show_help":
                # While a line is typed, their keys are text.
                return not isinstance(self.focused, LineInput)
            case "step_lesson" | "end_lesson":
                return self.lesson is not None
        return True

    # Moving about

    async def action_show_tab(self, name: TabName) -> None:
        await self.show_tab(name)

    async def action_step_tab(self, steps: int) -> None:
        names = list(filter(self.workbench.has_tab, TAB_TITLES))
        await self.show_tab(names[(names.index(self.main_tab) + steps) % len(names)])

    def action_step_pane(self, steps: int) -> None:
        self.tab.step(0 if self.system_bar.has_focus else steps)

    def action_zoom(self) -> None:
        self.tab.zoomed = not self.tab.zoomed
        self.tab.place_panes()
        self.key_bar.show_zoomed(self.tab.zoomed)

    async def action_query(self) -> None:
        await self.show_tab("search")
        self.tab.visit(self.tab.stops[0])

    async def action_back(self) -> None:
        if self.tab.zoomed:
            self.action_zoom()
        elif not await self.go_back() and self.workbench.state.doc is not None:
            self.post_message(Change(doc=None))

    def action_leave(self) -> None:
        # In class, a question is easily typed without `/` first, and many begin with a q.
        if self.lesson:
            raise Error(_("/ types a query, F7 ends the lesson, and Ctrl+C quits"))
        self.exit()

    # The user's files

    def _open_elsewhere(self, passage: Passage) -> None:
        if passage.path:
            self._opened.setdefault(passage.path, opener.stamp_of(passage.path))
        with ExitStack() as suspended:
            with suppress(SuspendNotSupported):
                suspended.enter_context(self.suspend())
            # Textual takes the terminal back only if no error passes through `suspend`.
            with self._reporting_errors():
                opener.open_passage(passage)
        self._pick_up_edits()

    def on_app_focus(self) -> None:
        """An editor with a window of its own is still at work when its command has ended."""
        if self._stamps() != self._opened and not self.is_working:
            self._pick_up_edits()

    def _stamps(self) -> dict[Path, object]:
        return {path: opener.stamp_of(path) for path in self._opened}

    def _pick_up_edits(self) -> None:
        before, self._opened = self._opened, self._stamps()

        def use(workbench: Workbench) -> Request | None:
            if workbench is not self.workbench:
                if isinstance(self.screen, Overlay):
                    self.screen.dismiss()
                self.use_workbench(workbench)
                return Change().saying(_("your edit was picked up"))
            collection = workbench.collection
            is_stored = isinstance(collection, LocalCollection) and collection.source.is_stored
            if is_stored and before != self._opened:
                return Say(_("the file has changed; `tui-ir index` brings this index up to date"))
            return None

        self.post_message(Work(self.workbench.reopened, use))

    # The system and the grades

    def action_choose_setting(self, name: str) -> None:
        """Open the system bar at a setting. The same key again changes that setting."""
        bar = self.system_bar
        if name == "stemmer":
            with_postings(self.workbench.collection, _("analysis"))
        if bar.has_focus and bar.chosen == name:
            bar.action_adjust(1)
        bar.choose(name)
        bar.focus()

    def action_adjust(self, steps: int) -> None:
        self.system_bar.action_adjust(steps)

    async def action_edit_words(self) -> None:
        with_postings(self.workbench.collection, _("Synonyms"))
        await self._edit(self.workbench.state.system, WORDS)

    async def action_edit_formula(self) -> None:
        with_postings(self.workbench.collection, _("formula"))
        system = self.workbench.state.system
        await self._edit(
            system if system.name == "formula" else system.with_model("formula"), FORMULA
        )

    async def _edit(self, system: System, keys: tuple[str, str]) -> None:
        if keys[0] not in system.parameters:
            raise Error(_("{model} takes no synonyms", model=system.name))
        await self.mount(SettingEditor(self.workbench, system, keys), before=self.system_bar)

    def action_save_system(self) -> None:
        self.post_message(prompts.ask_to_save_system(self.workbench))

    def action_undo(self) -> None:
        self.workbench.undo(open_topic=self.tab_name == "search")
        self.update()

    def action_redo(self) -> None:
        self.workbench.undo(open_topic=self.tab_name == "search", back=False)
        self.update()

    def action_switch_own_grades(self) -> None:
        self.post_message(Change(own_grades=not self.workbench.state.own_grades))

    # Dialogs

    def action_type_system(self) -> None:
        self.post_message(prompts.ask_current_system(self.workbench))

    def action_choose_topic(self) -> None:
        self.post_message(prompts.ask_topic(self.workbench))

    def action_open_source(self) -> None:
        self.post_message(prompts.ask_source(self.workbench))

    def action_about(self) -> None:
        self.post_message(prompts.describe_source(self.workbench, self.tab.notes))

    def action_show_help(self) -> None:
        self.post_message(open_help(self.tab, self))

    def action_show_palette(self) -> None:
        self.post_message(open_palette(self.tab, self))

    def action_work_exercise(self) -> None:
        # This brings the plots, which the first screen does without.
        from tui_ir.tui.exercise import ask_exercise

        self.post_message(ask_exercise(self.workbench))

    def action_edit_counts(self) -> None:
        from tui_ir.tui.counts import ask_counts

        self.post_message(ask_counts(self.workbench))

    def action_practise(self) -> None:
        """Open the exercise of the lesson's step or, if it sets none, the menu of exercises."""
        from tui_ir.tui.learn.practice import Practice

        practice = self.lesson.slide.practice if self.lesson else None
        self.post_message(
            OpenDialog(Practice(*practice)) if practice else Follow("learn", "practice")
        )

    def action_save_handout(self) -> None:
        from tui_ir.tui.handouts import ask_handout

        self.post_message(ask_handout(self.screen, self.look))

    def action_record_step(self) -> None:
        self.post_message(self._recorder.ask(self.workbench, self.scene))
