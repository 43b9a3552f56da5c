"""From a query and a model to scores, and from a score back to its parts."""

from tui_ir.engine.scoring import formula
from tui_ir.engine.scoring.document_vector import Vector, vector
from tui_ir.engine.scoring.explanation import Contrast, Contribution, Equation, Explanation, Total
from tui_ir.engine.scoring.formula import (
    ONE,
    SPOKEN,
    Aggregate,
    Expression,
    Factor,
    Formula,
    is_exact,
    number,
    rounded,
    tf,
)
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import (
    PostingStatistics,
    Statistics,
    TermStatistics,
    per_document,
)

__all__ = [
    "ONE",
    "SPOKEN",
    "Aggregate",
    "Contrast",
    "Contribution",
    "Equation",
    "Explanation",
    "Expression",
    "Factor",
    "Formula",
    "FormulaScorer",
    "PostingStatistics",
    "Scorer",
    "Statistics",
    "TermStatistics",
    "Total",
    "Vector",
    "formula",
    "is_exact",
    "number",
    "per_document",
    "rounded",
    "tf",
    "vector",
]
