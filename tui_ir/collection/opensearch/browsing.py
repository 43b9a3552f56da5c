"""An index's documents in a fixed order, read a page at a time from whichever end is nearer."""

from threading import Lock

from tui_ir.collection.opensearch.connection import Json
from tui_ir.collection.opensearch.documents import RemoteDocuments

_PAGE = 100


class _End:
    """The documents read from one end. It grows by `search_after`, which no window limits."""

    def __init__(self, order: str) -> None:
        self.order = order
        self.docs: list[int] = []
        self.last: list[int] = []
        """The sort values of the last hit."""
        self.tied: list[str] = []
        """The ids of the hits with those values: each shard has a document 0, a document 1 …"""
        self.is_exhausted = False


class Browser:
    """An index's order: the document at each place, found without reading all that lie before."""

    def __init__(self, documents: RemoteDocuments) -> None:
        self._documents = documents
        self.keys = [*documents.mapping.tie_breakers, "_doc"]
        self._head, self._tail = _End("asc"), _End("desc")
        self.places: dict[int, int] = {}
        """The place of each document that has been read."""
        self._lock = Lock()
        first = self._next_page(self._head) | {"track_total_hits": True}
        hits, self.size = documents.server.page(first, _PAGE)
        self._add(self._head, hits)

    def _next_page(self, end: _End) -> Json:
        body: Json = {"sort": [{key: end.order} for key in self.keys]}
        if end.last:
            # The page starts just before the last hit, to take in its ties in other shards.
            body["search_after"] = [*end.last[:-1], end.last[-1] + (1 if end is self._tail else -1)]
            body["query"] = {"bool": {"must_not": {"ids": {"values": [*end.tied]}}}}
        return body

    def _add(self, end: _End, hits: list[Json]) -> None:
        end.is_exhausted = not hits
        for doc, hit in zip(self._documents.store(hits), hits, strict=True):
            end.tied = [*(end.tied if hit["sort"] == end.last else ()), hit["_id"]]
            end.last = hit["sort"]
            if doc not in self.places and len(self.places) < self.size:
                count = len(end.docs)
                self.places[doc] = count if end is self._head else self.size - 1 - count
                end.docs.append(doc)

    def _at(self, place: int) -> int | None:
        """The document at a place; None if the index has lost documents since it was opened."""
        while True:
            offsets = {self._head: place, self._tail: self.size - 1 - place}
            end = min(offsets, key=lambda end: offsets[end] - len(end.docs))
            if offsets[end] < len(end.docs):
                return end.docs[offsets[end]]
            if end.is_exhausted:
                return None
            request = self._next_page(end)
            hits = self._documents.server.page(request, _PAGE).hits
            with self._lock:
                # Another thread may have added this page meanwhile.
                if request == self._next_page(end):
                    self._add(end, hits)

    def docs(self, places: range) -> list[int]:
        found = (self._at(place) for place in places if 0 <= place < self.size)
        return [doc for doc in found if doc is not None]
