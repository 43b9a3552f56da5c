"""Any collection, with its topics, its judgments and the experiments that they allow."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.collection.searchable import Searchable
from tui_ir.collection.systems import Spec
from tui_ir.engine import Ranking
from tui_ir.errors import Error
from tui_ir.plumbing import folders
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats.frames import TableLike, input_of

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


class Collection(Searchable):
    """Documents that can be searched, judged and evaluated on. `tui_ir.open` gives one."""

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
        from tui_ir.reading.benchmark import load_benchmark

        layout = self.source.layout
        read = load_benchmark(
            layout, input_of(topics, "topics"), input_of(qrels, "qrels"), topics_as
        )
        return fitted_to(self.index, read)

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

    def _own_grades(self, query: str) -> tuple[Mapping[str, int], list[str]]:
        judgments = self.judgments()
        return judgments.grades_for(query), judgments.notes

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
        return experiment.evaluate([model], measures)[0]

    def diagnose(self, model: Spec = None, measure: str = "AP", **setting: Any) -> Diagnoses:
        """Why each topic fails, the worst first. Keywords are as for `experiment`."""
        return self.experiment(**setting).diagnose(model, measure)
