"""Recursive descent, one method a level of precedence. It makes what it can of half a query."""

from collections.abc import Callable
from typing import NamedTuple, cast

from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.query.connectives import Connective, connectives
from tui_ir.engine.query.expansion import has_wildcard
from tui_ir.engine.query.lexer import Token, tokenize
from tui_ir.engine.query.near_misses import near_misses
from tui_ir.engine.query.syntax import (
    And,
    Boost,
    InField,
    Must,
    Near,
    Node,
    Not,
    Or,
    SideBySide,
    Span,
    Word,
)
from tui_ir.engine.query.unquoted_dates import end_of_date
from tui_ir.errors import QueryError
from tui_ir.i18n import _

MAX_CHARACTERS = 10_000
MAX_NESTING = 32
# Whoosh has these operators too.
_SPELLED_OTHERWISE = {"ANDMAYBE": "+a b", "REQUIRE": "a AND b^0"}


class Prose(str):
    """A query that is plain words whatever it holds, as a test collection's topics are."""

    __slots__ = ()


class Dialect(NamedTuple):
    """All that the meaning of a query depends on, besides the documents."""

    schema: Schema
    field: Callable[[str], Field | None]
    """The field that a query calls by a name, which may be the documents' id."""
    language: str = ""
    all_words: bool = False
    """Whether words side by side must all occur."""
    lower_case_operators: bool = False
    """Whether `and`, `or` and `not` are operators wherever they stand."""


class Note(NamedTuple):
    """Something that the user should know of how a query was understood."""

    text: str
    span: Span
    meant: Span | None = None
    """The words that were searched, though a field's clause seems to have been meant."""


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        cause = _("a query may have at most {n:,} characters", n=MAX_CHARACTERS)
        raise QueryError(cause, (MAX_CHARACTERS, len(text)))


class Parse(NamedTuple):
    """A query's tree, and what the parser noticed on the way."""

    tree: Node | None
    """None if there is nothing to search."""
    slips: tuple[Note, ...]
    syntax: tuple[Token, ...]
    """The tokens that are more than plain words."""
    connectives: tuple[Connective, ...]
    text: str

    @property
    def free_text(self) -> list[Span]:
        """Where its words are, if it is just words side by side; otherwise empty."""
        if self.syntax or self.slips or self.connectives or self.tree is None:
            return []
        words = self.tree.children if isinstance(self.tree, SideBySide) else [self.tree]
        are_plain = all(isinstance(word, Word) and word.is_plain for word in words)
        return [word.span for word in words] if are_plain else []


def parse(text: str, dialect: Dialect) -> Parse:
    check_length(text)
    tokens = list(tokenize(text, dialect.lower_case_operators))
    found = connectives(tokens, lambda name: bool(dialect.field(name)), dialect.language)
    for at, connective in found.items():
        if connective.acts:
            tokens[at] = Token(connective.operator, connective.span)
    parser = _Parser(text, tokens, dialect)
    for span, meant in near_misses(text, dialect.schema):
        typed = text[slice(*span)].strip()
        cause = _("“{typed}” is no syntax here; write {meant}", typed=typed, meant=meant)
        parser.notes.append(Note(cause, span, meant=span))
    tree = parser.side_by_side(in_brackets=False)
    syntax = [t for t in tokens if not isinstance(t.value, Word) or has_wildcard(t.value.text)]
    return Parse(tree, tuple(parser.notes), tuple(syntax), tuple(found.values()), text)


def _join(kind: Callable[..., Node], nodes: list[Node]) -> Node | None:
    if len(nodes) < 2:
        return nodes[0] if nodes else None
    return kind(tuple(nodes), span=(nodes[0].span[0], nodes[-1].span[1]))


