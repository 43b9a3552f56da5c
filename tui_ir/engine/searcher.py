"""A system bound to an index: ready to answer any number of queries."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.arrays import NOTHING
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.index import Index
from tui_ir.engine.query.binder import Context
from tui_ir.engine.query.clauses import Clause, Filter, NoneOf
from tui_ir.engine.query.query import Query, QueryTerm, TermsQuery, TypedQuery
from tui_ir.engine.query.terms import Term, listed_term
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.scorer import Scorer
from tui_ir.engine.system import System
from tui_ir.engine.topk import Accumulators
from tui_ir.errors import QueryError, SettingError
from tui_ir.i18n import _

Selection = str | Iterable[str]
"""Some documents: those that match a query, or those with these ids."""


class Searcher:
    def __init__(self, index: Index, system: System, analyzer: Analyzer) -> None:
        self.index, self.system, self.analyzer = index, system, analyzer
        self.formula = system.formula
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

    def rank(self, query: Query, k: int | None, sort: str | None = None) -> Ranking:
        if k is not None and not (isinstance(k, (int, Integral)) and k >= 1):
            raise SettingError(_("k must be a whole number from 1, not {k}", k=k))
        return Ranking(
            Scorer(self.formula, query, self.scope, self._accumulators), self.scopes, k, sort
        )

    def search(
        self,
        text: str,
        k: int | None,
        literal: bool = False,
        filter: Selection | None = None,
        mask: Selection | None = None,
        sort: str | None = None,
    ) -> Ranking:
        query = TypedQuery(text, self.context, literal)
        if filter is not None and filter != "":
            query.restrict(self.selected(filter, _("filter")))
        if mask is not None and mask != "":
            query.restrict(NoneOf(self.selected(mask, _("mask")), self.index.size, (0, 0)))
        return self.rank(query, k, sort)

    def selected(self, selection: Selection, role: str) -> Clause:
        if not isinstance(selection, str):
            numbers = np.unique(np.array([self.index.number_of(id) for id in selection], np.uint32))
            return Filter(f"({role})", numbers, (0, 0))
        try:
            query = TypedQuery(selection, self.context)
            # A name that is no field would quietly let the wrong documents through.
            if query.binder.notes:
                raise QueryError(query.binder.notes[0].text, query.binder.notes[0].span)
        except QueryError as error:
            raise SettingError(f"{role}: {error}") from None
        return query.clause or Filter(f"({role})", NOTHING, (0, 0))

    def similar(self, document: int, k: int | None) -> Ranking:
        """Search with a document's own terms and counts, leaving the document out."""
        numbers, counts = self.scope.vectors[document]
        terms = [
            QueryTerm(listed_term(number, self.scope), count, 1.0)
            for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)
        ]
        return self.rank(TermsQuery(terms, without=document), k)

    def term(self, text: str) -> Term | None:
        """The one term that `text` names, or None if it is a stop word."""
        terms = TypedQuery(text, self.context).terms
        if len(terms) > 1:
            raise SettingError(_("“{text}” is more than one term", text=text))
        return terms[0].term if terms else None
