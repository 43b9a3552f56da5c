"""Reading and searching any collection, whether its index is ours or on a server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from tui_ir.collection.systems import Spec
from tui_ir.engine import AnySearcher, Documents, Ranking, Selection, System
from tui_ir.engine.index import Field, Fields
from tui_ir.engine.query import Prose
from tui_ir.errors import NeedsLocalIndex, SettingError
from tui_ir.i18n import _
from tui_ir.reading.layout import Layout


class OpenedSource(Protocol):
    """Where a collection came from, and what happened as it was read."""

    @property
    def layout(self) -> Layout: ...
    @property
    def location(self) -> str: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def skipped(self) -> list[tuple[str, str]]: ...


class Searchable(ABC):
    """Documents and the systems that rank them. `Collection` adds judging and evaluating."""

    source: OpenedSource
    index: Documents
    name: str
    language: str
    """Empty if it is not known."""
    default_system: System
    baselines: tuple[System, ...]
    """The systems that are compared and pooled until others are chosen."""
    searcher: Callable[..., AnySearcher]
    """The searcher of a SPEC and, optionally, an operator and fields."""
    deepest: int
    """How far down a ranking is worth listing."""
    has_postings = False
    """Whether its inverted index can be looked into, which a server's cannot."""

    @property
    @abstractmethod
    def models(self) -> dict[str, str]:
        """The models that the collection can serve at once, each with its summary."""

    @abstractmethod
    def system(self, model: Spec = None) -> System: ...

    def in_full(self, system: System) -> System:
        """The same system, with what the collection decides written out, such as its boosts."""
        system = system.for_size(len(self)) if self.has_postings else system
        fields = self.index.schema.usual_fields if self.has_postings else None
        is_unstated = fields and "fields" in system.parameters and not system.stated("fields")
        return system.set("fields", fields) if is_unstated else system

    def learning_from_grades(self, system: System) -> System:
        """The same system with feedback from grades, which reads the documents' terms."""
        if not self.has_postings:
            raise NeedsLocalIndex(_("feedback"))
        return system.from_grades()

    @property
    def systems(self) -> dict[str, str]:
        """The SPEC of each system that is saved in its `collection.toml`, by name."""
        return {}

    def _system_with(self, model: Spec, operator: str | None, fields: str | None) -> System:
        system = self.system(model)
        if operator:
            system = system.set("operator", operator.lower())
        return system.set("fields", fields) if fields else system

    @abstractmethod
    def browse(self, places: range) -> Sequence[int]:
        """The docs at these places in the corpus."""

    @abstractmethod
    def place_of(self, doc: int) -> int | None:
        """A document's place in the corpus, if that is known."""

    @abstractmethod
    def clause_for(self, field: Field, value: str) -> str:
        """The filter that matches one of the values that a ranking counts."""

    @abstractmethod
    def __iter__(self) -> Iterator[str]:
        """The documents' ids."""

    def ids_of(self, docs: Iterable[int]) -> list[str]:
        return list(map(self.index.id_of, docs))

    def __len__(self) -> int:
        return self.index.size

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {len(self)} documents in {self.language or '?'}>"

    def __getitem__(self, document_id: str) -> Fields:
        return self.index.fields_of(self.index.doc_of(document_id))

    def __contains__(self, document_id: object) -> bool:
        return self.index.find(str(document_id)) is not None

    @property
    def fields(self) -> dict[str, str]:
        """Each field's type."""
        return {field.name: field.type for field in self.index.schema}

    def search(
        self,
        query: str,
        model: Spec = None,
        k: int | None = 10,
        operator: str | None = None,
        *,
        fields: str | Iterable[str] | None = None,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Mapping[str, int] | None = None,
    ) -> Ranking:
        """The `k` best matches, or all if `k` is None. `model` is a SPEC such as `bm25:b=0.5`.

        `fields` are those that a plain word searches. Results must be in `filter` and not in
        `mask`, each a query or a list of ids. `sort` is a field, with a minus for falling order.
        `grades`, by id, are what feedback learns from; with `from=grades` they default to the
        user's own for this query.
        """
        if not isinstance(query, str):
            raise SettingError(_("a query is a string, not {kind}", kind=type(query).__name__))
        if not (fields is None or isinstance(fields, str)):
            fields = "/".join(fields)
        searcher, literal = self.searcher(model, operator, fields), isinstance(query, Prose)
        if grades is None and not searcher.system.learns_from_grades:
            return searcher.search(query, k, literal, filter, mask, sort)
        searcher = self.searcher(self.learning_from_grades(searcher.system))
        notes: list[str] = []
        if grades is None:
            grades, notes = self._own_grades(query)
        by_doc = self.grades_by_doc(grades)
        if not any(grade > 0 for grade in by_doc.values()):
            cause = _("feedback from grades needs a document graded relevant for this query")
            raise SettingError("; ".join([cause, *notes[-1:]]))
        ranking = searcher.search(query, k, literal, filter, mask, sort, by_doc)
        ranking.notes.extend(notes)
        return ranking

    @abstractmethod
    def _own_grades(self, query: str) -> tuple[Mapping[str, int], list[str]]:
        """The user's grades for a query, by id, and the notes on their judgments."""

    def grades_by_doc(self, grades: Mapping[str, int]) -> dict[int, int]:
        """Grades by id, turned into the grades by doc that a searcher takes."""
        return {self.index.doc_of(id): grade for id, grade in grades.items()}
