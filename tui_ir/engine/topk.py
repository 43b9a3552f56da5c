"""The k best documents, exactly, while reading as few postings as possible (MaxScore).

Floating-point sums depend on their order. Terms are therefore always added in one order,
highest bound first, so a document's score is the same whatever `k` is and however it is reached.
"""

from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, union
from tui_ir.engine.weights import Weights

# Bounds are sums too, so they are trusted only this far.
_SLACK = 1 - 1e-9


class Addend(NamedTuple):
    """One term of the sum: it adds `factor` times its weight to a document's score."""

    bound: float
    factor: float
    weights: Weights

    def scale(self, values: Array) -> Array:
        return values if self.factor == 1 else values * self.factor


class Accumulators:
    """Arrays of a zero for each document, lent out and returned clean.

    Clearing just the places that a query touched is what keeps its cost free of the corpus size.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._spare: list[Array] = []

    def add_up(self, addends: list[Addend]) -> Array:
        try:
            sums = self._spare.pop()
        except IndexError:
            sums = np.zeros(self._size)
        for addend in addends:
            np.add.at(sums, addend.weights.documents, addend.scale(addend.weights.values))
        return sums

    def give_back(self, sums: Array) -> None:
        self._spare.append(sums)


def score(addends: list[Addend], documents: Array, accumulators: Accumulators) -> Array:
    """The scores of these sorted documents."""
    sparse = [addend for addend in addends if addend.weights.dense is None]
    if (
        len(documents) > 1000
        and len(documents) * len(sparse) > sum(len(a.weights.values) for a in addends) / 4
    ):
        # So many lookups would cost more than reading the posting lists through.
        sums = accumulators.add_up(addends)
        scores = sums.take(documents)
        for addend in addends:
            sums[addend.weights.documents] = 0
        accumulators.give_back(sums)
        return scores
    scores = np.zeros(len(documents))
    for addend in addends:
        scores += addend.scale(addend.weights.at(documents))
    return scores


def score_all(addends: list[Addend], accumulators: Accumulators) -> tuple[Array, Array]:
    """Every document that has any of the terms, and its score."""
    documents = union([addend.weights.documents for addend in addends])
    sums = accumulators.add_up(addends)
    scores = sums.take(documents)
    sums[documents] = 0
    accumulators.give_back(sums)
    return documents, scores


def contenders(addends: list[Addend], k: int, accumulators: Accumulators) -> tuple[Array, Array]:
    """Documents that include the k best, ties and all, with their scores."""
    threshold = 0.0
    for _bound, factor, weights in addends:
        if factor < 0 or weights.lowest < 0:
            return score_all(addends, accumulators)
        # One term alone gives k documents this much, so the k-th score is no lower.
        threshold = max(threshold, factor * weights.kth(k) * _SLACK)
    if threshold == 0:
        return score_all(addends, accumulators)

    # Common terms that together fall short of the threshold cannot admit a document on their own.
    essential, looked_up = len(addends), 0.0
    while (last := addends[essential - 1]).weights.dense is not None:
        if looked_up + last.bound >= threshold:
            break
        essential, looked_up = essential - 1, looked_up + last.bound

    if essential == 1:
        first = addends[0]
        scores = first.scale(first.weights.values)
        kept = (scores >= threshold - looked_up).nonzero()[0]
        documents, scores = first.weights.documents.take(kept), scores.take(kept)
    else:
        documents, scores = _survivors(addends[:essential], k, threshold, looked_up, accumulators)
    for addend in addends[essential:]:
        scores += addend.scale(addend.weights.at(documents))
    return documents, scores


def _survivors(
    addends: list[Addend], k: int, threshold: float, looked_up: float, accumulators: Accumulators
) -> tuple[Array, Array]:
    """The documents whose partial sums can still reach the threshold, once `looked_up` is added."""
    sums = accumulators.add_up(addends)
    reach = looked_up + sum([addend.bound for addend in addends])
    found, partial = [], []
    for bound, _factor, weights in addends:
        # A document not seen so far has only this term and later ones: `reach` is its limit.
        if reach >= threshold:
            scores = sums.take(weights.documents)
            kept = (scores >= threshold - looked_up).nonzero()[0]
            found.append(weights.documents.take(kept))
            partial.append(scores.take(kept))
            if len(kept) > 8 * k:
                threshold = max(threshold, np.partition(partial[-1], -k)[-k] * _SLACK)
        # This also keeps a later term from finding the same document again.
        sums[weights.documents] = 0
        reach -= bound
    accumulators.give_back(sums)
    if len(found) == 1:
        return found[0], partial[0]
    return np.concatenate(found), np.concatenate(partial)


def best(documents: Array, scores: Array, k: int | None) -> tuple[Array, Array]:
    """The k highest scores in order; equal scores go in corpus order."""
    if k is not None and len(scores) > 2 * k + 64:
        kth = np.partition(scores, -k)[-k]
        kept = (scores >= kth).nonzero()[0]
        if len(kept) > 2 * k + 64:
            tied = documents[scores == kth]
            last = np.partition(tied, k - 1)[k - 1]
            kept = ((scores > kth) | ((scores == kth) & (documents <= last))).nonzero()[0]
        documents, scores = documents.take(kept), scores.take(kept)
    order = np.lexsort((documents, -scores))[:k]
    return documents.take(order), scores.take(order)
