"""Any collection, ours or a server's: its documents, then its topics, grades and experiments."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tui_ir.collection.systems import Spec
from tui_ir.engine import AnySearcher, Documents, OutsideSystem, Ranking, Selection, System
from tui_ir.engine.index import Field, Fields
from tui_ir.engine.query import Prose
from tui_ir.errors import Error, NeedsLocalIndex, SettingError
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.saving import save
from tui_ir.reading.formats.frames import TableLike, input_of
from tui_ir.reading.layout import Layout

# A search needs none of these, so the methods that do import them.
if TYPE_CHECKING:
    from tui_ir.evaluation.diagnosis import Diagnoses
    from tui_ir.evaluation.experiment import Experiment
    from tui_ir.evaluation.report import Report
    from tui_ir.judging.judgments import Judgments
    from tui_ir.judging.snapshot import Snapshot
    from tui_ir.reading.benchmark import Benchmark
    from tui_ir.reading.formats.qrels import Qrels
    from tui_ir.reading.formats.topics import Topic


def _default_log() -> Path:
    return folders.data_folder() / "judgments.sqlite"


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


class Collection(ABC):
    """Documents that can be searched, judged and evaluated on. `tui_ir.open` gives one."""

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

    @property
    def checked_systems(self) -> list[str]:
        """The saved systems that its checks judge: the one that `model` names, or else all."""
        model, saved = self.source.layout.manifest.model, self.systems
        return [model] if model in saved else [*saved]

    @property
    def baseline(self) -> System:
        """The system that the saved ones are compared with."""
        is_saved = self.source.layout.manifest.model in self.systems
        return self.baselines[0] if is_saved else self.default_system

    @property
    def tuned_system(self) -> System:
        """The system to explore and evaluate until another is named: the last that is checked."""
        checked = map(self.system, reversed(self.checked_systems))
        # A run answers only its own topics, and has nothing to tune.
        return next((s for s in checked if not isinstance(s, OutsideSystem)), self.default_system)

    @property
    def measures(self) -> list[str]:
        """Those that its `collection.toml` names, if any."""
        return self.source.layout.manifest.measures

    @property
    def main_measure(self) -> str:
        return self.measures[0] if self.measures else "AP"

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
            judgments = self.judgments()
            grades, notes = judgments.grades_for(query), judgments.notes
        by_doc = self.grades_by_doc(grades)
        if not any(grade > 0 for grade in by_doc.values()):
            cause = _("feedback from grades needs a document graded relevant for this query")
            raise SettingError("; ".join([cause, *notes[-1:]]))
        ranking = searcher.search(query, k, literal, filter, mask, sort, by_doc)
        ranking.notes.extend(notes)
        return ranking

    def grades_by_doc(self, grades: Mapping[str, int]) -> dict[int, int]:
        """Grades by id, turned into the grades by doc that a searcher takes."""
        return {self.index.doc_of(id): grade for id, grade in grades.items()}

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.load_benchmark()

    def load_benchmark(
        self,
        topics: TableLike | None = None,
        qrels: TableLike | None = None,
        topics_as: str | None = None,
    ) -> Benchmark:
        """The collection's topics and qrels, with either replaced by a file, a dict or a frame."""
        from tui_ir.evaluation.document_ids import fitted_to
        from tui_ir.judging.saved import SavedGrades
        from tui_ir.reading.benchmark import load_benchmark

        layout = self.source.layout
        read = load_benchmark(
            layout, input_of(topics, "topics"), input_of(qrels, "qrels"), topics_as
        )
        if read.saved_in is None:
            return fitted_to(self.index, read)
        saved = SavedGrades(read.saved_in, self._snapshot())
        qrels = saved.qrels if read.replaced is None else saved.qrels_for(read.topics)
        return replace(read, qrels=qrels, notes=read.notes + saved.notes)

    @property
    def topics(self) -> dict[str, Topic]:
        return self.benchmark.topics

    @property
    def qrels(self) -> Qrels:
        return self.benchmark.qrels

    def judgments(
        self,
        judge: str | None = None,
        path: PathLike | None = None,
        topics: TableLike | None = None,
        topics_as: str | None = None,
    ) -> Judgments:
        """The user's own topics and grades. New ones are given in the name of `judge`.

        With a file of `topics`, just those, under its ids, each with the grades of its query.
        """
        is_own = topics is None and not topics_as
        benchmark = self.benchmark if is_own else self.load_benchmark(topics, None, topics_as)
        return self.judgments_on(benchmark, judge, path)

    @abstractmethod
    def _snapshot(self) -> Snapshot: ...

    def judgments_on(
        self, benchmark: Benchmark, judge: str | None = None, path: PathLike | None = None
    ) -> Judgments:
        from tui_ir.judging.judgments import Judgments

        log = Path(path).expanduser() if path else _default_log()
        return Judgments(log, self._snapshot(), benchmark, judge)

    def follow_grades(self) -> None:
        """Record in the user's log how the source has changed, if it has grades there."""
        if _default_log().exists():
            # A command that uses the grades reports whatever is wrong with the log.
            with suppress(Error):
                self.judgments()

    def run(
        self,
        model: Spec = None,
        topics: TableLike | None = None,
        depth: int | None = None,
        judgments: Judgments | None = None,
        topics_as: str | None = None,
    ) -> Iterator[tuple[Topic, Ranking]]:
        """Each topic with its results, to `depth` or 1,000. Topics are as for `experiment`.

        With `from=grades`, the documents that the user graded feed back and are left out.
        """
        from tui_ir.collection.trials import Trial

        return Trial(self, topics, None, judgments, topics_as).run(model, depth)

    def save_run(
        self,
        path: PathLike,
        model: Spec = None,
        topics: TableLike | None = None,
        depth: int | None = None,
    ) -> None:
        """Write the TREC run that `tui-ir run` prints, in place of any file of that name."""
        from tui_ir.collection.trials import Trial

        lines = Trial(self, topics, None, None, None).run_lines(model, depth)
        save(Path(path).expanduser(), "".join(f"{line}\n" for line in lines))

    def experiment(
        self,
        topics: TableLike | None = None,
        qrels: TableLike | None = None,
        relevant_from: int | None = None,
        grades: str | None = None,
        judgments: Judgments | None = None,
        judge: str | None = None,
        topics_as: str | None = None,
    ) -> Experiment:
        """Topics with judgments, to evaluate, compare and sweep systems on.

        `grades` is `collection`, `mine` or `both`. By default yours lie over the collection's,
        but `qrels` or a `judge` that is named counts alone. A file of `topics` gives the only
        topics: each has the grades of its query, unless `qrels` give them by id. `topics_as` is
        `words` or `queries`; by default a list or table of topics is in the query language.
        """
        from tui_ir.collection.trials import Trial

        return Trial(self, topics, qrels, judgments, topics_as).experiment(
            grades, judge, relevant_from
        )

    @cached_property
    def _own_experiment(self) -> Experiment:
        return self.experiment(grades="collection")

    def evaluate(
        self, model: Spec = None, measures: Iterable[str] | None = None, **setting: Any
    ) -> Report:
        """Measure one system: see the report's `mean`. Keywords are as for `experiment`."""
        unchanging = not setting and self.qrels and not _default_log().exists()
        experiment = self._own_experiment if unchanging else self.experiment(**setting)
        system = self.tuned_system if model is None else model
        return experiment.evaluate([system], measures or self.measures)[0]

    def diagnose(self, model: Spec = None, measure: str | None = None, **setting: Any) -> Diagnoses:
        """Why each topic fails, the worst first. Keywords are as for `experiment`."""
        system = self.tuned_system if model is None else model
        return self.experiment(**setting).diagnose(system, measure or self.main_measure)
