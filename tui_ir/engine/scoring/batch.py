"""Many queries at once, as one product of their weights and the documents'.

It adds the same numbers as a search does, in the same order, so the scores are the same to the
last bit. All that no parameter can change is gathered once, which lets a curve follow a held key.
"""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, offsets_of, ranges
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query, by_rarity
from tui_ir.engine.scoring.formula import Expression
from tui_ir.engine.scoring.weights import Statistics, query_weights

# With more scores than this, searching query by query and pruning is the quicker way.
MAX_SCORES = 4_000_000


class Batch:
    def __init__(self, queries: Sequence[Query], scope: Scope) -> None:
        self._scope = scope
        self._entries = [
            sorted((entry for entry in query.terms if entry.term.df), key=by_rarity)
            for query in queries
        ]
        used = [entry.term for entries in self._entries for entry in entries]
        terms = list({term.key: term for term in used}.values())
        # The terms' posting lists, end to end.
        df = np.array([term.df for term in terms], np.intp)
        self._df = np.repeat(df, df)
        self._documents = np.concatenate([NOTHING, *(t.documents for t in terms)], dtype=np.intp)
        self._tf = np.concatenate([NOTHING, *(term.tf for term in terms)], dtype=np.float64)
        # For each use of a term by a query: its postings, and the scores that they add to.
        starts = dict(zip((term.key for term in terms), offsets_of(df).tolist(), strict=False))
        self._sizes = np.array([term.df for term in used], np.intp)
        self._postings = ranges(np.array([starts[t.key] for t in used], np.intp), self._sizes)
        rows = np.repeat(np.arange(len(queries)), list(map(len, self._entries)))
        self._cells = np.repeat(rows * scope.index.size, self._sizes)
        self._cells += self._documents.take(self._postings)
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
            each = (query_weights(expression, entries, self._scope) for entries in self._entries)
            factors = np.repeat(list(chain.from_iterable(each)), self._sizes)
            self._factors = expression.key, factors
        return factors

    def scores(self, query: Expression, document: Expression) -> Array:
        """A row for each query, with minus infinity for the documents that it does not match."""
        scores = self._unmatched.copy()
        if len(self._cells):
            statistics = Statistics(
                document, self._scope, self._documents, tf=self._tf, df=self._df
            )
            weights = np.broadcast_to(document.evaluate(statistics), self._tf.shape)
            shares = weights.take(self._postings) * self._query_weights(query)
            np.add.at(scores.reshape(-1), self._cells, shares)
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
