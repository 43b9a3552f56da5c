"""Feedback and latent models reach past a query's words, but never past its constraints."""

from copy import copy

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, HasTerm, NoneOf, combine
from tui_ir.engine.query.expansion import Like
from tui_ir.engine.query.query import Query, QueryTerm, TypedQuery


def _is_plain_word(clause: Clause) -> bool:
    if not isinstance(clause, HasTerm) or clause.term.scope.label:
        return False
    return not clause.term.shape.needs_positions and isinstance(clause.term.shape.runs[0][0], Like)


def _split(query: Query) -> tuple[bool, list[Clause]]:
    """Whether the query has loose words, which only say what it is about, and its other clauses.

    They are loose in `sol mar -pan`, and not in `+sol mar`, `sol AND mar` or `"sol mar"`.
    """
    if query.is_plain:
        return True, []
    assert isinstance(query, TypedQuery)
    clause = query.binder.clause
    clauses = list(clause.children) if isinstance(clause, AllOf) else [clause] if clause else []
    scoring = {entry.term.label for entry in query.terms}
    asking = [
        child
        for child in clauses
        if not isinstance(child, NoneOf)
        and any(below.label in scoring for _depth, below in child.walk())
    ]
    if len(asking) == 1 and not asking[0].required:
        choices = asking[0].children if isinstance(asking[0], AnyOf) else asking
        if any(map(_is_plain_word, choices)):
            return True, [
                *(child for child in clauses if child is not asking[0]),
                *query.restrictions,
            ]
    return False, clauses


def _altered(query: Query, terms: list[QueryTerm], eligible: Array | None) -> Query:
    altered = copy(query)
    altered.terms, altered.eligible = terms, eligible
    vars(altered).pop("matches", None)
    return altered


def with_terms(query: Query, terms: list[QueryTerm]) -> Query:
    """The query with more terms, or other weights. Any of them will do for its loose words."""
    is_loose, constraints = _split(query)
    if not is_loose:
        return _altered(query, terms, query.matches)
    choices = combine(AnyOf, [HasTerm(entry.term, (0, 0)) for entry in terms])
    clause = combine(AllOf, [choices, *constraints])
    widened = _altered(query, terms, clause.documents if clause and constraints else None)
    widened.run_as = clause
    return widened


def to_all(query: Query, size: int) -> Query:
    """The query for a model that needs no word in common: its constraints alone decide."""
    is_loose, constraints = _split(query)
    if not is_loose:
        return query
    clause = combine(AllOf, constraints)
    everything = clause.documents if clause else np.arange(size, dtype=np.uint32)
    widened = _altered(query, query.terms, everything)
    widened.failing = clause
    return widened


def to_documents(query: Query, documents: Array) -> Query:
    return _altered(query, query.terms, documents)
