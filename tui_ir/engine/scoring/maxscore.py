"""MaxScore: finds the documents that can be among the k best, without scoring all the others.

Terms are added rarest first. The k-th best sum so far is a threshold that the k-th score cannot be
below. A document is dropped, or never let in, once the terms still to come cannot lift it there.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tui_ir.engine.arrays import Array, find, kth_largest, union
from tui_ir.engine.index.index import Index
from tui_ir.engine.scoring.formula import Formula
from tui_ir.engine.scoring.formula_scorer import FormulaScorer, Weights
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Scored, at_least, best

# Bounds are sums too, so they are trusted only this far.
_SLACK = 1 - 1e-9
_ABOVE_ZERO = 5e-324
# Lists this short are sooner added up all together than pruned one after another.
_FEW_POSTINGS = 3000
# A binary search costs about as much as reading this many postings in a row.
_SEARCH_COST = 32
# Each excluded document makes the search one deeper, so past a few it is better not to prune.
_MOST_EXCLUDED = 1000
# NumPy would make an array of a plain 0 at every assignment.
_VACANT = np.zeros((), np.uint16)


def top_k(scorer: Scorer, k: int | None) -> Scored:
    """The first k of the whole ranking, without scoring what MaxScore can rule out."""
    pruned = contenders(scorer, k) if k and isinstance(scorer, FormulaScorer) else None
    if pruned:
        return best(*pruned, k)
    docs = scorer.matches
    return best(docs, scorer.score(docs), k)


class ShareList(Protocol):
    """A term's posting list, with the positive share that it adds to each document's score."""

    docs: Array
    df: int

    @property
    def highest(self) -> float: ...

    def shares(self, places: Array | None = None) -> Array:
        """The shares at some places in the list, or all of them, in a new array."""

    def reaching(self, floor: float) -> Array:
        """Whether each share is at least `floor`."""

    def kth(self, k: int) -> float:
        """The k-th highest share, or 0 if there are fewer."""


class ComputedShares:
    """A share list from a formula's weights, times the term's weight in the query."""

    __slots__ = ("_factor", "_weights", "df", "docs", "highest")

    def __init__(self, factor: float, weights: Weights) -> None:
        self._factor, self._weights = factor, weights
        self.docs, self.df, self.highest = weights.docs, weights.df, factor * weights.highest

    def shares(self, places: Array | None = None) -> Array:
        values = self._weights.values
        return (values if places is None else values[places]) * self._factor

    def reaching(self, floor: float) -> Array:
        return self._weights.values >= floor / self._factor

    def kth(self, k: int) -> float:
        return self._weights.kth(k) * self._factor


class Slots:
    """Finds documents among some candidates at one array access each, as a hash table would.

    A table has a cell for every document. It is lent out and taken back, so that a query's cost
    does not grow with the collection, and its cells are narrow, to stay in the cache.
    """

    MOST = (1 << 16) - 1

    def __init__(self, size: int) -> None:
        self._size = size
        self._clean: list[Array] = []
        self._used: list[Array] = []
        self._numbers = np.arange(self.MOST + 1, dtype=np.uint16)

    def _borrow(self, spare: list[Array]) -> Array:
        try:
            return spare.pop()
        except IndexError:
            return np.zeros(self._size, np.uint16)

    def last_places(self, docs: Array) -> Array:
        """For each of at most `MOST` documents, the last place at which it is listed."""
        # Only the cells just written are read, so this table is never wiped.
        table = self._borrow(self._used)
        table[docs] = self._numbers[: len(docs)]
        places = table.take(docs)
        self._used.append(table)
        return places

    def of(self, docs: Array, candidates: Array) -> Array:
        """For each of `docs`, its place among the `candidates`, from 1; or 0 if it is none."""
        if len(candidates) > self.MOST:
            table = np.zeros(self._size, np.uint32)
            table[candidates] = np.arange(1, len(candidates) + 1)
            return table.take(docs)
        table = self._borrow(self._clean)
        table[candidates] = self._numbers[1 : len(candidates) + 1]
        found = table.take(docs)
        table[candidates] = _VACANT
        self._clean.append(table)
        return found


def max_score(lists: Sequence[ShareList], k: int, slots: Slots) -> Scored:
    """Documents that include the k best, ties and all, with their scores."""
    if len(lists) == 1:
        (places,) = lists[0].reaching(lists[0].kth(k) * _SLACK).nonzero()
        return lists[0].docs[places], lists[0].shares(places)
    short, postings = 0, 0
    for term in lists:
        postings += term.df
        if term.df > _FEW_POSTINGS or postings > slots.MOST:
            break
        short += 1
    if short > 1:
        docs, sums = _added_up(lists[:short], slots)
        threshold = kth_largest(sums, k) * _SLACK if len(sums) > k else 0
        docs, sums = at_least(max(threshold - _most(lists[short:]), _ABOVE_ZERO), docs, sums)
    else:
        docs, sums, short = lists[0].docs.astype(np.intp), lists[0].shares(), 1
    for place in range(short, len(lists)):
        docs, sums = _joined(docs, sums, lists[place], _most(lists[place + 1 :]), k, slots)
    return docs, sums


def _most(lists: Sequence[ShareList]) -> float:
    """The most that these terms can add to a score."""
    return sum([term.highest for term in lists]) if lists else 0


def _added_up(lists: Sequence[ShareList], slots: Slots) -> Scored:
    """The lists end to end, with each document's sum at its last place and 0 at its others."""
    docs = np.concatenate([term.docs for term in lists], dtype=np.intp)
    shares = np.concatenate([term.shares() for term in lists])
    return docs, np.bincount(slots.last_places(docs), shares)


