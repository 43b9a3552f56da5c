"""Small words such as `not` and `o`: operators where fields' clauses make that plain."""

from typing import NamedTuple

from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.query.lexer import Token, tokenize
from tui_ir.engine.query.syntax import Span, Word
from tui_ir.i18n import _

_OPERATORS = {"and": "AND", "y": "AND", "or": "OR", "o": "OR", "not": "NOT", "no": "NOT"}
# Too often part of a title to act on, but worth a word of warning.
_NEGATIONS = dict.fromkeys(("without", "except", "nor", "sin", "excepto", "menos", "ni"), "NOT")
_SPANISH = ("y", "o", "no")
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
    """Whether a field's clause is near, whose part in the answer turns on the reading."""
    beside_words: bool

    @property
    def advice(self) -> str:
        if self.acts:
            message = _("“{word}” was read as {operator}; write that, or put the word in quotes")
        else:
            message = _("“{word}” is a word here; write {operator}, or put the word in quotes")
        return message.format(word=self.word, operator=self.operator)

    def may_mislead(self, all_words: bool) -> bool:
        """Whether the user should hear which reading was taken."""
        if self.acts or self.beside_field or self.word.lower() == "not":
            return True
        return all_words and self.operator != "AND"


def read_connectives(
    text: str, lower_case_operators: bool, schema: Schema, language: str = ""
) -> tuple[list[Token], list[Connective]]:
    """The tokens, in which the connectives that act are operators; and all the connectives.

    Spanish ones do not act if the collection is known to be in another `language`.
    """
    tokens = list(tokenize(text, lower_case_operators))
    places = [n for n in range(len(tokens)) if _is_connective(tokens, n)]
    fields = _fields_of(tokens, schema) if places else []
    found = []
    # Last first, so that in `and not` the first sees an operator after it.
    for n in reversed(places):
        if connective := _connective(tokens, fields, n, language):
            found.append(connective)
            if connective.acts:
                tokens[n] = Token(connective.operator, connective.span)
    return tokens, found[::-1]


def _is_connective(tokens: list[Token], at: int) -> bool:
    """Straight after a field's name comes its value, as in `seen:no`."""
    value, is_value = tokens[at].value, at and tokens[at - 1].kind == "field"
    return isinstance(value, Word) and value.text.lower() in _MEANINGS and not is_value


def _meaning(tokens: list[Token], at: int) -> str:
    """The token's kind, or the operator that it may stand for."""
    is_connective = _is_connective(tokens, at)
    return _MEANINGS[str(tokens[at].value).lower()] if is_connective else tokens[at].kind


def _connective(
    tokens: list[Token], fields: list[Field | None], at: int, language: str
) -> Connective | None:
    """None if there is nothing for the word to join or to negate."""
    word, operator = str(tokens[at].value), _meaning(tokens, at)
    later = (n for n in range(at + 1, len(tokens)) if tokens[n].kind not in ("NOT", "+", "-"))
    following = next(later, None)
    if following is None or tokens[following].kind not in _STARTS_OPERAND:
        return None
    # In `and not` and `or not`, what counts is the operand before both.
    joint = _meaning(tokens, at - 1) if at and operator == "NOT" else ""
    before = at - 1 - (joint in ("AND", "OR"))
    has_left = before >= 0 and tokens[before].kind in _ENDS_OPERAND
    if not has_left and operator != "NOT":
        return None
    left, right = fields[before] if has_left else None, fields[following]

    if operator != "NOT":
        acts = bool(left and (right or (operator == "AND" and tokens[at + 1].kind == "NOT")))
    elif left:
        acts = bool(right) or joint != "OR"
    else:
        # After a loose word it may end a title: *Dr. No*, *Ready or Not*.
        acts = bool(right) and (not has_left or joint == "AND" or tokens[at - 1].kind == "OR")
    is_foreign = word.lower() in _SPANISH and language not in ("es", "")
    in_prose = bool((within := fields[at]) and within.holds_prose)
    if is_foreign or in_prose or word.lower() in _NEGATIONS:
        acts = False

    # A filter narrows the words beside it with or without `and`.
    beside_field = any(f and (operator != "AND" or f.holds_prose) for f in (left, right))
    operands = [right] if operator == "NOT" else [left, right]
    beside_words = any(not field or field.holds_prose for field in operands)
    return Connective(
        word, tokens[at].span, operator, acts, beside_field and not in_prose, beside_words
    )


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
