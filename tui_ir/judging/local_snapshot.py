"""The snapshot of a source that we indexed: its fingerprints, its order and its files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index import HEADINGS, Index
from tui_ir.errors import SourceError
from tui_ir.judging.log import DocumentEntry, Sighting
from tui_ir.judging.snapshot import Snapshot, plain_fingerprint
from tui_ir.reading.formats import files
from tui_ir.reading.layout import Layout

_SAMPLE_SIZE = 128
# Knowing that a row's title and text are unique takes reading every row, at the first grade.
_MOST_GISTS = 20_000


class LocalSnapshot(Snapshot):
    """A source that we indexed, so that every document and fingerprint is at hand."""

    index: Index

    def __init__(
        self,
        index: Index,
        location: str,
        layout: Layout,
        ids_are_places: bool,
        sole_ids: Mapping[str, str],
        reader: int,
    ) -> None:
        super().__init__(index, location)
        self._layout, self._ids_are_places, self.reader = layout, ids_are_places, reader
        self.sole_ids = sole_ids

    @cached_property
    def _order(self) -> Array:
        return self.index.fingerprints.argsort(kind="stable")

    @cached_property
    def _sorted(self) -> Array:
        return self.index.fingerprints[self._order]

    @cached_property
    def _paths(self) -> dict[str, Path]:
        return {self._layout.name_of(path): path for path in self._layout.documents}

    @cached_property
    def _files(self) -> dict[str, tuple[float, float]]:
        times = {}
        for name, path in self._paths.items():
            with suppress(OSError):
                status = path.stat()
                times[name] = times[self.sole_ids.get(name, name)] = (
                    status.st_mtime,
                    status.st_ctime,
                )
        return times

    @cached_property
    def _last_written(self) -> float:
        return max((written for written, _touched in self._files.values()), default=math.inf)

    @cached_property
    def sighting(self) -> Sighting:
        fingerprints = lowest = self.index.fingerprints
        if len(lowest) > _SAMPLE_SIZE:
            # The lowest fingerprints are a random sample that any order of the documents gives.
            lowest = np.partition(lowest, _SAMPLE_SIZE)[:_SAMPLE_SIZE]
        digest = xxhash.xxh3_64(fingerprints.tobytes())
        digest.update(ascii((list(self._files), self._last_written, self.reader)).encode())
        sample = np.sort(lowest).astype("<u8").tobytes()
        fields = "\n".join(field.name for field in self.index.schema if field.name != HEADINGS)
        return Sighting("", self.location, sample, "", digest.hexdigest(), fields, self.reader)

    def is_at(self, seen: Sighting) -> bool:
        return bool(self.location) and seen.location == self.location

    def overlap(self, seen: Sighting) -> float:
        if seen.sample == self.sighting.sample:
            return 1.0
        sample = np.frombuffer(seen.sample, "<u8")
        is_here = find(self._sorted, sample)[1]
        if not seen.reader:
            is_here = is_here | np.isin(sample, self._plain_notebooks)
        return float(is_here.mean())

    @cached_property
    def _plain_notebooks(self) -> Array:
        """The notebooks' fingerprints in logs of formats 1 and 2, which had them as plain text."""
        notebooks = (name for name in self._paths if name.endswith(".ipynb"))
        return np.array([plain_fingerprint(self.file_text(name)) for name in notebooks], np.uint64)

    def fingerprint(self, id: str) -> str:
        doc = self.index.find(id)
        return "" if doc is None else self._fingerprint_at(doc)

    def _fingerprint_at(self, doc: int) -> str:
        """Empty before the first document and after the last."""
        return f"{self.index.fingerprints[doc]:016x}" if 0 <= doc < self.index.size else ""

    def lacks_id(self, id: str, fingerprint: str) -> bool:
        is_place = self._ids_are_places and id not in self._files
        return is_place or bool(fingerprint and fingerprint[:10] in id)

    def _docs_with(self, fingerprint: str) -> Array:
        wanted = np.uint64(int(fingerprint, 16))
        start, stop = self._sorted.searchsorted(wanted), self._sorted.searchsorted(wanted, "right")
        return self._order[start:stop]

    def with_content(self, fingerprint: str) -> list[str]:
        docs = self._docs_with(fingerprint).tolist() if fingerprint else []
        return list(map(self.index.id_of, docs))

    def between(self, neighbours: str) -> list[str]:
        before, after = neighbours.split(" ")
        following = self._docs_with(before) + 1 if before else [0]
        preceding = self._docs_with(after) - 1 if after else [self.index.size - 1]
        docs = np.intersect1d(following, preceding, assume_unique=True)
        return list(map(self.index.id_of, docs.tolist()))

    def _neighbours(self, id: str) -> str:
        doc = self.index.doc_of(id)
        return f"{self._fingerprint_at(doc - 1)} {self._fingerprint_at(doc + 1)}"

    @cached_property
    def _by_gist(self) -> dict[str, list[str]]:
        rows: dict[str, list[str]] = {}
        for id in self.index.ids if self.index.size <= _MOST_GISTS else ():
            rows.setdefault(self._gist(id), []).append(id)
        return rows

    def with_gist(self, gist: str) -> list[str]:
        return self._by_gist.get(gist, [])

    def with_most_words(self, entries: Sequence[DocumentEntry]) -> Iterator[list[str]]:
        postings: dict[str, list[int]] = {w: [] for entry in entries for w in entry.words.split()}
        for doc in range(self.index.size if postings else 0):
            for word in self.words(doc) & postings.keys():
                postings[word].append(doc)
        arrays = {word: np.array(docs, np.int64) for word, docs in postings.items()}
        for entry in entries:
            holding = [arrays[word] for word in entry.words.split()]
            counts = np.bincount(np.concatenate([np.zeros(0, np.int64), *holding]))
            best = (counts == counts.max(initial=1)).nonzero()[0]
            yield list(map(self.index.id_of, best.tolist()))

    def file_times(self, id: str) -> tuple[float, float]:
        if id in self._files:
            return self._files[id]
        part_of = self._files.get(id.partition("#")[0])
        return part_of[0] if part_of else self._last_written, math.inf

    @cached_property
    def _first_written(self) -> float:
        return min((written for written, _touched in self._files.values()), default=0)

    def are_times_renewed(self, since: float) -> bool:
        return len(self._paths) > 1 and self._first_written > since

    def file_text(self, id: str) -> str:
        with suppress(KeyError, OSError, SourceError):
            return files.read_text(self._paths[id], files.MAX_DOCUMENT_BYTES)
        return ""

    def is_untouched(self, since: float) -> bool:
        return max(map(max, self._files.values()), default=math.inf) <= since

    @cached_property
    def _folders_written(self) -> float:
        root, paths = self._layout.path, self._layout.documents
        folders = {
            f for parent in {path.parent for path in paths} for f in (parent, *parent.parents)
        }
        try:
            return max((f.stat().st_mtime for f in folders if f.is_relative_to(root)), default=0)
        except OSError:
            return math.inf

    def has_every_file(self, since: float) -> bool:
        return self._folders_written <= since

    def describe(self, id: str, before: DocumentEntry | None = None) -> DocumentEntry:
        entry = super().describe(id, before)._replace(position=self.index.doc_of(id))
        if not self.lacks_id(id, entry.fingerprint):
            return entry
        neighbours = self._neighbours(id)
        # The gist of a document with one field tells no more than its fingerprint.
        gist = self._gist(id) if len(list(self.index.schema)) > 1 and self._by_gist else ""
        return entry._replace(
            gist=gist if gist and self.with_gist(gist) == [id] else "",
            neighbours=neighbours if self.between(neighbours) == [id] else "",
        )
