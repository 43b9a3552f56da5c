"""The vector space model with distance in place of angle, to show why length misleads it."""

from tui_ir.engine.models.model import Model
from tui_ir.engine.models.tfidf import LOG, check_letters, smart_weight
from tui_ir.engine.parameters import Choice
from tui_ir.engine.scoring.formula import (
    Aggregate,
    Call,
    Factor,
    Formula,
    Symbol,
    qtf,
    term_sum,
    tf,
)
from tui_ir.i18n import N_


def _formula(smart: str, log: str) -> Formula:
    query, document = (
        smart_weight(smart[-3:], log, qtf, "|q|"),
        smart_weight(smart[:3], log, tf, "|d|"),
    )
    boosted = query * Symbol("boost")
    squares = Aggregate("q²", "sum", boosted * boosted, of_query=True) + Aggregate(
        "d²", "sum", document * document
    )
    # |q − d|² = |q|² + |d|² − 2 q·d, so only the shared terms need to be visited.
    distance = Factor("distance", Call("√", Call("max₀", squares - 2 * term_sum)))
    return Formula(query, document, finish=1 / (1 + distance))


MODEL = Model(
    "euclidean",
    N_("nearness of the vectors' tips, which length distorts"),
    (
        Choice(
            "smart",
            N_("SMART letters, document.query"),
            ("ntn.ntn", "nnn.nnn", "ntc.ntc"),
            check_letters,
        ),
        LOG,
    ),
    _formula,
)
