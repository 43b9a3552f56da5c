"""The terms that a server's explanations name, and the words that its highlighter marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Prefix

from tui_ir.collection.opensearch.connection import Failed, Json
from tui_ir.collection.opensearch.server import Server
from tui_ir.engine.analysis import TOKEN, fold, folded_words
from tui_ir.engine.arrays import Array

# The tags are private-use characters, which no text is likely to hold.
_OPENING, _CLOSING = "\ue0f0", "\ue0f1"
_MARKED = re.compile(f"{_OPENING}(.*?){_CLOSING}", re.DOTALL)
# OpenSearch and Elasticsearch word the limit on a text's length differently, and spell the
# option that keeps within it differently too.
_LENGTH_LIMITS = {
    "max_analyzer_offset": re.compile(r"has exceeded \[(\d+)\]"),
    "max_analyzed_offset": re.compile(r"max_analyzed_offset\] limit \[(\d+)\]"),
}


class RemoteTerm:
    """A term of a server's query, with its positions in the documents fetched so far."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.found: dict[int, dict[str, list[int]]] = {}

    @property
    def docs(self) -> Array:
        return np.array(sorted(self.found), np.uint32)

    def shown_word(self) -> str:
        return self.label

    def places(self, doc: int, most: int | None = None) -> dict[str, list[int]]:
        return {field: found[:most] for field, found in self.found.get(doc, {}).items()}


def highlighted_page(server: Server, body: Json, size: int, fields: Iterable[str]) -> list[Json]:
    """A page of hits, with as much of their text highlighted as the server will."""
    options: Json = {
        "fields": {name: {} for name in fields},
        "number_of_fragments": 0,
        "pre_tags": [_OPENING],
        "post_tags": [_CLOSING],
    }
    while True:
        try:
            return server.page(body | {"highlight": options}, size).hits
        except Failed as failure:
            limits = {
                option: int(found[1]) - 1
                for option, wording in _LENGTH_LIMITS.items()
                if (found := wording.search(str(failure)))
            }
            if limits.items() <= options.items():
                return server.page(body, size).hits
            options |= limits


def likeness(word: str, label: str) -> int:
    """How many first letters a word and a term share, as a sign that one is the other's stem."""
    word = fold(word)
    return max((Prefix.similarity(word, part) for part in folded_words(label)), default=0)


def _marked_words(text: str, values: list[str]) -> Iterator[tuple[int, str]]:
    """The position in `text` of each word that the highlighter tagged in `values`."""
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


def mark(terms: Sequence[RemoteTerm], doc: int, field: str, text: str, values: list[str]) -> None:
    """Give each highlighted word of a field to the likeliest of the document's terms."""
    for place, word in _marked_words(text, values) if terms else ():
        term = max(terms, key=lambda term: (likeness(word, term.label), -len(term.label)))
        places = term.found.setdefault(doc, {}).setdefault(field, [])
        if place not in places:
            places.append(place)
