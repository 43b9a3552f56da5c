"""A document's best passage for a query, and its place in the document's file."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import quote

import numpy as np

from tui_ir.engine.analysis.words import count_words, tokens_of
from tui_ir.engine.arrays import Array, index_of
from tui_ir.engine.documents import Documents
from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.origin import HEADINGS, Origin, Region
from tui_ir.engine.index.schema import field_key, text_of
from tui_ir.engine.query.terms import Term

PASSAGE_WORDS = 12
_MOST_PLACES = 100_000
# A stretch of text that ends between words. Counting by stretches is faster than word by word.
_STRETCH = re.compile(r"(?s).{1,2000}[^ \n]*")


class AnyTerm(Protocol):
    """A part of a query that can be marked in a document's text."""

    @property
    def label(self) -> str: ...
    @property
    def docs(self) -> Array:
        """The documents that hold the term, sorted; on a server, just those fetched so far."""

    def shown_word(self) -> str: ...
    def places(self, doc: int, most: int | None = None) -> dict[str, list[int]]: ...


@dataclass(frozen=True)
class Passage:
    """Where to open a document: in one of its fields, and in its file if it has one."""

    field: str | None
    start: int = 0
    """The character of the field's text at which it starts."""
    word: int = 0
    """How many words of the field come before it."""
    heading: str = ""
    """The heading or the definition that it is under."""
    path: Path | None = None
    line: int | None = None
    anchor: str = ""

    @property
    def location(self) -> str | None:
        """`path:line`, `page.html#anchor`, `file.pdf#page=3`, or else just the path."""
        if self.path is None:
            return None
        place = f":{self.line}" if self.line else f"#{self.anchor}" if self.anchor else ""
        return os.fsencode(self.path).decode("utf-8", "replace") + place

    @property
    def url(self) -> str | None:
        fragment = "#" + quote(self.anchor, safe="=/:") if self.anchor else ""
        return self.path.absolute().as_uri() + fragment if self.path else None


class _Occurrences(NamedTuple):
    """The words of one field that a term covers, and how much the term tells."""

    weight: float
    places: list[int]


def title_field(index: Documents, fields: Fields) -> str | None:
    """The field that is this document's title, unless it is all the text that there is."""
    title = next((name for name in index.titles if fields.get(name)), None)
    others = (f for f in index.schema.text_fields if f.name != title and fields.get(f.name))
    return title if any(others) else None


def best_passage(index: Documents, doc: int, terms: Iterable[AnyTerm]) -> Passage:
    """The dozen words that hold the most of the query, or a heading that holds as much.

    A rare term counts for more than a common one.
    """
    held = [term for term in terms if index_of(term.docs, doc) is not None]
    if not isinstance(index, Index):
        return _best_passage(index, doc, held)
    # While a query is typed, most keys change none of the terms that a document holds.
    keys = [term.key if isinstance(term, Term) else term.label for term in held]
    return index.cache.get(("passage", index.key, doc, *keys), _best_passage, index, doc, held)


def _best_passage(index: Documents, doc: int, terms: list[AnyTerm]) -> Passage:
    fields, origin = index.fields_of(doc), index.origin_of(doc)
    found: dict[str, list[_Occurrences]] = {}
    for term in terms:
        weight = math.log(1 + index.size / len(term.docs))
        for name, places in term.places(doc, _MOST_PLACES).items():
            found.setdefault(name, []).append(_Occurrences(weight, places))
    field = _best_field(index, fields, found)
    text = text_of(fields.get(field or ""))
    weight, word = _best_window(found.get(field or "", []))
    if field_key(field or "") != "text":
        origin = origin._replace(lines=(), regions=())
    heading_weight, region = _best_heading(found.get(HEADINGS, []), origin, text)
    if region and heading_weight >= weight:
        start, word = region.start, count_words(text[: region.start])
    else:
        start = start_of_word(text, word) if weight else 0
    under = origin.heading_at(start) if weight or region else None
    return Passage(
        field,
        start,
        word,
        " ".join(text[under.start : under.end].split()) if under else "",
        _path(index, origin.file),
        origin.line_at(text, start),
        origin.anchor_at(start),
    )


def record_location(index: Documents, doc: int) -> str | None:
    """A record's `path:line`, which no query changes; None for any other document."""
    origin = index.origin_of(doc)
    if origin.line is None or not isinstance(index, Index):
        return None
    # A table's rows share one file, whose name is worked out once.
    file = index.cache.get(("file", origin.file), _file_location, index, origin.file)
    return f"{file}:{origin.line}"


def _file_location(index: Index, file: str) -> str | None:
    return Passage(None, path=_path(index, file)).location


def _path(index: Documents, file: str) -> Path | None:
    if not (file and isinstance(index, Index)):
        return None
    if not file.startswith(".."):
        return index.root / file
    # A stored index's way to a file, up from its own folder, is straightened out.
    path = Path(os.path.normpath(index.root.resolve() / file))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _best_field(
    index: Documents, fields: Fields, found: Mapping[str, list[_Occurrences]]
) -> str | None:
    title, usual = title_field(index, fields), index.roles.get("text")
    texts = [f.name for f in index.schema.text_fields if fields.get(f.name) and f.name != title]

    def merit(name: str) -> tuple[int, bool, int]:
        return len(found.get(name, ())), name == usual, len(text_of(fields[name]))

    return max(texts or fields, key=merit, default=None)


def _best_window(terms: list[_Occurrences]) -> tuple[float, int]:
    """The weight and the first word of the heaviest window: the tightest, then the earliest."""
    if len(terms) < 2:
        return (terms[0].weight, terms[0].places[0]) if terms else (0, 0)
    # A phrase covers several words in a row, and occurs at the first of them.
    starts = [own[np.diff(own, prepend=-2) > 1] for own in (np.array(t.places) for t in terms)]
    firsts = np.sort(np.concatenate(starts))
    weights, widths = np.zeros(len(firsts)), np.zeros(len(firsts))
    for term, own in zip(terms, starts, strict=True):
        distance = np.append(own, np.inf)[own.searchsorted(firsts)] - firsts
        is_near = distance < PASSAGE_WORDS
        weights += term.weight * is_near
        widths = np.maximum(widths, np.where(is_near, distance, 0))
    best = np.lexsort((widths, -weights))[0]
    return float(weights[best]), int(firsts[best])


def _best_heading(
    terms: list[_Occurrences], origin: Origin, text: str
) -> tuple[float, Region | None]:
    """The heaviest heading: the one with the fewest other words, then the earliest."""
    items = origin.headings(text) if terms else []
    if not items:
        return 0, None
    sizes = np.array([count_words(item) for item, _region in items])
    weights, covered = np.zeros(len(items)), np.zeros(len(items))
    for term in terms:
        owners = sizes.cumsum().searchsorted(term.places, "right")
        counts = np.bincount(owners, minlength=len(items))[: len(items)]
        weights += term.weight * (counts > 0)
        covered += counts
    best = np.lexsort((sizes - covered, -weights))[0]
    return float(weights[best]), items[best][1]


def start_of_word(text: str, word: int) -> int:
    """The character at which a word of the text (0, 1, 2 …) starts; 0 if there is no such word."""
    for stretch in _STRETCH.finditer(text):
        if word < (count := count_words(stretch[0])):
            return stretch.start() + next(islice(tokens_of(stretch[0]), word, None)).start()
        word -= count
    return 0
