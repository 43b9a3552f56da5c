"""What the Search tab's panes draw."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tui_ir.collection.base import Collection
from tui_ir.engine import LocalRanking, Ranking, Scopes
from tui_ir.engine.index import Field
from tui_ir.engine.scoring import Explanation
from tui_ir.errors import ServerError
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.inks import Inks
from tui_ir.render.palette import own_grade_mark
from tui_ir.render.passages import highlights_in
from tui_ir.render.text import Line
from tui_ir.tui.reader import MarkedDocument, marked_hit
from tui_ir.tui.workbench.grades import TopicGrades
from tui_ir.tui.workbench.results import Results, near
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

# A selected document that has sunk below this rank is explained, but not scrolled to.
_FOLLOWED_RANKS = 1000
_VALUES_LISTED = 60
# The bars, the query and a pane's border leave this many lines fewer for the hits.
_LINES_AROUND_HITS = 8


@dataclass(frozen=True)
class Side:
    """One system's results, as a pane lists them."""

    results: Results
    inks: Inks
    notes: list[str]
    place: int | None = None
    """The selected document's place in the results, from 0, if it is to be shown there."""
    measures: dict[str, float] = field(default_factory=dict)
    moved_from: Ranking | None = None
    """The ranking against which each hit's rise or fall is shown."""


@dataclass(frozen=True)
class SearchView:
    """A query's results and all that is said of them, fetched as far as the panes can show."""

    state: State
    collection: Collection
    history: list[str]
    """The queries typed before, the latest first."""
    main: Side
    beside: Side | None = None
    doc: int | None = None
    """The selected document: the user's choice, or else the top result."""
    corpus_place: int | None = None
    explanation: Explanation | None = None
    grades: TopicGrades | None = None
    trial: Topic | None = None
    """The topic whose grades these are, if the query is only an edit of its own."""
    ranks: dict[str, int] = field(default_factory=dict)
    """The rank of each judged document, or 0."""
    is_residual: bool = False
    """Whether the measures leave out the documents whose grades fed back."""
    countable: list[Field] = field(default_factory=list)
    counted: Field | None = None
    counts: list[tuple[str, int]] = field(default_factory=list)
    failed: bool = False
    """Whether a server gave no answer. The notes then say why."""
    marked: MarkedDocument | None = None
    """The selected document, if it is previewed."""
    is_spreadsheet: bool = False

    @property
    def previews(self) -> bool:
        """Two rankings side by side leave no room for a preview."""
        return self.state.previews and not self.beside

    @property
    def is_table(self) -> bool:
        return self.previews and self.is_spreadsheet

    @property
    def results(self) -> Results:
        return self.main.results

    @property
    def inks(self) -> Inks:
        return self.main.inks

    @property
    def scopes(self) -> Scopes | None:
        """The vocabularies that a query is completed from, if they are at hand."""
        ranking = self.results.ranking
        return ranking.scopes if isinstance(ranking, LocalRanking) else None

    @cached_property
    def grade_marks(self) -> dict[str, Line] | None:
        if (known := self.grades) is None:
            return None
        return {
            id: own_grade_mark(grade, id in known.own, id in known.in_doubt)
            for id, grade in known.grades.items()
        }

    @classmethod
    def of(cls, workbench: Workbench, state: State, height: int) -> "SearchView":
        try:
            return _answered(workbench, state, height)
        except ServerError as error:
            # The query stays as it is typed, and no older results pass for its own.
            searcher = workbench.collection.searcher(state.system)
            results = Results(searcher, searcher.search("", 1), 0, None)
            nothing = Side(results, Inks(results.ranking), [str(error)])
            return cls(state, workbench.collection, workbench.history.queries, nothing, failed=True)


def _answered(workbench: Workbench, state: State, height: int) -> SearchView:
    collection, results = workbench.collection, workbench.results(state)
    other = workbench.other_results(state)
    doc = results.doc_at(0) if state.doc is None else state.doc
    grades, seen = workbench.grades(state), _fed_back(workbench, state)
    if other:
        # A hit's movement is told from the other side's ranking, so both go deep.
        other.down_to(DEPTH)
        results.down_to(DEPTH)

    def side(results: Results) -> tuple[Side, dict[str, int]]:
        place = None if doc is None else results.place_of(doc, _FOLLOWED_RANKS)
        ranks, measures = _measured(results, grades, seen)
        results.fetch_near(place, max(height - _LINES_AROUND_HITS, 2) // 2)
        return Side(results, Inks(results.ranking), results.notes, place, measures), ranks

    (main, ranks), beside, ranking = side(results), None, results.ranking
    if other:
        notes = [note for note in other.notes if note not in main.notes]
        beside = replace(side(other)[0], notes=notes, moved_from=ranking)
    else:
        main = replace(main, moved_from=ranking.before)
    # Positions are read here, in the background, and drawing finds them in the cache.
    for top in ranking.docs[:10].tolist():
        highlights_in(top, main.inks.terms)
    corpus_place = None if doc is None else collection.place_of(doc)
    ranking.holds(np.array(collection.browse(near(corpus_place, height, len(collection)))))
    workbench.fetch(grades.grades if grades else ())

    countable = workbench.countable_fields
    counted = next((f for f in countable if f.name == state.counted), next(iter(countable), None))
    return SearchView(
        state,
        collection,
        workbench.history.queries,
        main,
        beside,
        doc=doc,
        corpus_place=corpus_place,
        explanation=None if doc is None else ranking.explain(collection.index.id_of(doc)),
        grades=grades,
        trial=workbench.trial_of(state),
        ranks=ranks,
        is_residual=bool(seen),
        countable=countable,
        counted=counted,
        counts=list(ranking.counts(counted.name, _VALUES_LISTED).items()) if counted else [],
        marked=marked_hit(ranking, doc, main.inks) if state.previews and doc is not None else None,
        is_spreadsheet=workbench.is_spreadsheet,
    )


def _fed_back(workbench: Workbench, state: State) -> set[str]:
    """The documents that either side learns from. Both sides' measures leave them out."""
    if not any(system and system.learns_from_grades for system in (state.system, state.beside)):
        return set()
    given = workbench.judgments.grades_for(state.query)
    return set(given) if any(grade > 0 for grade in given.values()) else set()


def _measured(
    results: Results, grades: TopicGrades | None, seen: set[str]
) -> tuple[dict[str, int], dict[str, float]]:
    if not (grades and grades.grades):
        return {}, {}
    ranked = results.searcher.system.model.ranked
    depth = DEPTH + len(seen) if ranked else results.searcher.index.size
    return grades.measure(results.down_to(depth), ranked, seen)
