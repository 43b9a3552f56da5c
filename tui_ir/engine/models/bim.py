"""The binary independence model, with Robertson and Spärck Jones's weights."""

from math import log

from tui_ir.engine.models.model import Formula, Model
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.scoring.formula import ONE, Factor, N, Symbol, df, ln
from tui_ir.i18n import _

R = Symbol("R")
"""How many documents are known to be relevant: none, until feedback says."""
r = Symbol("r")
"""How many of those hold the term."""
n = Factor("n", df)

_in_relevant = Factor("p", (r + 0.5) / (R + 1))
_in_others = Factor("u", (n - r + 0.5) / (N - R + 1))
WEIGHT = ln(_in_relevant * (1 - _in_others) / (_in_others * (1 - _in_relevant)))
FORMULA = Formula(WEIGHT, ONE, shown=(N, n, R, r))


def even_odds(terms: list[QueryTerm], size: int) -> float | None:
    """The score at which the odds of relevance are 1.

    The log odds are the score plus what is the same for all documents: the prior odds, and
    the evidence of lacking every term.
    """
    relevant = terms[0].relevant[0]
    if not 0 < relevant < size:
        return None
    constant = log(relevant / (size - relevant))
    for entry in terms:
        known = {"N": size, "df": entry.term.df, "R": relevant, "r": entry.relevant[1]}
        constant += entry.boost * log(
            (1 - _in_relevant.evaluate(known)) / (1 - _in_others.evaluate(known))
        )
    return -constant


MODEL = Model("bim", _("the log odds of relevance, from which terms occur"), (), lambda: FORMULA)
