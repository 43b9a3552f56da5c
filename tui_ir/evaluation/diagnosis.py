"""Why topics fail under a system, and what would mend them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from tui_ir.engine import Ranking, System
from tui_ir.engine.arrays import Array
from tui_ir.engine.index import Scope
from tui_ir.errors import Error, NotFound
from tui_ir.evaluation.causes import MINOR, Cause, causes_of
from tui_ir.evaluation.comparison import TIE
from tui_ir.evaluation.fixes import Fix, candidates
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.i18n import _
from tui_ir.plumbing.notebooks import Displayable, DisplayableList
from tui_ir.reading.formats.topics import Topic

_MOST_FIXES = 4
_GRADED = ("nDCG", "ERR")


def flattery() -> str:
    return _(
        "A fix found on these topics flatters them: confirm it on topics that it has not seen."
    )


@dataclass(frozen=True, repr=False)
class Diagnosis(Displayable):
    """One topic under one system: its `value`, the `causes` of its failure, and `fixes`."""

    topic: Topic
    system: System
    measure: Measure
    value: float
    _scope: Scope | None
    """None for a system whose terms we cannot look into, or change."""
    _words_asked: int
    _ranking_of: Callable[[System], Ranking] = field(compare=False)
    _outcome_of: Callable[[System], Outcome] = field(compare=False)

    def __repr__(self) -> str:
        causes = "; ".join(map(str, self.causes[:1]))
        return f"<Diagnosis of topic {self.topic.id}: {self.measure}={self.value:.4f} {causes}>"

    @cached_property
    def _qrels(self) -> QrelArrays:
        return self._outcome_of(self.system).only(self.topic.id).qrels

    @cached_property
    def causes(self) -> list[Cause]:
        if self.measure.definition.sign > 0 and abs(self.value - 1) < TIE:
            return []
        grades, least = self._qrels.by_topic[self.topic.id], self._qrels.relevant_from
        if self.measure.definition.name not in _GRADED:
            # To such a measure, no relevant document is better than another.
            grades = {id: least if g >= least else min(g, 0) for id, g in grades.items()}
        return causes_of(self._ranking_of(self.system), grades, least, self._scope)

    @cached_property
    def fixes(self) -> list[Fix]:
        """The changes that help this topic most and the mean too, the best for the mean first."""
        if not (self._scope and self.causes):
            return []
        here, helpful = self._merit_here(self.system), []
        for kind in filter(None, candidates(self.system, self.causes, self._words_asked)):
            gains = {change: self._merit_here(system) - here for change, system in kind.items()}
            if gains[change := max(gains, key=gains.__getitem__)] > TIE:
                helpful.append((gains[change], change, kind[change]))
        before = self._merits(self._outcome_of(self.system))
        place = self._outcome_of(self.system).qrels.topics.index(self.topic.id)
        fixes = []
        for _gain, change, system in sorted(helpful, key=lambda each: -each[0])[:_MOST_FIXES]:
            # A setting that fails on another topic, as a formula may, is no fix.
            with suppress(Error):
                each = self._merits(self._outcome_of(system)) - before
                fixes.append(Fix(change, system, float(each[place]), np.delete(each, place)))
        fixes = [fix for fix in fixes if fix.is_sound]
        fixes = [fix for fix in fixes if fix.gain > MINOR * max(other.gain for other in fixes)]
        return sorted(fixes, key=lambda fix: -fix.overall)

    def _merits(self, outcome: Outcome) -> Array:
        """The measure on each topic, with the sign that makes more better."""
        return self.measure.per_topic(outcome) * self.measure.definition.sign

    def _merit_here(self, system: System) -> float:
        try:
            ranking = self._ranking_of(system)
        except Error:
            return -np.inf
        rank_of: dict[int | None, int] = dict(zip(ranking.docs.tolist(), count(1)))
        ranks = np.array([rank_of.get(ranking.corpus.find(id), 0) for id in self._qrels.documents])
        outcome = Outcome(self._qrels, ranks, np.array([len(ranking)]), system.model.ranked)
        return float(self._merits(outcome)[0])


class Diagnoses(DisplayableList[Diagnosis]):
    """Several topics under one system, the worst first."""

    def topic(self, id: str) -> Diagnosis:
        for diagnosis in self:
            if diagnosis.topic.id == str(id):
                return diagnosis
        raise NotFound(_("no judged topic has the id “{id}”", id=id))

    def __repr__(self) -> str:
        return f"<Diagnoses of {len(self)} topics: {', '.join(map(repr, self[:2]))}>"
