"""Scores by a model's formula. This is where BM25, TF-IDF and their kind are summed.

A search for the first k hits usually adds the same weights in `maxscore.py`, which skips some.
"""

from collections.abc import Sequence

import numpy as np

from tui_ir.engine.arrays import Array, find, kth_largest
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query, QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.breakdown import Breakdown
from tui_ir.engine.scoring.explanation import Contribution
from tui_ir.engine.scoring.formula import Expression, Formula, qtf
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.statistics import QueryStatistics, TermStatistics
from tui_ir.engine.scoring.tabulated import tabulated

# With more than this share of the documents to score, posting lists are read from end to end.
_WORTH_READING_THROUGH = 1 / 64


class FormulaScorer(Scorer):
    """score = Σ query weight · document weight, over the terms that the two share."""

    def __init__(self, formula: Formula, query: Query, scope: Scope) -> None:
        self.formula, self.query, self.scope = formula, query, scope
        self.ranked = formula.document is not None
        self._terms = summing_order(query.terms)
        self.term_weights = weights_of(formula, self._terms, scope)

    def score(self, docs: Array) -> Array:
        sums = self._sums(docs)
        if self.formula.is_plain_sum:
            return sums
        statistics = self._statistics(docs)
        if self.formula.part is not None:
            sums += self.formula.part.evaluate(statistics)
        statistics["sum"] = sums
        return sums if self.formula.finish is None else self.formula.finish.evaluate(statistics)

    def _sums(self, docs: Array) -> Array:
        size = self.scope.index.size
        if len(docs) > size * _WORTH_READING_THROUGH and len(self.term_weights) > 1:
            # Term at a time: each posting adds its product to its document's accumulator.
            accumulators = np.zeros(size)
            for query_weight, weights in self.term_weights:
                np.add.at(accumulators, weights.docs, query_weight * weights.values)
            return accumulators.take(docs)
        # A few documents are sooner looked up in each posting list.
        sums = np.zeros(len(docs))
        for query_weight, weights in self.term_weights:
            sums += query_weight * weights.at(docs)
        return sums

    def _statistics(self, docs: Array | int) -> QueryStatistics:
        return QueryStatistics(self.scope, self._terms, docs, **{"|Q|": len(self.query.terms)})

    def has_match(self, doc: int) -> bool:
        # Asking each clause about one document is cheaper than listing all the matches.
        return self.query.clause is not None and self.query.clause.matches(doc)

    def shares(self, docs: Array) -> list[dict[str, float]]:
        if not self.formula.is_plain_sum:
            return super().shares(docs)
        shares: list[dict[str, float]] = [{} for _doc in docs]
        term_weights = dict(zip(self._terms, self.term_weights, strict=True))
        for entry in filter(term_weights.__contains__, self.query.terms):
            query_weight, weights = term_weights[entry]
            places, found = find(weights.docs, docs)
            values = weights.values[places[found]] * query_weight
            for row, share in zip(found.nonzero()[0].tolist(), values.tolist(), strict=True):
                shares[row][entry.term.label] = share
        return shares

    def rows(self, doc: int) -> list[Contribution]:
        term_weights = [
            (query_weight, weights.values) for query_weight, weights in self.term_weights
        ]
        return Breakdown(self.formula, self._statistics(doc), term_weights).rows(self.query.terms)


def weights_of(
    formula: Formula, terms: Sequence[QueryTerm], scope: Scope
) -> list[tuple[float, "Weights"]]:
    """For each term, its weight in the query and its weights in the documents."""
    if formula.document is None:
        return []
    in_documents = [document_weights(formula.document, entry.term) for entry in terms]
    return list(zip(query_weights(formula.query, terms, scope), in_documents, strict=True))


def query_weights(expression: Expression, terms: Sequence[QueryTerm], scope: Scope) -> list[float]:
    """Each term's weight in the query. A boost comes after normalisation, which would cancel it."""
    if expression is qtf or not terms:
        return [entry.count * entry.boost for entry in terms]
    statistics = QueryStatistics(scope, terms)
    return (expression.evaluate(statistics) * statistics["boost"]).tolist()


def document_weights(expression: Expression, term: Term) -> "Weights":
    return term.scope.index.cache.get((term.key, expression.key), Weights, expression, term)


def summing_order(terms: Sequence[QueryTerm]) -> list[QueryTerm]:
    """The terms that some document has, rarest first.

    A floating-point sum depends on its order. Every way of ranking adds in this one, so a
    document's score is the same to the last bit whatever `k` is.
    """
    known = [entry for entry in terms if entry.term.collection_df]
    return sorted(known, key=lambda entry: entry.term.df)


class Weights:
    """One term's weight in each document that holds it, with the bounds that pruning needs."""

    __slots__ = ("_kth", "df", "docs", "highest", "lowest", "nbytes", "values")

    def __init__(self, expression: Expression, term: Term) -> None:
        statistics = TermStatistics(term, term.docs, term.tf.astype(np.float64))
        values = tabulated(expression, term.scope).evaluate(statistics)
        if not isinstance(values, np.ndarray):
            values = np.full(term.df, float(values))
        self.docs, self.df = term.docs, term.df
        self.values: Array = values
        self.highest: float = values.item(values.argmax()) if self.df else 0.0
        self.lowest: float = values.item(values.argmin()) if self.df else 0.0
        self.nbytes = values.nbytes + term.nbytes
        self._kth: dict[int, float] = {}

    def at(self, docs: Array) -> Array:
        """The weight in each of these sorted documents: 0 in those that lack the term."""
        if docs is self.docs:
            return self.values
        if 0 < len(docs) <= self.df:
            places, found = find(self.docs, docs)
            return self.values.take(places, mode="clip") * found
        places, found = find(docs, self.docs)
        values = np.zeros(len(docs))
        values[places[found]] = self.values[found]
        return values

    def kth(self, k: int) -> float:
        """The k-th largest weight, or 0 if there are fewer."""
        if k not in self._kth:
            self._kth[k] = kth_largest(self.values, k) if k <= self.df else 0
        return self._kth[k]
