"""Topics and their judgments, set against an index, ready to measure any system on them."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np

from tui_ir.engine import AnySearcher, Ranking, Searcher, System
from tui_ir.engine.arrays import Array, find
from tui_ir.engine.models import MODELS
from tui_ir.errors import NeedsLocalIndex, SourceError
from tui_ir.evaluation.answering import answer, ids_left_out
from tui_ir.evaluation.diagnosis import Diagnoses, Diagnosis
from tui_ir.evaluation.document_ids import results_with_own_ids
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import DEPTH, Outcome, QrelArrays
from tui_ir.evaluation.report import Report, Reports, choose_measures
from tui_ir.evaluation.run_files import run_report, unjudged_topics
from tui_ir.evaluation.run_system import RunSystem
from tui_ir.evaluation.tuning import Sweep, analyses, sweep
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.progress import with_progress
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.formats.frames import InMemory, is_frame, listed
from tui_ir.reading.formats.qrels import Qrels
from tui_ir.reading.formats.runs import Run, load_run
from tui_ir.reading.formats.topics import Topic

Contender = System | Run
"""What can be measured: one of our systems, or the run of any other."""

# A server's answers are kept apart from the experiment, which every new grade replaces.
_ANSWERED: WeakKeyDictionary[AnySearcher, dict[tuple[str, bool, str], Array]] = WeakKeyDictionary()


def is_ranked(system: Contender) -> bool:
    return isinstance(system, Run) or system.model.ranked


def queryless_topics(ids: list[str]) -> str:
    return ngettext(
        "{n} judged topic has no query and is left out: {ids}",
        "{n} judged topics have no query and are left out: {ids}",
        len(ids),
        ids=first_few(ids),
    )


def _topics_without_relevant(ids: list[str]) -> str:
    return ngettext(
        "{n} topic has nothing graded relevant, so no system can do well on it: {ids}; "
        "`tui-ir judge -k 30` shows more results to grade",
        "{n} topics have nothing graded relevant, so no system can do well on them: {ids}; "
        "`tui-ir judge -k 30` shows more results to grade",
        len(ids),
        ids=first_few(ids),
    )


def _labelled(systems: object) -> list[tuple[str, object]]:
    """Each system, with the name that the user knows it by, if any. One may come without a list."""
    if isinstance(systems, Mapping) and not all(map(_is_scores, systems.values())):
        return [(str(name), system) for name, system in systems.items()]
    return [
        (s if isinstance(s, str) and s.lower() not in MODELS and ":" not in s else "", s)
        for s in listed(systems)
    ]


def _is_scores(value: object) -> bool:
    return isinstance(value, Mapping) and not any(isinstance(v, Mapping) for v in value.values())


class Experiment:
    """Judged topics on one collection, on which systems are measured, compared and tuned."""

    def __init__(
        self,
        searcher_of: Callable[[object], AnySearcher],
        topics: Mapping[str, Topic],
        qrels: Qrels,
        relevant_from: int = 1,
        flagged: Container[str] = (),
    ) -> None:
        """The `flagged` documents are known to be missing, and need no second note."""
        self._searcher_of = searcher_of
        self._index = index = searcher_of(None).index
        self.topics = [topic for topic in topics.values() if qrels.get(topic.id)]
        if not self.topics:
            cause = _("no topic in common: the topics are {asked}, but the judged ones {judged}")
            raise SourceError(
                cause.format(asked=first_few(list(topics)), judged=first_few(list(qrels)))
            )
        self.qrels = QrelArrays(
            {topic.id: qrels[topic.id] for topic in self.topics}, relevant_from, index.size
        )
        index.expect(self.qrels.documents)
        docs = [index.find(id) for id in self.qrels.documents]
        # A judged document that the collection lacks gets a number that no result has.
        self.docs = np.array([index.size if doc is None else doc for doc in docs])
        self._is_present = np.array([doc is not None for doc in docs])
        self.offsets = self.qrels.topic.searchsorted(np.arange(len(self.topics) + 1))

        self.notes: list[str] = []
        absent = [id for id, doc in zip(self.qrels.documents, docs, strict=True) if doc is None]
        if len(absent) == len(docs):
            cause = _("no judged document is in the collection: the qrels have {ids}, and it {own}")
            own = [index.id_of(doc) for doc in range(min(index.size, 3))]
            raise SourceError(cause.format(ids=first_few(absent, 3), own=", ".join(own)))
        if ids := [topic for topic in topics if not qrels.get(topic)]:
            self.notes.append(unjudged_topics(ids))
        if ids := [t.id for t in self.topics if max(qrels[t.id].values()) < relevant_from]:
            self.notes.append(_topics_without_relevant(ids))
        if ids := [topic for topic in qrels if topic not in topics]:
            self.notes.append(queryless_topics(ids))
        if ids := [id for id in dict.fromkeys(absent) if id not in flagged]:
            self.notes.append(
                ngettext(
                    "{n} judged document is not in the collection, and counts as missed: {ids}",
                    "{n} judged documents are not in the collection, and count as missed: {ids}",
                    len(ids),
                    ids=first_few(ids),
                )
            )
        self._queries = tuple((topic.query, not topic.typed) for topic in self.topics)
        self._judged = np.split(self.docs, self.offsets[1:-1])
        self._residual = lru_cache(maxsize=2)(self._without_top_of)
        self.seen: dict[str, dict[int, int]] = {}
        """For each topic, the graded documents that feedback may use and no system may return."""

    def fair_to(self, systems: Iterable[Contender]) -> "Experiment":
        """This experiment or, if any of the systems learns from grades, its residual one."""
        learners = tuple(s for s in systems if isinstance(s, System) and s.learns_from_grades)
        return self._residual(learners) if learners and not self.seen else self

    def _without_top_of(self, learners: tuple[System, ...]) -> "Experiment":
        """As if a user had graded each system's first page, and asked again for something new."""
        seen: dict[str, dict[int, int]] = {topic.id: {} for topic in self.topics}
        qrels = {topic: dict(grades) for topic, grades in self.qrels.by_topic.items()}
        for system, topic in product(learners, self.topics):
            page = max(
                int(float(system.value(name)))
                for name in system.parameters
                if name.split(".")[-1] == "docs"
            )
            for hit in answer(self._searcher_of(system), topic, page):
                if (grade := qrels[topic.id].pop(hit.id, None)) is not None:
                    seen[topic.id][hit.doc] = (
                        grade if grade >= self.qrels.relevant_from else min(grade, 0)
                    )
        left = {
            t: grades
            for t, grades in qrels.items()
            if max(grades.values(), default=0) >= self.qrels.relevant_from
        }
        if not left:
            raise SourceError(
                _("feedback would use every relevant document, and leave none to find")
            )
        residual = Experiment(
            self._searcher_of,
            {t.id: t for t in self.topics if t.id in left},
            left,
            self.qrels.relevant_from,
        )
        note = _(
            "{n} graded top results feed back, and are left out of every ranking; "
            "{topics} topics still have something to find"
        )
        residual.notes = [
            *self.notes,
            note.format(n=sum(map(len, seen.values())), topics=len(left)),
        ]
        residual.seen = seen
        return residual

    def evaluate(self, systems: Iterable[object], measures: Iterable[str] | None = None) -> Reports:
        """A report for each of a list of systems, or of a dict that gives them names."""
        labelled = _labelled(systems)
        contenders = [self._contender(system) for _label, system in labelled]
        chosen = choose_measures(measures, list(map(is_ranked, contenders)))
        fair, reports = self.fair_to(contenders), Reports()
        names = [
            label or str(one) for (label, _system), one in zip(labelled, contenders, strict=True)
        ]
        for number, (name, contender) in enumerate(zip(names, contenders, strict=True), 1):
            # Tables and tests tell systems apart by their names.
            distinct = f"{name}#{number}" if names.count(name) > 1 else name
            reports.append(replace(fair.report(contender, chosen), name=distinct))
        return reports

    def _contender(self, system: object) -> Contender:
        # A run needs no searcher, so it can be measured on a server's collection too.
        if isinstance(system, Mapping) or is_frame(system):
            return load_run(InMemory("run", system), "run")
        return system if isinstance(system, Run) else self._searcher_of(system).system

    def report(self, system: Contender, measures: list[Measure]) -> Report:
        if isinstance(system, RunSystem):
            system = replace(system.run, name=str(system))
        if isinstance(system, Run):
            run = replace(system, results=results_with_own_ids(system.results, self._index))
            left_out = {
                topic.id: set(ids)
                for topic in self.topics
                if (ids := ids_left_out(topic, self.seen.get(topic.id), self._index))
            }
            report = run_report(run, self.qrels, measures, left_out)
            return replace(report, notes=self.notes + report.notes)
        outcome = self.outcome(system)
        return Report(str(system), outcome, measures, [*self.notes, *outcome.notes])

    def _local_searcher(self, system: object, what: str) -> Searcher:
        if not isinstance(searcher := self._searcher_of(system), Searcher):
            raise NeedsLocalIndex(what)
        return searcher

    def sweep(self, system: object, *ranges: str, measure: str = "AP") -> Sweep:
        """Try the values of one or two parameters: `k1`, `k1=1,2` or `k1=0.5:3:0.25`."""
        start = self._local_searcher(system, _("sweeps")).system
        return sweep(start, ranges, Measure.parse(measure), self.fair_to([start]).outcome)

    def analyses(self, system: object = None, measure: str = "AP") -> Reports:
        """One model with no analysis, with stop words, with stemming, and with both."""
        searcher = self._local_searcher(system, _("analysis"))
        variants = analyses(searcher.system, searcher.analyzer)
        reports = self.evaluate(variants.values(), [measure])
        reports[0].measures[0].check_applies_to(reports[0].outcome, str(searcher.system))
        return Reports(replace(r, name=name) for name, r in zip(variants, reports, strict=True))

    def diagnose(self, system: object = None, measure: str = "AP") -> Diagnoses:
        """Every topic, the worst first. Its causes and fixes are worked out when they are read."""
        searcher, chosen = self._searcher_of(system), Measure.parse(measure)
        own, fair = searcher.system, self.fair_to([searcher.system])
        outcome_of = lru_cache(maxsize=32)(fair.outcome)
        chosen.check_applies_to(outcome_of(own), str(own))
        values = chosen.per_topic(outcome_of(own))
        has_terms = own.model.reads_terms and own.model.reads_syntax
        scope = searcher.scope if isinstance(searcher, Searcher) and has_terms else None

        words = sum(len(topic.query.split()) for topic in fair.topics)

        def ranking_of(topic: Topic, system: System) -> Ranking:
            return answer(self._searcher_of(system), topic, DEPTH, fair.seen.get(topic.id))

        found = [
            Diagnosis(
                topic, own, chosen, value, scope, words, partial(ranking_of, topic), outcome_of
            )
            for topic, value in zip(fair.topics, values.tolist(), strict=True)
        ]
        return Diagnoses(sorted(found, key=lambda each: each.value * chosen.definition.sign))

    def outcome(self, system: System) -> Outcome:
        searcher = self._searcher_of(system)
        leaves_out = self.seen or any(topic.left_out for topic in self.topics)
        if (
            isinstance(searcher, Searcher)
            and not leaves_out
            and (found := searcher.ranks_at_once(self._queries, self._judged))
        ):
            ranks, totals = found
            return Outcome(self.qrels, ranks * (ranks <= DEPTH), np.minimum(totals, DEPTH))
        return self._one_by_one(searcher)

    def _results(self, searcher: AnySearcher, topic: Topic, notes: list[str]) -> Array:
        if isinstance(searcher, Searcher):
            ranking = answer(searcher, topic, DEPTH, self.seen.get(topic.id))
            notes += ranking.scorer.notes if ranking.scorer else ()
            return ranking.docs
        known, asked = (
            _ANSWERED.setdefault(searcher, {}),
            (topic.query, topic.typed, topic.left_out),
        )
        if asked not in known:
            known[asked] = answer(searcher, topic).docs
        return known[asked]

    def _one_by_one(self, searcher: AnySearcher) -> Outcome:
        ranks = np.zeros(len(self.docs), np.int64)
        retrieved = np.zeros(len(self.topics), np.int64)
        notes: list[str] = []
        for number, topic in enumerate(with_progress(self.topics, _("Running topics"))):
            results = self._results(searcher, topic, notes)
            if len(results):
                judged = slice(*self.offsets[number : number + 2])
                order = results.argsort()
                places, found = find(results[order], self.docs[judged])
                ranks[judged] = (order.take(places, mode="clip") + 1) * found
                retrieved[number] = len(results)
        outcome = Outcome(
            self.qrels, ranks * self._is_present, retrieved, searcher.system.model.ranked
        )
        outcome.notes = tuple(n for n in dict.fromkeys(notes) if notes.count(n) >= len(self.topics))
        return outcome