def _joined(
    docs: Array, sums: Array, term: ShareList, later: float, k: int, slots: Slots
) -> Scored:
    """The candidates after one more term, when those still to come add at most `later`."""
    if len(docs) * _SEARCH_COST < term.df:
        places, holders = find(term.docs, docs)
        shared = places[holders]
    else:
        slot = slots.of(term.docs, docs)
        (shared,) = slot.astype(bool).nonzero()
        holders = slot[shared].astype(np.intp) - 1
    if len(shared):
        sums[holders] += term.shares(shared)

    floor = (kth_largest(sums, k) if len(sums) >= k else term.kth(k)) * _SLACK - later
    if floor > 0:
        docs, sums = at_least(floor, docs, sums)
    if term.highest < floor:
        return docs, sums

    entering = _others(term.reaching(floor), shared)
    if len(entering) > 50 * k and floor + later < term.highest:
        # The term alone gives k documents this much, so the k-th score is no lower.
        entering = _others(term.reaching(max(floor, term.kth(k) * _SLACK - later)), shared)
    new_docs, new_sums = term.docs[entering], term.shares(entering)
    return np.concatenate((docs, new_docs)), np.concatenate((sums, new_sums))


def _others(chosen: Array, places: Array) -> Array:
    """Where `chosen` is true, besides these places."""
    chosen[places] = False
    return chosen.nonzero()[0]


def contenders(scorer: FormulaScorer, k: int) -> Scored | None:
    """MaxScore for a scorer. None if it does not apply, as under a filter or negative weights."""
    query = scorer.query
    if not (query.is_any_term and (lists := share_lists(scorer.formula, scorer.term_weights))):
        return None
    slots = slots_for(scorer.scope.index)
    if not query.must_not:
        return max_score(lists, k, slots)
    if sum(clause.estimate for clause in query.must_not) > _MOST_EXCLUDED:
        return None
    excluded = union([clause.docs for clause in query.must_not])
    docs, sums = max_score(lists, k + len(excluded), slots)
    kept = ~find(excluded, docs)[1]
    return docs[kept], sums[kept]


def share_lists(formula: Formula, term_weights: Sequence[tuple[float, Weights]]) -> list[ShareList]:
    """One for each term; none unless a score is a sum of positive shares."""
    lists: list[ShareList] = [
        ComputedShares(factor, weights)
        for factor, weights in term_weights
        if factor > 0 and weights.lowest > 0
    ]
    return lists if formula.is_plain_sum and len(lists) == len(term_weights) else []


def slots_for(index: Index) -> Slots:
    return index.cache.get(("slots", index.size), Slots, index.size)
