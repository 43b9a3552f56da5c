"""The binary independence model, with Robertson and Spärck Jones's weights."""

from math import log

from tui_ir.engine.models.model import Model
from tui_ir.engine.scoring.formula import ONE, Factor, Formula, N, Symbol, df, ln
from tui_ir.engine.scoring.statistics import QueryStatistics
from tui_ir.i18n import N_

R = Symbol("R")
"""How many documents are known to be relevant: none, until feedback says."""
r = Symbol("r")
"""How many of those hold the term."""
n = Factor("n", df)

_in_relevant = Factor("p", (r + 0.5) / (R + 1))
_in_others = Factor("u", (n - r + 0.5) / (N - R + 1))
RELEVANCE_WEIGHT = ln(_in_relevant * (1 - _in_others) / (_in_others * (1 - _in_relevant)))
FORMULA = Formula(RELEVANCE_WEIGHT, ONE, shown=(N, n, R, r))


def even_odds(statistics: QueryStatistics) -> float | None:
    """The score at which the odds of relevance are 1.

    The log odds are the score plus what is the same for all documents: the prior odds, and
    the evidence of lacking every term.
    """
    relevant, size = statistics["R"][0], statistics["N"]
    if not 0 < relevant < size:
        return None
    lacking = ln((1 - _in_relevant) / (1 - _in_others)).evaluate(statistics)
    return -(log(relevant / (size - relevant)) + float(lacking @ statistics["boost"]))


MODEL = Model("bim", N_("the log odds of relevance, from which terms occur"), (), lambda: FORMULA)
