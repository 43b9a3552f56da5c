"""Gives each distinct word of a corpus a number while it is being read."""

from array import array
from collections import defaultdict
from itertools import count, islice

import numpy as np

from tui_ir.engine.arrays import Array

UNKNOWN = -1
_REMEMBERED_BITS = 20
# Clearing the table takes as long as this many lookups, so a small corpus goes without.
_LOOKUPS_BEFORE_REMEMBERING = 2000
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Numbering:
    """Numbers strings in the order in which they first come.

    It also remembers the numbers of short pieces of text, each spelled by two integers, in a hash
    table that NumPy can read. A piece that another has pushed out is only looked up again.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._prefixes = array("Q")
        self._remembered: Array | None = None
        self._lookups = 0

    def number(self, strings: list[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int64, len(strings))

    def recall(self, heads: Array, tails: Array) -> Array:
        """The numbers of those pieces that are remembered, and `UNKNOWN` for the others."""
        if self._remembered is None:
            return np.full(len(heads), UNKNOWN)
        slots = _slots(heads, tails)
        numbers = _look_up(self._remembered, slots, heads, tails)
        (moved,) = (numbers == UNKNOWN).nonzero()
        numbers[moved] = _look_up(self._remembered, slots[moved] ^ 1, heads[moved], tails[moved])
        return numbers

    def remember(self, heads: Array, tails: Array, numbers: Array) -> None:
        self._lookups += len(heads)
        if self._lookups < _LOOKUPS_BEFORE_REMEMBERING:
            return
        if self._remembered is None:
            # NumPy copies rows of four integers much faster than rows of three.
            self._remembered = np.zeros((1 << _REMEMBERED_BITS, 4), np.uint64)
        table, slots = self._remembered, _slots(heads, tails)
        is_taken = table[slots, 0] != 0
        table[slots ^ is_taken, :3] = np.column_stack((heads, tails, numbers.view(np.uint64)))

    def __len__(self) -> int:
        return len(self._numbers)

    def since(self, first: int) -> list[str]:
        """The strings from this number on."""
        return list(islice(reversed(self._numbers), len(self) - first))[::-1]

    def prefixes_of(self, numbers: Array) -> Array:
        """These strings' first eight bytes as integers, which sort as the strings do."""
        new = np.array(list(map(str.encode, self.since(len(self._prefixes)))), "S8")
        self._prefixes.frombytes(new.view(">u8").astype(np.uint64).tobytes())
        return np.frombuffer(self._prefixes, np.uint64).take(numbers)

    def finish(self) -> list[str]:
        """The strings, in the order of their numbers. None can be numbered afterwards."""
        strings = list(self._numbers)
        self._numbers, self._remembered = {}, None
        return strings


def _slots(heads: Array, tails: Array) -> Array:
    slots = tails * _SCRAMBLE
    slots += heads
    slots *= _SCRAMBLE
    slots >>= np.uint64(64 - _REMEMBERED_BITS)
    return slots.view(np.int64)


def _look_up(table: Array, slots: Array, heads: Array, tails: Array) -> Array:
    head, tail, number, _unused = table.take(slots, axis=0).T
    return np.where((head == heads) & (tail == tails), number.view(np.int64), UNKNOWN)
