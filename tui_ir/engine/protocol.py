"""All that front ends, judging and evaluation ask of a search engine, ours or one on a server.

`Index`, `Term` and `Searcher` fit these as they are. A search's answer is a `Ranking`.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from tui_ir.engine.arrays import Array
    from tui_ir.engine.index.schema import Schema
    from tui_ir.engine.index.scope import Scope
    from tui_ir.engine.index.stored import Fields
    from tui_ir.engine.query.terms import Term
    from tui_ir.engine.ranking import Ranking
    from tui_ir.engine.system import System


class Documents(Protocol):
    """Each document has an id, and a number that lasts while the collection is open."""

    size: int
    schema: "Schema"
    roles: dict[str, str | None]

    def id_of(self, number: int) -> str: ...
    def fields_of(self, number: int) -> "Fields": ...
    def typed_fields(self, doc: int) -> "Fields": ...
    def find(self, document_id: str) -> int | None: ...
    def number_of(self, document_id: str) -> int: ...


@runtime_checkable
class _Distant(Protocol):
    def look_up(self, ids: Iterable[str]) -> None: ...


def expect(documents: Documents, ids: Iterable[str]) -> None:
    """Say which ids `find` is about to be given, so that a server is asked once for them all."""
    if isinstance(documents, _Distant):
        documents.look_up(ids)


class AnyTerm(Protocol):
    """A part of a query that can be marked in a document's text."""

    @property
    def label(self) -> str: ...
    @property
    def documents(self) -> "Array":
        """Those that hold it, sorted: of a server's, the ones that its ranking has fetched."""

    def places(self, document: int) -> dict[str, list[int]]: ...


class AnySearcher(Protocol):
    """A system, ready to answer queries."""

    @property
    def index(self) -> Documents: ...
    @property
    def system(self) -> "System": ...

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = ...,
        filter: str | Iterable[str] | None = ...,
        mask: str | Iterable[str] | None = ...,
        sort: str | None = ...,
        grades: Mapping[int, int] | None = ...,
    ) -> "Ranking": ...

    # Without the postings at hand, these two raise `NeedsLocalIndex`.
    @property
    def scope(self) -> "Scope": ...
    def term(self, text: str) -> "Term | None": ...
