"""A lesson's caption, under the real panes, which the class may leave and return to."""

from dataclasses import dataclass

from tui_ir.i18n import _
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, span, spread, wrap
from tui_ir.tui.canvas import Canvas, indented
from tui_ir.tui.lesson.staging import Slide, StagedLesson
from tui_ir.tui.requests import Request


@dataclass
class PlayLesson(Request):
    """Play a lesson, from the slide that has this number."""

    staged: StagedLesson
    number: int = 0


@dataclass(frozen=True)
class LessonView:
    """Where a lesson that is playing has got to."""

    staged: StagedLesson
    number: int
    is_on_script: bool = True
    """Whether the screen is still as the slide left it."""

    @property
    def slide(self) -> Slide:
        return self.staged.slides[self.number]


class LessonBar(Canvas[LessonView]):
    """The slide's title and caption, and the key that goes on."""

    def show(self, view: LessonView) -> None:
        super().show(view)
        width, height = self.app.size
        self.styles.height = min(1 + len(self._caption(width)), max(height // 3, 2))

    def on_resize(self) -> None:
        if self.has_view:
            self.show(self.view)

    def _caption(self, width: int) -> list[Line]:
        # Text between backticks is something to type, or a name on the screen.
        pieces = self.view.slide.text.split("`")
        line = [s for n, piece in enumerate(pieces) for s in span(piece, KEY if n % 2 else None)]
        return wrap(line, width - 2) if self.view.slide.text else []

    def draw(self, width: int, height: int) -> list[Line]:
        view, slide, lesson = self.view, self.view.slide, self.view.staged.lesson
        if not view.is_on_script:
            key, action = "F6", _("back to the lesson")
        elif view.number == len(view.staged.slides) - 1:
            key, action = "F7", _("end")
        else:
            key, action = _("PgDn"), _("reveal") if slide.is_question else _("next")
        title = span(f" {slide.step}/{len(lesson.steps)} ", CHOSEN)
        title += span(f" {slide.title}", KEY if slide.is_question else STRONG)
        title += span(f" · {lesson.title}", FAINT)
        keys = span(" P", KEY) + span(" " + _("practise") + " ", STRONG) if slide.practice else []
        heading = spread(title, keys + span(f" {key}", KEY) + span(f" {action} ", FAINT), width)
        return [heading, *indented(self._caption(width))]
