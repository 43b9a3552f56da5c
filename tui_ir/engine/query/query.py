"""A query, bound to an index: the terms that score, and the documents that may be returned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.boolean import BooleanQuery, Mention, Reading
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, Filter, HasTerm, NoneOf, combine
from tui_ir.engine.query.stretches import Typed, stretches_of
from tui_ir.engine.query.terms import Term, listed_term
from tui_ir.i18n import _


class QueryTerm(NamedTuple):
    """A term with its weight in the query: how often it is named, and its boost."""

    term: Term
    count: float = 1  # type: ignore[assignment]
    boost: float = 1.0
    relevant: tuple[int, int] = (0, 0)
    """How many documents are known to be relevant, and how many of those hold the term."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Query(BooleanQuery[Clause]):
    """The clauses decide which documents match; a model scores those by the `terms`."""

    terms: tuple[QueryTerm, ...]
    size: int
    """How many documents the index has."""
    reading: Reading[Clause] | None = None
    """None if nobody typed the query."""
    example: int | None = None
    """The document that the query was made from, if any."""
    topic: str = ""
    """The id of the topic that it is asked for, which is all that a run goes by."""

    @staticmethod
    def of_terms(terms: Sequence[QueryTerm], size: int, example: int | None = None) -> "Query":
        return Query(_having(terms), terms=tuple(terms), size=size, example=example)

    @staticmethod
    def of_document(doc: int, scope: Scope) -> "Query":
        """A document's own terms and counts, with the document itself left out."""
        terms, counts = (column.tolist() for column in scope.vectors[doc])
        listed = [listed_term(term, scope) for term in terms]
        query = Query.of_terms(list(map(QueryTerm, listed, counts)), scope.index.size, doc)
        return query.without(Filter(f"id:{scope.index.id_of(doc)}", np.array([doc], np.uint32)))

    @staticmethod
    def of_reading(roles: BooleanQuery[Clause], reading: Reading[Clause], size: int) -> "Query":
        return Query(**vars(roles), terms=terms_in(reading.mentions), size=size, reading=reading)

    @cached_property
    def clause(self) -> Clause | None:
        """What a match satisfies; None if there is nothing to search."""
        return clause_of(self, self.size)

    @property
    def matches(self) -> Array:
        return clause.docs if (clause := self.clause) else NOTHING

    @property
    def constraint(self) -> Clause | None:
        """What a match satisfies, besides having one of the `should` clauses."""
        return clause_of(BooleanQuery((), self.must, self.filter, self.must_not), self.size)

    @property
    def text(self) -> str:
        return self.reading.text if self.reading else ""

    @cached_property
    def stretches(self) -> list[list[Typed]]:
        return stretches_of(self.reading) if self.reading else []

    @property
    def has_syntax(self) -> bool:
        return self.reading is not None and self.reading.has_syntax

    @property
    def is_any_term(self) -> bool:
        """Whether a document that has any term matches, and no other, exclusions aside."""
        if self.must or self.filter:
            return False
        choices = [choice for clause in self.should for choice in clause.choices]
        offered = {choice.term.key if isinstance(choice, HasTerm) else "" for choice in choices}
        return offered == {entry.term.key for entry in self.terms}

    @property
    def is_loose(self) -> bool:
        """Whether its words only say what it is about, so that a model may reach past them.

        They are loose in `sol mar -pan`, and not in `+sol mar`, `sol AND mar` or `"sol mar"`.
        """
        is_typed = self.reading is not None
        return not self.must and (not is_typed or any(c.has_plain_word for c in self.should))

    def with_terms(self, terms: Sequence[QueryTerm]) -> "Query":
        """The query with other terms or weights. Any of them will do for its loose words."""
        if not self.is_loose:
            return replace(self, terms=tuple(terms))
        offered = {entry.term.key for entry in terms}
        others = [c for c in self.should if not (isinstance(c, HasTerm) and c.term.key in offered)]
        return replace(self, terms=tuple(terms), should=(*_having(terms), *others))

    def within(self, clause: Clause) -> "Query":
        """The query for just the documents that satisfy `clause`. No score changes."""
        return self if self.is_empty else replace(self, filter=(*self.filter, clause))

    def without(self, clause: Clause) -> "Query":
        return self if self.is_empty else replace(self, must_not=(*self.must_not, clause))

    def __str__(self) -> str:
        """The query as it was understood."""
        if self.clause is None:
            return ""
        named = {clause.label for _depth, clause in self.clause.walk()}
        text = str(self.clause)
        if extra := [entry.term.label for entry in self.terms if entry.term.label not in named]:
            text += "; " + _("also ranked by {terms}", terms=", ".join(extra))
        if boosts := [f"{e.term.label}^{e.boost:g}" for e in self.terms if e.boost != 1]:
            text += "; " + ", ".join(boosts)
        return text


def clause_of(query: BooleanQuery[Clause], size: int) -> Clause | None:
    """The four roles as one tree of AND, OR and NOT, in an index of `size` documents."""
    wanted = None if query.must else combine(AnyOf, query.should)
    excluded = [NoneOf(clause, size) for clause in query.must_not]
    return combine(AllOf, [wanted, *query.must, *query.filter, *excluded])


def terms_in(mentions: Iterable[Mention[Clause]]) -> tuple[QueryTerm, ...]:
    """The terms that score: all that are mentioned, and not excluded."""
    return tally(
        (clause.term, boost)
        for clause, _span, boost, excluded in mentions
        if isinstance(clause, HasTerm) and not excluded
    )


def tally(mentions: Iterable[tuple[Term, float]]) -> tuple[QueryTerm, ...]:
    """Each distinct term once, with its count and the mean of its boosts."""
    entries: dict[str, QueryTerm] = {}
    for term, boost in mentions:
        if earlier := entries.get(term.key):
            count = earlier.count + 1
            mean = earlier.boost + (boost - earlier.boost) / count
            entries[term.key] = QueryTerm(earlier.term, count, mean)
        else:
            entries[term.key] = QueryTerm(term, 1, boost)
    return tuple(entries.values())


def _having(terms: Sequence[QueryTerm]) -> tuple[Clause, ...]:
    return tuple([HasTerm(entry.term) for entry in terms])
