"""The state changes at once; what follows from a state is computed on request, and cached."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, Protocol, runtime_checkable

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection, with_postings
from tui_ir.collection.systems import Spec
from tui_ir.engine import System
from tui_ir.engine.index import Field
from tui_ir.engine.query import with_capital_operators
from tui_ir.errors import Error, NeedsLocalIndex
from tui_ir.evaluation.experiment import Contender
from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import N_, _, language
from tui_ir.plumbing import preferences
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.benchmark import Benchmark
from tui_ir.reading.formats.topics import Topic
from tui_ir.tui.workbench.evaluator import Evaluator
from tui_ir.tui.workbench.grader import Grader
from tui_ir.tui.workbench.grades import TopicGrades
from tui_ir.tui.workbench.history import History
from tui_ir.tui.workbench.own_files import is_own, is_spreadsheet
from tui_ir.tui.workbench.pool import Pool
from tui_ir.tui.workbench.results import Results, Search, results_of, synonyms_version
from tui_ir.tui.workbench.sample import sample_query
from tui_ir.tui.workbench.settings import adjusted
from tui_ir.tui.workbench.state import State, TabName

_TABS_OF_POSTINGS = {"index": N_("Index"), "walk": N_("step-throughs")}


@runtime_checkable
class _FetchesDocuments(Protocol):
    """Documents that are on a server, and are best asked for many at a time."""

    def fetch(self, docs: Iterable[int]) -> None: ...


def _is_edit_of(old: str, new: str) -> bool:
    # Typing over a query passes through a text of one letter, which starts a new query.
    if min(len(old.strip()), len(new.strip())) < 2:
        return False
    return old.startswith(new) or new.startswith(old) or bool({*old.split()} & {*new.split()})


def _first_state(collection: Collection, model: Spec) -> State:
    """With saved systems, Evaluate starts with the figures that `eval` gives."""
    system = collection.tuned_system if model is None else collection.system(model)
    usual, checked = collection.baselines, collection.checked_systems
    return State(
        system,
        compared=(collection.baseline, *map(collection.system, checked)) if checked else usual,
        measure=str(Measure.parse(collection.main_measure)),
    )


class Workbench:
    """An open collection with its judgments, and the state in which the user is exploring it."""

    def __init__(
        self,
        collection: Collection,
        model: Spec = None,
        judge: str | None = None,
        log: PathLike | None = None,
    ) -> None:
        self.collection = collection
        try:
            self.benchmark = collection.benchmark
        except Error as error:
            # Faulty topics or qrels need not keep anyone from searching.
            self.benchmark = collection.benchmark = Benchmark(notes=[str(error)])
        self.judgments = collection.judgments(judge, log)
        self.grader = Grader(self.judgments)
        self.evaluator = Evaluator(collection, self.benchmark, self.judgments)
        self.pool = Pool(collection, self.judgments)
        self.history = History(collection.source.location)
        self.notes = [*self.judgments.notes, *collection.source.notes, *self.benchmark.notes]
        if isinstance(collection, LocalCollection) and collection.index.count_table:
            self.notes.append(_("F2 shows the matrix, and E edits the numbers"))
        self._results = lru_cache(maxsize=2)(partial(results_of, collection))
        self.last_exercise = ""
        self.state = _first_state(collection, model)
        self.is_own, self.is_spreadsheet = is_own(collection), is_spreadsheet(collection)
        self.change(previews=self.is_own and preferences.recall().get("layout") != "five panes")
        if example := collection.source.layout.manifest.example:
            self.type(example)
        elif self.topics:
            self.open_topic(next(iter(self.topics)))
        else:
            self.type(sample_query(collection, self.state.system))

    @property
    def topics(self) -> dict[str, Topic]:
        return self.judgments.topics

    @cached_property
    def countable_fields(self) -> list[Field]:
        """The fields whose values can be counted, keywords and categories first."""
        fields = [
            f
            for f in self.collection.index.schema
            if f.is_countable and f.type != "id" and not f.doubt
        ]
        return sorted(fields, key=lambda field: (not field.exact_name, field.type == "number"))

    def change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def switch_layout(self) -> None:
        """The layout that is chosen for the user's own files is remembered."""
        self.change(previews=not self.state.previews)
        if self.is_own:
            preferences.remember(layout="preview" if self.state.previews else "five panes")

    def reopened(self) -> "Workbench":
        """A workbench on the files as they are now, in this state; this one if none has changed."""
        old = self.collection
        if not (isinstance(old, LocalCollection) and old.reopen):
            return self
        if (new := old.reopen()).index.key == old.index.key:
            return self
        new.benchmark = self.benchmark

        def renumbered(doc: int | None) -> int | None:
            return None if doc is None else new.index.find(old.index.id_of(doc))

        state, fresh = self.state, Workbench(new, None, self.judgments.judge, self.judgments.path)
        fresh.state = replace(state, doc=renumbered(state.doc), like=renumbered(state.like))
        return fresh

    def has_tab(self, name: TabName) -> bool:
        return self.collection.has_postings or name not in _TABS_OF_POSTINGS

    def require_tab(self, name: TabName) -> None:
        if not self.has_tab(name):
            raise NeedsLocalIndex(_(_TABS_OF_POSTINGS[name]))

    def term_count(self, state: State) -> int | None:
        """The size of the vocabulary under the state's analysis, if the index tells it."""
        if isinstance(self.collection, LocalCollection):
            return len(self.collection.searcher(state.system).scope.inverted_index.terms)
        return None

    def fetch(self, ids: Iterable[str]) -> None:
        """Have a server's documents at hand, so that drawing them waits for nothing."""
        index = self.collection.index
        if isinstance(index, _FetchesDocuments):
            wanted = list(ids)
            index.expect(wanted)
            index.fetch(doc for doc in map(index.find, wanted) if doc is not None)

    def type(self, query: str) -> None:
        """The selection and a topic's grades stay while a query is edited, not for a new one."""
        state, is_edit = self.state, _is_edit_of(self.state.query, query)
        topic = self.topic_of(state) or self.trial_of(state)
        trial = (query, topic.id) if topic and is_edit else None
        self.change(query=query, like=None, doc=state.doc if is_edit else None, trial=trial)

    def open_topic(self, topic_id: str) -> None:
        """The selection stays if the query was already this topic's, or an edit of it."""
        state, topic = self.state, self.topics[topic_id]
        doc = state.doc if topic == (self.topic_of(state) or self.trial_of(state)) else None
        self.change(query=topic.query, topic=topic_id, like=None, doc=doc)

    def step_topic(self, steps: int) -> None:
        if ids := list(self.topics):
            at = ids.index(self.state.topic) + steps if self.state.topic in ids else 0
            self.open_topic(ids[at % len(ids)])

    def adjust(self, name: str, steps: int) -> None:
        self.change(system=adjusted(self.state.system, self.collection, name, steps))

    def compare(self, system: Contender) -> None:
        """Keep a system for comparison or, if it is kept already, let it go."""
        kept = self.state.compared
        if self.collection.has_postings:
            # As a system, a run can be made the current one and browsed.
            system = self.collection.system(system)
        others = tuple(other for other in kept if other != system)
        self.change(compared=others if system in kept else (*kept, system))

    def topic_of(self, state: State) -> Topic | None:
        """The topic whose query this is. Editing the query leaves the topic."""
        query = " ".join(state.query.split())
        asking = [topic for topic in self.topics.values() if topic.query == query]
        if not asking or state.like is not None:
            return None
        return next((topic for topic in asking if topic.id == state.topic), asking[0])

    def trial_of(self, state: State) -> Topic | None:
        """The topic whose query this is an edit of, unless it is a topic's query itself."""
        if not state.trial or state.like is not None or self.topic_of(state):
            return None
        query, topic = state.trial
        return self.topics.get(topic) if query == state.query else None

    def results(self, state: State) -> Results:
        return self._results_under(state, state.system)

    def other_results(self, state: State) -> Results | None:
        """The results of the system that is shown side by side, if one is."""
        return self._results_under(state, state.beside) if state.beside else None

    def _results_under(self, state: State, system: System) -> Results:
        grades = self._feedback_grades(state) if system.learns_from_grades else {}
        # Until something is typed, a table shows all its rows.
        query = state.query or "*" * (state.previews and self.is_spreadsheet)
        asked = query, state.like, self.topic_of(state), state.filter, state.mask, state.sort
        versions = language(), synonyms_version(system)
        return self._results(Search(system, *asked, tuple(grades.items()), *versions))

    def _feedback_grades(self, state: State) -> dict[str, int]:
        return self.judgments.grades_for(state.query) if state.own_grades else {}

    def toggle_feedback(self) -> None:
        """Feedback from the user's grades if any says relevant, else from the top; or none."""
        system = self.state.system
        with_postings(self.collection, _("feedback"))
        if "feedback" not in system.parameters:
            raise Error(
                _("{model} takes no feedback as a whole; m shows its settings", model=system.name)
            )
        if system.stated("feedback") not in (None, "none"):
            system = system.set("feedback", None).set("from", None)
        elif any(grade > 0 for grade in self._feedback_grades(self.state).values()):
            system = system.from_grades()
        else:
            system = system.set("feedback", system.usual_feedback).set("from", None)
        self.change(system=system, doc=None)

    def grades(self, state: State) -> TopicGrades | None:
        """The grades in force for the query's topic, or for the topic that it is a trial of."""
        if (topic := self.topic_of(state) or self.trial_of(state)) is None:
            return None
        given = self.benchmark.qrels.get(topic.id, {})
        own = self.judgments.qrels(topic=topic.id).get(topic.id, {}) if state.own_grades else {}
        if state.own_grades and self.judgments.saved:
            given = self.judgments.over_saved().get(topic.id, {})
            own = dict(own.items() & given.items())
        doubted = {id for id in own if self.judgments.doubt((topic.id, id))}
        return TopicGrades(given | own, set(own), doubted, self.benchmark.relevant_from)

    def topic_for_grading(self) -> Topic:
        """The query's topic: grading a query that has none makes it one."""
        state = self.state
        if state.like is not None or not state.query.strip():
            raise Error(_("A grade is for a query: type one first."))
        if topic := self.topic_of(state):
            return topic
        # Lower-case operators are operators only to one model, and a topic is for all of them.
        query = state.query if state.system.model.ranked else with_capital_operators(state.query)
        topic = self.judgments.add_topic(query)
        self.change(query=query, topic=topic.id)
        return topic

    def grade(self, doc: int, grade: int) -> None:
        pair = (self.topic_for_grading().id, self.collection.index.id_of(doc))
        self.grader.give(pair, self.judgments.judge, grade)
        self.change(own_grades=True, doc=doc)

    def undo(self, open_topic: bool, back: bool = True) -> None:
        """Undo or redo one change to the judgments, and select the pair that it was made to."""
        if (pair := self.grader.step(back)) is None:
            raise Error(_("nothing to undo") if back else _("nothing to redo"))
        if open_topic:
            self.open_topic(pair[0])
        self.change(judging=pair, doc=self.collection.index.find(pair[1]))
