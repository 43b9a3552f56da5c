"""What the Index tab's panes draw."""

from dataclasses import dataclass

from tui_ir.collection.local import with_postings
from tui_ir.engine import LocalRanking, System, matrix_of
from tui_ir.engine.index import Scope
from tui_ir.engine.models import document_weight
from tui_ir.engine.query import Term, listed_term
from tui_ir.engine.scoring import Expression, Scorer, Vector
from tui_ir.i18n import _
from tui_ir.render.inks import Inks
from tui_ir.render.palette import Ink, ink
from tui_ir.tui.reader import MarkedDocument
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


@dataclass(frozen=True)
class IndexView:
    """The index under the current analysis, with one term and one document selected."""

    scope: Scope
    idf: Expression
    weight: Expression
    term: Term | None
    ink: Ink
    doc: int
    asked: list[tuple[Term, Ink]]
    """The query's terms that some document has."""
    stored_segments: int
    """How many segments a stored index has; 0 for a source that is only cached."""
    system: System
    scorer: Scorer | None
    """The query's, if there is one."""
    workbench: Workbench
    omitted: frozenset[str]

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "IndexView":
        collection = with_postings(workbench.collection, _("Index"))
        searcher, ranking = collection.searcher(state.system), workbench.results(state).ranking
        scope, inks = searcher.scope, Inks(ranking)
        terms = [] if ranking.query is None else [entry.term for entry in ranking.query.terms]
        # The query's own terms come first: a phrase or a pattern is in no dictionary.
        asked = {term.label: term for term in terms if term.df}
        term = asked.get(state.term) if state.term else next(iter(asked.values()), None)
        dictionary = scope.inverted_index.terms
        if term is None and len(dictionary):
            row = min(dictionary.place(state.term or ""), len(dictionary) - 1)
            term = listed_term(row, scope)
        doc = state.doc
        if doc is None:
            doc = int(term.docs[0]) if term else 0
        # A model that weighs all terms alike, or has no weights, shows TF-IDF's.
        weight = searcher.system.formula and searcher.system.formula.document
        if not (weight and weight.uses("tf")):
            weight = document_weight("ntc")
        view = cls(
            scope,
            searcher.system.idf,
            weight,
            term,
            inks.get(term.label, ink(0)) if term else ink(0),
            doc,
            [(each, inks[label]) for label, each in asked.items()],
            len(scope.index.readers) if collection.source.is_stored else 0,
            searcher.system,
            ranking.scorer if isinstance(ranking, LocalRanking) and terms else None,
            workbench,
            state.omitted,
        )
        # A vector and a term's positions each derive something large the first time.
        # That must happen here, in the background.
        view.vector(doc)
        if term:
            term.places(doc)
        matrix_of(scope, view.system, [], [doc], view.scorer, is_raw=True)
        return view

    def vector(self, doc: int) -> Vector:
        return Vector.of(self.weight, self.scope, doc)

    def marked(self, doc: int) -> MarkedDocument:
        """A document for the reader, with the selected term marked."""
        return MarkedDocument(self.scope.index, doc, [(self.term, self.ink)] if self.term else [])