class _Parser:
    def __init__(self, text: str, tokens: list[Token], dialect: Dialect) -> None:
        self.text, self.dialect = text, dialect
        self.tokens = [Token("end", (len(text), len(text))), *reversed(tokens)]
        self.notes: list[Note] = []
        self.depth = 0
        self.bracketed: Node | None = None
        """What the last pair of brackets held."""

    def peek(self) -> str:
        return self.tokens[-1].kind

    def stands_alone(self) -> bool:
        """Whether an operand comes next and no operator after it, so that no level has work."""
        return self.tokens[-1].kind == "atom" and self.tokens[-2].kind in ("atom", "end")

    def accept(self, *kinds: str) -> Token | None:
        return self.tokens.pop() if self.tokens[-1].kind in kinds else None

    def note(self, message: str, token: Token) -> None:
        typed = self.text[slice(*token.span)]
        self.notes.append(Note(message.replace("{typed}", typed), token.span))

    def dangling(self, token: Token) -> None:
        self.note(_("“{typed}” has nothing to apply to, and was left out"), token)

    def nested(self, parse: Callable[[], Node | None], token: Token) -> Node | None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise QueryError(_("a query may nest at most {n} deep", n=MAX_NESTING), token.span)
        node = parse()
        self.depth -= 1
        return node

    def side_by_side(self, in_brackets: bool) -> Node | None:
        items: list[tuple[Node, bool]] = []
        while self.peek() != "end" and not (in_brackets and self.peek() == ")"):
            if stray := self.accept(")", "boost", "NEAR"):
                self.dangling(stray)
            elif node := self.primary() if self.stands_alone() else self.disjunction():
                items.append((node, node is self.bracketed))
        nodes: list[Node] = []
        for node, bracketed in items:
            if isinstance(node, And) and len(items) > 1 and not bracketed:
                # In `sol mar NOT pan` the exclusion narrows all the words, and not just `mar`.
                kept = _join(And, [child for child in node.children if not self.narrows(child)])
                nodes += [kept] if kept else []
                nodes += filter(self.narrows, node.children)
            else:
                nodes.append(node)
        return _join(SideBySide, nodes)

    def narrows(self, node: Node) -> bool:
        """Whether it is an exclusion or a filter."""
        field = self.dialect.field(node.name) if isinstance(node, InField) else None
        return isinstance(node, Not) or (field is not None and not field.ranks)

    def chain(self, operand: Callable[[], Node | None], *operators: str) -> list[Node]:
        """Operands with these operators between them. After NOT or BUT, one is negated."""
        nodes = [first] if (first := operand()) else []
        while operator := self.accept(*operators):
            node = operand()
            negates = operator.kind in ("NOT", "BUT")
            if not node or not (nodes or negates):
                self.dangling(operator)
            if node:
                nodes.append(Not(node, span=(operator.span[0], node.span[1])) if negates else node)
        return nodes

    def disjunction(self) -> Node | None:
        return _join(Or, self.chain(self.difference, "OR"))

    def difference(self) -> Node | None:
        nodes = self.chain(self.conjunction, "BUT")
        if len(nodes) > 1 and isinstance(nodes[0], And):
            nodes[:1] = nodes[0].children
        return _join(And, nodes)

    def conjunction(self) -> Node | None:
        return _join(And, self.chain(self.unary, "AND", "NOT"))

    def unary(self) -> Node | None:
        operator = self.accept("NOT", "-", "+")
        if not operator:
            return self.proximity()
        child = self.nested(self.unary, operator)
        if not child:
            self.dangling(operator)
            return None
        kind = Must if operator.kind == "+" else Not
        return kind(child, span=(operator.span[0], child.span[1]))

    def proximity(self) -> Node | None:
        first = self.boosted()
        if not first or self.peek() != "NEAR":
            return first
        nodes, distances = [first], []
        while operator := self.accept("NEAR"):
            if node := self.boosted():
                nodes.append(node)
                distances.append(cast(int | None, operator.value))
            else:
                self.dangling(operator)
        return _join(lambda nodes, span: Near(nodes, tuple(distances), span=span), nodes)

    def boosted(self) -> Node | None:
        node = self.primary()
        if node and (boost := self.accept("boost")):
            return Boost(node, cast(float, boost.value), span=(node.span[0], boost.span[1]))
        return node

    def primary(self) -> Node | None:
        if atom := self.accept("atom"):
            if atom.unfinished:
                self.note(_("{typed} was not closed, and runs to the end"), atom)
            if isinstance(atom.value, Word) and (ours := _SPELLED_OTHERWISE.get(atom.value.text)):
                message = _("“{typed}” is no operator here, but a word; write {ours}")
                self.note(message.replace("{ours}", ours), atom)
            return cast(Node, atom.value)
        if field := self.accept("field"):
            return self.in_field(field)
        if bracket := self.accept("("):
            node = self.nested(lambda: self.side_by_side(in_brackets=True), bracket)
            if not self.accept(")"):
                self.note(_("a bracket was not closed, and runs to the end"), bracket)
            self.bracketed = node
            return node
        return None

    def in_field(self, token: Token) -> Node | None:
        name = cast(str, token.value)
        field = self.dialect.field(name)
        child = self.nested(self.primary, token)
        if child is None and field:
            self.dangling(token)
            return None
        if child is None:
            return Word(name, span=token.span)
        if field and field.type == "date" and isinstance(child, Word):
            start, end = child.span[0], end_of_date(self.text, *child.span)
            while self.tokens[-1].span[0] < end:
                self.tokens.pop()
            child = Word(self.text[start:end], span=(start, end))
        exact = self.text[token.span[1] - 1] == "="
        return InField(name, child, exact, span=(token.span[0], child.span[1]))
