"""Sets a submission beside what a system gives for the same topics or terms."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_ir.collection.local import LocalCollection
from tui_ir.engine import LocalRanking, System
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.scoring import Explanation
from tui_ir.evaluation.answering import answer
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number
from tui_ir.reading.formats.topics import Topic
from tui_ir.teaching.marking.program import Program
from tui_ir.teaching.marking.submission import NOISE, Listed, Submission

Computation = Program | System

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
    """The document that belongs at that rank, if theirs has the right score but does not."""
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
        return abs(self.ours - self.due) > 2 * self.slack + NOISE * np.abs(self.due)

    @property
    def listed(self) -> Array:
        """A row of their numbers and a row of ours, for the documents that they list."""
        assert self.theirs is not None
        return np.array([self.theirs, self.ours])[:, : len(self.ids)]

    @property
    def miscounted(self) -> Array:
        wrong = (self.docs < 0) | ~np.isfinite(self.ours)
        return wrong if self.theirs is None else wrong | (abs(self.theirs - self.ours) > self.slack)

    @property
    def wrong(self) -> Array:
        return self.misplaced | self.miscounted

    @property
    def has_ties_out_of_order(self) -> bool:
        is_tie = np.isclose(self.ours[1:], self.ours[:-1], rtol=1e-12, atol=0) & (
            self.ours[1:] != 0
        )
        return bool((is_tie & (np.diff(self.docs) < 0)).any())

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
        self.scores = lru_cache(kept)(self._score_all)

    def differing(self, submission: Submission, computation: Computation) -> Iterator[str]:
        """The topics or terms in which they differ, in the file's order."""
        for name in submission.lists:
            if self.paired(submission, computation, name).wrong.any():
                yield name
        if isinstance(computation, Program) and submission.kind != "run":
            terms = self.terms_in(submission.covered, computation)
            omitted = [term for term in terms if term not in submission.lists]
            # A file with most of the terms lacks the rest by a slip, and is not merely unfinished.
            for name in omitted if 2 * len(omitted) < len(terms) else []:
                if self.paired(submission, computation, name).wrong.any():
                    yield name

    @staticmethod
    def terms_in(documents: Array, program: Program) -> list[str]:
        is_held = (program.counts.tf @ documents).tolist()
        return sorted(term for term, row in program.counts.rows.items() if is_held[row])

    def paired(self, submission: Submission, computation: Computation, name: str) -> Paired:
        ids, docs, theirs, slack = submission.lists.get(name, _ABSENT)
        if submission.kind == "run":
            scores, best = self.scores(computation, name)
            ours = np.where(docs < 0, 0, scores[docs])
            if isinstance(computation, Program) or computation.model.ranked:
                due = _due(ours, best, submission.is_rising)
                return Paired(ids, docs, theirs, ours, due, slack)
            held, values, theirs = scores.nonzero()[0], scores[scores != 0], None
        else:
            assert isinstance(computation, Program)
            held, values = computation.weights(name)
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

    def _ranking(
        self, system: System, topic: str, depth: int, as_prose: bool = False
    ) -> LocalRanking:
        asked = replace(self.topics[topic], typed=False) if as_prose else self.topics[topic]
        ranking = answer(self.collection.searcher(system), asked, depth)
        assert isinstance(ranking, LocalRanking)
        return ranking

    def _score_all(self, computation: Computation, topic: str) -> tuple[Array, Array]:
        """Every document's score, and those of the matches from the best down."""
        if isinstance(computation, Program):
            return computation.scores(topic)
        size, system = len(self.collection), computation
        ranking, scores = self._ranking(system, topic, size), np.zeros(size)
        if system.model.ranked and system.formula and system.formula.part:
            # Smoothing gives a score even to a document with none of the terms.
            scores = ranking.scorer.score(np.arange(size))
        scores[ranking.docs] = ranking.scores if system.model.ranked else 1
        return scores, ranking.scores

    def difference(self, submission: Submission, computation: Computation, name: str) -> Difference:
        """The first in a topic or term that differs."""
        paired, index = self.paired(submission, computation, name), self.collection.index
        at = int(paired.wrong.argmax())
        doc, ours = int(paired.docs[at]), float(paired.ours[at])
        id = index.id_of(doc) if doc >= 0 else paired.ids[at]
        theirs = float(f"{paired.theirs[at]:.7g}") if paired.theirs is not None else None
        arithmetic = _("no document has the id “{id}”", id=id)
        if doc >= 0:
            arithmetic = self._arithmetic(submission, computation, name, doc)
        if submission.kind != "run":
            return Difference(None, None, name, id, theirs, ours, None, arithmetic)
        expected = None
        if paired.misplaced[at] and not paired.miscounted[at]:
            scores = self.scores(computation, name)[0].copy()
            scores[[above for above in paired.docs[:at] if above >= 0]] = -np.inf
            expected = index.id_of(int(scores.argmax()))
        return Difference(name, at + 1, None, id, theirs, ours, expected, arithmetic)

    def _arithmetic(
        self, submission: Submission, computation: Computation, name: str, doc: int
    ) -> str:
        if isinstance(computation, System):
            explanation = self.explanation(computation, name, self.collection.index.id_of(doc))
            return explanation.mismatch or _sum(explanation.contributions)
        counts = computation.counts
        if submission.kind == "run":
            working = computation.working(counts.of_topic(name), doc)
            shares = {term: share for term, (share, _weight) in working.items()}
            rest = self.scores(computation, name)[0][doc] - sum(shares.values())
            return _sum(shares | {_("smoothing"): rest} if computation.formula.part else shares)
        if name not in counts.rows:
            return _("“{term}” is no term of our index", term=name)
        working = computation.working(counts.of_term(name), doc)
        return f"{computation.weight.show()} = {working[name][1]}" if working else "tf = 0"

    def explanation(
        self, system: System, topic: str, id: str, as_prose: bool = False
    ) -> Explanation:
        return self._ranking(system, topic, 1, as_prose).explain(id)


def _sum(shares: Mapping[str, float]) -> str:
    return " + ".join(f"{number(share)} ({part})" for part, share in shares.items() if share) or "0"


def _due(ours: Array, best: Array, is_rising: bool) -> Array:
    """Our score at each rank. Documents that match nothing may pad a list, in any order."""
    if is_rising:
        return -_due(-ours, -best[::-1], False)
    padded = np.append(best, np.full(len(ours), -np.inf))[: len(ours)]
    return np.maximum(np.sort(ours)[::-1], padded)
