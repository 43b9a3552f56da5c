"""The vector space model, with weights named by SMART's letters: `document.query`."""

import re
from functools import cache

from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Choice
from tui_ir.engine.scoring.formula import (
    ONE,
    Aggregate,
    Call,
    Expression,
    Factor,
    Formula,
    N,
    Symbol,
    df,
    mean_unique,
    qtf,
    tf,
)
from tui_ir.engine.scoring.functions import AtLeastOne
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _

_MEANINGS = (
    {
        "n": "tf",
        "l": N_("log tf"),
        "a": N_("augmented tf"),
        "b": N_("binary tf"),
        "L": N_("log tf over its mean"),
    },
    {"n": N_("no idf"), "t": "idf", "p": N_("probabilistic idf"), "s": N_("smoothed idf")},
    {"n": N_("no norm"), "c": N_("cosine"), "u": N_("pivoted norm")},
)
LETTERS = "".join(f"[{''.join(meanings)}]" for meanings in _MEANINGS)
LOGARITHMS = {"e": "ln", "10": "log₁₀", "2": "log₂"}
LOG = Choice("log", N_("base of the logarithms"), tuple(LOGARITHMS))
_PIVOT_SLOPE = 0.2


@cache
def smart_weight(letters: str, base: str, count: Symbol, norm_name: str) -> Expression:
    """The weight that three letters name: term frequency, document frequency, normalisation."""

    def log(argument: Expression) -> Expression:
        return Call(LOGARITHMS[base], argument)

    of_query = count is qtf
    wf, norm = ("qwf", "qnorm") if of_query else ("wf", "norm")
    unique = Aggregate("unique" + "_q" * of_query, "sum", ONE, of_query)
    mean_count = Aggregate(f"Σ{count.name}", "sum", count, of_query) / unique
    frequency = {
        "n": count,
        "l": Factor(wf, 1 + log(AtLeastOne(count))),
        "a": Factor(wf, 0.5 + 0.5 * count / Aggregate(f"max_{count.name}", "max", count, of_query)),
        "b": ONE,
        "L": Factor(wf, (1 + log(AtLeastOne(count))) / (1 + log(AtLeastOne(mean_count)))),
    }
    rarity = {
        "n": ONE,
        "t": Factor("idf", log(N / df)),
        "p": Factor("idf", log(Call("max₁", (N - df) / df))),
        # SMART has no letter for scikit-learn's idf.
        "s": Factor("idf", 1 + log((N + 1) / (df + 1))),
    }
    weight = frequency[letters[0]] * rarity[letters[1]]
    return {
        "n": weight,
        "c": weight / Aggregate(norm_name, "norm", weight, of_query),
        "u": weight / Factor(norm, (1 - _PIVOT_SLOPE) * mean_unique + _PIVOT_SLOPE * unique),
    }[letters[2]]


def document_weight(letters: str, base: str = "e") -> Expression:
    return smart_weight(letters, base, tf, "|d|")


def in_words(letters: str) -> list[str]:
    """What each of three letters stands for."""
    return [_(meanings[letter]) for meanings, letter in zip(_MEANINGS, letters, strict=True)]


def in_short(letters: str) -> str:
    """The same, less the letters that do nothing."""
    frequency, *others = in_words(letters)
    used = [word for word, letter in zip(others, letters[1:], strict=True) if letter != "n"]
    return "·".join([frequency, *used])


def check_letters(text: str) -> None:
    if not re.fullmatch(rf"{LETTERS}(\.{LETTERS})?", text):
        raise SettingError(
            _(
                "smart takes letters such as lnc.ltc: tf from n l a b L, idf from n t p s, "
                "normalisation from n c u; not “{text}”",
                text=text,
            )
        )


def _formula(smart: str, log: str) -> Formula:
    return Formula(
        query=smart_weight(smart[-3:], log, qtf, "|q|"),
        document=document_weight(smart[:3], log),
    )


MODEL = Model(
    "tfidf",
    N_("the cosine between vectors of tf·idf weights"),
    (
        Choice(
            "smart",
            N_("SMART letters, document.query"),
            (
                "ntc.ntc",
                "lnc.ltc",
                "ltc.ltc",
                "atc.atc",
                "Lnu.ltn",
                "ntn.bnn",
                "nnc.nnc",
                "nnn.nnn",
            ),
            check_letters,
        ),
        LOG,
    ),
    _formula,
)
