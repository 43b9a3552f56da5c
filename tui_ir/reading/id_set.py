"""The ids that a source has given so far, in little memory however many they are."""

from collections.abc import Collection
from itertools import compress, takewhile

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index import fingerprint

# As a Python string in a table, an id takes a hundred bytes.
_MOST_STRINGS = 1 << 20


class IdSet:
    """A set of ids. All but the latest are kept only as their fingerprints."""

    def __init__(self) -> None:
        # The garbage collector would walk a set, but passes over a dict of strings.
        self._latest: dict[str, None] = {}
        self._older: Array = np.empty(0, np.uint64)

    def __bool__(self) -> bool:
        return bool(self._latest) or len(self._older) > 0

    def among(self, ids: Collection[str]) -> set[str]:
        """Those of these ids that are in the set."""
        found = self._latest.keys() & ids
        if len(self._older):
            found.update(compress(ids, find(self._older, _fingerprints(ids))[1].tolist()))
        return found

    def add_until_repeat(self, ids: list[str]) -> int:
        """Add the ids that come before the first repeated one, and say how many those are."""
        new, seen = dict.fromkeys(ids), self.among(ids)
        if seen or len(new) < len(ids):
            new = {}
            for id in takewhile(lambda id: id not in seen and id not in new, ids):
                new[id] = None
        self._add(new)
        return len(new)

    def _add(self, ids: dict[str, None]) -> None:
        self._latest |= ids
        if len(self._latest) > _MOST_STRINGS:
            self._add_older(_fingerprints(self._latest))
            self._latest = {}

    def update(self, other: "IdSet") -> None:
        if not self:
            self._latest, self._older = other._latest, other._older
            return
        self._add(other._latest)
        if len(other._older):
            self._add_older(other._older)

    def _add_older(self, fingerprints: Array) -> None:
        self._older = np.concatenate((self._older, fingerprints))
        self._older.sort()


def _fingerprints(ids: Collection[str]) -> Array:
    each = (fingerprint(id.encode("utf-8", "surrogatepass")) for id in ids)
    return np.fromiter(each, np.uint64, len(ids))
