"""The one source of the numbers that formulas ask for: tf, df, N, lengths, norms and the rest."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array, blocks
from tui_ir.engine.index.inverted_index import BLOCK
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import QueryTerm
from tui_ir.engine.query.terms import Term
from tui_ir.engine.scoring.formula import Aggregate, Values
from tui_ir.errors import SettingError
from tui_ir.i18n import _
from tui_ir.plumbing import progress


class Statistics(dict[Any, Any]):
    """The statistics of a collection and of some `docs`, each fetched when a formula asks.

    `docs` is an array to rank and one number to explain, and the answers are arrays or numbers
    to match. The functions below add the statistics of postings.
    """

    __slots__ = ("docs", "scope")

    def __init__(self, scope: Scope, docs: Any = None, **known: Any) -> None:
        self.update(known)
        self.scope, self.docs = scope, docs

    def __missing__(self, name: str | Aggregate) -> Any:
        scope = self.scope
        match name:
            case "length":
                return scope.lengths.take(self.docs)
            case "N":
                return scope.index.collection_size
            # With no terms anywhere every length is 0, and any divisor will do.
            case "mean":
                return scope.mean_length or 1.0
            case "|C|":
                return scope.mean_length * scope.index.size or 1.0
            case "pivot":
                return len(scope.inverted_index.docs) / scope.index.size or 1.0
            case Aggregate():
                return per_document(name, scope).take(self.docs)
        raise SettingError(_("“{name}” is no statistic of this side of a formula", name=name))


class TermStatistics(Statistics):
    """The statistics of one term, with its `tf` in each of `docs`."""

    __slots__ = ("term",)

    def __init__(self, term: Term, docs: Any, tf: Any) -> None:
        self.term, self.scope, self.docs = term, term.scope, docs
        self["tf"], self["df"] = tf, term.collection_df

    def __missing__(self, name: str | Aggregate) -> Any:
        return collection_frequency(self.term) if name == "cf" else super().__missing__(name)


class PostingStatistics(Statistics):
    """The statistics of any postings. `terms` has each one's term, by its number in the index."""

    __slots__ = ("terms",)

    def __init__(self, scope: Scope, terms: Any, docs: Any, tf: Any) -> None:
        self.terms = terms
        super().__init__(scope, docs, tf=np.float64(1) * tf, df=scope.collection_df(terms))

    def __missing__(self, name: str | Aggregate) -> Any:
        if name != "cf":
            return super().__missing__(name)
        _require_every_posting(self.scope)
        return self.scope.inverted_index.cf[self.terms]

    @staticmethod
    def of_terms(scope: Scope, start: int, stop: int) -> "PostingStatistics":
        """All the postings of the terms `start` up to `stop`."""
        index = scope.inverted_index
        offsets = index.offsets[start : stop + 1]
        postings = slice(offsets[0], offsets[-1])
        terms = np.repeat(np.arange(start, stop), np.diff(offsets))
        return PostingStatistics(scope, terms, index.docs[postings], index.tf[postings])


_OF_QUERY_TERM: dict[Any, Callable[[QueryTerm], float]] = {
    "qtf": lambda entry: entry.count,
    "boost": lambda entry: entry.boost,
    "df": lambda entry: entry.term.collection_df,
    "cf": lambda entry: collection_frequency(entry.term),
    "|C|": lambda entry: Statistics(entry.term.scope)["|C|"],
    "R": lambda entry: entry.relevant[0],
    "r": lambda entry: entry.relevant[1],
}


class QueryStatistics(Statistics):
    """The statistics of a query, as arrays with a place for each of its `terms`."""

    __slots__ = ("terms",)

    def __init__(
        self, scope: Scope, terms: Sequence[QueryTerm], docs: Any = None, **known: Any
    ) -> None:
        super().__init__(scope, docs, **known)
        self.terms = terms

    def __missing__(self, name: str | Aggregate) -> Any:
        if isinstance(name, Aggregate) and name.of_query:
            each = name.each(self) + np.zeros(len(self.terms))
            self[name] = name.finish(name.combine.reduce(each)) if self.terms else 0.0
        elif read := _OF_QUERY_TERM.get(name):
            self[name] = np.array(list(map(read, self.terms)), np.float64)
        else:
            return super().__missing__(name)
        return self[name]

    def of(self, place: int) -> Values:
        """The same numbers for just one of the terms, to explain its weight."""
        return _OneQueryTerm(self, place)


class _OneQueryTerm(dict[Any, Any]):
    def __init__(self, whole: QueryStatistics, place: int) -> None:
        self._whole, self._place = whole, place

    def __missing__(self, name: str | Aggregate) -> Any:
        value = self._whole[name]
        return float(value[self._place]) if name in _OF_QUERY_TERM else value


def collection_frequency(term: Term) -> float:
    _require_every_posting(term.scope)
    return float(term.tf.sum(dtype=np.float64))


def _require_every_posting(scope: Scope) -> None:
    if scope.index.count_table and scope.index.count_table.df:
        raise SettingError(_("this model needs each term's cf, and the table states only its df"))


def per_document(aggregate: Aggregate, scope: Scope) -> Array:
    """An aggregate, such as the cosine norm, of every document's vector."""

    def derive() -> Array:
        combined = np.zeros(scope.index.size)
        for start, stop in blocks(scope.inverted_index.offsets, BLOCK):
            progress.report(
                _("Measuring document vectors"), start / len(scope.inverted_index.terms)
            )
            statistics = PostingStatistics.of_terms(scope, start, stop)
            aggregate.combine.at(combined, statistics.docs, aggregate.each(statistics))
        values = aggregate.finish(combined)
        # A document of stop words alone has no terms, yet a phrase can still find it.
        values[scope.lengths == 0] = 1
        return values

    cache, key = scope.index.cache, f"{aggregate.key} {scope.key}"
    return cache.get(key, lambda: cache.on_disk(key, derive, np.ndarray))
