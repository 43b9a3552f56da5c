"""MaxScore: finds the documents that can be among the k best, reading few of the postings.

One term's k-th best weight is a threshold that the k-th score cannot be below. Common terms that
together cannot reach it are not read through, but only looked up for the documents still in play.
"""

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, find, kth_largest, union
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.topk import Scored, at_least
from tui_ir.engine.scoring.weights import Weights

Addend = tuple[float, Weights]
"""One term of the sum: it adds this factor times its weight to a document's score."""

# Each excluded document makes the search one deeper, so past a few it is better not to prune.
_MOST_EXCLUDED = 1000
# Bounds are sums too, so they are trusted only this far.
_SLACK = 1 - 1e-9
# NumPy would make an array of a plain 0 at every assignment.
_ZERO = np.zeros(())


def contenders(scorer: FormulaScorer, k: int) -> Scored | None:
    """Documents that include the k best, ties and all, with their scores.

    None if nothing can be ruled out, as when the query has constraints or weights are negative.
    """
    query, index = scorer.query, scorer.scope.index
    if not (scorer.formula.is_plain_sum and query.is_any_term):
        return None
    accumulators = index.cache.get(("accumulators", index.size), _Accumulators, index.size)
    if not query.must_not:
        return _contenders(scorer.addends, k, accumulators)
    if sum(clause.estimate for clause in query.must_not) > _MOST_EXCLUDED:
        return None
    excluded = union([clause.docs for clause in query.must_not])
    if found := _contenders(scorer.addends, k + len(excluded), accumulators):
        kept = ~find(excluded, found[0])[1]
        return found[0][kept], found[1][kept]
    return None


def _scaled(values: Array, factor: float) -> Array:
    return values if factor == 1 else values * factor


class _Accumulators:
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
            # NumPy would widen the documents' numbers anew at each use.
            docs = weights.docs.astype(np.intp)
            if touched:
                np.add.at(sums, docs, _scaled(weights.values, factor))
            else:
                sums[docs] = _scaled(weights.values, factor)
            touched.append(docs)
        return sums, touched


def _contenders(addends: list[Addend], k: int, accumulators: _Accumulators) -> Scored | None:
    threshold = 0.0
    for factor, weights in addends:
        if factor < 0 or weights.lowest < 0:
            return None
        # One term alone gives k documents this much, so the k-th score is no lower.
        if factor * weights.highest > threshold and (kth := factor * weights.kth(k)) > threshold:
            threshold = kth
    if threshold == 0:
        return None
    threshold *= _SLACK

    essential, looked_up = _essential(addends, threshold)
    if addends[essential - 1][1].is_common:
        # Before reading so long a list, see what the rare terms reach together.
        rare = [addend for addend in addends if not addend[1].is_common]
        if len(rare) > 1 and (reached := _contenders(rare, k, accumulators)):
            threshold = max(threshold, kth_largest(reached[1], k) * _SLACK)
            essential, looked_up = _essential(addends, threshold)

    if essential == 1:
        factor, weights = addends[0]
        scores = _scaled(weights.values, factor)
        docs, scores = at_least(threshold - looked_up, weights.docs, scores)
    else:
        docs, scores = _survivors(addends[:essential], k, threshold, looked_up, accumulators)
    for factor, weights in addends[essential:]:
        if len(scores) > 20 * k:
            threshold = max(threshold, kth_largest(scores, k) * _SLACK)
            docs, scores = at_least(threshold - looked_up, docs, scores)
        scores += _scaled(weights.dense.take(docs), factor)
        looked_up -= factor * weights.highest
    return docs, scores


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
    addends: list[Addend], k: int, threshold: float, looked_up: float, accumulators: _Accumulators
) -> Scored:
    """The documents whose partial sums can still reach the threshold, once `looked_up` is added."""
    *others, (factor, longest) = addends
    sums, touched = accumulators.add_up(others)
    # The longest list is added as it is read, which spares writing it down and wiping it.
    docs = longest.docs.astype(np.intp)
    scores = sums.take(docs)
    scores += _scaled(longest.values, factor)
    docs, scores = at_least(threshold - looked_up, docs, scores)
    # Wiping a document's sum also keeps a later term from finding it again.
    sums[docs] = _ZERO
    found, partial = [docs], [scores]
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
            docs, scores = at_least(threshold - looked_up, places, sums.take(places))
            found.append(docs)
            partial.append(scores)
        sums[places] = _ZERO
        reach -= factor * weights.highest
    accumulators.spare.append(sums)
    if len(found) == 1:
        return found[0], partial[0]
    return np.concatenate(found), np.concatenate(partial)
