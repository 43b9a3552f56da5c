"""Gives each part of a parsed query its role: should, must, filter or must not.

The roles depend on the fields alone, so these rules serve our index and a server's alike.
"""

from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, Protocol

from tui_ir.engine.query import syntax
from tui_ir.engine.query.boolean import BooleanQuery, C, Mention, Operand, Reading
from tui_ir.engine.query.filters import as_range
from tui_ir.engine.query.near_misses import nearest_field
from tui_ir.engine.query.parser import Dialect, Note, Parse
from tui_ir.engine.query.syntax import Node, Span
from tui_ir.errors import QueryError
from tui_ir.i18n import _

_GROUPS = (syntax.SideBySide, syntax.And, syntax.Or)


class Target(Protocol[C]):
    """An engine that a query is bound to. It makes the clauses, and the binder arranges them."""

    @property
    def dialect(self) -> Dialect: ...

    def operand(self, operand: Operand) -> C | None:
        """The clause of one operand, or None for a stop word."""

    def group(self, group: BooleanQuery[C]) -> C:
        """One clause for several, such as those in brackets."""


def bind(
    parsed: Parse,
    target: Target[C],
    pairs: Mapping[Span, Node] | None = None,
    quoted: Container[Span] = (),
) -> tuple[BooleanQuery[C], Reading[C]]:
    """`pairs` has what to search in place of the unspaced sentences at those spans.

    The words at the `quoted` spans are read as if in quotes.
    """
    if parsed.tree is None:
        return BooleanQuery(), Reading(parsed.text, syntax=parsed.syntax, slips=parsed.slips)
    binder = _Binder(target, pairs or {}, quoted)
    query = binder.group(parsed.tree, Operand(parsed.tree), quoting=False)
    if binder.stop_words and all(mention.excluded for mention in binder.mentions):
        # In `to be` the stop words are all that there is to look for.
        binder = _Binder(target, {}, ())
        query = binder.group(parsed.tree, Operand(parsed.tree), quoting=True)
    return query, Reading(
        parsed.text,
        tuple(binder.mentions),
        tuple(binder.stop_words),
        tuple(binder.operands),
        parsed.syntax,
        parsed.connectives,
        (*parsed.slips, *dict.fromkeys(binder.slips)),
        target.dialect.all_words,
    )


class _Bound(NamedTuple, Generic[C]):
    clause: C
    scores: bool
    sign: str = ""
    """`+` if it was insisted on, and `-` if it is excluded."""


