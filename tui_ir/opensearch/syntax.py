"""Typed queries in Lucene's syntax, which is close to ours, and plain words kept out of it."""

import re

from tui_ir.engine.query.connectives import read_connectives
from tui_ir.opensearch.mapping import Mapping

_OPERATOR = r"\b(?:AND|OR|NOT|TO)\b"
_SYNTAX = re.compile(r'["*~^()]|\b(?:AND|OR|NOT)\b|(?:^|\s)[-+]\w')
_FIELD = re.compile(r"(?<![\w.])([\w.]+):(?=\S)")
# A phrase; a field's name; or a mark of ordinary writing that Lucene would take for syntax.
_PIECE = re.compile(rf'"(?:[^"\\]|\\.)*"|\[[^\]]*\]|{_FIELD.pattern}|[/?!:\\&|]')


def escaped(words: str) -> str:
    """Words that a query string takes as words. It has no way to escape `<` and `>`."""
    return re.sub(rf"[!-/:-@\[-`{{-~]|{_OPERATOR}", r"\\\g<0>", re.sub("[<>]", " ", words))


def field_clause(name: str, value: str) -> str:
    quoted = re.sub(r'["\\]', r"\\\g<0>", value)
    return f'{name}:"{quoted}"'


def has_syntax(text: str, mapping: Mapping) -> bool:
    return bool(_SYNTAX.search(text)) or any(map(mapping.find, _FIELD.findall(text)))


def unknown_fields(text: str, mapping: Mapping) -> list[str]:
    names = (piece[1] for piece in _PIECE.finditer(text) if piece[1])
    return [name for name in names if not _server_name(name, mapping)]


def _server_name(name: str, mapping: Mapping) -> str | None:
    """Names match whatever their case and accents; `title.keyword` is one way to index `title`."""
    if mapped := mapping.find(name):
        return mapped.texts[0] if mapped.texts else mapped.field.name
    parent, dot, way = name.rpartition(".")
    if mapped := mapping.find(parent):
        return mapped.field.name + dot + way
    return "_id" if name in ("id", "_id") else None


def in_lucene(text: str, mapping: Mapping) -> str:
    def respelled(piece: re.Match[str]) -> str:
        if piece[0][0] in '"[':
            return piece[0]
        if piece[1] and (name := _server_name(piece[1], mapping)):
            return re.sub(r"[^\w.]", r"\\\g<0>", name) + ":"
        return escaped(piece[0])

    for word in reversed(read_connectives(text, False, mapping.schema)[1]):
        if word.acts:
            text = text[: word.span[0]] + word.operator + text[word.span[1] :]
    return _PIECE.sub(respelled, text)
