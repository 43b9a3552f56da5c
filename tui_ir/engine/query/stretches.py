"""The stretches of a query in which words stand side by side, with no operator between them."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from tui_ir.engine.analysis.words import words_of
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.boolean import Mention, Reading
from tui_ir.engine.query.clauses import Clause, HasTerm
from tui_ir.engine.query.expansion import Like
from tui_ir.engine.query.syntax import Span
from tui_ir.engine.query.terms import Term

_SPACE = re.compile(r"\s*|-")

Analysed = tuple[Hashable, ...]
"""What words are compared by: each one's terms, or a stop word itself."""


class Typed(NamedTuple):
    """A word or a phrase as it stands in a query."""

    span: Span
    analysed: Analysed
    mention: Mention[Clause] | None = None
    term: Term | None = None
    """None for a stop word, as is `mention`."""


def analysed(words: Iterable[str], scope: Scope) -> Analysed:
    return tuple(terms if any(terms := scope.terms_of(word)) else word for word in words)


def stretches_of(reading: Reading[Clause]) -> list[list[Typed]]:
    """The words of a stretch have one field and one boost, and all or none are excluded."""
    typed = [Typed(span, tuple(words_of(reading.at(span)))) for span in reading.stop_words]
    for mention in reading.mentions:
        if isinstance(mention.clause, HasTerm):
            term = mention.clause.term
            first, *others = term.shape.runs
            words = [slot.word for slot in first if isinstance(slot, Like)]
            if not others and len(words) == len(first):
                typed.append(Typed(mention.span, analysed(words, term.scope), mention, term))
    stretches: list[list[Typed]] = []
    end, role = 0, None
    for word in sorted(typed, key=lambda word: word.span):
        own = word.mention and word.term and (word.term.scope.label, *word.mention[2:])
        is_apart = not _SPACE.fullmatch(reading.text[end : word.span[0]])
        if not stretches or is_apart or (own and role and own != role):
            stretches.append([])
            role = None
        stretches[-1].append(word)
        end, role = word.span[1], own or role
    return stretches
