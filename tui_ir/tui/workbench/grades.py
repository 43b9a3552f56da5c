"""The grades in force for one topic, and what they make of a ranking."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from tui_ir.engine import Ranking
from tui_ir.evaluation.outcome import DEPTH, Outcome, QrelArrays
from tui_ir.evaluation.report import Report, choose_measures


@dataclass(frozen=True)
class TopicGrades:
    """The grades of one topic, by document id: the user's over the collection's."""

    grades: dict[str, int]
    own: set[str] = field(default_factory=set)
    """The documents whose grade is the user's."""
    in_doubt: set[str] = field(default_factory=set)
    """The documents that have changed since the user graded them."""
    relevant_from: int = 1

    def measure(
        self, ranking: Ranking, ranked: bool, seen: Collection[str] = ()
    ) -> tuple[dict[str, int], dict[str, float]]:
        """Each judged document's rank, 0 if it has none, and the main measures.

        The measures leave out the documents `seen` by feedback, which it finds by being told.
        """
        ranking.corpus.expect(self.grades)
        find, depth = ranking.corpus.find, DEPTH if ranked else None

        def ranks_among(docs: list[int], ids: Collection[str]) -> dict[str, int]:
            rank_of: dict[int | None, int] = dict(zip(docs, count(1)))
            return {id: rank_of.get(find(id), 0) for id in ids}

        ranks = ranks_among(ranking.docs[:depth].tolist(), self.grades)
        grades = {id: grade for id, grade in self.grades.items() if id not in seen}
        if seen and not any(grade > 0 for grade in grades.values()):
            return ranks, {}
        left_out = set(map(find, seen))
        docs = [doc for doc in ranking.docs.tolist() if doc not in left_out][:depth]
        found = np.array(list(ranks_among(docs, grades).values()), np.int64)
        qrels = QrelArrays({"": grades}, self.relevant_from)
        outcome = Outcome(qrels, found, np.array([len(docs)]), ranked)
        names = ["AP", "Judged@10", "nDCG@10", "P@10"] if ranked else None
        return ranks, Report("", outcome, choose_measures(names, [ranked])).mean
