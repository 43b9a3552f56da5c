"""The experiment that the topics and grades make, and each system's report in it."""

from dataclasses import replace
from functools import lru_cache

from tui_ir.collection.base import Collection
from tui_ir.errors import Error
from tui_ir.evaluation.diagnosis import Diagnoses
from tui_ir.evaluation.experiment import Experiment, is_ranked
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.i18n import _, language
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.overlay import overlaid
from tui_ir.reading.benchmark import Benchmark
from tui_ir.tui.workbench.results import synonyms_version
from tui_ir.tui.workbench.state import State


class Evaluator:
    """Evaluates a state's systems, each once for as long as the grades and its synonyms last."""

    def __init__(self, collection: Collection, benchmark: Benchmark, judgments: Judgments) -> None:
        self._collection, self._benchmark, self._judgments = collection, benchmark, judgments
        self._experiment = lru_cache(maxsize=2)(self._set_up)
        self._report = lru_cache(maxsize=16)(
            lambda experiment, system, _synonyms: experiment.report(system, [])
        )
        self._diagnoses = lru_cache(maxsize=2)(
            lambda experiment, system, measure, _synonyms: experiment.diagnose(system, measure)
        )

    def experiment(self, state: State) -> Experiment:
        self._judgments.refresh()
        return self._experiment(self._judgments.revision if state.own_grades else None, language())

    def _set_up(self, revision: int | None, _language: str) -> Experiment:
        """The arguments key a cache. A `revision` of None leaves out the user's own grades."""
        benchmark, judgments, is_alone = self._benchmark, self._judgments, revision is None
        qrels = benchmark.qrels if is_alone else overlaid(benchmark, judgments)
        if not (judgments.topics and qrels):
            cause = _("No judged topics yet. In Search, 0 to 3 grades a result.")
            raise Error(" ".join([cause, *judgments.notes[-1:]]))
        topics = benchmark.topics if is_alone else judgments.topics
        dropped = benchmark.topics.keys() - topics.keys()
        qrels = {topic: grades for topic, grades in qrels.items() if topic not in dropped}
        searcher, flagged = self._collection.searcher, () if is_alone else judgments.lost
        experiment = Experiment(searcher, topics, qrels, benchmark.relevant_from, flagged)
        experiment.notes += [] if is_alone else judgments.notes
        return experiment

    def experiment_and_reports(self, state: State) -> tuple[Experiment, list[Report]]:
        experiment = self.experiment(state).fair_to(state.systems)
        usual = choose_measures(None, list(map(is_ranked, state.systems)))
        named = map(Measure.parse, [*self._collection.measures, state.measure])
        measures = list(dict.fromkeys([*usual, *named]))
        reports = [self._report(experiment, each, synonyms_version(each)) for each in state.systems]
        return experiment, [replace(report, measures=measures) for report in reports]

    def diagnoses(self, experiment: Experiment, state: State, measure: str) -> Diagnoses:
        return self._diagnoses(experiment, state.system, measure, synonyms_version(state.system))
