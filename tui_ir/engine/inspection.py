"""Reads the index for people: posting lists with positions, and documents as vectors."""

from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.formula import Expression
from tui_ir.engine.scoring.weights import Statistics


class Posting(NamedTuple):
    id: str
    tf: float
    places: dict[str, list[int]]
    """For each field, which of its words (0, 1, 2 …) are the term."""

    @property
    def positions(self) -> list[int]:
        return [position for places in self.places.values() for position in places]


def posting(term: Term, entry: int) -> Posting:
    document, tf = int(term.documents[entry]), float(term.tf[entry])
    count = int(tf) if tf.is_integer() else tf
    return Posting(term.scope.index.id_of(document), count, term.places(document))


def postings_of(term: Term) -> list[Posting]:
    return [posting(term, entry) for entry in range(term.df)]


class Vector(NamedTuple):
    """A document's terms, heaviest first."""

    terms: Array
    """Their rows in the scope's matrix."""
    tf: Array
    df: Array
    weights: Array


def vector(expression: Expression, scope: Scope, document: int) -> Vector:
    terms, tf = scope.vectors[document]
    df = scope.matrix.offsets[terms + 1] - scope.matrix.offsets[terms]
    statistics = Statistics(expression, scope, document, tf=tf.astype(np.float64), df=df)
    if expression.uses("cf"):
        statistics["cf"] = scope.matrix.cf[terms]
    weights = np.broadcast_to(expression.evaluate(statistics), terms.shape)
    order = np.argsort(-weights, kind="stable")
    return Vector(terms[order], tf[order], df[order], weights[order])
