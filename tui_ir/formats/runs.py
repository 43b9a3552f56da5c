"""TREC runs: `topic Q0 document rank score tag`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tui_ir.formats.columns import escape_id


def strictly_falling(scores: ArrayLike) -> list[float]:
    """The scores in single precision, each lowered just enough to fall below the one before.

    trec_eval reads scores as float32 and breaks ties by id, which would undo our order.
    """
    bits = np.asarray(scores, np.float32).view(np.int32).astype(np.int64)
    # Counted in representable numbers from zero, "just below" is "minus one".
    places = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    # Some programs flush the tiniest numbers to zero, so ties at zero go on from a normal one.
    places = np.where(places == 0, -(1 << 28), places)
    steps = np.arange(len(places))
    places = np.minimum.accumulate(places + steps) - steps
    falling = np.abs(places).astype(np.int32).view(np.float32) * np.sign(places)
    return falling.tolist()


def run_lines(topic: str, ids: Sequence[str], scores: ArrayLike, tag: str) -> Iterator[str]:
    topic, tag = escape_id(topic), escape_id(tag)
    for rank, (document, score) in enumerate(zip(ids, strictly_falling(scores), strict=True), 1):
        yield f"{topic} Q0 {escape_id(document)} {rank} {score:.9g} {tag}"
