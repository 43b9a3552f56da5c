"""Collaborative filtering. User and item neighbours are one method, on a matrix or its transpose.

A *row* is what has neighbours, and a *column* is where they are asked for their rating.
Similarities are computed a block of rows at a time and not kept, so memory follows the ratings.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tui_ir.engine.arrays import Array, blocks, offsets_of, ranges
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.parallel import in_parallel
from tui_ir.recommend.prediction import Addend, Predictor
from tui_ir.recommend.ratings import Ratings

_SIMILARITIES_AT_ONCE = 1 << 18
_CANDIDATES_AT_ONCE = 1 << 17
# Where the true product is 0, rounding leaves a trace that would make a neighbour.
_NOISE = 1e-12


class _Nearest(NamedTuple):
    """The neighbours of some pairs, an entry each."""

    pair: Array
    entry: Array
    """The neighbour's rating, as a place in the matrix by columns."""
    similarity: Array


class _Candidates(NamedTuple):
    """The rows that have a rating in some columns: no others can be neighbours there."""

    place: Array
    """For each row of the matrix, its position among the candidates."""
    deviations: Any
    present: Any
    squares: Any
    norms: Array


class Neighbours:
    """Predicts a rating from the k most similar users, or items, that have one."""

    def __init__(
        self,
        ratings: Ratings,
        of_users: bool,
        centre: Predictor,
        similarity: str,
        k: int,
        shrinkage: float,
        damping: float,
    ) -> None:
        self._ratings, self._of_users, self._centre = ratings, of_users, centre
        self._is_pearson = similarity == "pearson"
        self._k, self._shrinkage, self._damping = k, shrinkage, damping
        deviation = ratings.value - centre.predict(ratings.user, ratings.item)
        deviation[np.abs(deviation) < _NOISE] = 0
        row, column = self._oriented(ratings.user, ratings.item)
        shape = self._oriented(len(ratings.users), len(ratings.items))
        self._rows = csr_array((deviation, (row, column)), shape)
        self._columns = self._rows.T.tocsr()
        self._norms = np.sqrt(np.bincount(row, deviation**2, shape[0]))

    def _oriented(self, user: Any, item: Any) -> tuple[Any, Any]:
        """A user and an item as a row and a column, or a row and a column as those."""
        return (user, item) if self._of_users else (item, user)

    def predict(self, users: Array, items: Array) -> Array:
        rows, columns = self._oriented(users, items)
        candidates = self._candidates(columns)
        order = np.argsort(rows, kind="stable")
        distinct, counts = np.unique(rows, return_counts=True)
        offsets = offsets_of(counts)
        step = max(_SIMILARITIES_AT_ONCE // max(len(candidates.norms), 1), 1)
        predictions = self._centre.predict(users, items)

        def add_neighbours(first: int) -> None:
            block = distinct[first : first + step]
            similarities = self._similarities(block, candidates)[0]
            pairs = order[offsets[first] : offsets[first + len(block)]]
            for some in self._in_pieces(pairs, columns):
                lines = block.searchsorted(rows[some])
                nearest = self._nearest(similarities, candidates, lines, columns[some])
                pull = nearest.similarity * self._columns.data[nearest.entry]
                divisors = self._divisors(nearest, len(some))
                predictions[some] += np.bincount(nearest.pair, pull, len(some)) / divisors

        firsts = range(0, len(distinct), step)
        for done, _none in enumerate(in_parallel(add_neighbours, firsts)):
            if done:
                progress.report(_("Finding neighbours"), done / len(firsts))
        return predictions

    def parts(self, user: int, item: int) -> list[Addend]:
        row, column = self._oriented(np.array([user]), np.array([item]))
        candidates = self._candidates(column)
        similarities, common = self._similarities(row, candidates)
        nearest = self._nearest(similarities, candidates, np.array([0]), column)
        divisor = float(self._divisors(nearest, 1)[0])
        others, deviations = self._columns.indices[nearest.entry], self._columns.data[nearest.entry]
        given = deviations + self._centre.predict(
            *self._oriented(others, column.repeat(len(others)))
        )
        names = self._ratings.users if self._of_users else self._ratings.items
        return self._centre.parts(user, item) + [
            Addend(
                "user" if self._of_users else "item",
                names[others[n]],
                float(deviations[n]),
                float(nearest.similarity[n]),
                divisor,
                rating=round(float(given[n]), 9),
                count=int(common[0, candidates.place[others[n]]]),
            )
            for n in np.argsort(-nearest.similarity, kind="stable")
        ]

    def _candidates(self, columns: Array) -> _Candidates:
        wanted = np.zeros(self._rows.shape[0], bool)
        wanted[self._columns[np.unique(columns)].indices] = True
        deviations = self._rows[wanted.nonzero()[0]].T.tocsr()
        return _Candidates(wanted.cumsum() - 1, *_forms(deviations), self._norms[wanted])

    def _similarities(self, rows: Array, candidates: _Candidates) -> tuple[Array, Array]:
        """Each row's similarity to each candidate, and how many ratings the two share."""
        deviations, present, squares = _forms(self._rows[rows])
        products = (deviations @ candidates.deviations).toarray()
        common = (present @ candidates.present).toarray()
        if self._is_pearson:
            norms = (squares @ candidates.present).toarray()
            norms *= (present @ candidates.squares).toarray()
            np.sqrt(norms, norms)
            # One rating in common always correlates perfectly.
            products[common < 2] = 0
        else:
            norms = np.outer(self._norms[rows], candidates.norms)
        similarities = np.divide(products, norms, np.zeros(norms.shape), where=products > _NOISE)
        if self._shrinkage:
            support = np.maximum(common - 1, 0)
            similarities *= support / (support + self._shrinkage)
        # Nothing is its own neighbour. Only a candidate has a place of its own.
        places = candidates.place[rows]
        is_candidate = places > np.where(rows > 0, candidates.place[rows - 1], -1)
        similarities[is_candidate, places[is_candidate]] = 0
        return similarities, common

    def _in_pieces(self, pairs: Array, columns: Array) -> Iterator[Array]:
        starts = self._columns.indptr
        sizes = starts[columns[pairs] + 1] - starts[columns[pairs]]
        for first, last in blocks(offsets_of(sizes + 1), _CANDIDATES_AT_ONCE):
            yield pairs[first:last]

    def _nearest(
        self, similarities: Array, candidates: _Candidates, lines: Array, columns: Array
    ) -> _Nearest:
        """For each pair, the k most similar of those who rated there, and any that tie."""
        starts = self._columns.indptr[columns]
        sizes = self._columns.indptr[columns + 1] - starts
        entry = ranges(starts, sizes)
        cells = candidates.place.take(self._columns.indices.take(entry))
        cells += (lines * similarities.shape[1]).repeat(sizes)
        similarity = similarities.take(cells)
        least = _kth_largest(similarity, sizes, self._k)
        kept = (similarity >= np.maximum(least - _NOISE, _NOISE).repeat(sizes)).nonzero()[0]
        pair = np.arange(len(sizes)).repeat(np.diff(kept.searchsorted(offsets_of(sizes))))
        return _Nearest(pair, entry.take(kept), similarity.take(kept))

    def _divisors(self, nearest: _Nearest, pairs: int) -> Array:
        totals = np.bincount(nearest.pair, nearest.similarity, pairs) + self._damping
        return np.where(totals > 0, totals, 1)


def _forms(deviations: Any) -> tuple[Any, Any, Any]:
    """A matrix, its pattern of ones, and its squares."""

    def holding(data: Array) -> Any:
        return csr_array((data, deviations.indices, deviations.indptr), deviations.shape)

    return deviations, holding(np.ones(deviations.nnz)), holding(deviations.data**2)


def _kth_largest(values: Array, sizes: Array, k: int) -> Array:
    """The k-th largest of each run of non-negative values; 0 for a run of k or fewer."""
    found, starts = np.zeros(len(sizes)), offsets_of(sizes)
    # Runs of about one length are padded into a rectangle, which NumPy sorts in one call.
    classes = np.where(sizes > k, np.frexp(sizes)[1], 0)
    padded = np.concatenate([values, np.zeros(sizes.max())])
    for size_class in np.unique(classes[classes > 0]):
        runs = (classes == size_class).nonzero()[0]
        width = sizes[runs].max()
        rectangle = np.lib.stride_tricks.sliding_window_view(padded, width)[starts[runs]]
        rectangle *= np.arange(width) < sizes[runs, None]
        rectangle.sort()
        found[runs] = rectangle[:, -k]
    return found
