"""A system bound to an index: ready to answer any number of queries."""

from functools import cache
from numbers import Integral

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import Field
from tui_ir.engine.index.scope import Scope, ScopedField
from tui_ir.engine.models.model import Number
from tui_ir.engine.query.binder import Context
from tui_ir.engine.query.query import Query, QueryTerm, TermsQuery, TypedQuery
from tui_ir.engine.query.terms import Term, listed_term
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.scorer import Scorer
from tui_ir.engine.system import System
from tui_ir.engine.topk import Accumulators
from tui_ir.errors import SettingError
from tui_ir.i18n import _

FIELD_BOOST = Number("boost", _("how many times a field's words count"), 1, 0.01, 1000, 0.5)


class Searcher:
    def __init__(self, index: Index, system: System, analyzer: Analyzer) -> None:
        self.index, self.system, self.analyzer = index, system, analyzer
        self.formula = system.formula
        self.scope = self._scope(_searched_fields(index, system), "")
        is_set = not system.model.ranked
        self.context = Context(
            self.scope,
            cache(lambda field: self._scope({field: 1.0}, f"{field.name}:")),
            all_words=(system.stated("operator") or ("and" if is_set else "or")) == "and",
            lower_case_operators=is_set,
        )
        self._accumulators = index.cache.get(("sums", index.size), Accumulators, index.size)

    def _scope(self, boosts: dict[Field, float], label: str) -> Scope:
        fields = [ScopedField(field.name, boost, self.analyzer) for field, boost in boosts.items()]
        scope = Scope(self.index, fields or [ScopedField("", 1.0, self.analyzer)], label)
        # Systems that differ only in their model share one scope, and all that it has derived.
        return self.index.cache.get((scope.key, label), lambda: scope)

    def rank(self, query: Query, k: int | None) -> Ranking:
        if k is not None and not (isinstance(k, (int, Integral)) and k >= 1):
            raise SettingError(_("k must be a whole number from 1, not {k}", k=k))
        return Ranking(Scorer(self.formula, query, self.scope, self._accumulators), k)

    def search(self, text: str, k: int | None, literal: bool = False) -> Ranking:
        return self.rank(TypedQuery(text, self.context, literal), k)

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


def _searched_fields(index: Index, system: System) -> dict[Field, float]:
    """The fields that a plain word searches, from `fields=title^2/text`, with their boosts."""
    texts = index.schema.text_fields
    stated = system.stated("fields")
    if not stated:
        return dict.fromkeys(texts, 1.0)
    boosts = {}
    for item in stated.replace(",", "/").replace("|", "/").split("/"):
        name, _caret, boost = item.partition("^")
        field = index.schema.find(name)
        if field is None or field not in texts:
            known = ", ".join(field.name for field in texts)
            raise SettingError(_("“{name}” is no text field; use {known}", name=name, known=known))
        boosts[field] = FIELD_BOOST.parse(boost or "1")
    return boosts
