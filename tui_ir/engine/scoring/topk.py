"""The k best documents, exactly, while reading as few postings as possible (MaxScore).

Floating-point sums depend on their order. Terms are therefore always added in one order, rarest
first, so a document's score is the same whatever `k` is and however it is reached.
"""

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, kth_largest, union
from tui_ir.engine.scoring.weights import Weights

Addend = tuple[float, Weights]
"""One term of the sum: it adds this factor times its weight to a document's score."""

# Bounds are sums too, so they are trusted only this far.
_SLACK = 1 - 1e-9
# NumPy would make an array of a plain 0 at every assignment.
_ZERO = np.zeros(())


def scaled(values: Array, factor: float) -> Array:
    return values if factor == 1 else values * factor


class Accumulators:
    """Arrays of a zero for each document, lent out and returned clean.

    Clearing just the places that a query touched is what keeps its cost free of the corpus size.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self.spare: list[Array] = []

    def add_up(self, addends: list[Addend]) -> tuple[Array, list[Array]]:
        """Each document's sum, and for each addend the places that must be wiped afterwards."""
        try:
            sums = self.spare.pop()
        except IndexError:
            sums = np.zeros(self._size)
        touched: list[Array] = []
        for factor, weights in addends:
            # NumPy would widen the numbers anew at each use.
            documents = weights.documents.astype(np.intp)
            if touched:
                np.add.at(sums, documents, scaled(weights.values, factor))
            else:
                sums[documents] = scaled(weights.values, factor)
            touched.append(documents)
        return sums, touched


def score(addends: list[Addend], documents: Array, accumulators: Accumulators) -> Array:
    """The scores of these sorted documents."""
    summed = []
    if len(documents) > 100 and len(addends) > 1:
        # Many binary searches cost more than reading a posting list through.
        summed = [(f, w) for f, w in addends if not w.is_common and w.df < 8 * len(documents)]
    if summed:
        sums, touched = accumulators.add_up(summed)
        scores = sums.take(documents)
        for places in touched:
            sums[places] = _ZERO
        accumulators.spare.append(sums)
    else:
        scores = np.zeros(len(documents))
    for factor, weights in addends[len(summed) :]:
        scores += scaled(weights.at(documents), factor)
    return scores


def contenders(
    addends: list[Addend], k: int | None, accumulators: Accumulators
) -> tuple[Array, Array]:
    """Documents that include the k best, ties and all, with their scores."""
    threshold = 0.0
    for factor, weights in addends:
        if k is None or factor < 0 or weights.lowest < 0:
            threshold = 0
            break
        # One term alone gives k documents this much, so the k-th score is no lower.
        if factor * weights.highest > threshold and (kth := factor * weights.kth(k)) > threshold:
            threshold = kth
    if k is None or threshold == 0:
        documents = union([weights.documents for _factor, weights in addends])
        return documents, score(addends, documents, accumulators)
    threshold *= _SLACK

    essential, looked_up = _essential(addends, threshold)
    if addends[essential - 1][1].is_common:
        # Before reading so long a list, see what the rare terms reach together.
        rare = [addend for addend in addends if not addend[1].is_common]
        if len(rare) > 1 and len(scores := contenders(rare, k, accumulators)[1]) >= k:
            threshold = max(threshold, kth_largest(scores, k) * _SLACK)
            essential, looked_up = _essential(addends, threshold)

    if essential == 1:
        factor, weights = addends[0]
        scores = scaled(weights.values, factor)
        documents, scores = _at_least(threshold - looked_up, weights.documents, scores)
    else:
        documents, scores = _survivors(addends[:essential], k, threshold, looked_up, accumulators)
    for factor, weights in addends[essential:]:
        if len(scores) > 20 * k:
            threshold = max(threshold, kth_largest(scores, k) * _SLACK)
            documents, scores = _at_least(threshold - looked_up, documents, scores)
        scores += scaled(weights.dense.take(documents), factor)
        looked_up -= factor * weights.highest
    return documents, scores


def _essential(addends: list[Addend], threshold: float) -> tuple[int, float]:
    """How many terms must be read through, and the most that the others can add.

    Common terms that together fall short of the threshold cannot admit a document on their own.
    """
    essential, looked_up = len(addends), 0.0
    for factor, weights in reversed(addends):
        if not weights.is_common or looked_up + factor * weights.highest >= threshold:
            break
        essential, looked_up = essential - 1, looked_up + factor * weights.highest
    return essential, looked_up


def _survivors(
    addends: list[Addend], k: int, threshold: float, looked_up: float, accumulators: Accumulators
) -> tuple[Array, Array]:
    """The documents whose partial sums can still reach the threshold, once `looked_up` is added."""
    *others, (factor, longest) = addends
    sums, touched = accumulators.add_up(others)
    # The longest list is added as it is read, which spares writing it down and wiping it.
    documents = longest.documents.astype(np.intp)
    scores = sums.take(documents)
    scores += scaled(longest.values, factor)
    documents, scores = _at_least(threshold - looked_up, documents, scores)
    # Wiping a document's sum also keeps a later term from finding it again.
    sums[documents] = _ZERO
    found, partial = [documents], [scores]
    reach = looked_up
    for factor, weights in others:
        reach += factor * weights.highest
    for (factor, weights), places in zip(others, touched, strict=True):
        if len(scores) > 20 * k:
            threshold = max(threshold, kth_largest(scores, k) * _SLACK)
        # A document not seen so far has only this term and later ones: `reach` is its limit.
        if reach < threshold:
            scores = NOTHING
        else:
            documents, scores = _at_least(threshold - looked_up, places, sums.take(places))
            found.append(documents)
            partial.append(scores)
        sums[places] = _ZERO
        reach -= factor * weights.highest
    accumulators.spare.append(sums)
    if len(found) == 1:
        return found[0], partial[0]
    return np.concatenate(found), np.concatenate(partial)


def _at_least(floor: float, documents: Array, scores: Array) -> tuple[Array, Array]:
    (kept,) = (scores >= floor).nonzero()
    return documents[kept], scores[kept]


def best(documents: Array, scores: Array, k: int | None) -> tuple[Array, Array]:
    """The k highest scores in order; equal scores go in corpus order."""
    if k is not None and len(scores) > 2 * k + 64:
        kth = kth_largest(scores, k)
        documents, scores = _at_least(kth, documents, scores)
        if len(scores) > 2 * k + 64:
            last = np.partition(documents[scores == kth], k - 1)[k - 1]
            (kept,) = ((scores > kth) | (documents <= last)).nonzero()
            documents, scores = documents[kept], scores[kept]
    order = np.lexsort((documents, -scores))[:k]
    return documents[order], scores[order]
