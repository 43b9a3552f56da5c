"""Says in words why a query finds nothing, or misses one document."""

from collections import Counter
from itertools import islice

import numpy as np

from tui_ir.engine.analysis.words import UNSPACED, fold, whole
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, HasTerm, NoneOf
from tui_ir.engine.query.expansion import Like, Within
from tui_ir.engine.query.groups import Group
from tui_ir.engine.query.lookup import word_term
from tui_ir.engine.query.matches import words_in
from tui_ir.engine.query.query import Query
from tui_ir.engine.query.terms import Term
from tui_ir.i18n import _, ngettext


def nearest_words(word: str, scope: Scope, count: int = 3) -> list[str]:
    """Searchable words that are spelled most like `word`, the commonest first among equals."""
    from rapidfuzz.distance.OSA import distance

    # Swapping two letters is one slip but two edits.
    word, counts = fold(word), Counter[str]()
    slot = Within(word, 1 if len(word) < 4 else 2)
    for field in scope.field_readers:
        near = words_in(slot, field)
        written = map(whole, field.reader.segment.words.take(near.astype(np.intp)))
        counts.update(dict(zip(written, field.positional.counts(near).tolist(), strict=True)))
    ranked = sorted(+counts, key=lambda other: (distance(word, fold(other)), -counts[other], other))
    searchable = (other for other in ranked if (term := word_term(other, scope)) and term.df)
    return list(islice(searchable, count))


def why_unknown(term: Term) -> str:
    match term.shape.runs:
        case ((Like(word),),) if not isinstance(term, Group):
            typed = f"{term.scope.label}{word}"
            nearest = nearest_words(word, term.scope) or _values_holding(word, term.scope)
            if nearest:
                message = _("no document has “{word}”; nearest: {nearest}")
                return message.format(word=typed, nearest=", ".join(nearest))
            return _("no document has “{word}”", word=typed)
        case (run,) if len(run) > 4 and UNSPACED.search(term.label):
            message = _("no document has {clause}; put spaces between its words")
            return message.format(clause=term.label)
    return _("no document matches {clause}", clause=term.label)


def _values_holding(word: str, scope: Scope) -> list[str]:
    """A keyword is matched whole, so a part of one finds nothing but can point to it."""
    if not scope.label or scope.index.schema.is_text(scope.fields[0].name):
        return []
    return scope.inverted_index.terms.take(scope.inverted_index.terms.containing(word)[:3])


def _already_noted(query: Query) -> list[Clause]:
    """The clauses that come of a slip with a note of its own. Their spelling is not at fault."""
    assert query.reading
    slips = [slip.meant for slip in query.reading.slips if slip.meant]
    return [
        mention.clause
        for mention in query.reading.mentions
        if any(mention.span[0] < stop and start < mention.span[1] for start, stop in slips)
    ]


def misspellings(query: Query) -> list[str]:
    """Notes on the first few terms that no document has."""
    unknown = [entry.term for entry in query.terms if not entry.term.collection_df]
    noted = {clause.label for clause in _already_noted(query)} if unknown else set()
    return list(map(why_unknown, [term for term in unknown if term.label not in noted][:3]))


def why_empty(query: Query) -> list[str]:
    if _already_noted(query):
        return misspellings(query)
    if query.clause is None:
        return [_("the query has no words")]
    return list(dict.fromkeys(_why_empty(query.clause)))


def _why_empty(clause: Clause) -> list[str]:
    if isinstance(clause, HasTerm):
        return [why_unknown(clause.term)]
    if isinstance(clause, NoneOf):
        return [_("every document matches {clause}", clause=clause.children[0])]
    if empty := [child for child in clause.children if not len(child.docs)]:
        # Suggestions take time, and a few are as many as anyone reads.
        return [reason for child in empty[:3] for reason in _why_empty(child)]
    if isinstance(clause, AllOf):
        left = clause.children[0].docs
        for count, child in enumerate(clause.children[1:], 1):
            before, left = len(left), left[child.holds(left)]
            if not len(left):
                reason = ngettext(
                    "{n} document matches {before}, but it fails {clause}",
                    "{n} documents match {before}, but none of them matches {clause}",
                    before,
                    before=" AND ".join(part.enclosed() for part in clause.children[:count]),
                    clause=child,
                )
                return [reason]
    return [_("no document matches {clause}", clause=clause)]


def why_not(query: Query, doc: int) -> str:
    """Why a document that does not match does not. A constraint is blamed before the words."""
    constraint = query.constraint
    return _why_not(constraint if constraint and not constraint.matches(doc) else query.clause, doc)


def _why_not(clause: Clause | None, doc: int) -> str:
    if isinstance(clause, AllOf):
        return _why_not(next(child for child in clause.children if not child.matches(doc)), doc)
    if isinstance(clause, NoneOf):
        return _("it is excluded by {clause}", clause=clause)
    if clause is None or isinstance(clause, AnyOf):
        return _("it matches none of {clause}", clause=clause or _("the terms"))
    return _("it does not match {clause}", clause=clause)
