"""A model's formula in symbols, and SMART's letters in words."""

from collections.abc import Iterable

from tui_ir.engine.models import in_words
from tui_ir.engine.scoring import Formula, definitions_of
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import Line, joined, span, width_of, wrap

_GAP = "   "


def _defined(name: str, text: str) -> Line:
    return span(name, STRONG) + span(" = ", FAINT) + span(text)


def definition_lines(found: list[tuple[str, str]], width: int) -> list[Line]:
    margin = max(len(name) for name, _text in found)
    return [
        line
        for name, text in found
        for line in wrap(_defined(name.rjust(margin), text), width, margin + 3)
    ]


def formula_lines(formula: Formula, width: int) -> list[Line]:
    return definition_lines(definitions_of(formula), width)


def packed_formula(formula: Formula, width: int) -> list[Line]:
    """A formula's definitions side by side, in as few lines as they fit."""
    return _packed((_defined(*definition) for definition in definitions_of(formula)), width)


def smart_lines(letters: str, width: int) -> list[Line]:
    sides = {_("document"): letters[:3], _("query"): letters[-3:]}
    return _packed(
        (
            span(f"{name}: ", FAINT) + span(" · ".join(in_words(side)))
            for name, side in sides.items()
        ),
        width,
    )


def _packed(items: Iterable[Line], width: int) -> list[Line]:
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + len(_GAP) + width_of(item) <= width:
            lines[-1] = joined(span(_GAP), [lines[-1], item])
        else:
            lines += wrap(item, width, 2)
    return lines
