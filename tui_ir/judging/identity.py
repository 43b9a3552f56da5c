"""Finds a collection and its documents again, after they have been moved, sorted or edited."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.index import Index
from tui_ir.engine.protocol import Documents
from tui_ir.judging.log import Sighting

_SAMPLE_SIZE = 128

Mention = tuple[str, str]
"""A document as the log knows it: the id and the fingerprint that it had then."""


class Whereabouts(NamedTuple):
    id: str
    doubt: str = ""
    """`changed` if its content is not what was judged; `missing` if it is not there at all."""


def free_topic_id(taken: Container[str]) -> str:
    return next(f"u{n}" for n in count(1) if f"u{n}" not in taken)


class Identities(ABC):
    def __init__(self, index: Documents, location: str, ids_are_places: bool = False) -> None:
        self.index, self.location, self._ids_are_places = index, location, ids_are_places

    @property
    @abstractmethod
    def sample(self) -> bytes:
        """The fingerprints by which the log is to know the collection."""

    @abstractmethod
    def recognise(self, sightings: list[Sighting], fits: Callable[[str], bool]) -> str | None:
        """The logged collection that this is. One from elsewhere must also pass `fits`."""

    @abstractmethod
    def fingerprint(self, document_id: str) -> str:
        """Empty for a document that is not there."""

    @abstractmethod
    def _with_fingerprint(self, fingerprint: str) -> list[str]:
        """The ids of the documents that are known to have this content."""

    def trace(self, mentions: Iterable[Mention]) -> dict[Mention, Whereabouts]:
        """Where each document is now. Content counts for more than an id, which can be reused."""
        now = {mention: self.fingerprint(mention[0]) for mention in mentions}
        found = {
            (id, then): Whereabouts(id) for (id, then), fp in now.items() if fp and then in (fp, "")
        }
        claimed = {id for id, _doubt in found.values()}
        for (id, then), present in now.items():
            if (id, then) in found:
                continue
            same = self._with_fingerprint(then)
            free = [other for other in same if other not in claimed]
            keeps_id = present and not self._ids_are_places
            if free or (same and not keeps_id):
                found[id, then] = Whereabouts((free or same)[0])
                if len(same) > 1:
                    claimed.add(found[id, then].id)
            elif keeps_id:
                found[id, then] = Whereabouts(id, "changed")
            else:
                # A line's number will come to mean another line, so it cannot name this one.
                gone = f"{id}@{then}" if self._ids_are_places and then and "@" not in id else id
                found[id, then] = Whereabouts(gone, "missing")
        return found


class LocalIdentities(Identities):
    index: Index

    @cached_property
    def _order(self) -> Array:
        return self.index.fingerprints.argsort(kind="stable")

    @cached_property
    def _sorted(self) -> Array:
        return self.index.fingerprints[self._order]

    @cached_property
    def sample(self) -> bytes:
        """The lowest fingerprints: a random sample that any order of the documents gives."""
        fingerprints = self.index.fingerprints
        if len(fingerprints) > _SAMPLE_SIZE:
            fingerprints = np.partition(fingerprints, _SAMPLE_SIZE)[:_SAMPLE_SIZE]
        return np.sort(fingerprints).astype("<u8").tobytes()

    def recognise(self, sightings: list[Sighting], fits: Callable[[str], bool]) -> str | None:
        best, best_merit = None, (0.0, False)
        # Old sightings count too: what was seen at a place may have moved, and been replaced.
        for seen in dict.fromkeys(sightings):
            is_here = bool(self.location) and seen.location == self.location
            if seen.sample == self.sample:
                shared = 1.0
            elif is_here or not (seen.location and Path(seen.location).exists()):
                shared = float(find(self._sorted, np.frombuffer(seen.sample, "<u8"))[1].mean())
            else:
                # It still stands where it was, so this is another that overlaps it.
                continue
            if is_here or (shared >= 0.5 and fits(seen.collection)):
                merit = (shared + (is_here and shared > 0), is_here)
                if merit >= best_merit:
                    best, best_merit = seen.collection, merit
        return best

    def fingerprint(self, document_id: str) -> str:
        number = self.index.find(document_id)
        return "" if number is None else f"{self.index.fingerprints[number]:016x}"

    def _with_fingerprint(self, fingerprint: str) -> list[str]:
        if not fingerprint:
            return []
        wanted = np.uint64(int(fingerprint, 16))
        start, stop = self._sorted.searchsorted(wanted), self._sorted.searchsorted(wanted, "right")
        return [self.index.id_of(number) for number in self._order[start:stop].tolist()]
