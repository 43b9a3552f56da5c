"""A system bound to an index: ready to answer any number of queries."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from types import MappingProxyType

import numpy as np

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.arrays import NOTHING
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.index import Index
from tui_ir.engine.query.binder import Context
from tui_ir.engine.query.clauses import Clause, Filter, HasTerm, NoneOf
from tui_ir.engine.query.lexer import tokenize
from tui_ir.engine.query.query import Query, QueryTerm, TermsQuery, TypedQuery
from tui_ir.engine.query.terms import Term, listed_term
from tui_ir.engine.ranking import LocalRanking
from tui_ir.engine.scoring.feedback import Feedback
from tui_ir.engine.scoring.formula_scorer import FormulaScorer
from tui_ir.engine.scoring.fusion import FusedScorer
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.scoring.topk import Accumulators
from tui_ir.engine.system import Fusion, System
from tui_ir.errors import QueryError, SettingError
from tui_ir.i18n import _

Selection = str | Iterable[str]
"""Some documents: those that match a query, or those with these ids."""
Ask = Callable[["Searcher"], Query]
"""Makes a query for a searcher. The parts of a fusion may each analyse it another way."""

_NARROWING = ("AND", "NOT", "BUT", "+", "-")
_NO_GRADES: Mapping[int, int] = MappingProxyType({})


def check_depth(k: int | None) -> None:
    if k is not None and not (isinstance(k, (int, Integral)) and k >= 1):
        raise SettingError(_("k must be a whole number from 1, not {k}", k=repr(k)))


def _feedback_of(system: System) -> Feedback | None:
    if system.stated("feedback") in (None, "none"):
        return None
    documents, terms, keep = (float(system.value(name)) for name in ("docs", "terms", "keep"))
    method, from_grades = str(system.value("feedback")), system.learns_from_grades
    return Feedback(method, int(documents), int(terms), keep, from_grades, system.formula)


class Searcher:
    def __init__(
        self, index: Index, system: System, analyzer_of: Callable[[System], Analyzer]
    ) -> None:
        self.index, self.system = index, system
        self.analyzer = analyzer = analyzer_of(system)
        self.formula = system.formula
        self._parts = {
            label: Searcher(index, part, analyzer_of)
            for label, part in (system.labelled.items() if isinstance(system, Fusion) else ())
        }
        self._feedback = _feedback_of(system)
        self.scopes = Scopes(index, analyzer, system.stated("fields"))
        self.scope = self.scopes.default
        is_set = not system.model.ranked
        self.context = Context(
            self.scope,
            self.scopes,
            all_words=(system.stated("operator") or ("and" if is_set else "or")) == "and",
            lower_case_operators=is_set,
        )
        self._accumulators = index.cache.get(("sums", index.size), Accumulators, index.size)

    @property
    def is_plain_sum(self) -> bool:
        """Whether a score is just the sum of the query's own terms' weights."""
        return bool(self.formula and self.formula.is_plain_sum and not self._feedback)

    def _scorer(self, query: Query) -> Scorer:
        if self.formula:
            return FormulaScorer(self.formula, query, self.scope, self._accumulators)
        assert self.system.model.scorer
        return self.system.model.scorer(query, self.scope, **self.system.arguments)

    def scorer(self, ask: Ask, grades: Mapping[int, int]) -> Scorer:
        if self._parts:
            parts = [
                (label, float(part.system.value("weight")), part.scorer(ask, grades))
                for label, part in self._parts.items()
            ]
            return FusedScorer(parts, str(self.system.value("fusion")))
        if self._feedback:
            return self._feedback.apply(ask(self), self._scorer, grades)
        return self._scorer(ask(self))

    def rank(
        self,
        ask: Ask,
        k: int | None,
        sort: str | None = None,
        grades: Mapping[int, int] = _NO_GRADES,
    ) -> LocalRanking:
        """`grades`, by document number, are for feedback that learns from them."""
        check_depth(k)
        return LocalRanking(self.scorer(ask, grades), self.scopes, k, sort)

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = False,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
        grades: Mapping[int, int] = _NO_GRADES,
    ) -> LocalRanking:
        def ask(searcher: Searcher) -> Query:
            query = TypedQuery(text, searcher.context, literal)
            if filter is not None and filter != "":
                query.restrict(self.selected(filter, _("filter")))
            if mask is not None and mask != "":
                query.restrict(NoneOf(self.selected(mask, _("mask")), self.index.size, (0, 0)))
            return query

        return self.rank(ask, k, sort, grades)

    def selected(self, selection: Selection, role: str, is_final: bool = False) -> Clause:
        """A doubtful query is refused. If it `is_final`, operators must be in capitals."""
        if not isinstance(selection, str):
            numbers = np.unique(np.array([self.index.number_of(id) for id in selection], np.uint32))
            return Filter(f"({role})", numbers, (0, 0))
        try:
            query = TypedQuery(selection, self.context)
            # A name that is no field would quietly let the wrong documents through.
            if query.binder.notes:
                raise QueryError(query.binder.notes[0].text, query.binder.notes[0].span)
            # So would a word that was meant as an operator, or the reverse.
            for connective in query.connectives:
                if is_final or connective.beside_words or not connective.acts:
                    raise QueryError(connective.advice, connective.span)
            # And so would a stop word that drops out of an AND or a NOT.
            narrows = query.context.all_words or any(
                t.kind in _NARROWING for t in tokenize(selection)
            )
            if narrows and query.binder.stop_words:
                word, span = query.binder.stop_words[0]
                raise QueryError(_("“{word}” is a stop word; put it in quotes", word=word), span)
        except QueryError as error:
            raise SettingError(f"{role}: {error}") from None
        return query.clause or Filter(f"({role})", NOTHING, (0, 0))

    def similar(self, document: int, k: int | None) -> LocalRanking:
        """Search with a document's own terms and counts, leaving the document out."""

        def ask(searcher: Searcher) -> Query:
            numbers, counts = searcher.scope.vectors[document]
            terms = [
                QueryTerm(listed_term(number, searcher.scope), count, 1.0)
                for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)
            ]
            return TermsQuery(terms, without=document)

        return self.rank(ask, k)

    def term(self, text: str) -> Term | None:
        """The one term that `text` names, or None if it is a stop word."""
        query = TypedQuery(text, self.context)
        terms = query.terms
        if not terms and isinstance(query.clause, HasTerm):
            # A filter's term has postings too, though it adds no score.
            return query.clause.term
        if len(terms) > 1:
            raise SettingError(_("“{text}” is more than one term", text=text))
        return terms[0].term if terms else None
