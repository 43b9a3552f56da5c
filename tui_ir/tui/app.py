"""What the keys that work everywhere do. `keys.py` binds them."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import events
from textual.filter import LineFilter

from tui_ir import i18n
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.engine import Passage, System
from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.plumbing import preferences
from tui_ir.render.text import harmless
from tui_ir.teaching.lessons.catalogue import in_this_language
from tui_ir.tui import opener, prompts
from tui_ir.tui.canvas import Canvas
from tui_ir.tui.dialogs import Overlay
from tui_ir.tui.help import open_help
from tui_ir.tui.keyboard import Effect, UserInput
from tui_ir.tui.keys import EVERYWHERE, TAB_TITLES, HasKeys
from tui_ir.tui.lesson.bar import LessonBar, LessonView, PlayLesson
from tui_ir.tui.lesson.recording import Recorder
from tui_ir.tui.lesson.scene import Scene
from tui_ir.tui.lesson.staging import StagedLesson, stage
from tui_ir.tui.line_input import LineInput
from tui_ir.tui.look import THEMES, Look
from tui_ir.tui.palette import open_palette
from tui_ir.tui.pane import Pane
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
from tui_ir.tui.window import Window
from tui_ir.tui.workbench.state import TabName
from tui_ir.tui.workbench.workbench import Workbench

_SETTLING_SECONDS = 0.5
_PRESENTERS_KEYS = ("pagedown", "pageup", "f6", "f7", "f8", "f9", "ctrl+s", "ctrl+t", "P")


class Explorer(Window, HasKeys, inherit_bindings=False):
    """The Textual app: a window with the keys that work everywhere, its look, and lessons."""

    NAME = N_("Everywhere")
    BINDINGS = EVERYWHERE
    RUNS_AHEAD = frozenset({"adjust", "show_tab", "step_tab", "step_lesson"})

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
        self.lesson: LessonView | None = None
        self._before_lesson: Workbench | None = None
        self._lesson_bar, self._recorder = LessonBar(), Recorder()
        self._opened: dict[Path, object] = {}
        """The stamp of each file that was opened elsewhere, as the index has it."""
        chosen = preferences.recall()
        self.look = Look(
            chosen["theme"] if chosen.get("theme") in THEMES else "desk",
            bool(os.environ.get("TUI_IR_ASCII")) or chosen.get("glyphs") == "ascii",
            self.no_color,
        )
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = self.look.theme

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

    async def perform(self, event: UserInput, effect: Effect) -> None:
        if isinstance(event, events.Key):
            is_presenting = self.lesson and event.key in _PRESENTERS_KEYS
            self.tab_bar.echo(event if self.look.projected and not is_presenting else None)
            if self.lesson and not is_presenting and len(self.screen_stack) == 1:
                self.lesson = replace(self.lesson, is_touched=True)
                self._show_bars()
        await super().perform(event, effect)

    async def carry_out(self, request: Request) -> None:
        if isinstance(request, PlayLesson):
            if not self.lesson:
                self._before_lesson = self.workbench
            await self._show_slide(LessonView(request.staged, request.number))
        elif isinstance(request, OpenPassage):
            self._open_elsewhere(request.passage)
        elif isinstance(request, CopyLocation):
            self.copy_to_clipboard(location := harmless(request.passage.location or ""))
            self.post_message(Say(_("copied {location}", location=location)))
        else:
            await super().carry_out(request)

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
        can_suspend = self._driver is not None and self._driver.can_suspend
        # Textual takes the terminal back only if no error passes through `suspend`.
        with self.suspend() if can_suspend else nullcontext(), self._reporting_errors():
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
        self.post_message(prompts.describe_source(self.workbench))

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

    # The look and the language

    @property
    def modes(self) -> tuple[tuple[str, str], ...]:
        bench = self.workbench
        in_force = {
            (_("projector"), "F8"): self.look.projected,
            ("ASCII", "^t"): self.look.ascii,
            (_("five panes"), "L"): self.tab_name == "search"
            and bench.is_own
            and not bench.state.previews,
        }
        return () if self.lesson else tuple(mode for mode, is_on in in_force.items() if is_on)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*[self.look] * (self.look != Look()), *super().get_line_filters()]

    def arrange_new_tab(self) -> None:
        self.tab.workbench = self.workbench
        if self.look.projected:
            self.tab.feature((), projected=True)

    def _redraw_all(self) -> None:
        self._show_heading()
        for widget in self.screen.query("*"):
            widget.refresh()
            if isinstance(widget, Canvas):
                widget.redraw()
            if isinstance(widget, Pane):
                widget.show_title()
        self.key_bar.show_zoomed(self.tab.zoomed)

    def action_switch_projector(self) -> None:
        names, was_projected = list(THEMES), self.look.projected
        self.theme = names[(names.index(self.look.theme) + 1) % len(names)]
        self.look = replace(self.look, theme=self.theme)
        preferences.remember(theme=self.theme)
        if not self.look.projected or not (was_projected or self.tab.featured):
            # The tab in view goes last, since each takes the focus as it is arranged.
            for tab in sorted(self.tabs.values(), key=lambda tab: tab is self.tab):
                tab.feature((), self.look.projected)
            self.tab_bar.echo(None)
        if self.lesson:
            omitted = self.lesson.slide.scene.shown(self.look.projected).omitted
            self.post_message(Change(omitted=omitted))
        self._redraw_all()

    def action_switch_ascii(self) -> None:
        self.look = replace(self.look, ascii=not self.look.ascii)
        preferences.remember(glyphs="ascii" if self.look.ascii else "unicode")
        self._redraw_all()

    def action_switch_language(self) -> None:
        language = next(code for code in i18n.LANGUAGES if code != i18n.language())
        preferences.remember(language=language)
        i18n.speak(language)
        self._redraw_all()
        self.update()
        if playing := self.lesson:
            translated = in_this_language(playing.staged.lesson)
            restage = partial(stage, translated, self.workbench)
            self.post_message(Work(restage, lambda staged: PlayLesson(staged, playing.number)))

    # Lessons

    @property
    def scene(self) -> Scene:
        return Scene(self.workbench.state, self.tab_name, self.tab.featured)

    def update(self) -> None:
        super().update()
        self._show_bars()

    def _show_bars(self) -> None:
        """A slide has only the bars that it asks for, until someone uses the keyboard on it."""
        hidden: frozenset[str] = frozenset()
        if lesson := self.lesson:
            scene, state = lesson.slide.scene, self.workbench.state
            lesson = replace(
                lesson,
                is_on_script=replace(state, omitted=frozenset()) == scene.state
                and self.tab_name == scene.tab,
                is_projected=self.look.projected,
            )
            self._lesson_bar.show(lesson)
            if not lesson.is_touched:
                hidden = state.omitted | ({"model"} if lesson.fills_screen else set())
        self.system_bar.display = self.tab.SHOWS_SYSTEM and "model" not in hidden
        self.tab_bar.display = not ("keys" in hidden and self.look.projected)
        self.key_bar.show_keys(self.tab_bar.display)

    async def _show_slide(self, lesson: LessonView) -> None:
        number = max(min(lesson.number, len(lesson.staged.slides) - 1), 0)
        self.lesson = LessonView(lesson.staged, number)
        slide = self.lesson.slide
        self.workbench.state = replace(self.workbench.state, omitted=frozenset())
        slide.workbench.state = slide.scene.shown(self.look.projected)
        self.use_workbench(slide.workbench)
        self._lesson_bar.display = True
        await self.show_tab(slide.scene.tab)
        self.tab.feature(slide.scene.panes, self.look.projected)
        self.key_bar.show_zoomed(self.tab.zoomed)

    async def action_step_lesson(self, steps: int) -> None:
        """A step of 0 returns to the script from wherever the class has wandered."""
        if self.lesson:
            await self._show_slide(replace(self.lesson, number=self.lesson.number + steps))

    async def action_end_lesson(self) -> None:
        """Give back what was open before the lesson, if anything was."""
        self.lesson, self._lesson_bar.display = None, False
        self.workbench.change(omitted=frozenset())
        self.tab.feature((), self.look.projected)
        if self._before_lesson:
            self.use_workbench(self._before_lesson)
        else:
            self.workbench.change(own_grades=True)
        await self.show_tab("learn")
