"""Gives a typed query its meaning in one index: which terms score, which documents qualify."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import union
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, exact_key, field_key
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query import syntax
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, Filter, HasTerm, NoneOf, combine
from tui_ir.engine.query.expansion import (
    Between,
    Like,
    Pattern,
    Slot,
    Within,
    has_wildcard,
)
from tui_ir.engine.query.filters import as_range, check_order_of_words, id_clause, measured_clause
from tui_ir.engine.query.near_misses import nearest_field
from tui_ir.engine.query.parser import Note
from tui_ir.engine.query.shapes import MAX_EDITS, label_of, shape_of
from tui_ir.engine.query.syntax import Node, Span
from tui_ir.engine.query.terms import (
    MAX_EXPANSION,
    Shape,
    Term,
    TooManyWords,
    shaped_term,
    word_term,
)
from tui_ir.errors import QueryError
from tui_ir.i18n import _

_DOCUMENT_ID = Field("id", "id")


@dataclass(frozen=True)
class Context:
    """What a query is read against."""

    scope: Scope
    """The fields that a plain word searches."""
    scopes: Scopes = dataclasses.field(compare=False)
    all_words: bool
    """Whether words side by side must all occur."""
    lower_case_operators: bool

    @property
    def language(self) -> str:
        return next((analyzer.language for analyzer in self.scope.analyzers), "")


class Mention(NamedTuple):
    """One place where the query names a term."""

    term: Term
    boost: float
    span: Span
    excluded: bool


class _Place(NamedTuple):
    """What the nodes above a node say about it."""

    field: Field | None = None
    exact: bool = False
    keeps_stop_words: bool = False
    boost: float = 1.0
    excluded: bool = False


_TOP = _Place()


class Binder:
    def __init__(self, context: Context, tree: Node | None, notes: list[Note]) -> None:
        self.context = context
        self.index = context.scope.index
        self.notes = notes
        self.mentions: list[Mention] = []
        self.stop_words: list[tuple[str, Span]] = []
        self.parts_of_labels: list[str] = []
        """The clauses that name no label of their field, and so match labels by their words."""
        self.clause = self._bind(tree, _TOP) if tree else None
        """None if nothing is left to search."""

    def _bind(self, node: Node, place: _Place) -> Clause | None:
        match node:
            case syntax.Word() if (
                place.field is None and node.text.isalnum() and node.text.isascii()
            ):
                # Most operands are this simple, and have no shape to work out.
                return self._word(node.text.lower(), self.context.scope, place, node.span)
            case syntax.SideBySide(children):
                return self._side_by_side(children, place, node.span)
            case syntax.And(children) | syntax.Or(children):
                clauses = [self._bind(child, place) for child in children]
                return combine(AllOf if isinstance(node, syntax.And) else AnyOf, clauses)
            case syntax.Not(child):
                clause = self._bind(child, place._replace(excluded=not place.excluded))
                return clause and NoneOf(clause, self.index.size, node.span)
            case syntax.Must(child):
                if clause := self._bind(child, place):
                    clause.required = True
                return clause
            case syntax.Boost(child, factor):
                return self._bind(child, place._replace(boost=place.boost * factor))
            case syntax.InField():
                return self._in_field(node, place)
            case syntax.Word(text) if text == "*:*" or not (text.strip("*") or place.field):
                return Filter("*", np.arange(self.index.size, dtype=np.uint32), node.span)
        field = place.field
        if field is None:
            return self._text(node, self.context.scope, place)
        node = as_range(node)
        if field is _DOCUMENT_ID:
            return id_clause(node, self.index)
        if field.type in MEASURED_TYPES:
            return measured_clause(field, node, self.index, self.context.language)
        if field.type == "text" and isinstance(node, syntax.Range):
            check_order_of_words(field, node)
        if field.type != "text" or place.exact:
            return self._whole_value(node, field, place)
        if field.values and isinstance(node, syntax.Word | syntax.Phrase):
            # As words, `C#` is `C++`, and `Fiction` is in `Non-Fiction`.
            if label := self._label(node, field, place):
                return label
            self.parts_of_labels += [f"{field.query_name}:{node}"] * (not has_wildcard(node.text))
        return self._text(node, self.context.scopes.of_text(field), place)

    def _label(
        self, node: syntax.Word | syntax.Phrase, field: Field, place: _Place
    ) -> Clause | None:
        """None unless some document has just that value."""
        if isinstance(node, syntax.Phrase) and node.slop > 1:
            return None
        clause = self._whole_value(syntax.Phrase(node.text, span=node.span), field, place)
        return clause if len(clause.documents) else None

    def _side_by_side(self, children: Sequence[Node], place: _Place, span: Span) -> Clause | None:
        wanted, required, constraints = [], [], []
        for child in children:
            mentioned = len(self.mentions)
            clause = self._bind(child, place)
            if clause is None:
                continue
            while isinstance(child, syntax.Boost):
                child = child.child
            # Values side by side in one field, as in `genre:(drama comedy)`, are still choices.
            scores = any(
                mention.excluded == place.excluded for mention in self.mentions[mentioned:]
            )
            if isinstance(clause, NoneOf) or not (scores or place.field or clause.label == "*"):
                constraints.append(clause)
            elif isinstance(child, syntax.Must) or self.context.all_words:
                clause.required = True
                required.append(clause)
            else:
                wanted.append(clause)
        # Beside a word that must occur, the others only add to the score.
        any_wanted = None if required else combine(AnyOf, wanted)
        return combine(AllOf, [any_wanted, *required, *constraints])

    def _in_field(self, node: syntax.InField, place: _Place) -> Clause | None:
        field = self.index.schema.find(node.name)
        if field is None and field_key(node.name) in self.index.id_names:
            field = _DOCUMENT_ID
        name_span = (node.span[0], node.span[0] + len(node.name))
        if field is None:
            self.notes.append(self._no_field(node, name_span))
            words = (syntax.Word(node.name, span=name_span), node.child)
            return self._side_by_side(words, place, node.span)
        if field.type == "stored":
            raise QueryError(_("“{name}” is stored, not searchable", name=field.name), name_span)
        if node.exact and field.type == "text" and not field.values:
            cause = _("“{name}” has no whole values; leave out the =", name=field.name)
            raise QueryError(cause, name_span)
        dropped, inside = len(self.stop_words), place._replace(field=field, exact=node.exact)
        clause = self._bind(node.child, inside)
        if clause is None and len(self.stop_words) > dropped:
            # In `dept:IT` the stop word is all that was asked for, so it is searched as written.
            del self.stop_words[dropped:]
            return self._bind(node.child, inside._replace(keeps_stop_words=True))
        return clause

    def _no_field(self, node: syntax.InField, name_span: Span) -> Note:
        message = _("“{name}” is not a field, so it was searched as a word", name=node.name)
        if nearest := nearest_field(node.name, self.index.schema):
            message += "; " + _("the nearest field is {field}", field=nearest)
        return Note(message, name_span, meant=node.span if nearest else None)

    def _text(self, node: Node, scope: Scope, place: _Place) -> Clause | None:
        if isinstance(node, syntax.Range) and node == syntax.Range("", ""):
            return _has_value(scope, node.span)
        shape = shape_of(node)
        if shape is None:
            return None
        if shape.needs_positions and not any(field.positions for field in scope.fields):
            names = ", ".join(field.name for field in scope.fields)
            raise QueryError(
                _("{name} has no positions, which a phrase needs", name=names), node.span
            )
        as_written = place.keeps_stop_words or isinstance(node, syntax.Phrase)
        match shape.runs:
            case ((Like(word),),) if not as_written or word_term(word, scope):
                return self._word(word, scope, place, node.span)
        return self._mention(_shaped(label_of(shape), shape, scope, node.span), place, node.span)

    def _word(self, word: str, scope: Scope, place: _Place, span: Span) -> Clause | None:
        if term := word_term(word, scope):
            return self._mention(term, place, span)
        self.stop_words.append((word, span))
        return None

    def _mention(self, term: Term, place: _Place, span: Span) -> Clause:
        if place.field is None or place.field.holds_prose:
            self.mentions.append(Mention(term, place.boost, span, place.excluded))
        return HasTerm(term, span)

    def _whole_value(self, node: Node, field: Field, place: _Place) -> Clause:
        scope = self.context.scopes.of_values(field)
        slot: Slot
        match node:
            case syntax.Range("", ""):
                return _has_value(scope, node.span)
            case syntax.Word(text) if has_wildcard(text):
                slot = Pattern(exact_key(text))
            case syntax.Word(text) | syntax.Phrase(text, 1):
                slot = Like(exact_key(text))
            case syntax.Fuzzy(text, edits) if edits <= MAX_EDITS:
                slot = Within(exact_key(text), edits)
            case syntax.Range(low, high, includes_low, includes_high):
                low, high = (exact_key(end.strip('"')) for end in (low, high))
                slot = Between(low, high, includes_low, includes_high)
            case _:
                cause = _(
                    "{name} holds whole values, which {form} cannot match",
                    name=field.name,
                    form=node,
                )
                raise QueryError(cause, node.span)
        label = f'"{slot}"' if isinstance(slot, Like) and " " in slot.word else str(slot)
        term = _shaped(label, Shape(((slot,),)), scope, node.span)
        if field.scored:
            self.mentions.append(
                Mention(term, place.boost * field.boost, node.span, place.excluded)
            )
        return HasTerm(term, node.span)


def _has_value(scope: Scope, span: Span) -> Clause:
    found = []
    for site in scope.sites:
        starts = site.field.documents.starts
        # Every document has one vacant position, and any more are words.
        found.append(site.part.renumber((np.diff(starts) > 1).nonzero()[0].astype(np.uint32))[0])
    return Filter(f"{scope.label}[TO]", union(found), span)


def _shaped(label: str, shape: Shape, scope: Scope, span: Span) -> Term:
    try:
        return shaped_term(label, shape, scope)
    except TooManyWords as slot:
        cause = _("{slot} stands for over {n:,} words", slot=slot, n=MAX_EXPANSION)
        raise QueryError(cause, span) from None
