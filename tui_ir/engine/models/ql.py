"""Query likelihood with Dirichlet smoothing: the score is ln P(query | document)."""

from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Number
from tui_ir.engine.scoring.formula import (
    Aggregate,
    Constant,
    Factor,
    Formula,
    Symbol,
    length,
    ln,
    qtf,
    tf,
)
from tui_ir.i18n import N_


def _formula(mu: float) -> Formula:
    MU, words = Constant("mu", mu), qtf * Symbol("boost")
    background = Factor("p", Symbol("cf") / Symbol("|C|"))
    # Σ qtf·ln((tf + mu·p)/(length + mu)), split into what any document of this length gets
    # and what each term that it holds adds, so that absent terms need not be visited.
    by_chance = Aggregate("Σln(p)", "sum", words * ln(background), of_query=True)
    size = Aggregate("Σqtf", "sum", words, of_query=True)
    return Formula(
        query=qtf,
        document=ln(1 + tf / (MU * background)),
        part=Factor("(smoothing)", by_chance + size * ln(MU / (length + MU))),
    )


MODEL = Model(
    "ql",
    N_("how likely the document's language is to produce the query"),
    (
        Number(
            "mu",
            N_("how much of the collection's language is mixed in"),
            300,
            0.01,
            1e6,
            50,
            (25, 50, 100, 200, 300, 500, 750, 1000, 1500, 2000),
        ),
    ),
    _formula,
)
