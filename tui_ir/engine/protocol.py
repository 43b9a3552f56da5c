"""What front ends, judging and evaluation ask of a searcher, ours or a server's."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from tui_ir.engine.documents import Documents
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.system import System


class AnySearcher(Protocol):
    """A system, ready to answer queries."""

    @property
    def index(self) -> Documents: ...
    @property
    def system(self) -> System: ...

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = ...,
        filter: str | Iterable[str] | None = ...,
        mask: str | Iterable[str] | None = ...,
        sort: str | None = ...,
        grades: Mapping[int, int] | None = ...,
        topic: str = ...,
    ) -> Ranking: ...
