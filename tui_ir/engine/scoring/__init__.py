"""From a query and a model to scores, and from a score back to its parts."""

from tui_ir.engine.scoring.definitions import definitions_of
from tui_ir.engine.scoring.document_vector import Vector
from tui_ir.engine.scoring.explanation import Contrast, Contribution, Equation, Explanation, Total
from tui_ir.engine.scoring.formula import Aggregate, Expression, Formula, Symbol
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.formula_text import parse_formula
from tui_ir.engine.scoring.names import spoken
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import (
    TermStatistics,
    per_document,
)

__all__ = [
    "Aggregate",
    "Contrast",
    "Contribution",
    "Equation",
    "Explanation",
    "Expression",
    "Formula",
    "FormulaScorer",
    "Scorer",
    "Symbol",
    "TermStatistics",
    "Total",
    "Vector",
    "definitions_of",
    "parse_formula",
    "per_document",
    "spoken",
]
