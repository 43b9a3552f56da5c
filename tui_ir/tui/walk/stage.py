"""One step of a walk: its sentence, its picture, and what it was run on."""

from dataclasses import dataclass

from tui_ir.i18n import _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.palette import FAINT, RULE, STRONG
from tui_ir.render.text import Line, clip, cut, paragraphs, plain, span, wrap
from tui_ir.teaching.steps.walk import Walk
from tui_ir.tui.canvas import indented
from tui_ir.tui.pane import Pane

_TRACK = 16
_LEAST_PICTURE = 9
_TALL = 26


@dataclass(frozen=True)
class WalkView:
    """A step-through, at one of its steps."""

    walk: Walk
    step: int
    query: str
    is_captioned: bool
    """Whether a lesson's caption speaks in place of the step's own sentence."""


class StagePane(Pane[WalkView]):
    """A step's sentence over its picture."""

    def title(self) -> Line:
        query = self.view.query
        return span(_(self.view.walk.TITLE)) + span(f" · {query}" if query.strip() else "", FAINT)

    def exhibits(self) -> list[Exhibit]:
        return self.view.walk.exhibits(self.view.step)

    def draw(self, width: int, height: int) -> list[Line]:
        walk, step, width = self.view.walk, self.view.step, width - 2
        self.position = "" if self.view.is_captioned else _position(walk, step, width)
        if self.view.is_captioned:
            picture = walk.draw(step, width, height, as_slide=True)
            rows = [row for line in picture if (row := plain(line).rstrip())] or [""]
            left = min(len(row) - len(row.lstrip()) for row in rows)
            margin = span(" " * (1 + max(width - max(map(len, rows)) - left, 0) // 2))
            return [[]] * ((height - len(picture)) // 2) + [
                cut(margin + line, 0, width + 2) for line in picture
            ]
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
        trail = _trail(walk, step, width, top + room - len(lines) - 1) if height >= _TALL else []
        lines += [[]] * (top + room - len(lines) - len(trail))
        return indented(lines + trail + notes)


def _trail(walk: Walk, step: int, width: int, room: int) -> list[Line]:
    """The sentences of the steps before, as many of the latest as there is room for."""
    lines: list[Line] = []
    for earlier in reversed(range(step)):
        said = wrap(span(f"{earlier + 1:>2}  {walk.sentence(earlier)}", FAINT), width, 4)
        if len(lines) + len(said) >= room:
            break
        lines = said + lines
    return [span("─" * width, RULE), *lines] if lines else []


def _position(walk: Walk, step: int, width: int) -> str:
    length = min(len(walk), _TRACK)
    here = round(step * (length - 1) / max(len(walk) - 1, 1))
    parts = [f"↑↓ {walk.knob.label}"] if walk.knob else []
    parts += ["━" * here + "●" + "┄" * (length - here - 1)] * (width >= 64)
    return "  ".join([*parts, _("step {n} of {total}", n=step + 1, total=len(walk))])
