"""What the Search tab's panes draw."""

from dataclasses import dataclass

from tui_ir.engine.explanation import Explanation
from tui_ir.render.palette import grade_mark
from tui_ir.render.passages import marks_in
from tui_ir.render.results import Inks
from tui_ir.render.text import Line
from tui_ir.workbench.results import Results
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench

# A selected document that has sunk below this rank is explained, but not scrolled to.
_FOLLOWED_RANKS = 1000


@dataclass(frozen=True)
class SearchView:
    state: State
    results: Results
    inks: Inks
    total: int
    document: int | None
    """The selected document: the user's choice, or else the top result."""
    place: int | None
    """Its place in the results, if it is to be shown there."""
    explanation: Explanation | None
    grades: dict[str, Line] | None

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "SearchView":
        results = workbench.results(state)
        ranking, index = results.ranking, results.searcher.index
        inks = Inks(ranking)
        document = state.document
        if document is None and len(ranking):
            document = int(ranking.numbers[0])
        place = explanation = None
        if document is not None:
            place = results.place_of(document)
            if place is not None and place >= max(len(ranking), _FOLLOWED_RANKS):
                place = None
            explanation = ranking.explain(index.id_of(document))
            # Positions are read here, in the background, and drawing finds them in the cache.
            for number in ranking.numbers[:10].tolist():
                marks_in(number, inks.terms)
        grades = workbench.grades(results.topic)
        marks = None if grades is None else {id: grade_mark(g) for id, g in grades.items()}
        return cls(state, results, inks, ranking.total, document, place, explanation, marks)
