"""The likeliest ending of what is being typed: a field's name, one of its values, or a word."""

import re
from collections import Counter

import numpy as np

from tui_ir.engine.analysis.words import fold, normalize, whole
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.schema import exact_key, field_key
from tui_ir.engine.index.scope import Scope

_VALUE = re.compile(r'([^\W\d][\w.]*):=?(?:"([^"]*)|([^\s"()]*))$')
_WORD = re.compile(r"[^\W_]\w*$")
_CANDIDATES = 5
"""So many of each field's commonest words compete to be the commonest of all."""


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
    start = normalize(word[0])
    if scope is scopes.default:
        names = [field_key(field.name) + ":" for field in schema if field.type != "stored"]
        if len(names) > 1 and (name := next((n for n in names if n.startswith(fold(start))), None)):
            return name[len(start) :]
    return _commonest_ending(start, scope)


def completed(text: str, ending: str) -> str:
    """`text` with its completion, in quotes if that makes a value of several words."""
    value = _VALUE.search(text)
    if value and value[3] is not None and re.search(r"[\s()]", ending):
        return f'{text[: value.start(3)]}"{value[3]}{ending}"'
    return text + ending


def _commonest_ending(start: str, scope: Scope) -> str:
    """The rest of the commonest word that starts so, with the accents that it is written with."""
    counts: Counter[str] = Counter()
    for own in scope.field_readers:
        (prefix,) = own.field.analyzer.fold([start])
        words = own.spellings.of_any(own.spellings.keys.starting_with(prefix))
        sizes = own.positional.counts(words).astype(np.int64)
        for place in np.argsort(-sizes, kind="stable")[:_CANDIDATES]:
            word = whole(own.reader.segment.words[words[place]])
            # A compound is listed under its later parts too.
            if own.field.analyzer.fold([word])[0].startswith(prefix):
                counts[word] += int(sizes[place])
    best = max(sorted(+counts), key=counts.__getitem__, default="")
    # Dropping accents changes a word's length only for a letter such as *œ*.
    return (best if len(fold(best)) == len(best) else fold(best))[len(start) :]
