"""How the explorer is shown to a class: its look, its language and the lesson being played."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.filter import LineFilter

from tui_ir import i18n
from tui_ir.i18n import _
from tui_ir.plumbing import preferences
from tui_ir.teaching.lessons.catalogue import in_this_language
from tui_ir.tui.canvas import Canvas
from tui_ir.tui.keyboard import Effect, UserInput
from tui_ir.tui.lesson.bar import LessonBar, LessonView, PlayLesson
from tui_ir.tui.lesson.scene import PANES, Scene
from tui_ir.tui.lesson.staging import StagedLesson, stage
from tui_ir.tui.look import THEMES, Look
from tui_ir.tui.requests import Change, Request, Work
from tui_ir.tui.window import Window
from tui_ir.tui.workbench.state import TabName
from tui_ir.tui.workbench.workbench import Workbench

_PRESENTERS_KEYS = ("pagedown", "pageup", "f6", "f7", "f8", "f9", "ctrl+s", "ctrl+t", "P")


class Presenter(Window, inherit_bindings=False):
    """A window that has a look and a language, and that plays lessons."""

    def __init__(self, workbench: Workbench, tab_name: TabName) -> None:
        super().__init__(workbench, tab_name)
        self.lesson: LessonView | None = None
        self._before_lesson: Workbench | None = None
        self._lesson_bar = LessonBar()
        chosen = preferences.recall()
        self.look = Look(
            chosen["theme"] if chosen.get("theme") in THEMES else "desk",
            bool(os.environ.get("TUI_IR_ASCII")) or chosen.get("glyphs") == "ascii",
            self.no_color,
        )
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = self.look.theme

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
        else:
            await super().carry_out(request)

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
        self.tab.project(self.look.projected)

    def _redraw_all(self) -> None:
        self._show_heading()
        for widget in self.screen.query("*"):
            widget.refresh()
            if isinstance(widget, Canvas):
                widget.redraw()
        self.key_bar.show_zoomed(self.tab.zoomed)

    def action_switch_projector(self) -> None:
        names, was_projected = list(THEMES), self.look.projected
        self.theme = names[(names.index(self.look.theme) + 1) % len(names)]
        self.look = replace(self.look, theme=self.theme)
        preferences.remember(theme=self.theme)
        if self.look.projected != was_projected:
            for tab in self.tabs.values():
                tab.project(self.look.projected)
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
        if self.lesson:
            restage = partial(stage, in_this_language(self.lesson.staged.lesson), self.workbench)
            self.post_message(Work(restage, partial(self._go_on_with, self.lesson)))

    def _go_on_with(self, playing: LessonView, staged: StagedLesson) -> Request:
        """Once the class has taken the keyboard, only the caption changes."""
        if not playing.is_touched:
            return PlayLesson(staged, playing.number)
        number = min(playing.number, len(staged.slides) - 1)
        self.lesson = replace(playing, staged=staged, number=number)
        return Change()

    # Lessons

    @property
    def scene(self) -> Scene:
        panes = self.tab.featured if PANES.get(self.tab_name) else ()
        return Scene(self.workbench.state, self.tab_name, panes)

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
            if len(self.screen_stack) > 1:
                await self.pop_screen()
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
