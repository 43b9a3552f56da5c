"""A source as it is now, and the ways to look in it for a document that was seen before."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import xxhash

from tui_ir.engine import Documents, origin_of
from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index import HEADINGS, Fields, Index, encode, fingerprint
from tui_ir.errors import SourceError
from tui_ir.judging.log import DocumentEntry, Sighting
from tui_ir.reading.formats import files
from tui_ir.reading.layout import Layout

_SAMPLE_SIZE = 128
_WORDS_KEPT = 16
_TITLE_LENGTH = 40
# Knowing that a row's title and text are unique takes reading every row, at the first grade.
_MOST_GISTS = 20_000
# The log holds words found by this pattern, so it must not change with the engine's analysis.
_WORD = re.compile(r"\w{1,30}")


def plain_fingerprint(text: str) -> int:
    """The fingerprint that a file has if it is read as plain text."""
    return fingerprint(encode({"text": text.strip()}))


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


class Snapshot(ABC):
    """A collection's documents at this moment. The defaults suit one that cannot be listed."""

    reader = 0
    """The version of the readers that turned its files into documents."""
    sole_ids: Mapping[str, str] = {}
    """For each file that holds just one record, that record's id."""

    def __init__(self, index: Documents, location: str) -> None:
        self.index, self.location = index, location

    @property
    @abstractmethod
    def sighting(self) -> Sighting:
        """What the log is to record of the source, less the keys of the collection and the copy."""

    @abstractmethod
    def is_at(self, seen: Sighting) -> bool:
        """Whether the source is where a logged one was seen."""

    @abstractmethod
    def fingerprint(self, id: str) -> str:
        """Empty for a document that is not there."""

    def fetch(self, ids: Iterable[str]) -> None:  # noqa: B027
        """Prepare for these documents to be read, so that a server is asked once for them all."""

    def overlap(self, seen: Sighting) -> float:
        """The share of a logged source's sample that is here, unchanged."""
        return 0.0

    def lacks_id(self, id: str, fingerprint: str) -> bool:
        """Whether a document's id was made up, from its place or from its content."""
        return False

    def with_content(self, fingerprint: str) -> list[str]:
        """The documents known to have this content, in corpus order."""
        return []

    def with_gist(self, gist: str) -> list[str]:
        """The documents known to have the title and text of which this is the fingerprint."""
        return []

    def between(self, neighbours: str) -> list[str]:
        """The documents that stand between two others, given by their fingerprints."""
        return []

    def with_most_words(self, entries: Sequence[DocumentEntry]) -> Iterator[list[str]]:
        """For each entry, the documents that have the most of its words."""
        return ([] for _entry in entries)

    def file_times(self, id: str) -> tuple[float, float]:
        """When a document's file was last written, and when it was last touched in any way.

        The second time is infinite unless the document is a whole file.
        """
        return math.inf, math.inf

    def are_times_renewed(self, since: float) -> bool:
        """Whether there are several files and all are newer, as they are after copying."""
        return False

    def file_text(self, id: str) -> str:
        """The file of a document that is a whole file, markup and all."""
        return ""

    def is_untouched(self, since: float) -> bool:
        """Whether it is certain that no file has been changed or replaced."""
        return False

    def has_every_file(self, since: float) -> bool:
        """Whether it is certain that no file has been taken out of the source's folders."""
        return False

    def title(self, id: str) -> str:
        """The start of a document's title, or else of its text."""
        title, text = self._title_and_text(self.index.doc_of(id))
        return " ".join((title or text)[:_TITLE_LENGTH].split())

    def title_and_text(self, id: str) -> tuple[str, str]:
        return self._title_and_text(self.index.doc_of(id))

    def describe(self, id: str, before: DocumentEntry | None = None) -> DocumentEntry:
        """What the log is to record of a document, less its key and what was judged.

        The document is not read if an entry from `before` describes the same content.
        """
        entry = DocumentEntry("", "", self.sighting.digest, id, self.fingerprint(id))
        if before and before.seen and before.words and before.fingerprint == entry.fingerprint:
            return entry._replace(title=before.title, words=before.words)
        distinct = dict.fromkeys(_WORD.findall(self._text(self.index.doc_of(id)).lower()))
        words = " ".join(sorted(distinct, key=len)[-_WORDS_KEPT:])
        return entry._replace(title=self.title(id), words=words)

    def words(self, doc: int) -> set[str]:
        """The words that the log may have recorded of a document."""
        text = self._text(doc)
        if not text.isascii():
            # Logs of format 2 hold words of UTF-8 files that were taken for Windows-1252.
            text += " " + text.encode().decode("cp1252", "replace")
        return words_in(text)

    def _as_written(self, doc: int) -> Fields:
        """A document with the title that its file gives it, which a renaming cannot change."""
        title = origin_of(self.index, doc).written_title
        return self.index.fields_of(doc) | ({} if title is None else {"title": title})

    def _text(self, doc: int) -> str:
        # A page's links are left out, because other files shape them.
        fields = self._as_written(doc)
        return " ".join(str(value) for name, value in fields.items() if name != "links" and value)

    def _title_and_text(self, doc: int) -> tuple[str, str]:
        fields, roles = self._as_written(doc), self.index.roles
        title = str(fields.pop(roles.get("title") or "", ""))
        longest = max(fields, key=lambda name: len(str(fields[name])), default="")
        return title, str(fields.get(roles.get("text") or longest, ""))

    def _gist(self, id: str) -> str:
        """A fingerprint of a document's title and text alone."""
        title, text = self._title_and_text(self.index.doc_of(id))
        return f"{fingerprint(encode({'title': title, 'text': text})):016x}"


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
