"""Many queries at once, as one product of their weights and the documents'.

It adds the same numbers as a search does, in the same order, so the scores are the same to the
last bit. All that no parameter can change is gathered once, which lets a curve follow a held key.
"""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import chain, compress, pairwise
from operator import is_not
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, offsets_of, ranges
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.query import Query
from tui_ir.engine.query.refinement import Refinement
from tui_ir.engine.scoring.formula import Expression, Formula
from tui_ir.engine.scoring.formula_scorer import query_weights, summing_order
from tui_ir.engine.scoring.statistics import Statistics, collection_frequency
from tui_ir.errors import QueryError

# With more scores than this, searching query by query and pruning is the quicker way.
MAX_SCORES = 4_000_000
# When more than this share of the queries change, all are gathered anew.
_WORTH_PATCHING = 1 / 3


def batch_of(
    texts: tuple[tuple[str, bool], ...],
    look_up: Callable[[str, bool], Query],
    scope: Scope,
    all_words: bool,
) -> "Batch | None":
    """The batch of some texts, each literal or not; None if they are better searched in turn."""

    def gathered() -> Batch | None:
        try:
            queries = [look_up(text, literal) for text, literal in texts]
        except QueryError:
            # Searched in turn, the query at fault can be named.
            return None
        return Batch(queries, scope) if _fit(queries, scope) else None

    if len(texts) < 2 or scope.index.count_table or len(texts) * scope.index.size > MAX_SCORES:
        return None
    # A query may say `today`.
    key = (texts, scope.key, all_words, date.today())
    return scope.index.cache.get(key, gathered)


def _fit(queries: Sequence[Query], scope: Scope) -> bool:
    terms = [entry.term for query in queries for entry in query.terms]
    is_small = sum(term.df for term in terms) <= MAX_SCORES
    return is_small and all(term.scope.key == scope.key for term in terms)


class Batch:
    """The postings of some queries' terms, laid out to be scored under any plain sum."""

    def __init__(self, queries: Sequence[Query], scope: Scope) -> None:
        self._queries, self._scope = queries, scope
        self._refined: _Refined | None = None
        self._entries = [summing_order(query.terms) for query in queries]
        used = [entry.term for entries in self._entries for entry in entries]
        terms = list({term.key: term for term in used}.values())
        # The terms' posting lists, end to end.
        df = np.array([term.df for term in terms], np.intp)
        docs = np.concatenate([NOTHING, *(term.docs for term in terms)], dtype=np.intp)
        tf = np.concatenate([NOTHING, *(term.tf for term in terms)], dtype=np.float64)
        cf = np.repeat(list(map(collection_frequency, terms)), df)
        self._statistics = Statistics(scope, docs, tf=tf, df=np.repeat(df, df), cf=cf)
        # For each use of a term by a query: its postings, and the scores that they add to.
        starts = dict(zip((term.key for term in terms), offsets_of(df).tolist(), strict=False))
        self._sizes = np.array([term.df for term in used], np.intp)
        self._postings = ranges(np.array([starts[t.key] for t in used], np.intp), self._sizes)
        rows = np.repeat(np.arange(len(queries)), list(map(len, self._entries)))
        self._cells = np.repeat(rows * scope.index.size, self._sizes)
        self._cells += docs.take(self._postings)
        self._unmatched = np.full((len(queries), scope.index.size), -np.inf)
        for row, query in zip(self._unmatched, queries, strict=True):
            row[query.matches] = 0
        self.nbytes = self._unmatched.nbytes + 8 * (4 * len(docs) + 3 * len(self._cells))
        self.totals = np.array([len(query.matches) for query in queries])
        self._factors: tuple[str, Array] = ("", NOTHING)

    def _query_weights(self, expression: Expression) -> Array:
        key, factors = self._factors
        if key != expression.key:
            each = (query_weights(expression, entries, self._scope) for entries in self._entries)
            factors = np.repeat(list(chain.from_iterable(each)), self._sizes)
            self._factors = expression.key, factors
        return factors

    def _scores(self, formula: Formula) -> Array:
        """A row for each query, with minus infinity for the documents that it does not match."""
        scores, statistics = self._unmatched.copy(), self._statistics
        if len(self._cells) and formula.document is not None:
            weights = np.broadcast_to(formula.document.evaluate(statistics), len(statistics.docs))
            shares = weights.take(self._postings) * self._query_weights(formula.query)
            np.add.at(scores.reshape(-1), self._cells, shares)
        return scores

    def ranks(self, formula: Formula, wanted: Sequence[Array]) -> Array:
        """The rank of each query's `wanted` documents, end to end; 0 for one that is no match."""
        return _ranks_in(self._scores(formula), wanted)

    def refined_ranks(
        self, refinement: Refinement, formula: Formula, wanted: Sequence[Array]
    ) -> tuple[Array, Array] | None:
        """The ranks and totals of the refined queries, or None if they do not fit a batch."""
        refined = self._refined
        if refined is None or refined.refinement != refinement:
            queries, base = (
                list(map(refinement.apply, self._queries)),
                refined.base if refined else self,
            )
            if not _fit(queries, self._scope):
                return None
            differs = np.array(list(map(is_not, queries, base._queries)))
            if differs.mean() > _WORTH_PATCHING:
                base, differs = Batch(queries, self._scope), np.zeros_like(differs)
            patch = Batch(list(compress(queries, differs)), self._scope)
            refined = self._refined = _Refined(refinement, base, differs, patch)
        _refinement, base, differs, patch = refined
        ranks, totals = base.ranks(formula, wanted), base.totals.copy()
        if differs.any():
            places = differs.repeat(list(map(len, wanted)))
            ranks[places] = patch.ranks(formula, list(compress(wanted, differs)))
            totals[differs] = patch.totals
        return ranks, totals


class _Refined(NamedTuple):
    """Refined queries as a batch that was gathered earlier, and a patch of those that differ."""

    refinement: Refinement
    base: Batch
    differs: Array
    patch: Batch


def _ranks_in(scores: Array, wanted: Sequence[Array]) -> Array:
    size, documents, sizes = scores.shape[1], np.concatenate(wanted), list(map(len, wanted))
    row, offsets = np.repeat(np.arange(len(scores)), sizes), offsets_of(sizes)
    # A wanted document that the index lacks has a number past its end.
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
