"""The grades in force for one topic, and what they make of a ranking."""

from dataclasses import dataclass, field

import numpy as np

from tui_ir.engine.ranking import Ranking
from tui_ir.evaluation.outcome import Outcome, Truth
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.experiment import DEPTH


@dataclass(frozen=True)
class TopicGrades:
    grades: dict[str, int]
    own: set[str] = field(default_factory=set)
    """The documents whose grade is the user's."""
    in_doubt: set[str] = field(default_factory=set)

    def measure(self, ranking: Ranking, ranked: bool) -> tuple[dict[str, int], dict[str, float]]:
        """Each judged document's rank, 0 if it has none, and the main measures."""
        numbers = ranking.numbers[: DEPTH if ranked else None].tolist()
        rank_of = dict(zip(numbers, range(1, len(numbers) + 1), strict=True))
        ranks = {id: rank_of.get(ranking.scorer.scope.index.find(id), 0) for id in self.grades}
        found = np.array(list(ranks.values()), np.int64)
        outcome = Outcome(Truth({"": self.grades}), found, np.array([len(numbers)]), ranked)
        names = ["AP", "Judged@10", "nDCG@10", "P@10"] if ranked else None
        return ranks, Report("", outcome, choose_measures(names, [ranked])).mean
