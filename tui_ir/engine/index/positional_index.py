"""The positional index of one field of a segment.

The field's texts are laid end to end and every token gets a *position* on that one line. Each
document begins with a vacant position, so a phrase cannot run from one into the next. A word's
entry is then just a sorted array of positions: documents and counts follow from it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_ir.engine.arrays import (
    NOTHING,
    Array,
    blocks,
    find,
    index_of,
    offsets_of,
    ranges,
    rows,
    run_starts,
)
from tui_ir.engine.index.spool import pieces_of

MAX_POSITIONS = 2**32 - 1
# Up to so many words, a step of Python for each costs less than the array operations for all.
_FEW_WORDS = 16


@dataclass(frozen=True, eq=False)
class Boundaries:
    """Cuts the line of positions into units: documents, the items of lists, or sentences."""

    starts: Array
    """The first position of each unit, then the end of the line."""
    bits: Array
    """A bit for each position, set where a unit starts."""
    before: Array
    """For each block of 32 positions, the last unit that starts before it."""

    @staticmethod
    def at(starts: Array) -> "Boundaries":
        bits = np.zeros(int(starts[-1]) // 32 + 1, np.uint32)
        for piece in pieces_of(starts[:-1]):
            firsts = run_starts(piece >> 5)
            flags = np.uint32(1) << (piece & 31)
            bits[piece[firsts] >> 5] |= np.bitwise_or.reduceat(flags, firsts)
        before = np.full(len(bits), -1, np.int32)
        np.bitwise_count(bits[:-1], out=before[1:])
        return Boundaries(starts, bits, before.cumsum(out=before))

    def unit_of(self, positions: Array) -> Array:
        """The unit that holds each position.

        That is the number of starts up to it: those before its block of 32 positions, which
        are tabulated, plus the bits set in the block so far. Several times faster than a search.
        """
        block = (positions >> 5).astype(np.intp)
        so_far = self.bits.take(block) << (~positions & 31)
        return self.before.take(block) + np.bitwise_count(so_far)


@dataclass(frozen=True, eq=False)
class PositionalIndex:
    """For each word of one field, the positions at which it stands.

    A field that few documents or words have lists them in `docs` and `words`, so that its size
    does not grow with the rest of the segment.
    """

    offsets: Array
    """Row `r` has `positions[offsets[r]:offsets[r + 1]]`."""
    positions: Array
    documents: Boundaries
    sentences: Boundaries
    items: Boundaries | None = None
    """None if no document holds a list."""
    words: Array | None = None
    """Each row's word in the segment's dictionary; None if every word has a row."""
    docs: Array | None = None
    """The segment's document for each unit of `documents`; None if every one has a unit."""
    accents_lost: bool = False
    """Whether some of its words come from format 1, with no stored text to restore accents."""

    @property
    def texts(self) -> Boundaries:
        """The units that no phrase or NEAR crosses."""
        return self.items or self.documents

    def docs_of(self, units: Array) -> Array:
        return units if self.docs is None else self.docs.take(units)

    def extent(self, doc: int) -> tuple[int, int]:
        """The position of a document's first word, and the one after its last."""
        unit = doc if self.docs is None else index_of(self.docs, doc)
        if unit is None:
            return 0, 0
        return self.documents.starts.item(unit) + 1, self.documents.starts.item(unit + 1)

    def words_of(self, rows: Array) -> Array:
        return rows if self.words is None else self.words.take(rows)

    def rows_of(self, words: Array) -> Array:
        """The rows of those of the `words` that have one."""
        if self.words is None:
            return words
        places, found = find(self.words, words)
        return places[found]

    def counts(self, words: Array) -> Array:
        """How often each of these words occurs in this field."""
        if self.words is None:
            return self.offsets.take(words + 1) - self.offsets.take(words)
        places, found = find(self.words, words)
        return (self.offsets.take(places + 1, mode="clip") - self.offsets.take(places)) * found

    def total(self, words: Array) -> int:
        if len(words) <= _FEW_WORDS:
            start = self.offsets.item
            return sum([start(row + 1) - start(row) for row in self.rows_of(words).tolist()])
        return int(self.counts(words).sum())

    def positions_of(self, words: Array) -> Array:
        """Every position of any of these words, in order."""
        chosen = self.rows_of(words)
        if len(chosen) > _FEW_WORDS:
            positions = rows(self.positions, self.offsets, chosen)[0]
        else:
            start = self.offsets.item
            lists = [self.positions[start(row) : start(row + 1)] for row in chosen.tolist()]
            if len(lists) == 1:
                return lists[0]
            positions = np.concatenate([NOTHING, *lists])
        positions.sort()
        return positions

    def in_blocks(self, chosen: Array, size: int) -> Iterator[tuple[Array, Array, Array]]:
        """The positions of the `chosen` rows, about `size` at a time, however long one row is.

        A block is its rows' places in `chosen`, how many positions of each it has, and those.
        """
        starts, stops = self.offsets.take(chosen).astype(np.int64), self.offsets.take(chosen + 1)
        slices = -((starts - stops) // size)
        places = np.repeat(np.arange(len(chosen)), slices)
        starts = starts.take(places) + ranges(np.zeros_like(slices), slices) * size
        counts = np.minimum(stops.take(places) - starts, size)
        for first, last in blocks(offsets_of(counts), size):
            own = slice(first, last)
            yield places[own], counts[own], self.positions.take(ranges(starts[own], counts[own]))
