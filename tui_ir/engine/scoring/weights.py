"""Evaluates a model's formula: over whole posting lists to rank, over one entry to explain."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array, blocks, find, kth_largest
from tui_ir.engine.index.inverted_index import BLOCK
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.formula import Aggregate, Constant, Expression, Symbol, qtf
from tui_ir.i18n import _
from tui_ir.plumbing import progress

# A term in more than this share of the documents is looked up where others are read through.
COMMON_SHARE = 1 / 16

_OF_TERM = ("tf", "df", "cf")
_OF_ENTRY: dict[str, Callable[[QueryTerm], float]] = {
    "qtf": attrgetter("count"),
    "df": attrgetter("term.df"),
    "boost": attrgetter("boost"),
    "R": lambda entry: entry.relevant[0],
    "r": lambda entry: entry.relevant[1],
}


class Statistics(dict[str, Any]):
    """What a formula may ask about some entries of the matrix, fetched when it asks."""

    __slots__ = ("documents", "expression", "scope", "term")

    def __init__(
        self,
        expression: Expression,
        scope: Scope,
        documents: Any,
        term: Term | None = None,
        **known: Any,
    ) -> None:
        self.update(known)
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


@dataclass(frozen=True, eq=False)
class _Tabulated(Expression):
    """A part of a formula that depends on the document alone, with its value in each."""

    values: Array

    def evaluate(self, statistics: Statistics) -> Any:  # type: ignore[override]
        return self.values.take(statistics.documents)


class _Simplified:
    """A formula in which all that no term affects is worked out once, instead of for each term."""

    def __init__(self, expression: Expression, scope: Scope) -> None:
        self._everywhere = Statistics(expression, scope, np.arange(scope.index.size))
        self.nbytes = 0
        self.expression = expression.rewritten(self._worked_out)
        del self._everywhere

    def _worked_out(self, part: Expression) -> Expression | None:
        inside = part.walk(into_aggregates=False)
        if any(isinstance(each, Symbol) and each.name in _OF_TERM for each in inside):
            return None
        value = part.evaluate(self._everywhere)
        self.nbytes += np.size(value) * 8
        return _Tabulated(value) if np.ndim(value) else Constant("", value)


class Weights:
    """One term's weight in each document that holds it, with the bounds that pruning needs."""

    __slots__ = (
        "_cache", "_key", "_kth", "_size",
        "df", "documents", "highest", "is_common", "lowest", "nbytes", "values",
    )  # fmt: skip

    def __init__(self, expression: Expression, term: Term) -> None:
        scope, index, self.df = term.scope, term.scope.index, term.df
        self._cache, self._size = index.cache, index.size
        self._key = ("dense", term.key, expression.key)
        self.documents = term.documents
        statistics = Statistics(expression, scope, term.documents, term)
        statistics["tf"], statistics["df"] = term.tf.astype(np.float64), term.df
        simplified = index.cache.get((expression.key, scope.key), _Simplified, expression, scope)
        values = simplified.expression.evaluate(statistics)
        if not isinstance(values, np.ndarray):
            values = np.full(term.df, float(values))
        self.values: Array = values
        self.highest: float = values.item(values.argmax())
        self.lowest: float = values.item(values.argmin())
        self._kth: dict[int, float] = {}
        self.is_common = term.df > index.size * COMMON_SHARE
        self.nbytes = values.nbytes + term.nbytes

    def kth(self, k: int) -> float:
        """The k-th largest weight, or 0 if there are fewer."""
        if k not in self._kth:
            self._kth[k] = kth_largest(self.values, k) if k <= self.df else 0
        return self._kth[k]

    @property
    def dense(self) -> Array:
        """With a place for every document, which spares a common term its binary searches."""
        return self._cache.get(self._key, self._spread)

    def _spread(self) -> Array:
        dense = np.zeros(self._size)
        dense[self.documents] = self.values
        return dense

    def at(self, documents: Array) -> Array:
        """The weight in each of these sorted documents: 0 in those that lack the term."""
        if documents is self.documents:
            return self.values
        if self.is_common and len(documents) > 100:
            return self.dense.take(documents)
        if len(documents) <= self.df:
            places, found = find(self.documents, documents)
            return self.values.take(places, mode="clip") * found
        places, found = find(documents, self.documents)
        values = np.zeros(len(documents))
        values[places[found]] = self.values[found]
        return values


def document_weights(expression: Expression, term: Term) -> Weights:
    return term.scope.index.cache.get((term.key, expression.key), Weights, expression, term)


class _OfQuery(dict[str, Any]):
    """What the query's side of a formula may ask, as an array with a place for each term."""

    def __init__(self, expression: Expression, terms: list[QueryTerm], scope: Scope) -> None:
        self._expression, self._terms, self._scope = expression, terms, scope

    def __missing__(self, name: str) -> Any:
        expression, scope = self._expression, self._scope
        if name in _OF_ENTRY:
            value = np.array(list(map(_OF_ENTRY[name], self._terms)), np.float64)
        elif aggregate := expression.aggregates.get(name):
            each = aggregate.each(self) + np.zeros(len(self._terms))
            value = aggregate.finish(aggregate.combine.reduce(each))
        elif name in ("cf", "|C|"):
            value = np.array(
                [Statistics(expression, scope, None, e.term)[name] for e in self._terms]
            )
        else:
            value = Statistics(expression, scope, None)[name]
        self[name] = value
        return value


def query_weights(expression: Expression, terms: list[QueryTerm], scope: Scope) -> list[float]:
    """Each term's weight in the query. A boost comes after normalisation, which would cancel it."""
    if expression is qtf or not terms:
        return [entry.count * entry.boost for entry in terms]
    statistics = _OfQuery(expression, terms, scope)
    return (expression.evaluate(statistics) * statistics["boost"]).tolist()


def query_statistics(expression: Expression, terms: list[QueryTerm], scope: Scope) -> list[Tree]:
    """For each term of the query, what the query's side of a formula may ask."""
    whole = query_aggregates(expression, terms, scope)
    return [
        Statistics(
            expression,
            scope,
            None,
            entry.term,
            **{name: read(entry) for name, read in _OF_ENTRY.items()},
            **whole,
        )
        for entry in terms
    ]


def query_aggregates(expression: Expression, terms: list[QueryTerm], scope: Scope) -> Tree:
    """What an expression asks of the query as a whole."""
    statistics = _OfQuery(expression, terms, scope)
    names = [name for name, aggregate in expression.aggregates.items() if aggregate.of_query]
    return {name: statistics[name] if terms else 0.0 for name in names}
