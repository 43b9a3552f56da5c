"""Jaccard's coefficient, on the query and the document as sets of terms."""

from tui_ir.engine.models.model import Model
from tui_ir.engine.scoring.formula import ONE, Aggregate, Call, Formula, Symbol, term_sum
from tui_ir.i18n import N_

_in_query, _in_document = Symbol("|Q|"), Aggregate("|D|", "sum", ONE)
# The floor only matters when boosts or phrases count for more than the terms that there are.
_FORMULA = Formula(ONE, ONE, finish=term_sum / Call("max₁", _in_query + _in_document - term_sum))

MODEL = Model("jaccard", N_("shared terms over the union of terms"), (), lambda: _FORMULA)
