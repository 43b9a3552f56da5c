"""Evaluates a model's formula: over whole posting lists to rank, over one entry to explain."""

from typing import Any

import numpy as np

from tui_ir import progress
from tui_ir.engine.arrays import Array, blocks, find
from tui_ir.engine.formula import Aggregate, Expression
from tui_ir.engine.index.matrix import BLOCK
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.i18n import _

# A term in more than this share of the documents also gets an array with a place for each.
DENSE_SHARE = 1 / 32


class Statistics(dict[str, Any]):
    """What a formula may ask about some entries of the matrix, fetched when it asks."""

    def __init__(
        self,
        expression: Expression,
        scope: Scope,
        documents: Any,
        term: Term | None = None,
        **known: Any,
    ) -> None:
        super().__init__(known)
        self.expression, self.scope, self.documents, self.term = expression, scope, documents, term

    def __missing__(self, name: str) -> Any:
        scope = self.scope
        if name == "N":
            return scope.index.size
        if name == "length":
            return scope.lengths.take(self.documents)
        if name == "mean":
            # With no terms anywhere, every length is 0 and any mean will do.
            return scope.mean_length or 1.0
        if name == "|C|":
            return (self.term.scope if self.term else scope).mean_length * scope.index.size or 1.0
        if name == "cf" and self.term:
            return float(self.term.tf.sum(dtype=np.float64))
        if name == "pivot":
            return len(scope.matrix.documents) / scope.index.size or 1.0
        return per_document(self.expression.aggregates[name], scope).take(self.documents)


def matrix_statistics(expression: Expression, scope: Scope, start: int, stop: int) -> Statistics:
    """The statistics of all the entries of the terms `start` to `stop`."""
    matrix = scope.matrix
    offsets = matrix.offsets[start : stop + 1]
    entries, df = slice(offsets[0], offsets[-1]), np.diff(offsets)
    tf = matrix.tf[entries].astype(np.float64)
    return Statistics(expression, scope, matrix.documents[entries], tf=tf, df=np.repeat(df, df))


def per_document(aggregate: Aggregate, scope: Scope) -> Array:
    """An aggregate, such as the cosine norm, of every document's vector."""

    def derive() -> Tree:
        combined = np.zeros(scope.index.size)
        for start, stop in blocks(scope.matrix.offsets, BLOCK):
            progress.report(_("Measuring document vectors"), start / len(scope.matrix.terms))
            statistics = matrix_statistics(aggregate.over, scope, start, stop)
            aggregate.combine.at(combined, statistics.documents, aggregate.each(statistics))
        values = aggregate.finish(combined)
        # A document of stop words alone has no terms, yet a phrase can still find it.
        values[scope.lengths == 0] = 1
        return {"values": values}

    cache, key = scope.index.cache, f"{aggregate.key} {scope.key}"
    return cache.get(key, lambda: cache.on_disk(key, derive)["values"])


class Weights:
    """One term's weight in each document that holds it, with the bounds that pruning needs."""

    __slots__ = ("_kth", "dense", "documents", "highest", "lowest", "nbytes", "values")

    def __init__(self, expression: Expression, term: Term) -> None:
        self.documents = documents = term.documents.astype(np.intp)
        statistics = Statistics(
            expression, term.scope, documents, term, tf=term.tf.astype(np.float64), df=term.df
        )
        values = expression.evaluate(statistics)
        self.values: Array = values if np.ndim(values) else np.full(term.df, float(values))
        self.highest = float(np.maximum.reduce(self.values))
        self.lowest = float(np.minimum.reduce(self.values))
        self._kth: dict[int, float] = {}
        self.dense: Array | None = None
        self.nbytes = 16 * term.df
        if term.df > term.scope.index.size * DENSE_SHARE:
            self.dense = np.zeros(term.scope.index.size)
            self.dense[documents] = self.values
            self.nbytes += self.dense.nbytes

    def kth(self, k: int) -> float:
        """The k-th largest weight, or 0 if there are fewer."""
        if k not in self._kth:
            self._kth[k] = float(np.partition(self.values, -k)[-k]) if k <= len(self.values) else 0
        return self._kth[k]

    def at(self, documents: Array) -> Array:
        """The weight in each of these sorted documents: 0 in those that lack the term."""
        if self.dense is not None:
            return self.dense.take(documents)
        if len(documents) <= len(self.documents):
            places, found = find(self.documents, documents)
            return self.values.take(places, mode="clip") * found
        places, found = find(documents, self.documents)
        values = np.zeros(len(documents))
        values[places[found]] = self.values[found]
        return values


def document_weights(expression: Expression, term: Term) -> Weights:
    return term.scope.index.cache.get((term.key, expression.key), Weights, expression, term)


_SIMPLEST = frozenset(("qtf", "1"))


def query_statistics(expression: Expression, terms: list[QueryTerm], scope: Scope) -> list[Tree]:
    """For each term of the query, what the query's side of a formula may ask."""
    if expression.symbols <= _SIMPLEST:
        return [{"qtf": entry.count} for entry in terms]
    rows: list[Tree] = [
        Statistics(
            expression,
            scope,
            None,
            entry.term,
            qtf=entry.count,
            df=entry.term.df,
            boost=entry.boost,
            R=entry.relevant[0],
            r=entry.relevant[1],
        )
        for entry in terms
    ]
    for name, aggregate in expression.aggregates.items():
        if aggregate.of_query and rows:
            value = aggregate.finish(aggregate.combine.reduce([aggregate.each(r) for r in rows]))
            for row in rows:
                row[name] = value
    return rows


def query_aggregates(expression: Expression, terms: list[QueryTerm], scope: Scope) -> Tree:
    """What an expression asks of the query as a whole."""
    names = [name for name, aggregate in expression.aggregates.items() if aggregate.of_query]
    rows = query_statistics(expression, terms, scope) if names else []
    return {name: rows[0][name] if rows else 0.0 for name in names}
