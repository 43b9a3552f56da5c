"""One step of a walk: its sentence, its picture, and what it was run on."""

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import Line, clip, paragraphs, span
from tui_ir.tui.pane import Pane
from tui_ir.walks.walk import Walk

_TRACK = 16
_LEAST_PICTURE = 9


class StagePane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.walk: Walk | None = None
        self._step = 0

    def show(self, walk: Walk, step: int, query: str) -> None:
        self.walk, self._step = walk, step
        self.entitle(span(walk.TITLE) + span(f" · {query}" if query.strip() else "", FAINT))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        walk, step, width = self.walk, self._step, width - 2
        if walk is None:
            return []
        self.position = _position(walk, step, width)
        lines = paragraphs([walk.sentence(step)], width, STRONG)
        # Room for the longest sentence keeps the picture still from step to step.
        longest = max(map(walk.sentence, range(len(walk))), key=len)
        top = max(len(paragraphs([longest], width)), len(lines))
        notes = paragraphs([" ".join(walk.notes)], width, FAINT) if walk.notes else []
        spare = height - top - _LEAST_PICTURE
        if len(notes) > max(spare, 1):
            notes = [clip(span(" ".join(walk.notes), FAINT), width)]
        top += spare > len(notes)
        room = max(height - top - len(notes), 0)
        lines += [[]] * (top - len(lines))
        lines += walk.draw(step, width, room)
        lines += [[]] * (top + room - len(lines))
        return [span(" ") + line for line in lines + notes]


def _position(walk: Walk, step: int, width: int) -> str:
    length = min(len(walk), _TRACK)
    here = round(step * (length - 1) / max(len(walk) - 1, 1))
    parts = [f"↑↓ {walk.knob.label}"] if walk.knob else []
    parts += ["━" * here + "●" + "┄" * (length - here - 1)] * (width >= 64)
    return "  ".join([*parts, _("step {n} of {total}", n=step + 1, total=len(walk))])
