"""Query likelihood: the score is ln P(query | document), smoothed with the collection."""

from collections.abc import Collection, Mapping

from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Number, Parameter, evenly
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
from tui_ir.engine.scoring.functions import AtLeastOne
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, show_value

_MU = Number(
    "mu",
    N_("how much of the collection's language is mixed in"),
    300,
    0.01,
    1e6,
    50,
    (25, 50, 100, 200, 300, 500, 750, 1000, 1500, 2000),
)
_LAMBDA = Number(
    "lambda",
    N_("above 0, Jelinek-Mercer smoothing with this share for the collection"),
    0,
    0,
    1,
    0.05,
    evenly(0.1, 0.9, 9),
)


def _parameters(settings: Mapping[str, Value], _taken: Collection[str]) -> tuple[Parameter, ...]:
    if "lambda" not in settings:
        return _MU, _LAMBDA
    if not _LAMBDA.parse(show_value(settings["lambda"])):
        raise SettingError(_("lambda must be above 0, or a missing word would score ln 0"))
    return (_LAMBDA,)


def _formula(**arguments: float) -> Formula:
    """Σ qtf·ln P(term | document), split so that absent terms need not be visited.

    A document gets what one with none of the terms would, and each term that it holds adds more.
    """
    words, background = qtf * Symbol("boost"), Factor("p", Symbol("cf") / Symbol("|C|"))
    if arguments["lambda"]:
        # Jelinek-Mercer: P = (1 − λ)·tf/length + λ·p
        share = Constant("λ", arguments["lambda"])
        document = ln(1 + (1 - share) * tf / (share * background * AtLeastOne(length)))
        unseen = ln(share)
    else:
        # Dirichlet: P = (tf + mu·p)/(length + mu)
        mu = Constant("mu", arguments["mu"])
        document, unseen = ln(1 + tf / (mu * background)), ln(mu / (length + mu))
    by_chance = Aggregate("Σln(p)", "sum", words * ln(background), of_query=True)
    size = Aggregate("Σqtf", "sum", words, of_query=True)
    return Formula(qtf, document, part=Factor("(smoothing)", by_chance + size * unseen))


MODEL = Model(
    "ql",
    N_("how likely the document's language is to produce the query"),
    (_MU, _LAMBDA),
    _formula,
    parameters_for=_parameters,
)
