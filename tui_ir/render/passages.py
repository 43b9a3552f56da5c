"""Documents' text with the query's terms marked, at the positions that the index holds."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rich.style import Style

from tui_ir.engine import AnyTerm, Documents
from tui_ir.engine.analysis import tokens_of
from tui_ir.engine.arrays import index_of
from tui_ir.engine.index import Fields, text_of
from tui_ir.reading.formats.record import TITLE_NAMES, conventional
from tui_ir.render.palette import FAINT, STRONG, Ink
from tui_ir.render.text import Line, breaks, clip, fit, span

Inked = Iterable[tuple[AnyTerm, Ink]]
Highlights = dict[int, Ink]
"""The ink of each marked word of one field, by its position."""

# A term may occur millions of times in one document, and each highlight is a Python object.
_MOST_HIGHLIGHTS = 100_000
_SPACES = re.compile(r"\s+")


class InkedSpan(NamedTuple):
    """The characters of a highlighted word, and its ink."""

    start: int
    end: int
    ink: Ink


def highlights_in(doc: int, terms: Inked) -> dict[str, Highlights]:
    highlights: dict[str, Highlights] = {}
    for term, ink in terms:
        if index_of(term.docs, doc) is not None:
            for field, places in term.places(doc, _MOST_HIGHLIGHTS).items():
                highlights[field] = dict.fromkeys(places, ink) | highlights.get(field, {})
    return highlights


def inked_spans(
    text: str, highlights: Highlights, first: int = 0, last: int | None = None
) -> list[InkedSpan]:
    """Which characters the highlights from word `first` to word `last` cover."""
    last = max(highlights, default=-1) if last is None else last
    tokens = enumerate(islice(tokens_of(text), first, last + 1), first)
    return [
        InkedSpan(token.start(), token.end(), highlights[place])
        for place, token in tokens
        if place in highlights
    ]


def inked(text: str, marked: list[InkedSpan], start: int, end: int, style: Style | None) -> Line:
    line: Line = []
    for word in marked[max(bisect_left(marked, (start,)) - 1, 0) : bisect_left(marked, (end,))]:
        if word.end > start:
            line += span(text[start : word.start], style)
            line += word.ink.word(text[max(word.start, start) : min(word.end, end)])
            start = word.end
    return line + span(text[start:end], style)


def snippet(text: str, highlights: Highlights, width: int, style: Style | None = None) -> Line:
    """The stretch of `text` that shows the most different terms."""
    places, reach = sorted(highlights)[:200], max(width // 7, 1)

    def variety(first: int) -> int:
        return len(
            {highlights[p] for p in places[first : bisect_left(places, places[first] + reach)]}
        )

    best = places[max(range(len(places)), key=variety)] if places else 0
    marked = inked_spans(text, highlights, max(best - reach, 0), best + width)
    shown = inked_spans(text, highlights, best, best + reach - 1) if best < 50 else []
    start = 0
    if marked and not (shown and shown[-1].end < width):
        anchor = marked[bisect_left(places, best) - bisect_left(places, best - reach)].start
        # Some words of context before it, and more if the text would otherwise end early.
        start = max(min(anchor - width // 6, len(text) - width + 2), 0)
        start = gap.end() if start and (gap := _SPACES.search(text, start, anchor)) else start
    line = inked(text, marked, start, min(start + 2 * width, len(text)), style)
    line = [piece._replace(text=_SPACES.sub(" ", piece.text)) for piece in line]
    return clip(span("…" * bool(start), style) + line, width)


class SummaryFields(NamedTuple):
    """Which of a document's fields stand for it in a list."""

    title: str | None
    body: str | None


def shown_fields(
    index: Documents, fields: Fields, highlights: dict[str, Highlights]
) -> SummaryFields:
    texts = [field.name for field in index.schema.text_fields if fields.get(field.name)]
    title, usual = index.roles.get("title"), index.roles.get("text")
    if title not in fields:
        # In a mixed folder, a message has a subject where a page has a title.
        title = conventional([name for name in texts if name != usual], TITLE_NAMES)
    others = [name for name in texts if name != title]
    title = title if others and fields.get(title or "") else None
    others = others or texts or list(fields)

    def merit(name: str) -> tuple[int, bool, int]:
        return (
            len(set(highlights.get(name, {}).values())),
            name == usual,
            len(text_of(fields[name])),
        )

    return SummaryFields(title, max(others, key=merit, default=None))


def summary(index: Documents, doc: int, terms: Inked, widths: tuple[int, int]) -> tuple[Line, Line]:
    """A document's title and a snippet of its text, no wider than `widths`."""
    fields, highlights = index.fields_of(doc), highlights_in(doc, terms)
    title, body = shown_fields(index, fields, highlights)
    heading: Line = []
    if title:
        text = text_of(fields[title])[: 2 * widths[0]]
        marked = inked_spans(text, highlights.get(title, {}))
        heading = clip(inked(text, marked, 0, len(text), STRONG), widths[0])
    return heading, snippet(
        text_of(fields[body]), highlights.get(body, {}), widths[1]
    ) if body else []


def id_cell(document_id: str, width: int) -> Line:
    """Ids that are paths differ at their ends, so a long one loses its start."""
    shown = (
        document_id
        if len(document_id) <= width
        else "…" + document_id[len(document_id) - width + 1 :]
    )
    return fit(span(shown, FAINT), width, right=True)


def caption(index: Documents, doc: int, width: int) -> Line:
    """A document in one line: its title, or else how it begins."""
    fields = index.fields_of(doc)
    title, body = shown_fields(index, fields, {})
    name = title or body
    return snippet(text_of(fields[name]), {}, width) if name else span("∅", FAINT)


def _reflowed(text: str, width: int) -> str:
    """Text that was wrapped for a wider page, with each paragraph on one line again."""
    lines = text[:20_000].split("\n")
    if not width < max(map(len, lines)) <= 100:
        return text
    return re.sub(r"(?<=[^\n]{30})\n(?=\S)", " ", text)


class Page:
    """A whole document, wrapped. Lines are styled only when they are asked for."""

    def __init__(self, index: Documents, doc: int, terms: Inked, width: int) -> None:
        fields, highlights = index.fields_of(doc), highlights_in(doc, terms)
        texts = {name: text for name, value in fields.items() if (text := text_of(value))}
        self._margin = min(max(map(len, texts), default=0), 14) + 2 if len(texts) > 1 else 0
        self._title = index.roles.get("title")
        self._rows: list[tuple[str, str, list[InkedSpan], int, int]] = []
        self.matches: list[tuple[int, str, int]] = []
        """For each marked word: its line, its field and its position there."""
        for name, text in texts.items():
            text = _reflowed(text, width - self._margin)
            marked, rows = (
                inked_spans(text, highlights.get(name, {})),
                breaks(text, width - self._margin),
            )
            for word, place in zip(marked, sorted(highlights.get(name, {})), strict=False):
                line = len(self._rows) + bisect_left(rows, (word.start + 1,)) - 1
                self.matches.append((line, name, place))
            self._rows += [(name, text, marked, start, end) for start, end in rows]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, number: int) -> Line:
        name, text, marked, start, end = self._rows[number]
        label = (name[: self._margin - 2] if start == 0 and self._margin else "").ljust(
            self._margin
        )
        style = STRONG if name == self._title else None
        return span(label, FAINT) + inked(text, marked, start, end, style)
