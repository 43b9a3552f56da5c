"""Okapi BM25: a document's score is the sum, over the query's terms, of idf · saturation.

`tf`, `df` and `length` are symbols, so the arithmetic here builds an expression. `Weights`, in
`scoring/formula_scorer.py`, evaluates it over a posting list.
"""

import math

from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Choice, Number, evenly
from tui_ir.engine.scoring.formula import (
    Constant,
    Factor,
    Formula,
    N,
    df,
    length,
    ln,
    mean_length,
    qtf,
    tf,
)
from tui_ir.i18n import N_

IDF = {
    "lucene": ln(1 + (N - df + 0.5) / (df + 0.5)),
    "robertson": ln((N - df + 0.5) / (df + 0.5)),
    "plain": ln(N / df),
}


def _formula(k1: float, b: float, k3: float, idf: str) -> Formula:
    K1, B, K3 = Constant("k1", k1), Constant("b", b), Constant("k3", k3)
    length_norm = Factor("norm", 1 - B + B * length / mean_length)
    saturation = Factor("sat", tf * (K1 + 1) / (tf + K1 * length_norm))
    return Formula(
        query=qtf if k3 == math.inf else qtf * (K3 + 1) / (qtf + K3),
        document=Factor("idf", IDF[idf]) * saturation,
    )


MODEL = Model(
    "bm25",
    N_("rare terms weigh more, repeats saturate, long documents are discounted"),
    (
        Number("k1", N_("how slowly repeats saturate"), 1.2, 0, 100, 0.1, evenly(0.3, 3, 10)),
        Number("b", N_("how much length counts"), 0.75, 0, 1, 0.05, evenly(0, 1, 11)),
        Number(
            "k3",
            N_("how slowly repeated query words saturate"),
            math.inf,
            0,
            1000,
            1,
            evenly(0, 10, 11),
        ),
        Choice("idf", N_("which idf"), tuple(IDF)),
    ),
    _formula,
)
