"""Documents' text with the query's terms marked, at the positions that the index holds."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rich.style import Style

from tui_ir.engine import AnyTerm, Documents, Passage, best_passage, start_of_word, title_field
from tui_ir.engine.analysis import tokens_of, words_of
from tui_ir.engine.arrays import index_of
from tui_ir.engine.index import text_of
from tui_ir.plumbing.wording import short_name
from tui_ir.render.palette import FAINT, STRONG, Ink
from tui_ir.render.text import Line, clip, fit, span

Inked = Iterable[tuple[AnyTerm, Ink]]
Highlights = dict[int, Ink]
"""The ink of each marked word of one field, by its position."""

# A term may occur millions of times in one document, and each highlight is a Python object.
_MOST_HIGHLIGHTS = 100_000
_SECTION_NUMBER = re.compile(r"(?:[A-Z]\.)?(?:\d+\.)+\s+(?=\S)")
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


def inked_spans(text: str, highlights: Highlights) -> list[InkedSpan]:
    """Which characters the highlights cover."""
    tokens = enumerate(islice(tokens_of(text), max(highlights, default=-1) + 1))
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


def snippet(
    text: str,
    highlights: Highlights,
    width: int,
    style: Style | None = None,
    passage: Passage | None = None,
) -> Line:
    """A line of `text` that opens on the passage, or else on the first highlight."""
    word = passage.word if passage else min(highlights, default=0)
    at = passage.start if passage else start_of_word(text, word) if word else 0
    # Some words of context before it, and more if the text would otherwise end early.
    start = max(min(at - width // 6, len(text) - width + 2), 0) if at > width // 2 else 0
    start = gap.end() if start and (gap := _SPACES.search(text, start, at)) else start and at
    if passage and (passage.line or passage.heading):
        # What comes before the passage's own line would hide where it is.
        start = max(start, text.rfind("\n", 0, at) + 1)
    first, shown = word - len(words_of(text[start:at])), text[start : start + 4 * width]
    near = {place - first: ink for place, ink in highlights.items() if 0 <= place - first < width}
    line = inked(shown, inked_spans(shown, near), 0, len(shown), style)
    line = [piece._replace(text=_SPACES.sub(" ", piece.text)) for piece in line]
    return clip(span("…" * (text[start - 1 : start] not in "\n"), style) + line, width)


def summary(index: Documents, doc: int, terms: Inked, widths: tuple[int, int]) -> tuple[Line, Line]:
    """A document's title and its best passage, no wider than `widths`."""
    terms = list(terms)
    fields, highlights = index.fields_of(doc), highlights_in(doc, terms)
    passage = best_passage(index, doc, [term for term, _ink in terms])
    heading: Line = []
    if title := title_field(index, fields):
        text = text_of(fields[title])[: 2 * widths[0]]
        under, start = "" if passage.heading.startswith(text) else passage.heading, 0
        if len(f"{text} › {under}" if under else text) > widths[0]:
            # Where both do not fit, a section's words say more than its number.
            under, start = under[_after_number(under) :], _after_number(text)
        marked = inked_spans(text, highlights.get(title, {}))
        heading = inked(text, marked, start, len(text), STRONG)
        if under:
            # The heading says more of this hit than the end of a long title does.
            heading = clip(heading, max(widths[0] - len(under) - 3, widths[0] // 3))
            heading += span(f" › {under[: widths[0]]}")
    if (body := passage.field) is None:
        return clip(heading, widths[0]), []
    line = snippet(text_of(fields[body]), highlights.get(body, {}), widths[1], None, passage)
    return clip(heading, widths[0]), line


def _after_number(heading: str) -> int:
    """Where the words begin in a heading such as `9.27.1. Settings`."""
    return number.end() if (number := _SECTION_NUMBER.match(heading)) else 0


def id_cell(id: str, width: int) -> Line:
    return fit(span(short_name(id, width), FAINT), width, right=True)


def caption(index: Documents, doc: int, width: int) -> Line:
    """A document in one line: its title, or else how it begins."""
    fields = index.fields_of(doc)
    name = title_field(index, fields) or best_passage(index, doc, ()).field
    return snippet(text_of(fields[name]), {}, width) if name else span("∅", FAINT)
