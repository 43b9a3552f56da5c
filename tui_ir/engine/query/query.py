"""A query, ready to run: the terms that score, and the documents that may be returned."""

import re
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter

from tui_ir.engine.analysis.words import TOKEN, words_of
from tui_ir.engine.arrays import NOTHING, Array, union
from tui_ir.engine.query import syntax
from tui_ir.engine.query.binder import Binder, Context, Mention
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, HasTerm, combine
from tui_ir.engine.query.connectives import Connective, read_connectives
from tui_ir.engine.query.parser import check_length, parse
from tui_ir.engine.query.terms import Term, word_term
from tui_ir.i18n import _

# Words and spaces, with no run of capitals that could be an operator.
_MAY_HOLD_SYNTAX = re.compile(r"[^\w ]|_|[A-Z]{2}")


class QueryTerm:
    __slots__ = ("boost", "count", "relevant", "term")

    def __init__(self, term: Term, count: float, boost: float) -> None:
        self.term, self.count, self.boost = term, count, boost
        self.relevant = (0, 0)
        """How many documents are known to be relevant, and how many of those hold the term."""


by_rarity = attrgetter("term.df")
"""The order in which terms' shares are added up."""


class Query:
    text = ""
    terms: list[QueryTerm]
    eligible: Array | None = None
    """The documents that qualify; None if having any of the terms is enough."""
    without: int | None = None
    """A document to leave out all the same."""
    is_plain = True
    """Whether it is just some words, with no constraint."""
    run_as: Clause | None = None
    """The clause that was run, if feedback put another in place of the typed one."""
    failing: Clause | None = None
    """The clause that a document must have failed to be left out, if not the whole query."""

    @cached_property
    def matches(self) -> Array:
        found = self.eligible
        if found is None:
            found = union([entry.term.documents for entry in self.terms])
        return found if self.without is None else found[found != self.without]

    @property
    def clause(self) -> Clause | None:
        return None


class TermsQuery(Query):
    """Terms that nobody typed, such as a document's own."""

    def __init__(self, terms: list[QueryTerm], without: int) -> None:
        self.terms, self.without = terms, without


class TypedQuery(Query):
    restrictions: tuple[Clause, ...] = ()

    def __init__(self, text: str, context: Context, literal: bool = False) -> None:
        """A `literal` text is plain words, whatever it holds."""
        self.text, self.context, self.literal = text, context, literal
        if not literal:
            check_length(text)
        plain = literal or not (context.lower_case_operators or _MAY_HOLD_SYNTAX.search(text))
        if plain and not context.all_words:
            # Most queries are this simple, and parsing would cost more than answering them.
            scope = context.scope
            self.terms = _tally([(word_term(word, scope), 1.0) for word in words_of(text)])
            return
        self.is_plain, mentions = False, self.binder.mentions
        self.terms = _tally((m.term, m.boost) for m in mentions if not m.excluded)
        if self.clause is None:
            self.eligible = NOTHING
        elif not _is_any_of(self.clause, mentions):
            self.eligible = self.clause.documents

    @cached_property
    def binder(self) -> Binder:
        if not self.literal:
            context, schema = self.context, self.context.scope.index.schema
            tree, notes = parse(self.text, context.lower_case_operators, schema, context.language)
            return Binder(context, tree, notes)
        words = [syntax.Word(token[0], span=token.span()) for token in TOKEN.finditer(self.text)]
        return Binder(self.context, syntax.SideBySide(tuple(words)), [])

    @property
    def connectives(self) -> list[Connective]:
        if self.literal:
            return []
        context, schema = self.context, self.context.scope.index.schema
        _tokens, found = read_connectives(
            self.text, context.lower_case_operators, schema, context.language
        )
        return found

    @property
    def clause(self) -> Clause | None:
        if self.run_as:
            return self.run_as
        clause = self.binder.clause
        return (
            combine(AllOf, [clause, *self.restrictions]) if clause and self.restrictions else clause
        )

    def restrict(self, clause: Clause) -> None:
        """Return only documents that also satisfy `clause`. No score changes."""
        self.is_plain, self.restrictions = False, (*self.restrictions, clause)
        self.eligible = self.matches = self.matches[clause.holds(self.matches)]

    def __str__(self) -> str:
        """The query as it was understood."""
        if self.clause is None:
            return ""
        hard = {clause.label for _depth, clause in self.clause.walk()}
        text = str(self.clause)
        if extra := [entry.term.label for entry in self.terms if entry.term.label not in hard]:
            text += "; " + _("also ranked by {terms}", terms=", ".join(extra))
        if boosts := [f"{e.term.label}^{e.boost:g}" for e in self.terms if e.boost != 1]:
            text += "; " + ", ".join(boosts)
        return text


def _is_any_of(clause: Clause, mentions: list[Mention]) -> bool:
    """Whether the clause is a plain OR of all the terms that score, and of nothing else."""
    choices = clause.children if isinstance(clause, AnyOf) else [clause]
    terms = [choice.term if isinstance(choice, HasTerm) else None for choice in choices]
    return terms == [mention.term for mention in mentions]


def _tally(mentions: Iterable[tuple[Term | None, float]]) -> list[QueryTerm]:
    """One entry for each distinct term, with the mean of its boosts."""
    entries: dict[str, QueryTerm] = {}
    for term, boost in mentions:
        if term is None:
            continue
        if entry := entries.get(term.key):
            entry.count += 1
            entry.boost += (boost - entry.boost) / entry.count
        else:
            entries[term.key] = QueryTerm(term, 1, boost)
    return list(entries.values())
