"""MaxScore: finds the documents that can be among the k best, without scoring all the others.

Terms are added rarest first. The k-th best sum so far is a threshold that the k-th score cannot be
below. A document is dropped, or never let in, once the terms still to come cannot lift it there.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, find, kth_largest, union
from tui_ir.engine.index.index import Index
from tui_ir.engine.scoring.formula_scorer import FormulaScorer, Weights
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Scored, at_least, best

# Bounds are sums too, so they are trusted only this far.
_SLACK = 1 - 1e-9
_ABOVE_ZERO = 5e-324
# So few postings are sooner added up all together than pruned one list after another.
_FEW_POSTINGS = 3000
# A binary search costs about as much as reading this many postings in a row.
_SEARCH_COST = 32
# Each excluded document makes the search one deeper, so past a few it is better not to prune.
_MOST_EXCLUDED = 1000


def top_k(scorer: Scorer, k: int | None) -> Scored:
    """The first k of the whole ranking, without scoring what MaxScore can rule out."""
    pruned = contenders(scorer, k) if k and isinstance(scorer, FormulaScorer) else None
    docs, scores = pruned or (scorer.matches, scorer.score(scorer.matches))
    return best(docs, scores, k)


class ShareList(Protocol):
    """A term's posting list, with the positive share that it adds to each document's score."""

    docs: Array
    highest: float

    def shares(self, places: Array | None = None) -> Array:
        """The shares at some places in the list, or all of them, in a new array."""

    def reaching(self, floor: float) -> Array:
        """The places of the shares that are no lower than `floor`."""

    def kth(self, k: int) -> float:
        """The k-th highest share, or 0 if there are fewer."""


class ComputedShares:
    """A share list from a formula's weights, times the term's weight in the query."""

    __slots__ = ("_factor", "_weights", "docs", "highest")

    def __init__(self, factor: float, weights: Weights) -> None:
        self._factor, self._weights = factor, weights
        self.docs, self.highest = weights.docs, factor * weights.highest

    def shares(self, places: Array | None = None) -> Array:
        values = self._weights.values
        return (values if places is None else values.take(places)) * self._factor

    def reaching(self, floor: float) -> Array:
        return (self._weights.values >= floor / self._factor).nonzero()[0]

    def kth(self, k: int) -> float:
        return self._weights.kth(k) * self._factor


class Slots:
    """Finds documents among some candidates at one array access each, as a hash table would.

    The table has a cell for every document. It is lent out and returned clean, so that a query's
    cost does not grow with the collection, and its cells are narrow, to stay in the cache.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._spare: list[Array] = []
        self._numbers = np.arange(1, 1 << 16, dtype=np.uint16)
        self._zero = np.zeros((), np.uint16)

    def of(self, docs: Array, candidates: Array) -> Array:
        """For each of `docs`, its last place among the `candidates`, from 1; or 0 if it is none."""
        if len(candidates) > len(self._numbers):
            table = np.zeros(self._size, np.uint32)
            table[candidates] = np.arange(1, len(candidates) + 1)
            return table.take(docs)
        try:
            table = self._spare.pop()
        except IndexError:
            table = np.zeros(self._size, np.uint16)
        table[candidates] = self._numbers[: len(candidates)]
        found = table.take(docs)
        table[candidates] = self._zero
        self._spare.append(table)
        return found


def max_score(lists: Sequence[ShareList], k: int, slots: Slots) -> Scored:
    """Documents that include the k best, ties and all, with their scores."""
    short, postings = 0, 0
    for term in lists:
        if (postings := postings + len(term.docs)) > _FEW_POSTINGS:
            break
        short += 1
    docs, sums = _added_up(lists[:short], slots)
    for place in range(short, len(lists)):
        term, later = lists[place], sum([after.highest for after in lists[place + 1 :]])
        threshold = (kth_largest(sums, k) if len(sums) >= k else term.kth(k)) * _SLACK
        if threshold > term.highest + later:
            docs, sums = at_least(threshold - term.highest - later, docs, sums)
            if len(docs) * _SEARCH_COST < len(term.docs):
                places, found = find(term.docs, docs)
                sums[found] += term.shares(places[found])
                continue
        docs, sums = _joined(docs, sums, term, threshold - later, later, k, slots)
    return docs, sums


def _added_up(lists: Sequence[ShareList], slots: Slots) -> Scored:
    """Every document of any of the lists, with the sum of its shares."""
    if len(lists) < 2:
        return (lists[0].docs.astype(np.intp), lists[0].shares()) if lists else (NOTHING, NOTHING)
    docs = np.concatenate([term.docs for term in lists], dtype=np.intp)
    # Each document's shares gather at its last place, and leave a zero at its others.
    sums = np.bincount(slots.of(docs, docs), np.concatenate([term.shares() for term in lists]))
    return at_least(_ABOVE_ZERO, docs, sums[1:])


def _joined(
    docs: Array, sums: Array, term: ShareList, floor: float, later: float, k: int, slots: Slots
) -> Scored:
    """Add a term to the candidates, and let in its other documents whose share reaches `floor`."""
    entering = term.reaching(floor) if term.highest >= floor else NOTHING
    if not len(docs):
        return term.docs.take(entering).astype(np.intp), term.shares(entering)
    slot = slots.of(term.docs, docs)
    is_shared = slot.astype(bool)
    (shared,) = is_shared.nonzero()
    sums[slot.take(shared).astype(np.intp) - 1] += term.shares(shared)
    if len(entering) > 50 * k and floor + later < term.highest:
        # The term alone gives k documents this much, so the k-th score is no lower.
        entering = term.reaching(max(floor, term.kth(k) * _SLACK - later))
    if not len(entering):
        return docs, sums
    entering = entering[~is_shared.take(entering)]
    new_docs, new_sums = term.docs.take(entering), term.shares(entering)
    return np.concatenate((docs, new_docs)), np.concatenate((sums, new_sums))


def contenders(scorer: FormulaScorer, k: int) -> Scored | None:
    """MaxScore for a scorer. None if it does not apply, as under a filter or negative weights."""
    query = scorer.query
    is_positive = all(factor > 0 and weights.lowest > 0 for factor, weights in scorer.addends)
    if not (scorer.addends and is_positive and scorer.formula.is_plain_sum and query.is_any_term):
        return None
    lists = [ComputedShares(factor, weights) for factor, weights in scorer.addends]
    slots = slots_for(scorer.scope.index)
    if not query.must_not:
        return max_score(lists, k, slots)
    if sum(clause.estimate for clause in query.must_not) > _MOST_EXCLUDED:
        return None
    excluded = union([clause.docs for clause in query.must_not])
    docs, sums = max_score(lists, k + len(excluded), slots)
    kept = ~find(excluded, docs)[1]
    return docs[kept], sums[kept]


def slots_for(index: Index) -> Slots:
    return index.cache.get(("slots", index.size), Slots, index.size)
