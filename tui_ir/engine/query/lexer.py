"""Cuts a typed query into tokens. Whatever is not syntax is a word, so it never fails."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui_ir.engine.query.syntax import Atom, Fuzzy, Phrase, Range, Span, Word, comparison

DEFAULT_NEAR = 5
_OPERATORS = {
    "AND": "AND", "OR": "OR", "NOT": "NOT", "BUT": "BUT", "ANDNOT": "BUT", "&&": "AND", "||": "OR",
}  # fmt: skip

QUOTES = '"“”„«»'
_BOOST = r"\^(?P<factor>\d{1,9}(?:\.\d{1,6})?|\.\d{1,6})(?!\d)"
_SIGN = rf"[+-](?=[\w(*\[{{{QUOTES}])"
_ATOM = rf"""
      (?P<phrase> [{QUOTES}] (?P<quoted>[^{QUOTES}]*)
                  (?: (?P<unquote>[{QUOTES}]) (?:~(?P<slop>\d{{0,9}}))? )? )
    | (?P<range> (?P<opening>[\[{{]) (?P<low>[^\[\]{{}}]*?)
                 (?: (?<![^\W\d])TO(?![^\W\d]) | (?<![^\s\[{{])to(?![^\s\]}}]) )
                 (?P<high>[^\[\]{{}}]*) (?P<closing>[\]}}])? )
    | (?P<word> \w+:// (?: [^\s(){QUOTES}^] | \([^\s()]*\) )*
              | (?:[<>]=?\ +(?=\d))? (?:[^\s(){QUOTES}^]|\^(?!\.?\d))+ )
"""
_VALUE = re.compile(
    rf"""
      (?P<single> '(?P<inside>[^'{QUOTES}]+)'(?!\w) )
    | (?P<compared> (?P<than>[<>]=?)\ *[{QUOTES}] (?P<limit>[\w\ +:,./-]*\w) [{QUOTES}]? )
    | {_ATOM}
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""
      (?P<bracket> [()] )
    | (?P<boost> {_BOOST} )
    | (?P<sign> (?<![^\s(]) {_SIGN} )
    | (?P<field> (?P<name>[^\W\d][\w.\u0300-\u036f]*+) : (?!:|//) =? )
    | (?!{_SIGN}) (?:{_ATOM})  # Straight after a bracket or quote, a sign is punctuation.
    """,
    re.VERBOSE,
)
_FUZZY = re.compile(r"(.*[^~])~(\d{0,9})")
_NEAR = re.compile(r"NEAR(?:/(\d{0,9}))?")
_MEANINGFUL = re.compile(r"[^\W_]|\*")


class Token(NamedTuple):
    """One piece of a typed query: an operand, an operator or a bracket."""

    kind: str
    """`atom`, `field`, `boost`, `NEAR`, a sign, a bracket or an operator."""
    span: Span
    value: Atom | str | float | None = None
    unfinished: bool = False


def tokenize(text: str, lower_case_operators: bool = False) -> Iterator[Token]:
    at, after_field = 0, False
    while True:
        # Straight after `field:` comes a value, even if it looks like syntax: `-5`, `10:25`.
        value = _VALUE.match(text, at) if after_field else None
        match = value or _TOKEN.search(text, at)
        if match is None:
            return
        at, after_field, span = match.end(), match.lastgroup == "field", match.span()
        match match.lastgroup:
            case "bracket" | "sign":
                yield Token(match[0], span)
            case "boost":
                yield Token("boost", span, float(match["factor"]))
            case "field":
                yield Token("field", span, match["name"])
            case "phrase":
                phrase = Phrase(match["quoted"], max(int(match["slop"] or 1), 1), span=span)
                yield Token("atom", span, phrase, unfinished=not match["unquote"])
            case "single":
                yield Token("atom", span, Phrase(match["inside"], span=span))
            case "compared":
                yield Token("atom", span, comparison(match["than"], match["limit"].strip(), span))
            case "range":
                low, high = match["low"].strip(), match["high"].strip()
                ends = Range(low, high, match["opening"] == "[", match["closing"] != "}", span=span)
                yield Token("atom", span, ends, unfinished=not match["closing"])
            case _ if operator := not value and _operator(match[0], span, lower_case_operators):
                yield operator
            case _ if _MEANINGFUL.search(match[0]):
                yield Token("atom", span, _word(match[0].replace(" ", ""), span))


def _operator(text: str, span: Span, lower_case: bool) -> Token | None:
    if lower_case and text in ("and", "or", "not"):
        text = text.upper()
    if text in _OPERATORS:
        return Token(_OPERATORS[text], span)
    if text.startswith("NEAR") and (near := _NEAR.fullmatch(text)):
        return Token("NEAR", span, int(near[1] or DEFAULT_NEAR))
    return Token("NEAR", span) if text == "SENTENCE" else None


def _word(text: str, span: Span) -> Atom:
    if "~" in text and (fuzzy := _FUZZY.fullmatch(text)):
        return Fuzzy(fuzzy[1], int(fuzzy[2] or 1), span=span)
    return Word(text, span=span)


def with_capital_operators(text: str) -> str:
    """`text` with `and`, `or` and `not` in capitals, where they are operators."""
    for token in tokenize(text, lower_case_operators=True):
        if token.kind in _OPERATORS:
            start, end = token.span
            text = text[:start] + text[start:end].upper() + text[end:]
    return text
