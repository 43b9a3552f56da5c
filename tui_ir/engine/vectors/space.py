"""Documents as points and a query as another: ranking is by the cosine, and exact."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.explanation import Contribution
from tui_ir.engine.scoring.scorer import Scorer


def lengths_of(points: Array) -> Array:
    """Infinite for a point at the origin, which then has a cosine of 0 with everything."""
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points), dtype=np.float64)
    return np.where(lengths > 1e-6, lengths, np.inf)


class Space:
    """The documents as points, one row each."""

    def __init__(self, docs: Array) -> None:
        self.documents, self.lengths = docs, lengths_of(docs)

    def direction(self, doc: int) -> Array:
        return self.documents[doc] / self.lengths[doc]

    def on_axes(self, points: Array) -> Array:
        """The points on the axes that say most about the documents, the strongest axis first."""
        return points


class CosineScorer(Scorer):
    """Scores a document by the cosine of its point and the query's."""

    space: Space
    point: Array
    """The query, normalised. It is a sum of parts, so its product with a document is one too."""

    @cached_property
    def matches(self) -> Array:
        """A document need share no loose word with the query: only constraints keep it out."""
        query = self.query
        if not (query.is_loose and any(self.reads_any_word or e.term.df for e in query.terms)):
            return query.matches
        constraint = query.constraint
        return constraint.docs if constraint else np.arange(query.size, dtype=np.uint32)

    @cached_property
    def _scores(self) -> Array:
        points = self.space.documents
        # Rounding makes equal documents tie, wherever in the product they fall.
        return np.round(points @ self.point.astype(points.dtype) / self.space.lengths, 12) + 0.0

    def score(self, docs: Array) -> Array:
        return self._scores.take(docs)


class MovedScorer(CosineScorer):
    """Rocchio's formula on points: the query is scaled, and each document pulls it its own way."""

    def __init__(self, first: CosineScorer, alpha: float, pulls: Mapping[int, float]) -> None:
        self._first, self._alpha = first, alpha
        self.query, self.scope, self.space = first.query, first.scope, first.space
        self.reads_any_word, self.notes = first.reads_any_word, first.notes
        self.insights = first.insights
        self._pull = np.array([*pulls.values()]) @ np.array([*map(self.space.direction, pulls)])
        self.point = alpha * first.point + self._pull

    @property
    def labels(self) -> list[str]:
        return [*self._first.labels, "(feedback)"]

    def rows(self, doc: int) -> list[Contribution]:
        def scaled(row: Contribution) -> Contribution:
            if row.share is None:
                return row
            columns = row.columns | {"alpha": self._alpha}
            return replace(row, share=row.share * self._alpha, columns=columns)

        pull = Contribution("(feedback)", float(self._pull @ self.space.direction(doc)))
        return [*map(scaled, self._first.rows(doc)), pull]


def counts_of(term: Term, doc: int) -> dict[str, float | None]:
    """A term's counts decide nothing here, and are shown so that this can be seen."""
    place = index_of(term.docs, doc)
    return {"tf": 0 if place is None else float(term.tf[place]), "df": term.collection_df}
