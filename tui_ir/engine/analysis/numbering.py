"""Gives each distinct word of a corpus a number while it is being read."""

from collections import defaultdict
from itertools import count, islice

import numpy as np

from tui_ir.engine.arrays import Array

_REMEMBERED_BITS = 20
# Clearing the table takes as long as this many lookups, so a small corpus goes without.
_LOOKUPS_BEFORE_REMEMBERING = 50_000


def hash_slots(heads: Array, tails: Array, seed: int, bits: int) -> Array:
    """Where pieces of text, each spelled by two integers, go in a table of `2**bits` slots."""
    scramble = np.uint64(pow(0x9E3779B97F4A7C15, seed, 1 << 64))
    slots = tails * scramble
    slots += heads
    slots *= scramble
    slots >>= np.uint64(64 - bits)
    return slots.view(np.int64)


class Numbering:
    """Numbers strings in the order in which they first come."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._recent: Array | None = None
        self._lookups = 0

    def number(self, strings: list[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int64, len(strings))

    def recall(self, heads: Array, tails: Array) -> Array:
        """The numbers of those pieces that were remembered, and -1 for the others."""
        if self._recent is None:
            return np.full(len(heads), -1)
        known = self._recent.take(hash_slots(heads, tails, 1, _REMEMBERED_BITS), axis=0)
        return np.where(
            (known[:, 0] == heads) & (known[:, 1] == tails) & (heads != 0),
            known[:, 2].view(np.int64),
            -1,
        )

    def remember(self, heads: Array, tails: Array, numbers: Array) -> None:
        """Spare later batches a Python lookup for each of these pieces."""
        self._lookups += len(heads)
        if self._lookups < _LOOKUPS_BEFORE_REMEMBERING:
            return
        entries = np.column_stack((heads, tails, numbers.view(np.uint64)))
        if self._recent is None:
            self._recent = np.zeros((1 << _REMEMBERED_BITS, 3), np.uint64)
        self._recent[hash_slots(heads, tails, 1, _REMEMBERED_BITS)] = entries

    def __len__(self) -> int:
        return len(self._numbers)

    def since(self, first: int) -> list[str]:
        """The strings from this number on."""
        return list(islice(reversed(self._numbers), len(self) - first))[::-1]

    def finish(self) -> list[str]:
        """The strings, in the order of their numbers. None can be numbered afterwards."""
        strings = list(self._numbers)
        self._numbers, self._recent = {}, None
        return strings
