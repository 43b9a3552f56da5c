"""The term dictionary: sorted strings in flat arrays, so that a million open without being read."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from operator import ne

import numpy as np

from tui_ir.engine.analysis.bulk import eight_bytes
from tui_ir.engine.analysis.words import without_accents
from tui_ir.engine.arrays import Array, offsets_of, rows
from tui_ir.engine.index.storage import STORED_AS

LAST_CHARACTER = "\U0010ffff"
_LETTER_BITS = np.array([1 << b % 32 if 97 <= b <= 122 else 0 for b in range(256)], np.uint32)


@dataclass(eq=False)
class Strings:
    """A list of strings in any order."""

    data: Array = field(metadata={STORED_AS: "bytes"})
    """Each string as UTF-8, with a zero byte after it."""
    offsets: Array

    def __post_init__(self) -> None:
        # Indexing a memoryview gives Python values at a fraction of NumPy's cost.
        self._bytes, self._offsets = self.data.data, self.offsets.data

    @staticmethod
    def of(strings: list[str]) -> "Strings":
        return Strings.from_bytes("\0".join([*strings, ""]).encode())

    @staticmethod
    def from_bytes(terminated: bytes | bytearray) -> "Strings":
        data = np.frombuffer(terminated, np.uint8)
        return Strings(data, np.concatenate(([0], (data == 0).nonzero()[0] + 1)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._offsets[number] : self._offsets[number + 1] - 1], "utf-8")

    def tolist(self) -> list[str]:
        return str(self._bytes, "utf-8").split("\0")[:-1]

    def take(self, numbers: Array) -> list[str]:
        data, _ = rows(self.data, self.offsets, numbers)
        return data.tobytes().decode().split("\0")[:-1]

    @cached_property
    def _outlines(self) -> tuple[Array, Array]:
        """Each string's length, and a bit for each ASCII letter that it has."""
        data, starts = self.data, self.offsets[:-1]
        lengths = np.add.reduceat(data & 0xC0 != 0x80, starts, dtype=np.int32) - 1
        return lengths, np.bitwise_or.reduceat(_LETTER_BITS.take(data), starts)

    def within(self, string: str, edits: int) -> Array:
        """The strings at most this many insertions, deletions and substitutions away."""
        from rapidfuzz.distance.Levenshtein import distance

        if not len(self):
            return np.empty(0, np.intp)
        lengths, letters = self._outlines
        own = np.bitwise_or.reduce(_LETTER_BITS[list(string.encode())])
        # An edit adds at most one letter and takes away at most one, which rules out nearly all.
        near = (np.bitwise_count(letters ^ own) <= 2 * edits).nonzero()[0]
        near = near[abs(lengths.take(near) - len(string)) <= edits]
        theirs = letters.take(near)
        near = near[
            np.maximum(np.bitwise_count(theirs & ~own), np.bitwise_count(own & ~theirs)) <= edits
        ]
        return near[
            [distance(string, other, score_cutoff=edits) <= edits for other in self.take(near)]
        ]

    @cached_property
    def folded(self) -> "Strings":
        """The same strings without their accents."""
        return Strings.of(without_accents(str(self._bytes, "utf-8")).split("\0")[:-1])

    def containing(self, text: str) -> Array:
        """The numbers of the strings that hold `text`."""
        # The match runs to the end of its string, so that each is found once.
        found = re.finditer(re.escape(text.encode()) + b"[^\0]*", self._bytes)
        places = np.fromiter(map(re.Match.start, found), np.int64)
        return self.offsets.searchsorted(places, "right") - 1


@dataclass(eq=False)
class TermDictionary(Strings):
    """Distinct strings in sorted order. A string's place in that order is its number."""

    prefixes: Array
    """Each string's first eight bytes as an integer, which do most of a binary search."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._prefixes = self.prefixes.data

    def select(self, numbers: Array) -> "TermDictionary":
        """The dictionary of these entries alone."""
        data, sizes = rows(self.data, self.offsets, numbers)
        return TermDictionary(data, offsets_of(sizes), self.prefixes[numbers])

    def place(self, string: str) -> int:
        """How many entries sort before `string`."""
        return self._search(string)[0]

    def find(self, string: str) -> int | None:
        number, is_there = self._search(string)
        return number if is_there else None

    def _search(self, string: str) -> tuple[int, bool]:
        head, prefixes = string.encode()[:8], self._prefixes
        prefix = int.from_bytes(head.ljust(8, b"\0"))
        low = bisect_left(prefixes, prefix)
        if low == len(prefixes) or prefixes[low] != prefix:
            return low, False
        # A short string is all in its prefix, and a long one is often the first to have it.
        if (len(head) < 8 and "\0" not in string) or self[low] == string:
            return low, True
        high = bisect_right(prefixes, prefix, low)
        low = bisect_left(self, string, low, high)
        return low, low < high and self[low] == string

    def starting_with(self, prefix: str) -> Array:
        return np.arange(self.place(prefix), self.place(prefix + LAST_CHARACTER))


def dictionary_of(strings: list[str]) -> tuple[TermDictionary, Array]:
    """The dictionary of the distinct strings, and each string's number in it."""
    unsorted = Strings.of(strings)
    sizes = np.diff(unsorted.offsets) - 1
    # UTF-8 sorts as its characters do, so the first bytes, as a number, settle most of the order.
    padded = unsorted.data.tobytes() + bytes(8)
    prefixes = eight_bytes(padded, unsorted.offsets[:-1], sizes).byteswap()
    order = prefixes.argsort()
    ordered = prefixes[order]
    is_new = np.ones(len(order) + 1, bool)
    is_new[1:-1] = ordered[1:] != ordered[:-1]

    tied = (~(is_new[:-1] & is_new[1:]) & (sizes[order] >= 8)).nonzero()[0]
    order[tied] = numbers = sorted(order[tied].tolist(), key=strings.__getitem__)
    spelled = list(map(strings.__getitem__, numbers))
    is_new[tied[1:]] = list(map(ne, spelled[1:], spelled))

    places = np.empty_like(order)
    places[order] = is_new[:-1].cumsum() - 1
    entries = TermDictionary(unsorted.data, unsorted.offsets, prefixes)
    return entries.select(order[is_new[:-1]]), places


def union_of(dictionaries: list[TermDictionary]) -> tuple[TermDictionary, list[Array]]:
    """One dictionary of them all, and for each the numbers of its entries in that one."""
    union, places = dictionary_of([entry for own in dictionaries for entry in own.tolist()])
    return union, np.split(places, offsets_of(list(map(len, dictionaries)))[1:-1])
