"""Looks a query's words up in the index, which makes each a term with a posting list."""

import re
from collections.abc import Container, Iterable
from itertools import chain

from tui_ir.engine.analysis.words import normalize, search_units, words_of
from tui_ir.engine.index.inverted_index import read_postings
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query import syntax
from tui_ir.engine.query.boolean import BooleanQuery, Mention, Reading
from tui_ir.engine.query.clauses import Clause, Filter, HasTerm
from tui_ir.engine.query.expansion import Like
from tui_ir.engine.query.matches import MAX_EXPANSION, Shape, TooManyWords
from tui_ir.engine.query.query import Query
from tui_ir.engine.query.shapes import label_of, shape_of
from tui_ir.engine.query.syntax import Node, Span
from tui_ir.engine.query.terms import Term, shaped_term
from tui_ir.errors import QueryError
from tui_ir.i18n import _


def free_text_query(
    text: str, words: Iterable[Span], scope: Scope, all_words: bool, quoted: Container[Span]
) -> Query:
    """The query of these `words` of a text. A match has any of them, or else `all_words`."""
    mentions: list[Mention[Clause]] = []
    stop_words: list[Span] = []
    for span in words:
        word = text[slice(*span)]
        if term := _term_of(word, scope):
            mentions.append(Mention(HasTerm(term), span))
        elif span in quoted and (clause := in_text(syntax.Phrase(word, span=span), scope)):
            mentions.append(Mention(clause, span))
        else:
            stop_words.append(span)
    if stop_words and not mentions:
        # In `to be` the stop words are all that there is to look for, so they make a phrase.
        phrase = " ".join(text[start:stop] for start, stop in stop_words)
        span = (stop_words[0][0], stop_words[-1][1])
        if clause := in_text(syntax.Phrase(phrase, span=span), scope):
            mentions, stop_words = [Mention(clause, span)], []
    clauses = tuple([mention.clause for mention in mentions])
    roles = BooleanQuery(must=clauses) if all_words and len(clauses) > 1 else BooleanQuery(clauses)
    reading = Reading(text, tuple(mentions), tuple(stop_words))
    return Query.of_reading(roles, reading, scope.index.size)


def word_term(word: str, scope: Scope) -> Term | None:
    """The term of a word in lower case, or None for a stop word. It is kept for the next query."""
    return scope.index.cache.get((word, scope.key, scope.label), _read_term, word, scope)


def _read_term(word: str, scope: Scope) -> Term | None:
    analysed = scope.terms_of(word)
    if not any(analysed):
        return None
    terms = list(dict.fromkeys(chain(*analysed)))
    return Term(
        terms[0], scope, " ".join(terms), word, read_postings(analysed, scope.segment_indexes)
    )


def _term_of(typed: str, scope: Scope) -> Term | None:
    words = [normalize(typed)] if scope.index.count_table else words_of(typed)
    if len(words) == 1:
        return word_term(words[0], scope)
    # A script without spaces is searched by pairs of characters, each a short phrase.
    return shaped_term("".join(words), Shape((tuple(map(Like, words)),)), scope)


def literal_words(text: str, scope: Scope) -> list[Span]:
    """Where the words are in a text that has no syntax, whatever it holds."""
    if scope.index.count_table:
        # A table's term may be e-mail or C++, so only spaces set its words apart.
        return [word.span() for word in re.finditer(r"\S+", text)]
    return search_units(text)


def in_text(node: Node, scope: Scope) -> Clause | None:
    """The clause of a word, phrase, pattern, range or NEAR; None for a stop word."""
    if isinstance(node, syntax.Word) and node.is_plain:
        term = _term_of(node.text, scope)
        return HasTerm(term) if term else None
    if node == syntax.ANY_VALUE:
        return has_value(scope)
    shape, table = shape_of(node), scope.index.count_table
    if table and isinstance(node, syntax.Word | syntax.Phrase) and table.has_term(node.text):
        shape = Shape(((Like(normalize(node.text)),),))
    if shape is None:
        return None
    if shape.needs_positions and not any(field.positions for field in scope.fields):
        names = ", ".join(field.name for field in scope.fields)
        cause = _("{name} has no positions, which a phrase needs", name=names)
        raise QueryError(cause, node.span)
    match shape.runs:
        case ((Like(word),),) if term := word_term(word, scope):
            return HasTerm(term)
        case ((Like(),),) if not isinstance(node, syntax.Phrase):
            return None
    return shaped_clause(label_of(shape), shape, scope, node.span)


def has_value(scope: Scope) -> Clause:
    return Filter(f"{scope.label}[TO]", scope.docs_with_words())


def shaped_clause(label: str, shape: Shape, scope: Scope, span: Span) -> Clause:
    try:
        return HasTerm(shaped_term(label, shape, scope))
    except TooManyWords as slot:
        cause = _("{slot} stands for over {n:,} words", slot=slot, n=MAX_EXPANSION)
        raise QueryError(cause, span) from None
