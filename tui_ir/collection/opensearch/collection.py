"""An index on a server, opened."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.opensearch.address import Address
from tui_ir.collection.opensearch.browsing import Browser
from tui_ir.collection.opensearch.documents import RemoteDocuments
from tui_ir.collection.opensearch.dsl import as_phrase
from tui_ir.collection.opensearch.mapping import Mapping
from tui_ir.collection.opensearch.searcher import RemoteSearcher
from tui_ir.collection.opensearch.server import USUAL_WINDOW, Server
from tui_ir.collection.opensearch.snapshot import RemoteSnapshot
from tui_ir.collection.opensearch.system import MODEL, RemoteSystem
from tui_ir.collection.systems import Spec
from tui_ir.engine import System
from tui_ir.engine.index import Field, field_key
from tui_ir.errors import NeedsLocalIndex, SourceError
from tui_ir.i18n import _
from tui_ir.reading.layout import Layout


@dataclass(frozen=True)
class _Origin:
    layout: Layout
    location: str
    notes: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)


class RemoteCollection(Collection):
    """A collection whose documents and postings stay on an OpenSearch server."""

    index: RemoteDocuments
    default_system = RemoteSystem(MODEL.name)
    baselines = (default_system,)
    deepest = USUAL_WINDOW

    def __init__(self, url: str, roles: dict[str, str | None]) -> None:
        server = Server(address := Address.parse(url))
        mapping = Mapping(list(server.mappings().values()), roles)
        self.name, self.language = address.index, mapping.language
        self.source = _Origin(Layout(self.name, Path()), str(address))
        self.index = RemoteDocuments(server, mapping)
        self._browser = Browser(self.index)
        self.index.size = self._browser.size
        if not self.index.size:
            raise SourceError.at(address, None, _("it holds no documents"))
        kept = lru_cache(maxsize=16)(self._searcher)
        self.searcher = lambda model=None, *settings: kept(self.system(model), *settings)

    def __getattr__(self, name: str) -> NoReturn:
        """Whatever only a `LocalCollection` can do is refused here, by its name."""
        if name in vars(LocalCollection) and not name.startswith("_"):
            raise NeedsLocalIndex(name)
        raise AttributeError(f"'Collection' object has no attribute {name!r}")

    def __iter__(self) -> Iterator[str]:
        everything = {"_source": False, "sort": self._browser.keys}
        return (hit["_id"] for hit in self.index.server.top(everything, None).hits)

    @property
    def models(self) -> dict[str, str]:
        return {MODEL.name: _(MODEL.summary)}

    def system(self, model: Spec = None) -> System:
        if not isinstance(model, str | System | None):
            raise NeedsLocalIndex(type(model).__name__)
        return self.default_system if model is None else RemoteSystem.parse(str(model))

    def _searcher(
        self, model: Spec = None, operator: str | None = None, fields: str | None = None
    ) -> RemoteSearcher:
        return RemoteSearcher(self.index, self._system_with(model, operator, fields))

    def browse(self, places: range) -> list[int]:
        return self._browser.docs(places)

    def place_of(self, doc: int) -> int | None:
        return self._browser.places.get(doc)

    def clause_for(self, field: Field, value: str) -> str:
        name = self.index.mapping.whole_values(field.name)[0].name
        return f"{field_key(field.name)}{name.removeprefix(field.name)}:{as_phrase(value)}"

    def _snapshot(self) -> RemoteSnapshot:
        return RemoteSnapshot(self.index, self.source.location)
