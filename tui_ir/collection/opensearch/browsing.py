"""An index's documents in a fixed order, read a page at a time from whichever end is nearer."""

from threading import Lock

from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.mapping import PLACE
from tui_ir.collection.opensearch.server import Json

_PAGE = 100


class _End:
    """What has been read from one end. It grows by `search_after`, which knows no window."""

    def __init__(self, order: str) -> None:
        self.order = order
        self.numbers: list[int] = []
        self.last: list[int] = []
        """The sort values of the last hit."""
        self.tied: list[str] = []
        """The ids of the hits with those values: each shard has a document 0, a document 1 …"""
        self.is_spent = False


class Browser:
    def __init__(self, documents: RemoteDocuments) -> None:
        self._documents = documents
        self.keys = [*[PLACE] * documents.mapping.has_places, "_doc"]
        self._head, self._tail = _End("asc"), _End("desc")
        self.places: dict[int, int] = {}
        """Of the documents that have been read, by their numbers."""
        self._lock = Lock()
        first = documents.server.search(self._next_page(self._head) | {"track_total_hits": True})
        self.size: int = first["hits"]["total"]["value"]
        self._add(self._head, first["hits"]["hits"])

    def _next_page(self, end: _End) -> Json:
        body: Json = {"size": _PAGE, "sort": [{key: end.order} for key in self.keys]}
        if end.last:
            # From just before the last hit, so that its ties in other shards are not passed over.
            body["search_after"] = [*end.last[:-1], end.last[-1] + (1 if end is self._tail else -1)]
            body["query"] = {"bool": {"must_not": {"ids": {"values": [*end.tied]}}}}
        return body

    def _add(self, end: _End, hits: list[Json]) -> None:
        end.is_spent = not hits
        for number, hit in zip(self._documents.keep(hits), hits, strict=True):
            end.tied = [*(end.tied if hit["sort"] == end.last else ()), hit["_id"]]
            end.last = hit["sort"]
            if number not in self.places and len(self.places) < self.size:
                count = len(end.numbers)
                self.places[number] = count if end is self._head else self.size - 1 - count
                end.numbers.append(number)

    def _at(self, place: int) -> int | None:
        """None if the index has lost documents since it was opened."""
        while True:
            offsets = {self._head: place, self._tail: self.size - 1 - place}
            end = min(offsets, key=lambda end: offsets[end] - len(end.numbers))
            if offsets[end] < len(end.numbers):
                return end.numbers[offsets[end]]
            if end.is_spent:
                return None
            page = self._next_page(end)
            hits = self._documents.server.search(page)["hits"]["hits"]
            with self._lock:
                if page == self._next_page(end):
                    self._add(end, hits)

    def numbers(self, places: range) -> list[int]:
        found = (self._at(place) for place in places if 0 <= place < self.size)
        return [number for number in found if number is not None]
