"""What is asked of a collection's documents, whether they are in our index or on a server."""

from collections.abc import Iterable
from typing import Protocol

from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.origin import Origin
from tui_ir.engine.index.schema import Schema


class Documents(Protocol):
    """A collection's documents, each with an id and a number that lasts while it is open."""

    size: int
    schema: Schema
    roles: dict[str, str | None]
    titles: list[str]

    def id_of(self, doc: int) -> str: ...
    def fields_of(self, doc: int) -> Fields: ...
    def typed_fields(self, doc: int) -> Fields: ...
    def origin_of(self, doc: int) -> Origin: ...
    def find(self, document_id: str) -> int | None: ...
    def doc_of(self, document_id: str) -> int: ...
    def expect(self, ids: Iterable[str]) -> None:
        """Say which ids `find` is about to be given, so that a server is asked once for all."""
