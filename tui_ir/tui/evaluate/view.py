"""What the Evaluate tab's panes draw."""

from dataclasses import dataclass, replace

from tui_ir.engine.ranking import Ranking
from tui_ir.engine.system import System
from tui_ir.evaluation import curves
from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.outcome import Outcome
from tui_ir.evaluation.report import Report
from tui_ir.experiment import answer
from tui_ir.formats.topics import Topic
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench


@dataclass(frozen=True)
class EvaluationView:
    systems: list[System]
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
    """Of the current system on the traced topic."""

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "EvaluationView":
        overall, topics = workbench.reports(state), workbench.experiment.topics
        judged = {topic.id: topic for topic in topics}
        examined = judged.get(state.examined or "")
        reports = overall
        if examined:
            reports = [
                replace(report, outcome=report.outcome.only(examined.id)) for report in overall
            ]
        traced = examined or judged.get(state.topic or "", topics[0])
        ranking = answer(workbench.collection.searcher(state.system), traced)
        outcome = overall[0].outcome.only(traced.id)
        return cls(
            workbench.systems(state), overall, reports, topics, examined, traced, ranking, outcome
        )

    def cut(self, rank: int) -> Cut:
        return curves.cut(self.outcome, rank, self.ranking.scorer.scope.index.size)
