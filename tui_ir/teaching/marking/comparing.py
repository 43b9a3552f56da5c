"""Sets a submission beside what a system gives for the same topics or terms."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_ir.collection.local import LocalCollection
from tui_ir.engine import LocalRanking, System
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.models import document_weight
from tui_ir.engine.scoring import Explanation, Expression, PostingStatistics
from tui_ir.errors import SettingError
from tui_ir.evaluation.answering import answer
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.reading.formats.topics import Topic
from tui_ir.teaching.marking.submission import NOISE, Listed, Submission

_ABSENT = Listed([], NOTHING.astype(int), np.zeros(0), np.zeros(0))
_KEPT_BYTES = 200 << 20


class Difference(NamedTuple):
    """A place where a student's output is not ours: a topic's rank, or a term's document."""

    topic: str | None
    rank: int | None
    term: str | None
    id: str
    theirs: float | None
    """None if they gave no number."""
    ours: float
    expected: str | None
    """The document that belongs at that rank, if theirs does not."""
    arithmetic: str
    """How our number comes about."""


class Paired(NamedTuple):
    """Their numbers and ours for the documents of one topic or term."""

    ids: list[str]
    docs: Array
    theirs: Array | None
    ours: Array
    due: Array
    """For a run, our score at each rank. Otherwise `ours` again."""
    slack: Array

    @property
    def misplaced(self) -> Array:
        # A program may have sorted its scores after rounding them.
        return self.ours < self.due - 2 * self.slack - NOISE * np.abs(self.due)

    @property
    def wrong(self) -> Array:
        wrong = self.misplaced | (self.docs < 0)
        return wrong if self.theirs is None else wrong | (abs(self.theirs - self.ours) > self.slack)

    @property
    def misfit(self) -> float:
        """How far apart the two are. Shape counts far more than scale, which many slips change."""
        size = float(np.linalg.norm(self.due))
        disorder = float(np.linalg.norm(self.due - self.ours)) / size if size else 0.0
        if self.theirs is None:
            return disorder
        theirs, ours = float(np.linalg.norm(self.theirs)), float(np.linalg.norm(self.ours))
        if not (theirs and ours):
            return float(theirs != ours)
        shape = float(np.linalg.norm(self.theirs / theirs - self.ours / ours))
        return shape + 0.2 * disorder + 0.004 * min(abs(float(np.log(theirs / ours))), 5)