class _Binder(Generic[C]):
    """Walks the tree. `around` is what the nodes above say of any operand below them.

    While `quoting`, words are read as if in quotes, which keeps stop words.
    """

    def __init__(
        self, target: Target[C], pairs: Mapping[Span, Node], quoted: Container[Span]
    ) -> None:
        self._target, self._dialect, self._pairs = target, target.dialect, pairs
        self._quoted = quoted
        self.operands: list[Operand] = []
        self.mentions: list[Mention[C]] = []
        self.stop_words: list[Span] = []
        self.slips: list[Note] = []

    def group(self, node: Node, around: Operand, quoting: bool) -> BooleanQuery[C]:
        return self._roles(node, self._children(node, around, quoting), around)

    def _children(self, node: Node, around: Operand, quoting: bool) -> list[_Bound[C]]:
        children: Sequence[Node] = node.children if isinstance(node, _GROUPS) else [node]
        if quoting and isinstance(node, syntax.SideBySide):
            children = _in_phrases(children)
        return [bound for child in children if (bound := self._bind(child, around, quoting))]

    def _roles(self, node: Node, children: list[_Bound[C]], around: Operand) -> BooleanQuery[C]:
        if isinstance(node, syntax.Or):
            return BooleanQuery(should=tuple(map(self._unsigned, children)))
        wanted, filters, excluded = [], [], []
        for child in children:
            if child.sign == "-":
                excluded.append(child.clause)
            # Values side by side in one field, as in `genre:(drama comedy)`, are still choices.
            elif child.scores or around.field:
                wanted.append(child)
            else:
                filters.append(child.clause)
        needs_all = len(wanted) > 1 and (isinstance(node, syntax.And) or self._dialect.all_words)
        should: list[C] = []
        must: list[C] = []
        for child in wanted:
            (must if needs_all or child.sign else should).append(child.clause)
        return BooleanQuery(tuple(should), tuple(must), tuple(filters), tuple(excluded))

    def _unsigned(self, bound: _Bound[C]) -> C:
        is_excluded = bound.sign == "-"
        return (
            self._target.group(BooleanQuery(must_not=(bound.clause,)))
            if is_excluded
            else bound.clause
        )

    def _bind(self, node: Node, around: Operand, quoting: bool) -> _Bound[C] | None:
        """None if the node holds nothing but stop words."""
        match node:
            case syntax.Word():
                return self._word(node, around, quoting)
            case syntax.SideBySide() | syntax.And() | syntax.Or():
                children = self._children(node, around, quoting)
                if len(children) < 2:
                    return children[0] if children else None
                clause = self._target.group(self._roles(node, children, around))
                return _Bound(clause, any(child.scores for child in children))
            case syntax.Not(child):
                bound = self._bind(child, around._replace(excluded=not around.excluded), quoting)
                return bound and _Bound(self._unsigned(bound), scores=False, sign="-")
            case syntax.Must(child):
                bound = self._bind(child, around, quoting)
                return bound and bound._replace(sign=bound.sign or "+")
            case syntax.Boost(child, factor):
                return self._bind(child, around._replace(boost=around.boost * factor), quoting)
            case syntax.InField():
                return self._in_field(node, around, quoting)
        return self._operand(node, around)

    def _word(self, word: syntax.Word, around: Operand, quoting: bool) -> _Bound[C] | None:
        if word.span in self._pairs:
            message = _("no document has “{run}”, so it was searched by pairs of characters")
            self.slips.append(Note(message.format(run=word.text), word.span))
            return self._bind(self._pairs[word.span], around, quoting)
        is_quoted = quoting or word.span in self._quoted
        return self._operand(
            syntax.Phrase(word.text, span=word.span) if is_quoted else word, around
        )

    def _operand(self, node: Node, around: Operand) -> _Bound[C] | None:
        field = around.field
        node = as_range(node) if field else node
        operand = Operand(node, *around[1:])
        self.operands.append(operand)
        clause = self._target.operand(operand)
        if clause is None:
            self.stop_words += [node.span] * isinstance(node, syntax.Word)
            return None
        if field and (node == syntax.ANY_VALUE or not field.ranks):
            return _Bound(clause, scores=False)
        # A text field's boost is in its counts already; a whole value occurs just once.
        boost = operand.boost * (field.boost if field and field.scored else 1)
        self.mentions.append(Mention(clause, node.span, boost, operand.excluded))
        return _Bound(clause, scores=True)

    def _in_field(self, node: syntax.InField, around: Operand, quoting: bool) -> _Bound[C] | None:
        field, name = self._dialect.field(node.name), (node.span[0], node.span[0] + len(node.name))
        if field is None:
            self.slips.append(self._no_field(node, name))
            words = (syntax.Word(f"{node.name}:", span=name), node.child)
            return self._bind(syntax.SideBySide(words, span=node.span), around, quoting)
        if field.type == "stored":
            raise QueryError(_("“{name}” is stored, not searchable", name=field.name), name)
        if node.exact and field.type == "text" and not field.values:
            cause = _("“{name}” has no whole values; leave out the =", name=field.name)
            raise QueryError(cause, name)
        inside = around._replace(field=field, exact=node.exact)
        stop_words, operands = len(self.stop_words), len(self.operands)
        if bound := self._bind(node.child, inside, quoting=False):
            return bound
        # In `dept:IT` the stop word is all that there is to look for in the field.
        del self.stop_words[stop_words:], self.operands[operands:]
        return self._bind(node.child, inside, quoting=True)

    def _no_field(self, node: syntax.InField, name: Span) -> Note:
        message = _("“{name}” is not a field, so it was searched as a word", name=node.name)
        if nearest := nearest_field(node.name, self._dialect.schema):
            message += "; " + _("the nearest field is {field}", field=nearest)
        return Note(message, name, meant=node.span if nearest else None)


def _in_phrases(nodes: Sequence[Node]) -> list[Node]:
    """The nodes, with each run of words made into one phrase."""
    joined: list[Node] = []
    for are_words, group in groupby(nodes, lambda node: isinstance(node, syntax.Word)):
        run = list(group)
        span = (run[0].span[0], run[-1].span[1])
        joined += [syntax.Phrase(" ".join(map(str, run)), span=span)] if are_words else run
    return joined
