"""A model's formula written out in symbols: the score, and then each part that has a name."""

from tui_ir.engine.scoring.formula import ONE, Aggregate, Factor, Formula
from tui_ir.engine.scoring.names import spoken
from tui_ir.i18n import _


def definitions_of(formula: Formula) -> list[tuple[str, str]]:
    """Each name with what it stands for."""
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
