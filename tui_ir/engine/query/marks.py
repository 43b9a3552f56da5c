"""Where wide patterns such as `*e*` occur, as one bit for each position of a field.

Their words' lists hold a good part of the text, and marking them is far cheaper than merging them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from tui_ir.engine.arrays import Array, offsets_of
from tui_ir.engine.index.text_field import TextField
from tui_ir.engine.query.proximity import Link, sweeps

# NumPy widens indices before it uses them; so many at a time stay in the processor's cache.
_BLOCK = 1 << 16
# Each step of distance costs a pass over the bits.
_MOST_DISTANCE = 50


def is_wide(slots: Sequence[Array], links: Sequence[Link], field: TextField) -> bool:
    """Whether `Marks` can locate these linked lists of words, and sooner than merging would."""
    if not links and len(slots[0]) < 2:
        return False
    return all(link.distance and link.distance <= _MOST_DISTANCE for link in links) and all(
        int(field.counts(words).sum()) * 64 > len(field.positions) for words in slots
    )


class Marks:
    def __init__(self, slots: Sequence[Array], links: Sequence[Link], field: TextField) -> None:
        self._starts = field.documents.starts
        self._slots = [self._bits(_positions(words, field)) for words in slots]
        self.nbytes = sum(bits.nbytes for bits in self._slots)
        if links:
            self._link(links)

    def _bits(self, blocks: Iterable[Array]) -> Array:
        flags = np.zeros((int(self._starts[-1]) // 32 + 1) * 32, bool)
        for positions in blocks:
            flags[positions.astype(np.intp)] = True
        return np.packbits(flags, bitorder="little").view("<u4")

    def _link(self, links: Sequence[Link]) -> None:
        """Keep the marks that take part in a complete chain."""
        # No mark spreads past the vacant position with which each document begins.
        occupied = ~self._bits([self._starts])
        for known, other, link, after, before in sweeps(links, 0):
            reached = np.zeros_like(occupied)
            for shift in [_forwards] * after + [_backwards] * before:
                front = self._slots[known]
                for _step in range(link.distance or 0):
                    front = shift(front) & occupied
                    reached |= front
            self._slots[other] &= reached

    def per_document(self) -> tuple[Array, Array]:
        """The documents that have any marks, and how many of the scarcest slot."""
        block, below = (
            (self._starts >> 5).astype(np.intp),
            (np.uint32(1) << (self._starts & 31)) - 1,
        )

        def count(bits: Array) -> Array:
            before = offsets_of(np.bitwise_count(bits)).take(block)
            return np.diff(before + np.bitwise_count(bits.take(block) & below))

        counts = reduce(np.minimum, map(count, self._slots))
        documents = counts.nonzero()[0]
        return documents, counts.take(documents)

    def between(self, start: int, stop: int) -> Array:
        """The marked positions from `start` up to `stop`."""
        bits = reduce(np.bitwise_or, [bits[start // 32 : stop // 32 + 1] for bits in self._slots])
        flags = np.unpackbits(bits.view(np.uint8), bitorder="little")
        return flags[start % 32 :][: stop - start].nonzero()[0] + start


def _positions(words: Array, field: TextField) -> Iterator[Array]:
    """Every position of any of these words, a block at a time and in no order."""
    first, stop = int(words.min()), int(words.max()) + 1
    offsets = field.offsets[first : stop + 1]
    positions = field.positions[offsets[0] : offsets[-1]]
    chosen = np.zeros(stop - first, bool)
    chosen[words - first] = True
    kept = chosen.repeat(np.diff(offsets))
    for at in range(0, len(positions), _BLOCK):
        yield positions[at : at + _BLOCK][kept[at : at + _BLOCK]]


def _forwards(bits: Array) -> Array:
    shifted = bits << 1
    shifted[1:] |= bits[:-1] >> 31
    return shifted


def _backwards(bits: Array) -> Array:
    shifted = bits >> 1
    shifted[:-1] |= bits[1:] << 31
    return shifted
