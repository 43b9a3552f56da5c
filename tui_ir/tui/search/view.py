"""What the Search tab's panes draw."""

from dataclasses import dataclass, field
from functools import cached_property

from tui_ir.engine.index.schema import Field
from tui_ir.engine.scoring.explanation import Explanation
from tui_ir.errors import ServerError
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.render.palette import own_grade_mark
from tui_ir.render.passages import marks_in
from tui_ir.render.results import Inks
from tui_ir.render.text import Line
from tui_ir.tui.workbench.grades import TopicGrades
from tui_ir.tui.workbench.results import Results
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

# A selected document that has sunk below this rank is explained, but not scrolled to.
_FOLLOWED_RANKS = 1000
_VALUES_LISTED = 60


@dataclass(frozen=True)
class SearchView:
    state: State
    results: Results
    inks: Inks
    document: int | None = None
    """The selected document: the user's choice, or else the top result."""
    place: int | None = None
    """Its place in the results, if it is to be shown there."""
    explanation: Explanation | None = None
    grades: TopicGrades | None = None
    ranks: dict[str, int] = field(default_factory=dict)
    """Of the judged documents."""
    measures: dict[str, float] = field(default_factory=dict)
    beside: Results | None = None
    counted: Field | None = None
    counts: list[tuple[str, int]] = field(default_factory=list)
    beside_measures: dict[str, float] = field(default_factory=dict)
    is_residual: bool = False
    """Whether the measures leave out the documents whose grades fed back."""
    failed: bool = False
    """Whether a server gave no answer, which the notes tell of."""

    @cached_property
    def marks(self) -> dict[str, Line] | None:
        if (known := self.grades) is None:
            return None
        return {
            id: own_grade_mark(grade, id in known.own, id in known.in_doubt)
            for id, grade in known.grades.items()
        }

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "SearchView":
        try:
            return cls._answered(workbench, state)
        except ServerError as error:
            # The query stays as it is typed, and no older results pass for its own.
            searcher = workbench.collection.searcher(state.system)
            results = Results(searcher, searcher.search("", 1), 0, None, notes=[str(error)])
            return cls(state, results, Inks(results.ranking), failed=True)

    @classmethod
    def _answered(cls, workbench: Workbench, state: State) -> "SearchView":
        results = workbench.results(state)
        ranking, index = results.ranking, results.searcher.index
        inks = Inks(ranking)
        document = state.document
        if document is None and len(ranking):
            document = int(ranking.numbers[0])
        place = explanation = None
        if document is not None:
            place = results.place_of(document, _FOLLOWED_RANKS)
            explanation = ranking.explain(index.id_of(document))
            # Positions are read here, in the background, and drawing finds them in the cache.
            for number in ranking.numbers[:10].tolist():
                marks_in(number, inks.terms)
        grades, seen = workbench.grades(state), _fed_back(workbench, state)
        ranks, measures = _measured(results, grades, seen)
        if beside := workbench.other_results(state):
            beside.down_to(DEPTH)
            results.down_to(DEPTH)
        for side in filter(None, (results, beside)):
            side.ranking.fetch(side.ranking.numbers[:10].tolist())
        countable = workbench.countable_fields
        counted = next(
            (f for f in countable if f.name == state.counted), countable[0] if countable else None
        )
        counts = list(ranking.counts(counted.name, _VALUES_LISTED).items()) if counted else []
        return cls(
            state,
            results,
            inks,
            document,
            place,
            explanation,
            grades,
            ranks,
            measures,
            beside,
            counted,
            counts,
            _measured(beside, grades, seen)[1],
            bool(seen),
        )


def _fed_back(workbench: Workbench, state: State) -> set[str]:
    """What either side learns from is left out of both, so that their measures compare."""
    if not any(system and system.learns_from_grades for system in (state.system, state.beside)):
        return set()
    given = workbench.judgments.grades_for(state.query)
    return set(given) if any(grade > 0 for grade in given.values()) else set()


def _measured(
    results: Results | None, grades: TopicGrades | None, seen: set[str]
) -> tuple[dict[str, int], dict[str, float]]:
    if not (results and grades and grades.grades):
        return {}, {}
    ranked = results.searcher.system.model.ranked
    depth = DEPTH + len(seen) if ranked else results.searcher.index.size
    return grades.measure(results.down_to(depth), ranked, seen)
