"""An index on a server, opened."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tui_ir.collection.base import Collection, Spec
from tui_ir.collection.opensearch.address import Address
from tui_ir.collection.opensearch.browsing import Browser
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.identity import RemoteIdentities
from tui_ir.collection.opensearch.mapping import Mapping
from tui_ir.collection.opensearch.searcher import RemoteSearcher
from tui_ir.collection.opensearch.server import WINDOW, Json, Server
from tui_ir.collection.opensearch.syntax import field_clause
from tui_ir.collection.opensearch.system import MODEL, RemoteSystem
from tui_ir.engine.index.schema import Field, field_key
from tui_ir.engine.system import System
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.layout import Layout


@dataclass(frozen=True)
class _Origin:
    layout: Layout
    location: str
    notes: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)


def mappings_at(server: Server) -> dict[str, Json]:
    """By name, those of the index or of an alias's indexes."""
    answer = server.request("GET", server.path("_mapping"))
    if not answer or not all(
        isinstance(one, dict) and "mappings" in one for one in answer.values()
    ):
        raise server.unrecognised()
    return {name: one["mappings"] for name, one in answer.items()}


class RemoteCollection(Collection):
    index: RemoteDocuments
    default_system = RemoteSystem(MODEL.name)
    baselines = (default_system,)
    deepest = WINDOW

    def __init__(self, url: str, roles: dict[str, str | None]) -> None:
        server = Server(address := Address.parse(url))
        mapping = Mapping(list(mappings_at(server).values()), roles)
        self.name, self.language = address.index, mapping.meta.get("language", "")
        self.source = _Origin(Layout(self.name, Path()), str(address))
        self.index = RemoteDocuments(server, mapping)
        self._browser = Browser(self.index)
        self.index.size = self._browser.size
        if not self.index.size:
            raise SourceError.at(address, None, _("it holds no documents"))
        self.searcher = lru_cache(maxsize=16)(self._searcher)

    def __iter__(self) -> Iterator[str]:
        everything = {"size": WINDOW, "_source": False, "sort": self._browser.keys}
        return (hit["_id"] for hit in self.index.server.scroll(everything))

    @property
    def models(self) -> dict[str, str]:
        return {MODEL.name: MODEL.summary}

    def system(self, model: Spec = None) -> System:
        return self.default_system if model is None else RemoteSystem.parse(str(model))

    def _searcher(
        self, model: Spec = None, operator: str | None = None, fields: str | None = None
    ) -> RemoteSearcher:
        return RemoteSearcher(self.index, self._system_with(model, operator, fields))

    def browse(self, places: range) -> list[int]:
        return self._browser.numbers(places)

    def place_of(self, document: int) -> int | None:
        return self._browser.places.get(document)

    def clause_for(self, field: Field, value: str) -> str:
        way = self.index.mapping.exact(field.name).removeprefix(field.name)
        return field_clause(field_key(field.name) + way, value)

    def _identities(self) -> RemoteIdentities:
        return RemoteIdentities(self.index, self.source.location)
