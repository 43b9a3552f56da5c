"""Chooses the topics and grades of a run or an experiment, in one way for both."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Protocol

from tui_ir.engine import AnySearcher, Ranking
from tui_ir.errors import SettingError, SourceError
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.experiment import Experiment
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.i18n import _
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.overlay import with_grades
from tui_ir.reading.benchmark import Benchmark, asked_as
from tui_ir.reading.formats.frames import TableLike
from tui_ir.reading.formats.runs import run_lines
from tui_ir.reading.formats.topics import Topic


class TrialCollection(Protocol):
    """What a trial needs of a `Collection`."""

    name: str
    searcher: Callable[..., AnySearcher]

    @property
    def benchmark(self) -> Benchmark: ...
    def load_benchmark(
        self, topics: TableLike | None, qrels: TableLike | None, topics_as: str | None
    ) -> Benchmark: ...
    def judgments_on(self, benchmark: Benchmark) -> Judgments: ...
    def ids_of(self, docs: list[int]) -> list[str]: ...
    def grades_by_doc(self, grades: Mapping[str, int]) -> dict[int, int]: ...


class Trial:
    """The topics and grades that the user chose: the collection's, a file's or the log's."""

    def __init__(
        self,
        collection: TrialCollection,
        topics: TableLike | None,
        qrels: TableLike | None,
        judgments: Judgments | None,
        topics_as: str | None,
    ) -> None:
        self._collection, self._named_log, self._topics_as = collection, judgments, topics_as
        if topics is not None or qrels is not None or topics_as:
            self._given = collection.load_benchmark(topics, qrels, topics_as)
        else:
            self._given = collection.benchmark
        if judgments:
            judgments.require_log()
        self._has_topics_file = self._given.replaced is not None
        self._names_qrels = qrels is not None
        self.notes = list(self._given.notes)
        """What there is to say of the topics and grades that `run` used."""

    @cached_property
    def _judgments(self) -> Judgments:
        if self._named_log is None:
            return self._collection.judgments_on(self._given)
        return self._named_log.on(self._given) if self._has_topics_file else self._named_log

    def run(self, model: object, depth: int | None) -> Iterator[tuple[Topic, Ranking]]:
        searcher = self._collection.searcher(model)
        topics = asked_as(self._judgments.topics, self._topics_as)
        self.notes += self._judgments.topic_notes
        if not topics:
            raise self._no_topics()
        seen = self._graded(topics) if searcher.system.learns_from_grades else {}
        k = DEPTH if depth is None else depth
        return ((t, answer(searcher, t, k, seen.get(t.id))) for t in topics.values())

    def run_lines(self, model: object, depth: int | None) -> Iterator[str]:
        """A TREC run. All topics are answered first, since half a run would pass for a whole."""
        answers = [(topic.id, found.docs, found.scores) for topic, found in self.run(model, depth)]
        tag, ids_of = str(self._collection.searcher(model).system), self._collection.ids_of
        return chain.from_iterable(
            run_lines(topic, ids_of(docs.tolist()), scores, tag) for topic, docs, scores in answers
        )

    def _graded(self, topics: dict[str, Topic]) -> dict[str, dict[int, int]]:
        """The user's grades for each topic, for feedback to learn from."""
        by_doc, log = self._collection.grades_by_doc, self._judgments
        seen = {topic.id: by_doc(log.grades_for(topic.query)) for topic in topics.values()}
        if not any(grade > 0 for grades in seen.values() for grade in grades.values()):
            cause = _("feedback from grades needs a document graded relevant for some topic")
            raise SettingError("; ".join([cause, *log.notes[-1:]]))
        self.notes += [note for note in log.notes if note not in self.notes]
        return seen

    def experiment(
        self, grades: str | None, judge: str | None, relevant_from: int | None
    ) -> Experiment:
        if grades is None:
            is_file_alone = self._names_qrels and self._named_log is None
            grades = "mine" if judge is not None else "collection" if is_file_alone else "both"
        chosen, flagged = self._given, set()
        # The log knows which of the collection's grades go with a file's queries.
        needs_topics = not chosen.topics or (self._has_topics_file and not self._names_qrels)
        if grades != "collection" or needs_topics:
            chosen = with_grades(self._given, self._judgments, grades, judge)
        if grades != "collection":
            doubt = self._judgments.doubt
            flagged = {pair[1] for pair in self._judgments.verdicts if doubt(pair) == "missing"}
            flagged |= self._judgments.lost.keys()
        if not chosen.topics:
            raise self._no_topics()
        if not chosen.qrels:
            raise self._no_grades(grades, chosen.notes)
        if relevant_from is None:
            relevant_from = 1 if grades == "mine" else self._given.relevant_from
        searcher, topics = self._collection.searcher, asked_as(chosen.topics, self._topics_as)
        experiment = Experiment(searcher, topics, chosen.qrels, relevant_from, flagged)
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
