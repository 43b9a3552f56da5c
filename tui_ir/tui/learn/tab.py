"""The menu of lessons, step-throughs, exercises and the recommender."""

from functools import cache, partial
from random import randrange
from typing import NamedTuple

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.i18n import N_, _, language
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, clip, span, wrap
from tui_ir.teaching.exercises.kinds import KINDS
from tui_ir.teaching.lessons.catalogue import bundled_lessons, find_lesson
from tui_ir.teaching.lessons.script import Lesson
from tui_ir.teaching.steps.registry import WALKS
from tui_ir.tui import suggestions
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.keys import letter
from tui_ir.tui.layout import NARROW, WIDE, Plan, columns, grid
from tui_ir.tui.learn.practice import Practice
from tui_ir.tui.lesson.bar import PlayLesson
from tui_ir.tui.lesson.staging import stage
from tui_ir.tui.pane import ListPane
from tui_ir.tui.requests import Errand, Follow, OpenDialog, Request
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_ABOUT_LINES = 4


def _play(lesson: Lesson) -> Request:
    return Errand(partial(stage, lesson), PlayLesson)


class _MenuLine(NamedTuple):
    """One line of a menu, and what is said of it."""

    title: str
    summary: str


class _Menu(ListPane[list[Lesson]]):
    """A numbered list, with a few lines about the selected entry under it."""

    BINDINGS = [Binding("enter", "open", N_("start"), tooltip=N_("start what is selected"))]

    def list_entries(self) -> list[_MenuLine]:
        raise NotImplementedError

    def show(self, view: list[Lesson]) -> None:
        super().show(view)
        self.entries = self.list_entries()
        self.show_items(len(self.entries), self.cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        return [
            clip(span(f"{n + 1:>2} ", FAINT) + span(self.entries[n].title), width) for n in visible
        ]

    def about(self, width: int, room: int) -> list[Line]:
        return wrap(span(self.entries[self.cursor or 0].summary, FAINT), width - 1)

    def footing(self, width: int, height: int) -> list[Line]:
        room = max(height - self.count, _ABOUT_LINES) if height > 10 else 0
        lines = [[], *self.about(width, room - 1)][:room]
        return lines + [[]] * (min(room, _ABOUT_LINES) - len(lines))


class LessonsPane(_Menu):
    """The bundled lessons."""

    NAME = N_("Lessons")
    HELP = N_("Page Down and Page Up step through a lesson. Try anything on the way; F6 returns.")

    def list_entries(self) -> list[_MenuLine]:
        return [_MenuLine(lesson.title, lesson.summary) for lesson in self.view]

    def about(self, width: int, room: int) -> list[Line]:
        steps = self.view[self.cursor or 0].steps
        titles = [
            clip(span(f"{n:>2} ", FAINT) + span(step.title), width)
            for n, step in enumerate(steps, 1)
        ]
        summary = super().about(width, room)
        return [*summary, [], *titles] if len(summary) + len(titles) < room else summary

    def action_open(self) -> None:
        self.send(_play(self.view[self.cursor or 0]))


class WalksPane(_Menu):
    """The step-throughs, and last the recommender."""

    NAME = N_("Step through")
    HELP = N_("Algorithms one step at a time, on the open corpus and the current query.")

    def list_entries(self) -> list[_MenuLine]:
        ratings = _MenuLine(
            _("Recommend from ratings"),
            _("A rating matrix to edit, with each prediction taken apart."),
        )
        return [*(_MenuLine(_(walk.TITLE), _(walk.SUMMARY)) for walk in WALKS.values()), ratings]

    def action_open(self) -> None:
        if (cursor := self.cursor or 0) == len(WALKS):
            self.send(Follow("recommend"))
        else:
            self.send(Follow("walk", walk=list(WALKS)[cursor], frame=0, knob=None))


class PracticePane(_Menu):
    """The kinds of exercise."""

    NAME = N_("Practice")
    HELP = N_("Work it by hand, and type each answer. The numbers are new each time.")

    def list_entries(self) -> list[_MenuLine]:
        return [_MenuLine(_(kind.title), _(self.HELP)) for kind in KINDS.values()]

    def action_open(self) -> None:
        self.send(OpenDialog(Practice(list(KINDS)[self.cursor or 0], randrange(10**9))))


class LearnTab(Tab[list[Lesson]]):
    """Three menus, which are the same for every source. Its view is the bundled lessons."""

    NAME = N_("Learn")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("left,right", "app.step_pane(1)", show=False),
        letter("P", "app.practise", show=True),
    ]
    KEYLESS = {"own_lesson": N_("play a lesson from a file")}

    def __init__(self) -> None:
        self.lessons, self.walks = LessonsPane("lessons"), WalksPane("walks")
        self.practice = PracticePane("practice")
        self._lessons_in = cache(bundled_lessons)
        super().__init__(self.lessons, self.walks, self.practice)

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW:
            return {}
        if area.width >= WIDE:
            return grid(area, [[self.lessons, self.walks, self.practice]])
        left, right = columns(area, 0.5, 0.5)
        return {left: [self.lessons], right: [self.walks, self.practice]}

    def prepare(self, workbench: Workbench, state: State, height: int) -> list[Lesson]:
        return self._lessons_in(language())

    def action_own_lesson(self) -> None:
        def accept(name: str) -> Request:
            return _play(find_lesson(name.strip()))

        self.send(OpenDialog(Prompt(_("Play the lesson in"), accept, suggest=suggestions.paths)))
