"""Where a wide pattern such as `*e*` occurs, as one bit for each position of a field.

Its words' lists hold a good part of the text, and marking them is far cheaper than merging them.
"""

import numpy as np

from tui_ir.engine.arrays import Array, offsets_of
from tui_ir.engine.index.text_field import TextField

# NumPy widens indices before it uses them; so many at a time stay in the processor's cache.
_BLOCK = 1 << 16


def is_wide(words: Array, field: TextField) -> bool:
    return len(words) > 1 and int(field.counts(words).sum()) * 32 > len(field.positions)


class Marks:
    def __init__(self, words: Array, field: TextField) -> None:
        self._starts = field.documents.starts
        chosen = np.zeros(len(field.offsets) - 1, bool)
        chosen[words] = True
        first, stop = int(words.min()), int(words.max()) + 1
        offsets = field.offsets[first : stop + 1]
        positions = field.positions[offsets[0] : offsets[-1]]
        if field.counts(words).sum() < len(positions):
            positions = positions[chosen[first:stop].repeat(np.diff(offsets))]
        flags = np.zeros((int(self._starts[-1]) // 32 + 1) * 32, bool)
        for at in range(0, len(positions), _BLOCK):
            flags[positions[at : at + _BLOCK].astype(np.intp)] = True
        self._bytes = np.packbits(flags, bitorder="little")
        self.nbytes = self._bytes.nbytes

    def per_document(self) -> tuple[Array, Array]:
        """The documents that have any marks, and how many."""
        bits, block = self._bytes.view("<u4"), (self._starts >> 5).astype(np.intp)
        below = bits.take(block) & ((np.uint32(1) << (self._starts & 31)) - 1)
        counts = np.diff(offsets_of(np.bitwise_count(bits)).take(block) + np.bitwise_count(below))
        documents = counts.nonzero()[0]
        return documents, counts.take(documents)

    def between(self, start: int, stop: int) -> Array:
        """The marked positions from `start` up to `stop`."""
        flags = np.unpackbits(self._bytes[start // 8 : stop // 8 + 1], bitorder="little")
        return flags[start % 8 :][: stop - start].nonzero()[0] + start
