"""The terms that a server's explanations name, and where its highlighter finds them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Prefix

from tui_ir.engine.analysis.words import TOKEN, fold, words_of
from tui_ir.engine.arrays import Array

# Private-use characters, which no text is likely to hold.
OPENING, CLOSING = "\ue0f0", "\ue0f1"
_MARKED = re.compile(f"{OPENING}(.*?){CLOSING}", re.DOTALL)


class RemoteTerm:
    def __init__(self, label: str) -> None:
        self.label = label
        self.found: dict[int, dict[str, list[int]]] = {}

    @property
    def documents(self) -> Array:
        return np.array(sorted(self.found), np.uint32)

    def places(self, document: int) -> dict[str, list[int]]:
        return self.found.get(document, {})


def likeness(word: str, label: str) -> int:
    """The server does not say which word became which term, but a stem starts as its word does."""
    word = fold(word)
    return max((Prefix.similarity(word, part) for part in words_of(label)), default=0)


def _marked_words(text: str, values: list[str]) -> Iterator[tuple[int, str]]:
    """The places in `text` of the words that are marked in these copies of its values."""
    tokens = list(TOKEN.finditer(text))
    starts, ends = [token.start() for token in tokens], [token.end() for token in tokens]
    at = 0
    for value in values:
        pieces = _MARKED.split(value)
        if (start := text.find("".join(pieces), at)) < 0:
            continue
        at = start
        for count, piece in enumerate(pieces):
            if count % 2:
                for place in range(bisect_right(ends, at), bisect_left(starts, at + len(piece))):
                    yield place, tokens[place][0]
            at += len(piece)


def mark(
    terms: Sequence[RemoteTerm], document: int, field: str, text: str, values: list[str]
) -> None:
    """Give each highlighted word of a field to the likeliest of the document's terms."""
    for place, word in _marked_words(text, values) if terms else ():
        term = max(terms, key=lambda term: (likeness(word, term.label), -len(term.label)))
        places = term.found.setdefault(document, {}).setdefault(field, [])
        if place not in places:
            places.append(place)
