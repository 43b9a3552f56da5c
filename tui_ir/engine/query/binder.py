"""Gives a typed query its meaning in one index: which terms score, which documents qualify."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tui_ir.engine.analysis.words import words_of
from tui_ir.engine.index.schema import Field
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.query import syntax
from tui_ir.engine.query.clauses import AllOf, AnyOf, Clause, Filter, HasTerm, NoneOf
from tui_ir.engine.query.expansion import Between, Either, Like, Slot, Within, slots_of
from tui_ir.engine.query.parser import Note
from tui_ir.engine.query.proximity import Link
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

MAX_EDITS = 3


@dataclass(frozen=True)
class Context:
    """What a query is read against."""

    scope: Scope
    """The fields that a plain word searches."""
    scope_of: Callable[[Field], Scope] = dataclasses.field(compare=False)
    all_words: bool
    """Whether words side by side must all occur."""
    lower_case_operators: bool


class Mention(NamedTuple):
    """One place where the query names a term."""

    term: Term
    boost: float
    span: Span
    excluded: bool


@dataclass(frozen=True)
class _Place:
    """What the nodes above a node say about it."""

    field: Field | None = None
    boost: float = 1.0
    excluded: bool = False


class Binder:
    def __init__(self, context: Context, tree: Node | None, notes: list[Note]) -> None:
        self.context = context
        self.index = context.scope.index
        self.notes = notes
        self.mentions: list[Mention] = []
        self.stop_words: list[tuple[str, Span]] = []
        self.clause = self._bind(tree, _Place()) if tree else None
        """None if nothing is left to search."""

    def _bind(self, node: Node, place: _Place) -> Clause | None:
        match node:
            case syntax.SideBySide(children):
                return self._side_by_side(children, place, node.span)
            case syntax.And(children) | syntax.Or(children):
                clauses = [self._bind(child, place) for child in children]
                return _combine(AllOf if isinstance(node, syntax.And) else AnyOf, clauses)
            case syntax.Not(child):
                clause = self._bind(child, replace(place, excluded=not place.excluded))
                return clause and NoneOf(clause, self.index.size, node.span)
            case syntax.Must(child):
                return self._bind(child, place)
            case syntax.Boost(child, factor):
                return self._bind(child, replace(place, boost=place.boost * factor))
            case syntax.InField():
                return self._in_field(node, place)
            case syntax.Word(text) if not text.strip("*") and place.field is None:
                return Filter("*", np.arange(self.index.size, dtype=np.uint32), node.span)
        return self._text(node, place)

    def _side_by_side(self, children: Sequence[Node], place: _Place, span: Span) -> Clause | None:
        wanted, required, constraints = [], [], []
        for child in children:
            clause = self._bind(child, place)
            if clause is None:
                continue
            while isinstance(child, syntax.Boost):
                child = child.child
            if isinstance(clause, NoneOf):
                constraints.append(clause)
            elif isinstance(child, syntax.Must) or self.context.all_words:
                required.append(clause)
            else:
                wanted.append(clause)
        # Beside a word that must occur, the others only add to the score.
        any_wanted = None if required else _combine(AnyOf, wanted)
        return _combine(AllOf, [any_wanted, *required, *constraints])

    def _in_field(self, node: syntax.InField, place: _Place) -> Clause | None:
        field = self.index.schema.find(node.name)
        name_span = (node.span[0], node.span[0] + len(node.name))
        if field is None:
            message = _("“{name}” is not a field, so it was searched as a word", name=node.name)
            self.notes.append(Note(message, name_span))
            words = (syntax.Word(node.name, span=name_span), node.child)
            return self._side_by_side(words, place, node.span)
        if field.type == "stored":
            raise QueryError(_("“{name}” is stored, not searchable", name=field.name), name_span)
        return self._bind(node.child, replace(place, field=field))

    def _text(self, node: Node, place: _Place) -> Clause | None:
        scope = self.context.scope_of(place.field) if place.field else self.context.scope
        shape = _shape(node)
        if shape is None:
            return None
        match shape.runs:
            case ((Like(word),),) if not isinstance(node, syntax.Phrase) or word_term(word, scope):
                term = word_term(word, scope)
                if term is None:
                    self.stop_words.append((word, node.span))
                    return None
            case _:
                try:
                    term = shaped_term(_label(shape), shape, scope)
                except TooManyWords as slot:
                    cause = _("{slot} stands for over {n:,} words", slot=slot, n=MAX_EXPANSION)
                    raise QueryError(cause, node.span) from None
        self.mentions.append(Mention(term, place.boost, node.span, place.excluded))
        return HasTerm(term, node.span)


def _combine(kind: type[AllOf | AnyOf], clauses: Sequence[Clause | None]) -> Clause | None:
    """A stop word has no clause, and so drops out of the one that it is in."""
    kept: list[Clause] = []
    for clause in filter(None, clauses):
        kept += clause.children if isinstance(clause, kind) else [clause]
    if len(kept) < 2:
        return kept[0] if kept else None
    starts, ends = zip(*(clause.span for clause in kept), strict=True)
    return kind(kept, (min(starts), max(ends)))


def _shape(node: Node) -> Shape | None:
    runs: tuple[tuple[Slot, ...], ...]
    if isinstance(node, syntax.Phrase) and node.slop > 1:
        runs = tuple((slot,) for slot in slots_of(node.text))
        return Shape(runs, (Link(node.slop, True),) * (len(runs) - 1)) if runs else None
    if isinstance(node, syntax.Near):
        runs = tuple(map(_run, node.children))
        links = tuple(Link(distance, False) for distance in node.distances)
        if not all(runs):
            raise QueryError(_("NEAR and SENTENCE need a word on each side"), node.span)
        return Shape(runs, links)
    run = _run(node)
    return Shape((run,)) if run else None


def _run(node: Node) -> tuple[Slot, ...]:
    """The slots of a node that stands for adjacent words."""
    match node:
        case syntax.Word(text) | syntax.Phrase(text, 1):
            return tuple(slots_of(text))
        case syntax.Fuzzy(text, edits) if edits <= MAX_EDITS:
            *before, last = words_of(text) or [""]
            return (*map(Like, before), Within(last, edits)) if last else ()
        case syntax.Fuzzy():
            raise QueryError(_("at most {n} edits are allowed", n=MAX_EDITS), node.span)
        case syntax.Range(low, high, includes_low, includes_high):
            low, high = (" ".join(words_of(end)) for end in (low, high))
            return (Between(low, high, includes_low, includes_high),)
        case syntax.Or(children) | syntax.SideBySide(children):
            runs = [_run(child) for child in children]
            if all(len(run) == 1 for run in runs):
                return (Either(tuple(slot for (slot,) in runs)),)
    cause = _("NEAR and SENTENCE join words, patterns, exact phrases or an OR of words")
    raise QueryError(cause, node.span)


def _label(shape: Shape) -> str:
    def show(run: Sequence[Slot]) -> str:
        bare = len(run) == 1 and (shape.links or not isinstance(run[0], Like))
        return str(run[0]) if bare else f'"{" ".join(map(str, run))}"'

    if shape.links and shape.links[0].ordered:
        return f"{show([slot for (slot,) in shape.runs])}~{shape.links[0].distance}"
    label = show(shape.runs[0])
    for (distance, _ordered), run in zip(shape.links, shape.runs[1:], strict=True):
        label += f" {'SENTENCE' if distance is None else f'NEAR/{distance}'} {show(run)}"
    return label
