"""Where wide patterns such as `*e*` occur, as one bit for each position of a field.

Their words' lists hold a good part of the text, and marking them is far cheaper than merging them.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from tui_ir.engine.arrays import Array, blocks, offsets_of, ranges
from tui_ir.engine.index.positional_index import MAX_POSITIONS, PositionalIndex
from tui_ir.engine.query.proximity import Link, sweeps

# So many positions at a time stay in the processor's cache.
_BLOCK = 1 << 16
_ONE = np.uint32(1)


def is_wide(slots: Sequence[Array], searches: int, field: PositionalIndex) -> bool:
    """Whether these lists of words are sooner marked than merged and searched so many times."""
    merged = sum([field.total(words) for words in slots if len(words) > 1])
    return (merged + searches) * 64 > len(field.positions)


def bits_of(words: Array, field: PositionalIndex) -> Array:
    """A bit for each position, set where any of the words stands."""
    if 2 * field.total(words) > len(field.positions):
        others = field.words_of(np.delete(np.arange(len(field.offsets) - 1), field.rows_of(words)))
        # The first position of each document is vacant, and so are those past the end.
        bits = ~(bits_of(others, field) | field.documents.bits)
        bits[-1] &= (_ONE << (field.documents.starts[-1] & 31)) - 1
        return bits
    bits = np.zeros_like(field.documents.bits)
    for positions in positions_in_blocks(words, field):
        # No position comes twice, so adding its bit sets it.
        np.add.at(bits, (positions >> 5).astype(np.intp), _ONE << (positions & 31))
    return bits


def are_set(bits: Array, positions: Array) -> Array:
    return (bits.take(positions >> 5) >> (positions & 31) & 1).astype(bool)


def positions_in_blocks(words: Array, field: PositionalIndex) -> Iterator[Array]:
    """Every position of any of these words, a block at a time and in no order."""
    rows = field.rows_of(words).astype(np.int64)
    # Neighbours in the dictionary have their positions side by side.
    starts = field.offsets.take(rows[np.diff(rows, prepend=-2) > 1]).astype(np.int64)
    stops = field.offsets.take(rows[np.diff(rows, append=MAX_POSITIONS) > 1] + 1)
    is_long = stops - starts > _BLOCK // 16
    for start, stop in zip(starts[is_long].tolist(), stops[is_long].tolist(), strict=True):
        for at in range(start, stop, _BLOCK):
            yield field.positions[at : min(at + _BLOCK, stop)]
    starts, sizes = starts[~is_long], (stops - starts)[~is_long]
    for first, last in blocks(offsets_of(sizes), _BLOCK):
        yield field.positions.take(ranges(starts[first:last], sizes[first:last]))


class BitmapMatches:
    """The matches of a shape in one field, as a bitmap of positions for each slot."""

    def __init__(self, slots: list[Array], links: Sequence[Link], field: PositionalIndex) -> None:
        """Of each slot's bits, only those that take part in a complete chain are kept."""
        self._field, self._slots = field, slots
        self.nbytes = sum(bits.nbytes for bits in slots)
        for known, other, link, after, before in sweeps(links, 0):
            # Nothing spreads into a unit's first position, and for a document that is vacant.
            inside = ~(field.sentences if link.distance is None else field.texts).bits
            reach = link.distance or MAX_POSITIONS
            sides = [_spread(slots[known], inside, reach, 1)] if after else []
            sides += [_spread(slots[known], _shifted(inside, -1), reach, -1)] if before else []
            slots[other] = slots[other] & reduce(np.bitwise_or, sides)

    def per_document(self) -> tuple[Array, Array]:
        """The documents that have a match, and how many bits of the scarcest slot."""
        starts = self._field.documents.starts
        block, below = (starts >> 5).astype(np.intp), (_ONE << (starts & 31)) - 1

        def count(bits: Array) -> Array:
            up_to = np.cumsum(np.bitwise_count(bits), dtype=np.uint32).take(block)
            return np.diff(up_to - np.bitwise_count(bits.take(block) & ~below))

        counts = reduce(np.minimum, map(count, self._slots))
        units = (counts > 0).nonzero()[0]
        return self._field.docs_of(units), counts.take(units)

    def between(self, start: int, stop: int) -> Array:
        """The positions that the matches cover from `start` up to `stop`."""
        bits = reduce(np.bitwise_or, [bits[start // 32 : stop // 32 + 1] for bits in self._slots])
        flags = np.unpackbits(bits.astype("<u4").view(np.uint8), bitorder="little")
        return flags[start % 32 :][: stop - start].nonzero()[0] + start


def _spread(bits: Array, enterable: Array, reach: int, direction: int) -> Array:
    """The positions that 1 to `reach` steps lead to from a mark, over enterable ones only."""
    reached, stride, left = _shifted(bits, direction) & enterable, 1, reach - 1
    while left and enterable.any():
        # One stride or two leave a distance that strides twice as long can cover.
        for _time in range(2 - left % 2):
            reached |= _shifted(reached, direction * stride) & enterable
        if left := (left - 1) // 2:
            enterable = enterable & _shifted(enterable, direction * stride)
            stride *= 2
    return reached


def _shifted(bits: Array, steps: int) -> Array:
    """Every mark so many positions later or, if negative, earlier."""
    whole, part = divmod(abs(steps), 32)
    shifted, kept = np.zeros_like(bits), max(len(bits) - whole, 0)
    if steps > 0:
        np.left_shift(bits[:kept], part, out=shifted[whole:])
        shifted[whole + 1 :] |= bits[:kept][:-1] >> (32 - part)
    else:
        np.right_shift(bits[whole:], part, out=shifted[:kept])
        shifted[:kept][:-1] |= bits[whole + 1 :] << (32 - part)
    return shifted
