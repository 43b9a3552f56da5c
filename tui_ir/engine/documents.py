"""What is asked of a collection's documents, whether they are in our index or on a server."""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.schema import Schema


class Documents(Protocol):
    """Each document has an id, and a number that lasts while the collection is open."""

    size: int
    schema: Schema
    roles: dict[str, str | None]

    def id_of(self, doc: int) -> str: ...
    def fields_of(self, doc: int) -> Fields: ...
    def typed_fields(self, doc: int) -> Fields: ...
    def find(self, document_id: str) -> int | None: ...
    def doc_of(self, document_id: str) -> int: ...


@runtime_checkable
class _Distant(Protocol):
    def look_up(self, ids: Iterable[str]) -> None: ...


def expect(documents: Documents, ids: Iterable[str]) -> None:
    """Say which ids `find` is about to be given, so that a server is asked once for them all."""
    if isinstance(documents, _Distant):
        documents.look_up(ids)
