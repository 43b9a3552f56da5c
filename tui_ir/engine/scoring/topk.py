"""Picks the k best of some scored documents."""

import numpy as np

from tui_ir.engine.arrays import Array, kth_largest

Scored = tuple[Array, Array]
"""Some documents, and the score of each."""


def best(docs: Array, scores: Array, k: int | None) -> Scored:
    """The k highest scores in order; equal scores go in corpus order."""
    if k is not None and len(scores) > 2 * k + 16:
        # Sorting costs more than first dropping all that is below the k-th score.
        kth = kth_largest(scores, k)
        docs, scores = at_least(kth, docs, scores)
        if len(scores) > 2 * k + 64:
            last = np.partition(docs[scores == kth], k - 1)[k - 1]
            (kept,) = ((scores > kth) | (docs <= last)).nonzero()
            docs, scores = docs[kept], scores[kept]
    order = np.lexsort((docs, -scores))[:k]
    return docs[order], scores[order]


def at_least(floor: float, docs: Array, scores: Array) -> Scored:
    (kept,) = (scores >= floor).nonzero()
    return docs[kept], scores[kept]
