"""A server's documents, numbered as they are met and fetched as they are needed."""

from collections import Counter
from collections.abc import Iterable
from threading import Lock

from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.mapping import Mapping, flattened
from tui_ir.collection.opensearch.server import Server
from tui_ir.engine.index import Fields, Origin, encode, fingerprint
from tui_ir.errors import NotFound
from tui_ir.i18n import _

_IDS_AT_ONCE = 500
_READ_AHEAD = 30
_MOST_STORED = 4000


class RemoteDocuments:
    """The ids of the documents that a server has named so far, and a cache of their fields."""

    size: int

    def __init__(self, server: Server, mapping: Mapping) -> None:
        self.server, self.mapping = server, mapping
        self.schema, self.roles = mapping.schema, mapping.roles
        self.titles = [title] if (title := self.roles.get("title")) else []
        self._ids: list[str] = []
        self._docs: dict[str, int] = {}
        self._absent: set[str] = set()
        self._fields: dict[int, Fields] = {}
        self._fingerprints: dict[str, int] = {}
        self._lock = Lock()

    def docs_of(self, hits: list[Json]) -> list[int]:
        """Each hit's doc. A document that is met for the first time gets the next one."""
        with self._lock:
            for hit in hits:
                if hit["_id"] not in self._docs:
                    self._ids.append(hit["_id"])
                    self._docs[hit["_id"]] = len(self._ids) - 1
            return [self._docs[hit["_id"]] for hit in hits]

    def store(self, hits: list[Json]) -> list[int]:
        """The docs of hits that came with their `_source`, whose fields are cached."""
        docs = self.docs_of(hits)
        with self._lock:
            for doc, hit in zip(docs, hits, strict=True):
                fields = self.mapping.in_order(flattened(hit.get("_source") or {}))
                self._fields.pop(doc, None)
                self._fields[doc] = fields
                self._fingerprints[hit["_id"]] = fingerprint(encode(fields))
            while len(self._fields) > _MOST_STORED:
                del self._fields[next(iter(self._fields))]
        return docs

    def check_distinct(self, docs: list[int]) -> None:
        if len(set(docs)) < len(docs):
            ((twice, _count),) = Counter(docs).most_common(1)
            cause = _("two of its indexes have a document with the id “{id}”; name just one")
            raise self.server.error(cause.format(id=self._ids[twice]))

    def _request(self, ids: Iterable[str], with_source: bool) -> None:
        wanted = [id for id in dict.fromkeys(ids) if id and id not in self._absent]
        at_once = min(_IDS_AT_ONCE, self.server.window)
        for start in range(0, len(wanted), at_once):
            some = wanted[start : start + at_once]
            # A search, unlike a get, needs no routing and heeds an alias's filter.
            body = {"query": {"ids": {"values": some}}, "_source": with_source}
            hits = self.server.top(body, len(some) + 1).hits
            self.check_distinct(self.store(hits) if with_source else self.docs_of(hits))
            self._absent.update(set(some) - {hit["_id"] for hit in hits})

    def expect(self, ids: Iterable[str]) -> None:
        """Learns which of these ids exist, so that `find` need not ask for each."""
        self._request((id for id in ids if id not in self._docs), with_source=False)

    def fetch(self, docs: Iterable[int]) -> None:
        """Brings the fields of these documents, so that `fields_of` need not ask for each."""
        self._request((self._ids[doc] for doc in docs if doc not in self._fields), with_source=True)

    def fingerprints(self, ids: Iterable[str]) -> dict[str, int]:
        """The fingerprint of each of these documents that exists, as it was last read."""
        ids = list(ids)
        self._request((id for id in ids if id not in self._fingerprints), with_source=True)
        return {id: self._fingerprints[id] for id in ids if id in self._fingerprints}

    def id_of(self, doc: int) -> str:
        return self._ids[doc]

    def find(self, id: str) -> int | None:
        self.expect([id])
        return self._docs.get(id)

    def doc_of(self, id: str) -> int:
        if (doc := self.find(str(id))) is None:
            raise NotFound(_("no document has the id “{id}”", id=id))
        return doc

    def fields_of(self, doc: int) -> Fields:
        """A document's fields; none if it has been deleted since it was met."""
        if doc not in self._fields and self._ids[doc] not in self._absent:
            # Documents that were met together are likely to be read together.
            self.fetch(range(doc, min(doc + _READ_AHEAD, len(self._ids))))
        return dict(self._fields.get(doc, {}))

    def origin_of(self, doc: int) -> Origin:
        """A server does not know which file a document came from."""
        return Origin()

    def typed_fields(self, doc: int) -> Fields:
        """Every field, with None for no value. The server has typed them already."""
        return dict.fromkeys(field.name for field in self.schema) | self.fields_of(doc)
