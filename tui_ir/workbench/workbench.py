"""Commands change the state at once; what follows from a state is computed on request."""

from dataclasses import replace
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Any

from tui_ir.collection import Collection
from tui_ir.engine.analysis.words import TOKEN, fold
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.models import MODELS
from tui_ir.engine.models.model import Choice, Parameter, Value
from tui_ir.engine.query.terms import word_term
from tui_ir.engine.system import System
from tui_ir.errors import Error, QueryError
from tui_ir.evaluation.outcome import Outcome
from tui_ir.evaluation.report import Report, choose_measures
from tui_ir.experiment import Experiment
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.sources.benchmark import Benchmark
from tui_ir.workbench.results import FIRST_DEPTH, Results
from tui_ir.workbench.state import State


class Workbench:
    def __init__(self, collection: Collection, model: str | System | None = None) -> None:
        self.collection = collection
        self.notes = list(collection.source.notes)
        try:
            self.benchmark = collection.benchmark
        except Error as error:
            # Faulty topics or qrels need not keep anyone from searching.
            self.benchmark = Benchmark(notes=[str(error)])
        self.notes += self.benchmark.notes
        self.topics = dict(self.benchmark.topics)
        self._results = lru_cache(maxsize=1)(self._search)
        self._outcome = lru_cache(maxsize=16)(self._evaluate)
        self.revision = 0
        self.state = State(collection.system(model), compared=(System("bm25"), System("tfidf")))
        if self.topics:
            self.open_topic(next(iter(self.topics)))
        else:
            self.type(self._sample_query())

    def change(self, **changes: Any) -> None:
        self.restore(replace(self.state, **changes))

    def restore(self, state: State) -> None:
        self.state = state
        self.revision += 1

    def type(self, query: str) -> None:
        self.change(query=query, like=None)

    def open_topic(self, topic_id: str) -> None:
        self.change(query=self.topics[topic_id].query, topic=topic_id, like=None, document=None)

    def step_topic(self, steps: int) -> None:
        if ids := list(self.topics):
            at = ids.index(self.state.topic) + steps if self.state.topic in ids else 0
            self.open_topic(ids[at % len(ids)])

    def settings(self) -> list[tuple[Parameter, Value]]:
        """What can be adjusted, each with its value: the model, its parameters, the analysis."""
        system, collection = self.state.system, self.collection
        inherited = {
            "stemmer": collection.stemmer,
            "stopwords": collection.stopwords,
            "operator": "or" if system.model.ranked else "and",
        }
        return [(Choice("model", system.model.summary, tuple(MODELS)), system.name)] + [
            (
                parameter,
                system.stated(name) or inherited[name] if name in inherited else system.value(name),
            )
            for name, parameter in system.parameters.items()
            if name != "fields" or system.stated(name)
        ]

    def adjust(self, name: str, steps: int) -> None:
        parameter, value = next(entry for entry in self.settings() if entry[0].name == name)
        moved, system = parameter.moved(value, steps), self.state.system
        if name == "model":
            self.change(system=system.with_model(str(moved)))
            return
        # A value that goes without saying is left unsaid, so that equal systems compare equal.
        self.change(system=system.set(name, None))
        if (parameter, moved) not in self.settings():
            self.change(system=system.set(name, moved))

    def compare(self, system: System) -> None:
        """Keep a system for comparison or, if it is kept already, let it go."""
        kept = self.state.compared
        others = tuple(other for other in kept if other != system)
        self.change(compared=others if system in kept else (*kept, system))

    def topic_of(self, state: State) -> Topic | None:
        """The topic whose query this is. Editing the query leaves the topic."""
        query = " ".join(state.query.split())
        asking = [topic for topic in self.topics.values() if topic.query == query]
        if not asking or state.like is not None:
            return None
        return next((topic for topic in asking if topic.id == state.topic), asking[0])

    def results(self, state: State) -> Results:
        return self._results(state.query, state.like, state.system, self.topic_of(state))

    def _search(self, query: str, like: int | None, system: System, topic: Topic | None) -> Results:
        if like is not None and system.name != "tfidf":
            system = system.with_model("tfidf")
        searcher = self.collection.searcher(system)
        started, error = perf_counter(), None
        try:
            if like is not None:
                ranking = searcher.similar(like, FIRST_DEPTH)
            else:
                ranking = searcher.search(query, FIRST_DEPTH, bool(topic and not topic.typed))
        except QueryError as refusal:
            ranking, error = searcher.search("", FIRST_DEPTH), refusal
        seconds = perf_counter() - started
        notes = [str(error)] if error else ranking.notes if query.strip() else []
        return Results(searcher, ranking, seconds, topic, error, notes)

    def grades(self, topic: Topic | None) -> dict[str, int] | None:
        return self.benchmark.qrels.get(topic.id) if topic else None

    @cached_property
    def experiment(self) -> Experiment:
        if not (self.topics and self.benchmark.qrels):
            raise Error(_("This source has no judged topics. Press o to open one that has."))
        return Experiment(self.collection.index, self.topics, self.benchmark.qrels)

    def _evaluate(self, system: System) -> Outcome:
        return self.experiment.outcome(self.collection.searcher(system))

    def systems(self, state: State) -> list[System]:
        """The current system, then those kept for comparison."""
        return list(dict.fromkeys((state.system, *state.compared)))

    def reports(self, state: State) -> list[Report]:
        systems = self.systems(state)
        measures = choose_measures(None, [system.model.ranked for system in systems])
        return [Report(str(system), self._outcome(system), measures) for system in systems]

    def _sample_query(self) -> str:
        """Some words of the first documents, so that there is something to see at once."""
        index, scope = self.collection.index, self.collection.searcher(self.state.system).scope
        words: dict[str, str] = {}
        for number in range(min(index.size, 5)):
            fields = index.fields_of(number)
            for field in scope.fields:
                for token in TOKEN.findall(text_of(fields.get(field.name))[:500]):
                    term = word_term(fold(token), scope)
                    if (
                        term
                        and token.isalpha()
                        and len(token) > 2
                        and term.df > min(index.size - 1, 1)
                    ):
                        words.setdefault(term.label, token.lower())
                    if len(words) == 3:
                        return " ".join(words.values())
        return " ".join(words.values())
