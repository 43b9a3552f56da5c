"""Plays a lesson: a caption under the real panes, which the class may leave and return to."""

from tui_ir.i18n import _
from tui_ir.render.palette import CHOSEN, FAINT, KEY, STRONG
from tui_ir.render.text import Line, span, spread, wrap
from tui_ir.teaching.lessons.staging import Beat, Staged
from tui_ir.tui.pane import Canvas


class LessonBar(Canvas):
    def __init__(self, staged: Staged, place: int = 0) -> None:
        super().__init__()
        self.staged, self.place = staged, place

    @property
    def beat(self) -> Beat:
        return self.staged.beats[self.place]

    @property
    def is_on_script(self) -> bool:
        view, explorer = self.beat.view, self.explorer
        return (explorer.workbench.state, explorer.tab_name) == (view.state, view.tab)

    async def step(self, steps: int) -> None:
        """With 0, return to the script from wherever the class has wandered."""
        self.place = max(min(self.place + steps, len(self.staged.beats) - 1), 0)
        self.on_resize()
        await self.explorer.present(self.beat.workbench, self.beat.view)

    def _caption(self, width: int) -> list[Line]:
        # Between backticks is something to type, or a name on the screen.
        pieces = self.beat.text.split("`")
        line = [s for n, piece in enumerate(pieces) for s in span(piece, KEY if n % 2 else None)]
        return wrap(line, width - 2) if self.beat.text else []

    def on_resize(self) -> None:
        size = self.app.size
        self.styles.height = min(1 + len(self._caption(size.width)), max(size.height // 3, 2))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        beat, lesson = self.beat, self.staged.lesson
        if not self.is_on_script:
            key, action = "F6", _("back to the lesson")
        elif self.place == len(self.staged.beats) - 1:
            key, action = "F7", _("end")
        else:
            key, action = _("PgDn"), _("reveal") if beat.is_question else _("next")
        title = span(f" {beat.step}/{len(lesson.steps)} ", CHOSEN) + span(
            f" {beat.title}", KEY if beat.is_question else STRONG
        )
        heading = spread(
            title + span(f" · {lesson.title}", FAINT),
            span(f" {key}", KEY) + span(f" {action} ", FAINT),
            width,
        )
        return [heading, *(span(" ") + line for line in self._caption(width))]
