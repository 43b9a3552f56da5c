"""Synonyms in Solr's format, and what they make of a query."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tui_ir.engine.analysis.words import words_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.boolean import Mention
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, HasTerm, NoneOf, combine
from tui_ir.engine.query.expansion import Like
from tui_ir.engine.query.groups import as_one
from tui_ir.engine.query.lookup import word_term
from tui_ir.engine.query.matches import Shape
from tui_ir.engine.query.query import Query, terms_in
from tui_ir.engine.query.shapes import label_of
from tui_ir.engine.query.stretches import Analysed, Typed, analysed
from tui_ir.engine.query.syntax import Span
from tui_ir.engine.query.terms import Term, shaped_term
from tui_ir.errors import SourceError
from tui_ir.i18n import _

Synonym = tuple[str, ...]
"""The words of one synonym."""


class Rule(NamedTuple):
    """A query that has any entry of `typed` searches for all those of `searched`."""

    typed: tuple[Synonym, ...]
    searched: tuple[Synonym, ...]


def _rules_of(text: str, place: str) -> tuple[Rule, ...]:
    """A rule a line: `a, b c` makes equivalents, and `a => b, c` replaces. `#` begins a comment."""
    rules = []
    for number, line in enumerate(text.splitlines(), 1):
        if line := re.sub(r"(?<!\S)#.*", "", line).strip():
            sides = [_entries(side) for side in re.split(r"(?<!\\)=>", line)]
            if len(sides) > 2 or not all(sides):
                cause = _("write synonyms as “a, b” or “a => b”, not “{text}”", text=line)
                raise SourceError.at(place, number, cause)
            rules.append(Rule(sides[0], sides[-1]))
    return tuple(rules)


def _entries(side: str) -> tuple[Synonym, ...]:
    entries = (words_of(entry.replace("\\", "")) for entry in re.split(r"(?<!\\),", side))
    return tuple(tuple(words) for words in entries if words)


class _Table:
    """The rules under one scope's analysis, in which a stop word stands for itself."""

    def __init__(self, rules: Sequence[Rule], scope: Scope) -> None:
        self._scope = scope
        self._searched: dict[Analysed, list[Synonym]] = {}
        self._groups: dict[Analysed, Term] = {}
        for rule in rules:
            for entry in rule.typed:
                self._searched.setdefault(analysed(entry, scope), []).extend(rule.searched)
        self.starts = {key[0] for key in self._searched}
        self.longest = max(map(len, self._searched), default=0)

    def term_for(self, words: Sequence[Typed]) -> Term | None:
        key = tuple([key for word in words for key in word.analysed])
        if key in self._searched and key not in self._groups:
            distinct = {analysed(entry, self._scope): entry for entry in self._searched[key]}
            self._groups[key] = as_one(map(self._term, distinct.values()))
        return self._groups.get(key)

    def _term(self, entry: Synonym) -> Term:
        if len(entry) == 1 and (term := word_term(entry[0], self._scope)):
            return term
        shape = Shape((tuple(map(Like, entry)),))
        return shaped_term(label_of(shape), shape, self._scope)


class Synonyms:
    """Rewrites queries by some rules."""

    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        """Each text comes after the name of its place."""
        self._rules = [rule for place, text in texts for rule in _rules_of(text, place)]
        self._tables: dict[Scope, _Table] = {}

    def stop_words_in(self, query: Query, scope: Scope) -> set[Span]:
        """Where the query has an entry of stop words alone, which binding has left out."""
        return {
            word.span
            for stretch in query.stretches
            for words, _term in self._groups_in(stretch, scope)
            if not any(word.term for word in words)
            for word in words
        }

    def apply(self, query: Query, scope: Scope) -> Query:
        """The query with a group in place of each entry; the same object if it has none."""
        found = [
            (words, term)
            for stretch in query.stretches
            for words, term in self._groups_in(stretch, scope)
            if any(word.mention for word in words)
        ]
        if not found:
            return query
        # Rules that change leave most queries the objects that they were, with their matches.
        key = (query, *((words[0].span, words[-1].span, term.label) for words, term in found))
        return found[0][1].scope.index.cache.get(key, _with_groups, query, found)

    def _groups_in(self, stretch: list[Typed], usual: Scope) -> Iterator[tuple[list[Typed], Term]]:
        """From left to right, the longest entry that begins at each word, with its group."""
        scope = next((word.term.scope for word in stretch if word.term), usual)
        if scope not in self._tables:
            self._tables[scope] = _Table(self._rules, scope)
        table, free = self._tables[scope], 0
        for start, word in enumerate(stretch):
            if start >= free and word.analysed[0] in table.starts:
                for stop in range(min(start + table.longest, len(stretch)), start, -1):
                    if term := table.term_for(stretch[start:stop]):
                        yield stretch[start:stop], term
                        free = stop
                        break


def _with_groups(query: Query, found: list[tuple[list[Typed], Term]]) -> Query:
    assert query.reading
    clauses: dict[Clause, Clause] = {}
    mentions = list(query.reading.mentions)
    for words, term in found:
        own = [word.mention for word in words if word.mention]
        group = HasTerm(term)
        clauses |= {mention.clause: group for mention in own}
        span, place = (words[0].span[0], words[-1].span[1]), mentions.index(own[0])
        mentions[place : place + len(own)] = [Mention(group, span, *own[0][2:])]
    used = {word.span for words, _term in found for word in words}
    stop_words = tuple(span for span in query.reading.stop_words if span not in used)
    return replace(
        query,
        should=_replaced(query.should, clauses),
        must=_replaced(query.must, clauses),
        filter=_replaced(query.filter, clauses),
        must_not=_replaced(query.must_not, clauses),
        terms=terms_in(mentions),
        reading=query.reading._replace(mentions=tuple(mentions), stop_words=stop_words),
    )


def _replaced(clauses: Sequence[Clause], others: Mapping[Clause, Clause]) -> tuple[Clause, ...]:
    def one(clause: Clause) -> Clause:
        if isinstance(clause, AllOf | AnyOf):
            return combine(type(clause), _replaced(clause.children, others)) or clause
        if isinstance(clause, NoneOf):
            return NoneOf(one(clause.children[0]), clause.estimate)
        return others.get(clause, clause)

    return tuple(dict.fromkeys(map(one, clauses)))
