"""Operators in lower case: `and`, `or` and `not` act next to a field's clause, and only there."""

from collections.abc import Callable
from typing import NamedTuple

from tui_ir.engine.query.lexer import Token
from tui_ir.engine.query.syntax import Span, Word
from tui_ir.i18n import _

_ENGLISH = {"and": "AND", "or": "OR", "not": "NOT"}
_SPANISH = {"y": "AND", "o": "OR", "no": "NOT"}
_STARTS_OPERAND = ("atom", "field", "(")
_ENDS_OPERAND = ("atom", "boost", ")")


class Connective(NamedTuple):
    """A small word of the query that stands where an operator could."""

    word: str
    span: Span
    operator: str
    acts: bool
    """Whether it was read as the operator."""

    @property
    def advice(self) -> str:
        if self.acts:
            message = _("“{word}” was read as {operator}; write that, or put the word in quotes")
        else:
            message = _("“{word}” is a word here; write {operator}, or put the word in quotes")
        return message.format(word=self.word, operator=self.operator)


def connectives(
    tokens: list[Token], is_field: Callable[[str], bool], language: str
) -> dict[int, Connective]:
    """The connectives, by their place among the tokens.

    The Spanish ones do not act if the collection is known to be in another `language`.
    """
    meanings = [_meaning(tokens, at) for at in range(len(tokens))]
    places = [at for at, token in enumerate(tokens) if meanings[at] != token.kind]
    in_field = _in_field(tokens, is_field) if places else []
    found = {}
    for at in places:
        # `and not` and `or not` stand between the same two operands, and so act together.
        left = at - 1 - (at > 0 and meanings[at] == "NOT" and meanings[at - 1] in ("AND", "OR"))
        later = (n for n in range(at + 1, len(tokens)) if meanings[n] not in ("NOT", "+", "-"))
        right = next(later, None)
        has_left = left >= 0 and meanings[left] in _ENDS_OPERAND
        if right is None or meanings[right] not in _STARTS_OPERAND:
            continue
        if has_left or meanings[at] == "NOT":
            word = str(tokens[at].value)
            is_foreign = word.lower() in _SPANISH and language not in ("es", "")
            acts = not is_foreign and (in_field[right] or (has_left and in_field[left]))
            found[at] = Connective(word, tokens[at].span, meanings[at], acts)
    return found


def _meaning(tokens: list[Token], at: int) -> str:
    """The operator that a token may stand for, or else its own kind."""
    token = tokens[at]
    # Straight after a field's name comes its value, as in `seen:no`.
    if not isinstance(token.value, Word) or (at and tokens[at - 1].kind == "field"):
        return token.kind
    word = token.value.text.lower()
    return _ENGLISH.get(word) or _SPANISH.get(word) or token.kind


def _in_field(tokens: list[Token], is_field: Callable[[str], bool]) -> list[bool]:
    """Whether each token is part of a field's clause. Brackets are, if anything inside is."""
    flags: list[bool] = []
    opened: list[tuple[int, bool]] = []
    for at, token in enumerate(tokens):
        flag = bool(opened) and opened[-1][1]
        if token.kind == "field":
            flag = flag or is_field(str(token.value))
        elif at and (token.kind == "boost" or tokens[at - 1].kind == "field"):
            flag = flags[-1]
        if token.kind == "(":
            opened.append((at, flag))
        elif token.kind == ")" and opened:
            start, _flag = opened.pop()
            flag = flags[start] = any(flags[start:])
        flags.append(flag)
    return flags