class Comparer:
    """Compares submissions with any system on one collection, and keeps the scores for the next."""

    def __init__(self, collection: LocalCollection, topics: Mapping[str, Topic]) -> None:
        self.collection, self.topics = collection, topics
        kept = max(_KEPT_BYTES // (16 * len(collection) + 1000), 1)
        self._scores = lru_cache(kept)(self._score_all)

    def differing(self, submission: Submission, system: System) -> Iterator[str]:
        """The topics or terms in which they differ, in the file's order."""
        for name in submission.lists:
            if self.paired(submission, system, name).wrong.any():
                yield name
        if submission.kind != "run":
            for name in self._omitted_terms(submission, system):
                if self.paired(submission, system, name).wrong.any():
                    yield name

    def _omitted_terms(self, submission: Submission, system: System) -> list[str]:
        """A file with most of its documents' terms is meant to have them all."""
        inverted = self.collection.searcher(system).scope.inverted_index
        held = np.repeat(np.arange(len(inverted.terms)), inverted.df)[
            submission.covered[inverted.docs]
        ]
        terms = [inverted.terms[n] for n in np.unique(held).tolist()]
        omitted = [term for term in terms if term not in submission.lists]
        return omitted if 2 * len(omitted) < len(terms) else []

    def paired(self, submission: Submission, system: System, name: str) -> Paired:
        ids, docs, theirs, slack = submission.lists.get(name, _ABSENT)
        if submission.kind == "run":
            scores, best = self._scores(system, name)
            ours = np.where(docs < 0, 0, scores[docs])
            if system.model.ranked:
                # Documents that match nothing may pad a list, in any order.
                due = np.maximum(
                    np.sort(ours)[::-1], np.append(best, np.full(len(docs), -np.inf))[: len(docs)]
                )
                return Paired(ids, docs, theirs, ours, due, slack)
            held, values, theirs = scores.nonzero()[0], scores[scores != 0], None
        else:
            statistics = self._postings(system, name)
            held = statistics.docs if statistics else NOTHING
            values = np.zeros(len(held))
            if statistics:
                values += _weight(submission, system).evaluate(statistics)
        # A set or a posting list has no end at which it may be cut short.
        everywhere = np.zeros(len(self.collection) + 1)
        everywhere[held] = values if theirs is not None else 1
        unlisted = np.append(submission.covered, False)
        unlisted[docs] = False
        omitted = held[unlisted[held]]
        ours = everywhere[np.append(docs, omitted).astype(int)]
        theirs = np.append(np.ones(len(docs)) if theirs is None else theirs, np.zeros(len(omitted)))
        slack = np.append(slack, np.full(len(omitted), slack.min() if len(slack) else 1e-9))
        return Paired(ids, np.append(docs, omitted).astype(int), theirs, ours, ours, slack)

    def _ranking(self, system: System, topic: str, depth: int = 1) -> LocalRanking:
        ranking = answer(self.collection.searcher(system), self.topics[topic], depth)
        assert isinstance(ranking, LocalRanking)
        return ranking

    def _score_all(self, system: System, topic: str) -> tuple[Array, Array]:
        """Every document's score, and those of the matches from the best down."""
        size = len(self.collection)
        ranking, scores = self._ranking(system, topic, size), np.zeros(size)
        if system.formula and system.formula.part:
            # Smoothing gives a score even to a document with none of the terms.
            scores = ranking.scorer.score(np.arange(size))
        scores[ranking.docs] = ranking.scores if system.model.ranked else 1
        return scores, ranking.scores

    def _postings(self, system: System, term: str) -> PostingStatistics | None:
        scope = self.collection.searcher(system).scope
        found = scope.inverted_index.terms.find(term)
        return None if found is None else PostingStatistics.of_terms(scope, found, found + 1)

    def difference(
        self, submission: Submission, system: System, name: str
    ) -> tuple[Difference, Explanation | None]:
        """The first in a topic or term that differs, with our explanation if it is of a score."""
        paired, index = self.paired(submission, system, name), self.collection.index
        at = int(paired.wrong.argmax())
        doc, ours = int(paired.docs[at]), float(paired.ours[at])
        id = index.id_of(doc) if doc >= 0 else paired.ids[at]
        theirs = None if paired.theirs is None else float(f"{paired.theirs[at]:.7g}")
        arithmetic = _("no document has the id “{id}”", id=id)
        if submission.kind != "run":
            if doc >= 0:
                arithmetic = self._weighing(submission, system, name, doc)
            return Difference(None, None, name, id, theirs, ours, None, arithmetic), None
        ranking = self._ranking(system, name, at + 1)
        explanation = ranking.explain(id) if doc >= 0 else None
        if explanation:
            shares = (f"{number(v)} ({part})" for part, v in explanation.contributions.items() if v)
            arithmetic = explanation.mismatch or " + ".join(shares)
        above = set(paired.docs[:at].tolist())
        better = (hit.id for hit in ranking if hit.doc not in above)
        expected = next(better, None) if paired.misplaced[at] else None
        return Difference(name, at + 1, None, id, theirs, ours, expected, arithmetic), explanation

    def _weighing(self, submission: Submission, system: System, term: str, doc: int) -> str:
        scope = self.collection.searcher(system).scope
        found = scope.inverted_index.terms.find(term)
        if found is None:
            return _("“{term}” is no term of our index", term=term)
        docs, counts = scope.inverted_index.postings_at(found)
        if doc not in docs:
            return "tf = 0"
        weight = _weight(submission, system).rewritten(lambda _part: None)
        statistics = PostingStatistics(scope, np.int64(found), doc, counts[docs == doc][0])
        return f"{weight.show()} = {weight.show(statistics)}"


def _weight(submission: Submission, system: System) -> Expression:
    if submission.kind == "postings":
        return document_weight("nnn")
    if not (system.formula and system.formula.document):
        raise SettingError(_("{model} gives no weight to a term in a document", model=system.name))
    return system.formula.document
