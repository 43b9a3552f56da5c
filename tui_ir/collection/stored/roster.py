"""Which documents each source gave a stored index, and from which of its files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import xxhash

from tui_ir.engine.arrays import NOTHING, Array, find
from tui_ir.engine.index import Index, storage
from tui_ir.reading.formats.files import reading

NONE = -1
"""In an array of numbers, stands for no document, no file or no roster."""


@dataclass(frozen=True)
class RosterFile:
    """One file of a source."""

    name: str
    """The file's path within the source."""
    id: str
    """What the index calls it, if it is a document or is cut into some."""


@dataclass(frozen=True, eq=False)
class Roster:
    """The documents that one source gave an index. Format 1 recorded nothing but their ids."""

    id_hashes: Array
    """Sorted."""
    origins: Array = field(default_factory=lambda: NOTHING)
    """For each id, the number of the file that it came from, or `NONE`."""
    files: list[RosterFile] = field(default_factory=list)
    location: str = ""
    """The source's absolute path, or the name of its data set."""
    label: str | None = None
    """The source's path as ids spell it."""

    @staticmethod
    def load(path: Path, location: str) -> "Roster":
        with reading(path):
            roster = storage.load(path, Roster)
        if roster.label is None:
            origins = np.full(len(roster.id_hashes), NONE, np.int32)
            return replace(roster, origins=origins, location=location)
        return roster

    def file_of(self, id: str) -> RosterFile | None:
        """The file that gave one of the roster's ids, if that is known."""
        (origin,) = self.origins[self.id_hashes.searchsorted(hashes_of([id]))].tolist()
        return None if origin == NONE else self.files[origin]


def hashes_of(ids: Iterable[str]) -> Array:
    return np.fromiter((xxhash.xxh3_64_intdigest(id.encode()) for id in ids), np.uint64)


def docs_of(id_hashes: Array, index: Index) -> Array:
    """For each id, its live document or `NONE`."""
    docs = np.full(len(id_hashes), NONE)
    for part in index.readers:
        places, found = find(part.segment.id_hashes, id_hashes)
        local = part.segment.id_order[places[found]]
        live, asked = part.renumber(local, found.nonzero()[0])
        docs[asked] = live
    return docs


def owners_of(id_hashes: Array, rosters: Sequence[Roster]) -> Array:
    """For each of these sorted ids, the number of the last roster to list it, or `NONE`.

    Rosters stand in the order of their writing, so the last is the one whose document it is.
    """
    owners = np.full(len(id_hashes), NONE)
    if rosters and len(id_hashes):
        places, found = find(id_hashes, np.concatenate([r.id_hashes for r in rosters]))
        listers = np.arange(len(rosters)).repeat([len(r.id_hashes) for r in rosters])
        np.maximum.at(owners, places[found], listers[found])
    return owners
