"""Chooses the topics and grades of a run or an experiment, in one way for both."""

from collections.abc import Iterator
from functools import cached_property

from tui_ir.collection.base import Collection, PathLike, Spec
from tui_ir.engine.ranking import Ranking
from tui_ir.errors import SettingError, SourceError
from tui_ir.evaluation.experiment import DEPTH, Experiment, answer
from tui_ir.i18n import _
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.overlay import with_grades
from tui_ir.reading.formats.topics import Topic


class Trial:
    def __init__(
        self,
        collection: Collection,
        topics: PathLike | None,
        qrels: PathLike | None,
        judgments: Judgments | None,
        topics_as: str | None,
    ) -> None:
        self._collection, self._named, self._has_topics_file = collection, judgments, bool(topics)
        is_other = topics or qrels or topics_as
        self._given = (
            collection.load_benchmark(topics, qrels, topics_as)
            if is_other
            else collection.benchmark
        )
        if judgments:
            judgments.require_log()
        # The log changes neither a test collection's own figures, nor those of two given files.
        self._is_self_contained = bool(self._given.topics) and bool(
            (topics and qrels) or self._given.replaced is None
        )

    @cached_property
    def _judgments(self) -> Judgments:
        if self._named is None:
            return self._collection.judgments_on(self._given)
        return self._named.on(self._given) if self._has_topics_file else self._named

    @property
    def _runs_own_topics(self) -> bool:
        return self._is_self_contained and self._named is None

    @property
    def run_notes(self) -> list[str]:
        return self._given.notes + ([] if self._runs_own_topics else self._judgments.topic_notes)

    def run(self, model: Spec, depth: int | None) -> Iterator[tuple[Topic, Ranking]]:
        topics = (self._given if self._runs_own_topics else self._judgments).topics
        if not topics:
            raise self._no_topics()
        searcher = self._collection.searcher(model)
        seen: dict[str, dict[int, int]] = {}
        if searcher.system.learns_from_grades:
            numbered, grades_for = self._collection.numbered, self._judgments.grades_for
            seen = {topic.id: numbered(grades_for(topic.query)) for topic in topics.values()}
            if not any(grade > 0 for grades in seen.values() for grade in grades.values()):
                raise SettingError(
                    _("feedback from grades needs a document graded relevant for some topic")
                )
        k = DEPTH if depth is None else depth
        return ((t, answer(searcher, t, k, seen.get(t.id))) for t in topics.values())

    def experiment(
        self, grades: str | None, judge: str | None, relevant_from: int | None
    ) -> Experiment:
        is_asked = self._named is not None or judge is not None
        grades = grades or ("mine" if is_asked or not self._given.qrels else "collection")
        chosen, flagged = self._given, set()
        if grades != "collection" or not self._is_self_contained:
            chosen = with_grades(self._given, self._judgments, grades, judge)
        if grades != "collection":
            doubt = self._judgments.doubt
            flagged = {pair[1] for pair in self._judgments.verdicts if doubt(pair) == "missing"}
        if not chosen.topics:
            raise self._no_topics()
        if not chosen.qrels:
            raise self._no_grades(grades, chosen.notes)
        if relevant_from is None:
            relevant_from = 1 if grades == "mine" else self._given.relevant_from
        searcher = self._collection.searcher
        experiment = Experiment(searcher, chosen.topics, chosen.qrels, relevant_from, flagged)
        experiment.notes[:0] = chosen.notes
        return experiment

    def _no_topics(self) -> SourceError:
        cause = _("it has no topics; grade a result in the explorer, or name --topics")
        return self._refusal(cause, self._judgments.notes)

    def _no_grades(self, grades: str, notes: list[str]) -> SourceError:
        if grades == "collection" and self._judgments.has_grades:
            return self._refusal(_("it has no grades of its own; use yours with --grades mine"), [])
        cause = _("it has no judgments; make some with `tui-ir judge`, or name --qrels")
        if self._has_topics_file:
            cause = _("no query of the file has grades; make some with `tui-ir judge --topics`")
        return self._refusal(cause, notes)

    def _refusal(self, cause: str, notes: list[str]) -> SourceError:
        return SourceError.at(self._collection.name, None, "; ".join([cause, *notes[-1:]]))
