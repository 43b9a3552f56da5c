"""A model's formula in symbols, and SMART's letters in words."""

from collections.abc import Iterable

from tui_ir.engine.models import in_words
from tui_ir.engine.scoring import ONE, Aggregate, Factor, Formula
from tui_ir.i18n import _
from tui_ir.render.names import spoken
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.text import Line, joined, span, width_of, wrap

_GAP = "   "


def definitions(formula: Formula) -> list[tuple[str, str]]:
    """The name and the definition of the score, and then of each named part."""
    parts = []
    if formula.document:
        sides = [side for side in (formula.query, formula.document) if side != ONE] or [ONE]
        # Brackets tell the query's weight from the document's.
        shown = [
            f"({side.show()})" if side.precedence < ONE.precedence else side.show()
            for side in sides
        ]
        parts.append(f"Σ {'·'.join(shown)}")
    parts += [spoken(formula.part.name)] if formula.part else []
    found = [(_("score"), " + ".join(parts))]
    if formula.finish:
        found = [(_("score"), formula.finish.show()), (_("sum"), " + ".join(parts))]
    for side in filter(None, (formula.finish, formula.document, formula.query, formula.part)):
        for part in side.walk():
            if isinstance(part, Factor):
                found.append((spoken(part.name), part.definition.show()))
            elif isinstance(part, Aggregate):
                found.append((part.show(), part.show_definition()))
    return list(dict.fromkeys(found))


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
    return definition_lines(definitions(formula), width)


def packed_formula(formula: Formula, width: int) -> list[Line]:
    """A formula's definitions side by side, in as few lines as they fit."""
    return _packed((_defined(*definition) for definition in definitions(formula)), width)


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
