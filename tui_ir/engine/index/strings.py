"""Lists of strings as flat arrays, so that a million of them open without being read."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np

from tui_ir.engine.arrays import Array, offsets_of, rows
from tui_ir.engine.index.storage import Tree

LAST_CHARACTER = "\U0010ffff"
_LETTER_BITS = np.array([1 << b % 32 if 97 <= b <= 122 else 0 for b in range(256)], np.uint32)


class Strings:
    """Strings in any order. Each is stored as UTF-8 with a zero byte after it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # Indexing a memoryview gives Python values at a fraction of NumPy's cost.
        self._bytes = memoryview(tree["bytes"])
        self._offsets = memoryview(tree["offsets"])

    @staticmethod
    def pack(strings: list[str]) -> Tree:
        data = np.frombuffer("\0".join([*strings, ""]).encode(), np.uint8)
        return {"bytes": data, "offsets": np.concatenate(([0], (data == 0).nonzero()[0] + 1))}

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._offsets[number] : self._offsets[number + 1] - 1], "utf-8")

    def tolist(self) -> list[str]:
        return str(self._bytes, "utf-8").split("\0")[:-1]

    def take(self, numbers: Array) -> list[str]:
        data, _ = rows(self.tree["bytes"], self.tree["offsets"], numbers)
        return data.tobytes().decode().split("\0")[:-1]

    @cached_property
    def with_enye(self) -> Array:
        return self.containing("ñ")

    @cached_property
    def _outlines(self) -> tuple[Array, Array]:
        """Each string's length, and a bit for each ASCII letter that it has."""
        data, starts = self.tree["bytes"], self.tree["offsets"][:-1]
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

    def containing(self, text: str) -> Array:
        """The numbers of the strings that hold `text`."""
        # The match runs to the end of its string, so that each is found once.
        found = re.finditer(re.escape(text.encode()) + b"[^\0]*", self._bytes)
        places = np.fromiter(map(re.Match.start, found), np.int64)
        return self.tree["offsets"].searchsorted(places, "right") - 1


class Dictionary(Strings):
    """Sorted strings. Their first eight bytes, as integers, do most of each binary search."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._prefixes = memoryview(tree["prefixes"])

    def select(self, numbers: Array) -> Tree:
        """The dictionary of these entries alone."""
        data, sizes = rows(self.tree["bytes"], self.tree["offsets"], numbers)
        prefixes = self.tree["prefixes"][numbers]
        return {"bytes": data, "offsets": offsets_of(sizes), "prefixes": prefixes}

    def place(self, string: str) -> int:
        """How many entries sort before `string`."""
        head = string.encode()[:8]
        prefix = int.from_bytes(head.ljust(8, b"\0"))
        low = bisect_left(self._prefixes, prefix)
        if len(head) < 8 and "\0" not in string:
            return low
        return bisect_left(self, string, low, bisect_right(self._prefixes, prefix, low))

    def find(self, string: str) -> int | None:
        number = self.place(string)
        return number if number < len(self._prefixes) and self[number] == string else None

    def starting_with(self, prefix: str) -> Array:
        return np.arange(self.place(prefix), self.place(prefix + LAST_CHARACTER))
