"""The likeliest ending of what is being typed: a field's name, one of its values, or a word."""

import re

import numpy as np

from tui_ir.engine.analysis.words import fold
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.schema import exact_key, field_key
from tui_ir.engine.index.scope import Scope

_VALUE = re.compile(r'([^\W\d][\w.]*):=?(?:"([^"]*)|([^\s"()]*))$')
_WORD = re.compile(r"[^\W_]\w*$")


def completion(text: str, scopes: Scopes) -> str:
    """What to add to `text`; empty if there is nothing to offer."""
    schema, scope = scopes.default.index.schema, scopes.default
    if (value := _VALUE.search(text[-200:])) and (field := schema.find(value[1])):
        quoted, typed = value[2] is not None, value[2] or value[3] or ""
        if field.type == "boolean":
            return next((w[len(typed) :] for w in ("yes", "no") if w.startswith(typed.lower())), "")
        if field.exact_name:
            start = exact_key(typed) + " " * typed.endswith(" ")
            ending = _commonest_ending(start, scopes.of_values(field))
            return ending and ending + '"' * quoted
        if field.type != "text":
            return ""
        scope = scopes.of_text(field)
    word = _WORD.search(text[-200:])
    if not word or len(word[0]) < 2 or word[0].isupper():
        return ""
    start = fold(word[0])
    if scope is scopes.default:
        names = [field_key(field.name) + ":" for field in schema if field.type != "stored"]
        if len(names) > 1 and (name := next((n for n in names if n.startswith(start)), None)):
            return name[len(start) :]
    return _commonest_ending(start, scope)


def completed(text: str, ending: str) -> str:
    """`text` with its completion, in quotes if that makes a value of several words."""
    value = _VALUE.search(text)
    if value and value[3] is not None and re.search(r"[\s()]", ending):
        return f'{text[: value.start(3)]}"{value[3]}{ending}"'
    return text + ending


def _commonest_ending(start: str, scope: Scope) -> str:
    best, most = "", 0
    for part in scope.index.parts:
        segment = part.segment
        words = segment.words.starting_with(start)
        counts = np.zeros(len(words), np.int64)
        for name in {field.name for field in scope.fields} & segment.text_fields.keys():
            counts += segment.text_fields[name].counts(words)
        if len(words) and counts.max() > most:
            best, most = segment.words[words[counts.argmax()]], int(counts.max())
    return best[len(start) :]
