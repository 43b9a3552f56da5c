"""An index is a snapshot: segments, and which of their documents are still live."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import xxhash

from tui_ir.engine.analysis.languages import detect_language
from tui_ir.engine.arrays import NOTHING, Array, index_of
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.count_table import CountTable
from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.origin import Origin
from tui_ir.engine.index.schema import Schema, exact_key, field_key
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.typed import typed_fields
from tui_ir.engine.index.upgrade import upgraded
from tui_ir.engine.links import Graph
from tui_ir.errors import NotFound
from tui_ir.i18n import _


@dataclass(frozen=True, eq=False)
class SegmentReader:
    """A segment as one index sees it, without its deleted documents.

    The index numbers its live documents 0, 1, 2 … in corpus order, so that nothing above this
    class needs to know of segments' own numbers or of deleted documents.
    """

    segment: Segment
    deleted: Array
    first: int

    def __len__(self) -> int:
        return len(self.segment) - len(self.deleted)

    @cached_property
    def is_live(self) -> Array:
        flags = np.ones(len(self.segment), bool)
        flags[self.deleted] = False
        return flags

    @cached_property
    def _live(self) -> Array:
        return self.is_live.nonzero()[0]

    @cached_property
    def _docs(self) -> Array:
        return (np.cumsum(self.is_live) + (self.first - 1)).astype(np.uint32)

    def local(self, doc: int) -> int:
        """The segment's own number for a document of the index."""
        return int(self._live[doc - self.first]) if len(self.deleted) else doc - self.first

    def renumber(self, docs: Array, *columns: Array) -> tuple[Array, ...]:
        """The index's numbers for the live ones of these documents, with their `columns`."""
        if not len(self.deleted):
            return docs + self.first if self.first else docs, *columns
        live = self.is_live.take(docs)
        return self._docs.take(docs[live]), *(column[live] for column in columns)


class Index:
    """Some segments as one collection of live documents, numbered 0, 1, 2 …"""

    def __init__(
        self,
        segments: Sequence[Segment],
        cache: Cache,
        deleted: Sequence[Array] | None = None,
        schema: Schema | None = None,
    ) -> None:
        self.cache = cache
        self.schema = segments[0].schema if schema is None else schema
        self.roles: dict[str, str | None] = {}
        """The names of the fields that hold the `id`, the `title` and the `text`, if any do."""
        self.titles: list[str] = []
        """The fields that may be a title: a message has a subject where a page has a title."""
        self.root = Path()
        """The folder from which the documents' origins name their files."""
        self.links: Callable[[], Graph]
        """Reads the links between the documents. Whoever opens the source knows where they are."""
        self.count_table: CountTable | None = None
        """An exercise's table of counts, if the index was made of one instead of texts."""
        self.readers: list[SegmentReader] = []
        self.size = 0
        snapshot = xxhash.xxh3_64()
        for segment, gone in zip(segments, deleted or [NOTHING] * len(segments), strict=True):
            self.readers.append(SegmentReader(upgraded(segment, cache), gone, self.size))
            self.size += len(self.readers[-1])
            snapshot.update(segment.name.encode() + gone.tobytes())
        self.key = snapshot.hexdigest()
        self._firsts = [reader.first for reader in self.readers]

    @property
    def collection_size(self) -> int:
        """N: its own size, unless it is a table that stands for a larger collection."""
        return self.count_table.size if self.count_table else self.size

    @property
    def id_names(self) -> set[str]:
        """What a query may call the documents' ids."""
        return {"id", field_key(self.roles.get("id") or "id")}

    def locate(self, doc: int) -> tuple[SegmentReader, int]:
        reader = self.readers[bisect_right(self._firsts, doc) - 1]
        return reader, reader.local(doc)

    def id_of(self, doc: int) -> str:
        reader, local = self.locate(doc)
        return reader.segment.ids[local]

    def fields_of(self, doc: int) -> Fields:
        reader, local = self.locate(doc)
        stored = reader.segment.stored[local]
        order = self._field_order
        return {
            name: stored[name]
            for name in sorted(filter(order.__contains__, stored), key=order.__getitem__)
        }

    def origin_of(self, doc: int) -> Origin:
        part, local = self.locate(doc)
        return part.segment.stored.origin(local)

    @cached_property
    def _field_order(self) -> dict[str, int]:
        return {field.name: place for place, field in enumerate(self.schema)}

    def typed_fields(self, doc: int) -> Fields:
        """A document's fields as they are searched: numbers, dates, booleans and lists."""
        reader, local = self.locate(doc)
        measure = partial(reader.segment.measure, doc=local)
        return typed_fields(self.schema, self.fields_of(doc), measure)

    def expect(self, ids: Iterable[str]) -> None:
        """A server fetches these ahead. Here every id is at hand."""

    def find(self, document_id: str) -> int | None:
        for reader in self.readers:
            local = reader.segment.find(document_id)
            if local is not None and index_of(reader.deleted, local) is None:
                return int(reader.renumber(np.array([local]))[0][0])
        return None

    def find_all(self, segment: Segment) -> Array:
        """The documents that have the same id as one of another segment's."""
        found = [NOTHING]
        for reader in self.readers:
            found.append(reader.renumber(reader.segment.find_all(segment))[0])
        return np.concatenate(found)

    def doc_of(self, document_id: str) -> int:
        doc = self.find(str(document_id))
        if doc is None:
            raise NotFound(_("no document has the id “{id}”", id=document_id))
        return doc

    @cached_property
    def ids(self) -> list[str]:
        return [
            id
            for reader in self.readers
            for id in reader.segment.ids.take(reader.is_live.nonzero()[0])
        ]

    @cached_property
    def id_keys(self) -> list[str]:
        return list(map(exact_key, self.ids))

    def measured(self, name: str) -> Array:
        """Every document's value in a number, date or boolean field; NaN where it has none."""

        def gather() -> Array:
            values = np.full(self.size, np.nan)
            for reader in self.readers:
                if name in reader.segment.measured:
                    own = reader.segment.column(name)[reader.is_live]
                    values[reader.first : reader.first + len(reader)] = own
            return values

        return self.cache.get(("measured", self.key, name), gather)

    @cached_property
    def fingerprints(self) -> Array:
        return np.concatenate(
            [reader.segment.fingerprints[reader.is_live] for reader in self.readers]
        )

    @cached_property
    def language_evidence(self) -> dict[str, float]:
        """The segments' evidence, each weighted by its share of the live documents."""
        evidence: dict[str, float] = defaultdict(float)
        for reader in filter(len, self.readers):
            for code, amount in reader.segment.language_evidence.items():
                evidence[code] += amount * len(reader) / self.size
        return dict(evidence)

    @property
    def language(self) -> str:
        """The language that the documents seem to be in."""
        return detect_language(self.language_evidence)
