"""The colours of source code. They are muted, so that the query's terms still stand out."""

from functools import lru_cache
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.token import Token
from rich.style import Style

from tui_ir.render.palette import FAINT, STRONG

_STYLES = {
    Token.Comment: FAINT,
    Token.Keyword: Style(color="#b4a0e0"),
    Token.Operator.Word: Style(color="#b4a0e0"),
    Token.Name.Tag: Style(color="#b4a0e0"),
    Token.Name.Function: STRONG,
    Token.Name.Class: STRONG,
    Token.Literal.String: Style(color="#9dbd94"),
    Token.Literal.Number: Style(color="#cfa982"),
}


class StyledSpan(NamedTuple):
    """Some characters of a text, and their style."""

    start: int
    end: int
    style: Style


@lru_cache(maxsize=256)
def lexer_for(file_name: str) -> Lexer | None:
    """None for a file of prose, or of a kind that Pygments does not know."""
    from pygments.lexers import find_lexer_class_for_filename

    kind = find_lexer_class_for_filename(file_name)
    is_prose = not kind or {"text", "markdown", "rst"} & set(kind.aliases)
    return None if is_prose or not kind else kind()


@lru_cache(maxsize=64)
def syntax_spans(code: str, lexer: Lexer) -> list[StyledSpan]:
    spans, at = [], 0
    for _at, kind, text in lexer.get_tokens_unprocessed(code):
        if style := next((_STYLES[k] for k in reversed(kind.split()) if k in _STYLES), None):
            spans.append(StyledSpan(at, at + len(text), style))
        at += len(text)
    return spans
