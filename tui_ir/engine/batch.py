"""Many queries at once, as one product of their weights and the documents'.

It adds the same numbers as a search does, in the same order, so the scores are the same to the
last bit. All that no parameter can change is gathered once, which lets a curve follow a held key.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, offsets_of, ranges
from tui_ir.engine.formula import Expression
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query
from tui_ir.engine.weights import Statistics, query_statistics

# With more scores than this, searching query by query and pruning is the quicker way.
MAX_SCORES = 4_000_000


class Batch:
    def __init__(self, queries: Sequence[Query], scope: Scope) -> None:
        self._scope = scope
        self._entries = [[entry for entry in query.terms if entry.term.df] for query in queries]
        used = [entry.term for entries in self._entries for entry in entries]
        terms = list({term.key: term for term in used}.values())
        number = {term.key: n for n, term in enumerate(terms)}
        # One place for each use of a term by a query.
        self._term = np.array([number[term.key] for term in used], np.intp)
        self._query = np.repeat(np.arange(len(queries)), list(map(len, self._entries)))
        # The terms' posting lists, end to end.
        self._df = np.array([term.df for term in terms], np.intp)
        self._offsets = offsets_of(self._df)
        self._documents = np.concatenate([NOTHING, *(term.documents for term in terms)]).astype(
            np.intp
        )
        self._tf = np.concatenate([NOTHING, *(term.tf for term in terms)]).astype(np.float64)
        self._df_of_posting = np.repeat(self._df, self._df)
        self._unmatched = np.full((len(queries), scope.index.size), -np.inf)
        for row, query in zip(self._unmatched, queries, strict=True):
            row[query.matches] = 0
        self.matches = np.array([len(query.matches) for query in queries])
        self._factors: tuple[str, Array] = ("", NOTHING)

    @staticmethod
    def suits(queries: Sequence[Query], scope: Scope) -> bool:
        terms = [entry.term for query in queries for entry in query.terms]
        small = sum(term.df for term in terms) <= MAX_SCORES
        return small and all(term.scope.key == scope.key for term in terms)

    def _query_weights(self, expression: Expression) -> Array:
        key, factors = self._factors
        if key != expression.key:
            factors = np.array(
                [
                    float(expression.evaluate(statistics)) * entry.boost
                    for entries in self._entries
                    for entry, statistics in zip(
                        entries, query_statistics(expression, entries, self._scope), strict=True
                    )
                ]
            )
            self._factors = expression.key, factors
        return factors

    def scores(self, query: Expression, document: Expression) -> Array:
        """A row for each query, with minus infinity for the documents that it does not match."""
        scores = self._unmatched.copy()
        if not len(self._term):
            return scores
        statistics = Statistics(
            document, self._scope, self._documents, tf=self._tf, df=self._df_of_posting
        )
        weights = np.broadcast_to(document.evaluate(statistics), self._tf.shape)
        factors = self._query_weights(query)
        bounds = factors * np.maximum.reduceat(weights, self._offsets[:-1])[self._term]
        order = np.lexsort((-bounds, self._query))
        terms = self._term[order]
        postings = ranges(self._offsets[terms], self._df[terms])
        cells = np.repeat(self._query * self._scope.index.size, self._df[terms])
        cells += self._documents.take(postings)
        shares = weights.take(postings)
        if (factors != 1).any():
            shares *= np.repeat(factors[order], self._df[terms])
        np.add.at(scores.reshape(-1), cells, shares)
        return scores


def ranks_in(scores: Array, offsets: Array, documents: Array) -> Array:
    """The rank in row `r` of each of `documents[offsets[r]:offsets[r + 1]]`, or 0 if none."""
    size = scores.shape[1]
    row = np.repeat(np.arange(len(scores)), np.diff(offsets))
    own = np.where(documents < size, scores[row, np.minimum(documents, size - 1)], -np.inf)
    ordered = np.sort(scores)
    up_to = np.concatenate(
        [
            sorted_row.searchsorted(own[start:stop], "right")
            for sorted_row, (start, stop) in zip(ordered, pairwise(offsets.tolist()), strict=True)
        ]
    )
    ranks = (size + 1 - up_to) * (own > -np.inf)
    # Equal scores go in corpus order, so a tied document comes after its equals before it.
    for n in ((ranks > 0) & (up_to > 1) & (ordered[row, up_to - 2] == own)).nonzero()[0].tolist():
        ranks[n] += np.count_nonzero(scores[row[n], : documents[n]] == own[n])
    return ranks
