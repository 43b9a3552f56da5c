"""The menu of lessons, step-throughs and the recommender."""

from typing import NamedTuple

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, clip, span, wrap
from tui_ir.teaching.lessons.catalogue import bundled_lessons, find_lesson
from tui_ir.teaching.lessons.script import Lesson
from tui_ir.teaching.steps.registry import WALKS
from tui_ir.tui import playing, suggestions
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.pane import ListPane
from tui_ir.tui.tab import NARROW, Plan, Tab, columns
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_ABOUT_LINES = 4


class _Entry(NamedTuple):
    title: str
    summary: str


class _Menu(ListPane):
    BINDINGS = [Binding("enter", "open", _("start"), tooltip=_("start what is selected"))]

    def __init__(self, entries: list[_Entry]) -> None:
        super().__init__()
        self.entries, self.count = entries, len(entries)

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
    TITLE = _("Lessons")
    HELP = _("Page Down and Page Up step through a lesson. Try anything on the way; F6 returns.")

    def __init__(self) -> None:
        self.lessons: list[Lesson] = bundled_lessons()
        super().__init__([_Entry(lesson.title, lesson.summary) for lesson in self.lessons])

    def about(self, width: int, room: int) -> list[Line]:
        steps = self.lessons[self.cursor or 0].steps
        titles = [
            clip(span(f"{n:>2} ", FAINT) + span(step.title), width)
            for n, step in enumerate(steps, 1)
        ]
        summary = super().about(width, room)
        return [*summary, [], *titles] if len(summary) + len(titles) < room else summary

    def action_open(self) -> None:
        playing.play(self.explorer, self.lessons[self.cursor or 0])


class WalksPane(_Menu):
    TITLE = _("Step through")
    HELP = _("Algorithms one step at a time, on the open corpus and the current query.")

    def __init__(self) -> None:
        ratings = _Entry(
            _("Recommend from ratings"),
            _("A rating matrix to edit, with each prediction taken apart."),
        )
        super().__init__(
            [*(_Entry(_(walk.TITLE), _(walk.SUMMARY)) for walk in WALKS.values()), ratings]
        )

    async def action_open(self) -> None:
        if (cursor := self.cursor or 0) == len(WALKS):
            await self.explorer.go("recommend")
        else:
            await self.explorer.go("walk", walk=list(WALKS)[cursor], frame=0, knob=None)


class LearnTab(Tab):
    TITLE = _("Learn")
    SHOWS_SYSTEM = False
    BINDINGS = [
        Binding("left,right", "app.step_pane(1)", show=False),
        Binding("p", "app.do('work_exercise')", _("exercise")),
        Binding("l", "own_lesson", _("your lesson"), tooltip=_("play a lesson from a file")),
    ]

    def __init__(self) -> None:
        self.lessons, self.walks = LessonsPane(), WalksPane()
        super().__init__(self.lessons, self.walks)

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW:
            return {}
        left, right = columns(area, 0.5, 0.5)
        return {left: [self.lessons], right: [self.walks]}

    def prepare(self, workbench: Workbench, state: State) -> None:
        return None

    def show(self, prepared: None) -> None:
        """The menu is the same for every source."""

    def action_own_lesson(self) -> None:
        def accept(name: str) -> None:
            self.call_after_refresh(playing.play, self.explorer, find_lesson(name.strip()))

        self.app.push_screen(Prompt(_("Play the lesson in"), accept, suggest=suggestions.paths))
