"""A server's documents, numbered as they are met and fetched as they are needed."""

from collections.abc import Iterable
from threading import Lock

from tui_ir.collection.opensearch.mapping import Mapping, flattened
from tui_ir.collection.opensearch.server import Json, Server
from tui_ir.engine.index.stored import Fields, encode, fingerprint
from tui_ir.errors import NotFound
from tui_ir.i18n import _

_IDS_AT_ONCE = 500
_NEIGHBOURS = 30
_MOST_KEPT = 4000


class RemoteDocuments:
    size: int

    def __init__(self, server: Server, mapping: Mapping) -> None:
        self.server, self.mapping = server, mapping
        self.schema, self.roles = mapping.schema, mapping.roles
        self._ids: list[str] = []
        self._numbers: dict[str, int] = {}
        self._absent: set[str] = set()
        self._fields: dict[int, Fields] = {}
        self._fingerprints: dict[int, int] = {}
        self._lock = Lock()

    def meet(self, hits: list[Json]) -> list[int]:
        """The numbers of these hits."""
        with self._lock:
            for hit in hits:
                if hit["_id"] not in self._numbers:
                    self._ids.append(hit["_id"])
                    self._numbers[hit["_id"]] = len(self._ids) - 1
            return [self._numbers[hit["_id"]] for hit in hits]

    def keep(self, hits: list[Json]) -> list[int]:
        """The same, for hits that were asked to bring their content."""
        numbers = self.meet(hits)
        with self._lock:
            for number, hit in zip(numbers, hits, strict=True):
                fields = self.mapping.in_order(flattened(hit.get("_source") or {}))
                self._fields.pop(number, None)
                self._fields[number] = fields
                self._fingerprints[number] = fingerprint(encode(fields))
            while len(self._fields) > _MOST_KEPT:
                del self._fields[next(iter(self._fields))]
        return numbers

    def _ask(self, ids: list[str], with_content: bool) -> None:
        # A search, unlike a get, needs no routing and heeds an alias's filter.
        for start in range(0, len(ids), _IDS_AT_ONCE):
            some = ids[start : start + _IDS_AT_ONCE]
            body = {"query": {"ids": {"values": some}}, "_source": with_content}
            found = self.server.search(body | {"size": 2 * len(some)})["hits"]["hits"]
            self.check_distinct(self.keep(found) if with_content else self.meet(found))
            self._absent.update(set(some) - {hit["_id"] for hit in found})

    def check_distinct(self, numbers: list[int]) -> None:
        if len(set(numbers)) < len(numbers):
            twice = next(n for n in numbers if numbers.count(n) > 1)
            cause = _(
                "two documents have the id “{id}”; if this is an alias, name one of its indexes"
            )
            raise self.server.error(cause.format(id=self._ids[twice]))

    def look_up(self, ids: Iterable[str]) -> None:
        unknown = (id for id in ids if id and id not in self._numbers and id not in self._absent)
        self._ask(list(dict.fromkeys(unknown)), with_content=False)

    def fingerprints(self, ids: Iterable[str]) -> dict[str, int]:
        """Of those that are there, as they were last read."""
        wanted = [id for id in dict.fromkeys(ids) if id]

        def known(id: str) -> int | None:
            return self._fingerprints.get(self._numbers.get(id, -1))

        self._ask([id for id in wanted if known(id) is None and id not in self._absent], True)
        return {id: found for id in wanted if (found := known(id)) is not None}

    def id_of(self, number: int) -> str:
        return self._ids[number]

    def find(self, document_id: str) -> int | None:
        self.look_up([document_id])
        return self._numbers.get(document_id)

    def number_of(self, document_id: str) -> int:
        if (number := self.find(str(document_id))) is None:
            raise NotFound(_("no document has the id “{id}”", id=document_id))
        return number

    def fields_of(self, number: int) -> Fields:
        """Empty for a document that has been deleted since it was met."""
        if number not in self._fields and self._ids[number] not in self._absent:
            # Those that were met together are likely to be read together.
            near = range(number, min(number + _NEIGHBOURS, len(self._ids)))
            self._ask([self._ids[n] for n in near if n not in self._fields], with_content=True)
        return dict(self._fields.get(number, {}))

    def typed_fields(self, doc: int) -> Fields:
        """Every field, with None for no value. The server has typed them already."""
        return dict.fromkeys(field.name for field in self.schema) | self.fields_of(doc)
