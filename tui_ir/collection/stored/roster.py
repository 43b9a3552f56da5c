"""Which documents each source gave a stored index, and from which of its files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index import storage
from tui_ir.engine.index.index import Index
from tui_ir.reading.formats.files import reading

NONE = -1
"""In an array of numbers, stands for no document, no file or no roster."""


class SourceFile(NamedTuple):
    """One file of a source."""

    name: str
    """Its path within the source."""
    id: str
    """What the index calls it, if it is a document or is cut into some."""


@dataclass(frozen=True, eq=False)
class Roster:
    """The documents that one source gave an index."""

    location: str
    """The source's absolute path, or the name of its data set."""
    id_hashes: Array
    """Sorted."""
    origins: Array
    """For each id, the number of the file that it came from, or `NONE`."""
    files: list[SourceFile] = field(default_factory=list)
    label: str | None = None
    """The source's path as ids spell it. Format 1 recorded neither this nor any file."""

    @classmethod
    def load(cls, path: Path, location: str) -> "Roster":
        with reading(path):
            tree = storage.load(path, dict)
        hashes = tree["id_hashes"]
        if "files" not in tree:
            return cls(location, hashes, np.full(len(hashes), NONE, np.int32))
        files = [SourceFile(*file) for file in tree["files"]]
        return cls(location, hashes, tree["origins"], files, tree["label"])

    def save(self, path: Path) -> None:
        columns = {"id_hashes": self.id_hashes, "origins": self.origins}
        with reading(path):
            storage.save(path, columns | {"files": self.files, "label": self.label})

    def file_of(self, id: str) -> SourceFile | None:
        """The file that gave one of the roster's ids, if that is known."""
        (origin,) = self.origins[self.id_hashes.searchsorted(hashes_of([id]))].tolist()
        return None if origin == NONE else self.files[origin]


def hashes_of(ids: Iterable[str]) -> Array:
    return np.fromiter((xxhash.xxh3_64_intdigest(id.encode()) for id in ids), np.uint64)


def docs_of(id_hashes: Array, index: Index) -> Array:
    """For each id, its live document or `NONE`."""
    docs = np.full(len(id_hashes), NONE)
    for part in index.parts:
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
