"""A document as the vector space model sees it: its terms, each with its weight."""

from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.scoring.formula import Expression
from tui_ir.engine.scoring.statistics import PostingStatistics


class Vector(NamedTuple):
    """A document's terms, heaviest first."""

    terms: Array
    """The terms' numbers in the scope's inverted index."""
    tf: Array
    df: Array
    weights: Array

    @staticmethod
    def of(expression: Expression, scope: Scope, doc: int) -> "Vector":
        terms, tf = scope.vectors[doc]
        statistics = PostingStatistics(scope, terms, doc, tf)
        weights = np.broadcast_to(expression.evaluate(statistics), terms.shape)
        order = np.argsort(-weights, kind="stable")
        return Vector(terms[order], tf[order], statistics["df"][order], weights[order])
