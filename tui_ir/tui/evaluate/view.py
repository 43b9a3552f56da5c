"""What the Evaluate tab's panes draw."""

from dataclasses import dataclass
from functools import cached_property

from tui_ir.engine import Ranking
from tui_ir.engine.arrays import Array
from tui_ir.evaluation import curves
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.comparison import Comparison, cautions, compare
from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.diagnosis import Diagnosis
from tui_ir.evaluation.experiment import Contender, Experiment
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _, ngettext
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.working import gain_depth
from tui_ir.tui.workbench.results import near
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_WORST = 20


@dataclass(frozen=True)
class EvaluationView:
    """The reports of the systems that are compared, and one topic's ranking to trace."""

    experiment: Experiment
    systems: list[Contender]
    """The current system, the baseline, then the others."""
    compared: tuple[Contender, ...]
    """The systems kept for comparison, which may include the current one."""
    measure: str
    tests: list[Comparison]
    overall: list[Report]
    """Each system on all the topics."""
    reports: list[Report]
    """Each system on what is examined: one topic, or all."""
    topics: list[Topic]
    examined: Topic | None
    traced: Topic
    """The examined topic or, under the mean, the one last searched."""
    ranking: Ranking
    outcome: Outcome
    """The current system's outcome on the traced topic."""
    chosen_rank: int
    diagnoses: list[Diagnosis]
    """While diagnosing, that of the examined topic or else those of the worst."""
    omitted: frozenset[str]

    @classmethod
    def of(cls, workbench: Workbench, state: State, height: int) -> "EvaluationView":
        experiment, overall = workbench.evaluator.experiment_and_reports(state)
        topics = experiment.topics
        tests = compare(overall, state.measure, baseline=1) if len(overall) > 1 else []
        judged = {topic.id: topic for topic in topics}
        examined = judged.get(state.examined or "")
        reports = overall
        if examined:
            reports = [report.only(examined.id) for report in overall]
        traced = examined or judged.get(state.topic or "", topics[0])
        ranking = answer(
            workbench.collection.searcher(state.system), traced, seen=experiment.seen.get(traced.id)
        )
        outcome = overall[0].outcome.only(traced.id)
        view = cls(
            experiment,
            state.systems,
            state.compared,
            state.measure,
            tests,
            overall,
            reports,
            topics,
            examined,
            traced,
            ranking,
            outcome,
            state.rank,
            [],
            state.omitted,
        )
        if state.diagnosing:
            every = workbench.evaluator.diagnoses(experiment, state, view.listed_measure)
            view.diagnoses.extend([every.topic(examined.id)] if examined else every[:_WORST])
            for diagnosis in view.diagnoses:
                # A diagnosis is worked out when first read, which must be in the background.
                _read = diagnosis.fixes if examined else diagnosis.causes
        rows = near(view.rank - 1, height, len(ranking))
        ranking.fetch(ranking.docs[rows.start : rows.stop].tolist())
        return view

    @property
    def subject(self) -> str:
        """What is examined, to follow a title."""
        if topic := self.examined:
            return " · " + _("topic {id}: {query}", id=topic.id, query=topic.query)
        return ngettext(" · {n} topic", " · mean of {n} topics", len(self.topics))

    @cached_property
    def has_curves(self) -> bool:
        """With one relevant document for each topic, a topic's curve is a single point."""
        qrels = self.overall[0].outcome.qrels
        return bool((qrels.grade > 0).sum() > len(self.topics))

    @property
    def listed_measure(self) -> str:
        """The chosen measure or, if the current system gives sets, one that it has."""
        return self.measure if self.measure in self.overall[0].values else "SetF"

    @property
    def notes(self) -> list[str]:
        notes = dict.fromkeys(note for report in self.overall for note in report.notes)
        if not (self.overall[0].outcome.qrels.grade > 0).any():
            advice = _("Nothing is graded relevant yet. Enter opens the results: grade one 1 to 3.")
            return [advice, *notes]
        return [*cautions(self.tests), *notes]

    @property
    def per_topic(self) -> Array:
        return self.overall[0].values[self.listed_measure]

    @property
    def gains(self) -> Array | None:
        """The current system's differences from the baseline."""
        is_current = self.tests and self.tests[0].system == self.overall[0].name
        return self.tests[0].differences if is_current else None

    @property
    def traced_measure(self) -> Measure:
        return Measure.parse(self.listed_measure)

    @property
    def traces_gains(self) -> bool:
        """Whether the trace gives nDCG's gains, instead of precision and recall."""
        return self.traced_measure.definition.name == "nDCG"

    @cached_property
    def trace_length(self) -> int:
        depth = gain_depth(self.outcome, self.traced_measure.cutoff) if self.traces_gains else 0
        return depth or len(self.ranking)

    @property
    def rank(self) -> int:
        """The rank that the trace's cursor is on."""
        return max(min(self.chosen_rank, self.trace_length), 1)

    @property
    def cut(self) -> Cut:
        """The ranking, cut at the trace's cursor."""
        return curves.cut(self.outcome, self.rank, self.ranking.corpus.size)
