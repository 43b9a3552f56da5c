"""The two sides of a formula, evaluated: a term's weight in the query, and in each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array, find, kth_largest
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.formula import Constant, Expression, Symbol, qtf
from tui_ir.engine.scoring.statistics import QueryStatistics, Statistics, TermStatistics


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
        scope, index = term.scope, term.scope.index
        prepared = index.cache.get((expression.key, scope.key), _Prepared, expression, scope)
        statistics = TermStatistics(term, term.docs, term.tf.astype(np.float64))
        values = prepared.expression.evaluate(statistics)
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


class _Prepared:
    """A formula in which all that no term affects, such as BM25's `norm`, is worked out once."""

    def __init__(self, expression: Expression, scope: Scope) -> None:
        everywhere, self.nbytes = Statistics(scope, np.arange(scope.index.size)), 0

        def worked_out(part: Expression) -> Expression | None:
            inside = part.walk(into_aggregates=False)
            if any(isinstance(each, Symbol) and each.name in ("tf", "df", "cf") for each in inside):
                return None
            value = part.evaluate(everywhere)
            self.nbytes += np.size(value) * 8
            return _Tabulated(value) if np.ndim(value) else Constant("", value)

        self.expression = expression.rewritten(worked_out)


@dataclass(frozen=True, eq=False)
class _Tabulated(Expression):
    """A part of a formula that depends on the document alone, with its value in each."""

    values: Array

    def evaluate(self, statistics: Statistics) -> Any:  # type: ignore[override]
        return self.values.take(statistics.docs)
