"""Small words such as `not` and `o`: operators beside a field's clause, and words elsewhere."""

from typing import NamedTuple

from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.query.lexer import Token, tokenize
from tui_ir.engine.query.syntax import Span, Word
from tui_ir.i18n import _

_OPERATORS = {"and": "AND", "y": "AND", "or": "OR", "o": "OR", "not": "NOT", "no": "NOT"}
# Too often part of a title to act on, but worth a word of warning.
_NEGATIONS = dict.fromkeys(("without", "except", "nor", "sin", "excepto", "menos", "ni"), "NOT")
_MEANINGS = _OPERATORS | _NEGATIONS
_STARTS_OPERAND = ("atom", "field", "(")
_ENDS_OPERAND = ("atom", "boost", ")")


class Connective(NamedTuple):
    word: str
    span: Span
    operator: str
    """The one that it may stand for."""
    acts: bool
    """Whether it was read as that operator."""
    beside_field: bool
    beside_words: bool

    @property
    def advice(self) -> str:
        if self.acts:
            message = _("“{word}” was read as {operator}; write that, or put the word in quotes")
        else:
            message = _("“{word}” is a word here; write {operator}, or put the word in quotes")
        return message.format(word=self.word, operator=self.operator)

    def may_mislead(self, all_words: bool) -> bool:
        """Whether the user may well have meant the other reading, with another answer."""
        if self.acts:
            return self.beside_words and self.operator != "AND"
        if self.operator == "NOT":
            return self.beside_field or all_words or self.word.lower() == "not"
        return self.operator == "OR" and all_words


def read_connectives(
    text: str, lower_case_operators: bool, schema: Schema
) -> tuple[list[Token], list[Connective]]:
    """The tokens, in which the connectives that act are operators; and all the connectives."""
    tokens = list(tokenize(text, lower_case_operators))
    places = [n for n in range(len(tokens)) if _is_connective(tokens, n)]
    fields = _fields_of(tokens, schema) if places else []
    found = []
    # Last first, so that in `and not` the first sees an operator after it.
    for n in reversed(places):
        if connective := _connective(tokens, fields, n):
            found.append(connective)
            if connective.acts:
                tokens[n] = Token(connective.operator, connective.span)
    return tokens, found[::-1]


def _is_connective(tokens: list[Token], at: int) -> bool:
    """Straight after a field's name comes its value, as in `seen:no`."""
    value, is_value = tokens[at].value, at and tokens[at - 1].kind == "field"
    return isinstance(value, Word) and value.text.lower() in _MEANINGS and not is_value


def _connective(tokens: list[Token], fields: list[Field | None], at: int) -> Connective | None:
    """None if there is nothing for the word to join or to negate."""
    word = str(tokens[at].value)
    operator = _MEANINGS[word.lower()]
    later = (n for n in range(at + 1, len(tokens)) if tokens[n].kind not in ("NOT", "+", "-"))
    following = next(later, None)
    if following is None or tokens[following].kind not in _STARTS_OPERAND:
        return None
    sides = [fields[following]]
    is_and_not = at and operator == "NOT" and _is_connective(tokens, at - 1)
    if at and tokens[at - 1].kind in _ENDS_OPERAND and not is_and_not:
        sides.append(fields[at - 1])
    elif operator != "NOT":
        return None
    if word.lower() in _NEGATIONS or ((within := fields[at]) and within.holds_prose):
        acts = False
    elif operator == "AND":
        # A filter narrows all the words beside it already, and AND would bind it to one.
        acts = all(sides) or any(field and field.holds_prose for field in sides)
    else:
        acts = any(sides) if operator == "OR" else bool(sides[0])
    beside_words = any(not field or field.holds_prose for field in sides[operator == "NOT" :])
    return Connective(word, tokens[at].span, operator, acts, any(sides), beside_words)


def _fields_of(tokens: list[Token], schema: Schema) -> list[Field | None]:
    """For each token, the field whose clause it is part of. Brackets take on that of a content."""
    fields: list[Field | None] = []
    opened: list[tuple[int, Field | None]] = []
    for n, token in enumerate(tokens):
        field = opened[-1][1] if opened else None
        if token.kind == "field":
            name = str(token.value)
            field = schema.find(name) or (Field(name, "id") if name.lower() == "id" else field)
        elif n and (token.kind == "boost" or tokens[n - 1].kind == "field"):
            field = fields[-1]
        if token.kind == "(":
            opened.append((n, field))
        elif token.kind == ")" and opened:
            start, _around = opened.pop()
            field = fields[start] = next(filter(None, fields[start:]), None)
        fields.append(field)
    return fields
