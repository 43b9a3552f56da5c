"""A lesson's caption, under the real panes, which the class may leave and return to."""

from dataclasses import dataclass

from tui_ir.i18n import _
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, span, spread
from tui_ir.teaching.lessons.captions import caption_lines
from tui_ir.tui.canvas import Canvas, indented
from tui_ir.tui.lesson.staging import Slide, StagedLesson
from tui_ir.tui.requests import Request

_MEASURE = 68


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
    is_projected: bool = False
    is_touched: bool = False
    """Whether a key other than the lesson's own has been pressed at this slide."""

    @property
    def fills_screen(self) -> bool:
        return self.slide.scene.is_text and self.is_on_script and not self.is_touched

    @property
    def slide(self) -> Slide:
        return self.staged.slides[self.number]


class LessonBar(Canvas[LessonView]):
    """The slide's title and caption, and the key that goes on."""

    def show(self, view: LessonView) -> None:
        super().show(view)
        width, height = self.app.size
        if view.fills_screen:
            # The tab keeps the focus and its keys, and gets next to no room.
            self.styles.height = "1000fr"
        else:
            lines = caption_lines(view.slide.caption, width - 2)
            self.styles.height = min(1 + len(lines), max(height // 3, 2))

    def on_resize(self) -> None:
        if self.has_view:
            self.show(self.view)

    def draw(self, width: int, height: int) -> list[Line]:
        view, slide, lesson = self.view, self.view.slide, self.view.staged.lesson
        title = span(f" {slide.step}/{len(lesson.steps)} ", CHOSEN)
        title += span(f" {slide.title}", KEY if slide.is_question else STRONG)
        heading = spread(title, self._keys() or span(f"{lesson.title} ", FAINT), width)
        if not view.fills_screen:
            return [heading, *indented(caption_lines(slide.caption, width - 2))]
        measure = min(width - 2, _MEASURE)
        lines = caption_lines(slide.caption, measure, spaced=True)
        if len(lines) >= height:
            lines = caption_lines(slide.caption, measure := width - 2)
        margin, above = span(" " * ((width - measure) // 2)), (height - 1 - len(lines)) * 2 // 5
        return [heading, *[[]] * above, *(margin + line for line in lines)]

    def _keys(self) -> Line:
        view, slide = self.view, self.view.slide
        keys = [("P", _("practise"))] if slide.practice else []
        if not view.is_on_script:
            keys.append(("F6", _("back to the lesson")))
        elif view.number == len(view.staged.slides) - 1:
            keys.append(("F7", _("end")))
        elif not (view.is_projected and view.number):
            keys.append((_("PgDn"), _("reveal") if slide.is_question else _("next")))
        return [s for key, name in keys for s in span(f" {key}", KEY) + span(f" {name} ", FAINT)]
