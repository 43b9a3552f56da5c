"""A source's files as segments, and how the files that have changed are put in their places."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index import HEADINGS, Cache, Field, Index, Schema, Segment, merge
from tui_ir.reading.notes import Notes

# Every run costs each query a look-up, and some bytes for each document of its segment.
_MOST_RUNS = 64
_MOST_RUNS_TIMES_DOCUMENTS = 10_000_000
_FIELDS_OF_FILES = {"title", "text", "links", HEADINGS}


@dataclass(frozen=True)
class FilesRead:
    """What one pass over some files of a source gave."""

    segment: Segment
    counts: Counter[str]
    """How many documents each file gave."""
    notes: Notes
    id_field: str | None
    titles: dict[str, str]
    """The sample of the pages' titles that tells their suffix."""
    title_suffix: str
    has_renamed_ids: bool
    """Whether some id was changed because another file or record had it."""


@dataclass(frozen=True)
class IndexedFiles:
    """For each file of a source, the state in which it was read and where its documents are."""

    names: list[str]
    stamps: Array
    segment_names: list[str]
    segment_of: Array
    firsts: Array
    counts: Array
    schema: list[Field]
    notes: Notes = field(default_factory=Notes)
    id_field: str | None = None
    titles: dict[str, str] = field(default_factory=dict)
    title_suffix: str = ""
    has_renamed_ids: bool = False

    @staticmethod
    def of(names: list[str], stamps: Array, read: FilesRead) -> "IndexedFiles":
        counts = np.array([read.counts[name] for name in names], np.int64)
        return IndexedFiles(
            names, stamps, [read.segment.name], np.zeros_like(counts), counts.cumsum() - counts,
            counts, read.segment.fields, read.notes, read.id_field, read.titles, read.title_suffix,
            read.has_renamed_ids,
        )  # fmt: skip

    def index(self, segments: list[Segment], cache: Cache) -> Index:
        """The documents in the order of their files, as reading them all afresh would give."""
        if len(segments) == 1 and self.counts.sum() in (0, len(segments[0])):
            return Index(segments, cache, schema=Schema(self.schema))
        # A segment is read once for each run of files in it, with the rest of it deleted.
        runs = [(segments[number], start, stop) for number, start, stop in self._runs()]
        deleted = [np.r_[:start, stop : len(own)].astype(np.uint32) for own, start, stop in runs]
        return Index([own for own, _start, _stop in runs], cache, deleted, Schema(self.schema))

    def _runs(self) -> Iterator[tuple[int, int, int]]:
        """Each stretch of documents that follow one another in a segment."""
        has_any = self.counts > 0
        numbers, starts = self.segment_of[has_any], self.firsts[has_any]
        stops = starts + self.counts[has_any]
        is_first = np.append(True, (numbers[1:] != numbers[:-1]) | (starts[1:] != stops[:-1]))
        runs = numbers[is_first], starts[is_first], stops[np.roll(is_first, -1)]
        return zip(*(column.tolist() for column in runs), strict=True)

    def changed(self, names: list[str], stamps: Array) -> set[str]:
        """The files that are new, edited or gone."""
        before = zip(self.names, self.stamps.tolist(), strict=True)
        return {
            name for name, _stamp in set(before) ^ set(zip(names, stamps.tolist(), strict=True))
        }

    def updated(
        self, segments: list[Segment], names: list[str], stamps: Array, read: FilesRead
    ) -> "tuple[IndexedFiles, list[Segment]] | None":
        """These files with the changed ones as they `read` now.

        None if the change may bear on how other files are read.
        """
        changed = self.changed(names, stamps)
        if not self._is_self_contained(changed, read, self.index(segments, Cache())):
            return None
        earlier = dict(zip(self.names, range(len(self.names)), strict=True))
        was = np.array([-1 if name in changed else earlier[name] for name in names])
        is_new, counts = was < 0, self.counts[was]
        segment_of, firsts = self.segment_of[was], self.firsts[was]
        counts[is_new] = fresh = np.array([read.counts[n] for n in names if n in changed], np.int64)
        segment_of[is_new], firsts[is_new] = len(segments), fresh.cumsum() - fresh
        if not counts.any():
            return None
        segments = [*segments, read.segment]
        used, segment_of[counts > 0] = np.unique(segment_of[counts > 0], return_inverse=True)
        segments = [segments[number] for number in used]
        notes = self.notes.updated(changed, read.notes, names)
        # The title's boost goes by all the files.
        if notes.is_mostly_titled != self.notes.is_mostly_titled:
            return None
        files = replace(
            self, names=names, stamps=stamps, segment_of=segment_of, firsts=firsts, counts=counts,
            notes=notes, titles=read.titles,
        )  # fmt: skip
        if len(list(files._runs())) > min(_MOST_RUNS, _MOST_RUNS_TIMES_DOCUMENTS / counts.sum()):
            segments = [merge(files.index(segments, Cache()))]
            files = replace(files, segment_of=counts * 0, firsts=counts.cumsum() - counts)
        return replace(files, segment_names=[own.name for own in segments]), segments

    def _is_self_contained(self, changed: set[str], read: FilesRead, index: Index) -> bool:
        """Whether the fields, the other files' ids and the notes on them all stay as they are."""
        ends = self.counts.cumsum().tolist()
        old = {
            doc: name
            for name, end, count in zip(self.names, ends, self.counts.tolist(), strict=True)
            if name in changed
            for doc in range(end - count, end)
        }
        fields = read.segment.fields
        said = [*self.notes.remarks, *self.notes.warnings]
        ids_are_names = all(index.id_of(doc).partition("#")[0] == own for doc, own in old.items())
        return (
            _unboosted(fields) <= _unboosted(self.schema)
            # The type of any other field goes by its values in all the files.
            and {own.name for own in fields} <= _FIELDS_OF_FILES
            and {name for doc in old for name in index.fields_of(doc)} <= _FIELDS_OF_FILES
            and read.title_suffix == self.title_suffix
            and read.id_field in (None, self.id_field)
            and (ids_are_names or not self.has_renamed_ids)
            and not read.has_renamed_ids
            and old.keys() >= set(index.find_all(read.segment).tolist())
            and {*read.notes.remarks, *read.notes.warnings} <= set(said)
            and not any(name in note for note in said for name in changed)
            and not (self.notes.has_lost_text and changed & dict(self.notes.skipped).keys())
        )


def _unboosted(fields: Iterable[Field]) -> set[Field]:
    return {replace(own, boost=1.0) for own in fields}
