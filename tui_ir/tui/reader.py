"""A whole document, with the query's terms marked."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

from tui_ir.engine import AnyTerm, Documents, Passage, Ranking, best_passage
from tui_ir.engine.index import field_key, text_of
from tui_ir.i18n import N_, _
from tui_ir.reading.ids import is_content_id
from tui_ir.render.inks import Inks
from tui_ir.render.page import Page
from tui_ir.render.palette import CURSOR, KEY, Ink
from tui_ir.render.text import Line, fit, restyled, span
from tui_ir.tui.dialogs import Overlay
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import TextPane
from tui_ir.tui.requests import CopyLocation, OpenDialog, OpenPassage, Request, Work

# Longer lines are hard to read.
_LONGEST_LINE = 110
OPEN = letter("O", "open_file", N_("open the passage in your editor, browser or viewer"), show=True)
COPY = letter("y", "copy_location", N_("copy the passage's location"), show=True)


@dataclass(frozen=True)
class MarkedDocument:
    """The reader's view: a document whose text is at hand, and the terms to mark in it."""

    index: Documents
    doc: int
    terms: list[tuple[AnyTerm, Ink]]

    @cached_property
    def passage(self) -> Passage:
        return best_passage(self.index, self.doc, [term for term, _ink in self.terms])


class Reader(TextPane[MarkedDocument]):
    """One document, with keys that go from match to match."""

    NAME = N_("Document")
    HELP = N_("The whole document, opened at its best passage.")
    BINDINGS = [
        letter("n", "match(1)", show=True),
        letter("N", "match(-1)"),
        OPEN,
        COPY,
    ]

    def show(self, view: MarkedDocument) -> None:
        self._page: tuple[tuple[int, int | None], Page] | None = None
        self._match: int | None = None
        """The match that the user went to. Until then, the cursor is on the best passage."""
        self._place = view.passage
        super().show(view)

    @property
    def reach(self) -> int | None:
        """How many characters either side of the passage are laid out; None for all."""
        return None

    def title(self) -> Line:
        index, doc, place = self.view.index, self.view.doc, self._place
        origin = index.origin_of(doc)
        # A record is known by its id, if it has one of its own.
        if place.path is None or (origin.line and not is_content_id(index.id_of(doc))):
            return span(_("Document {id}", id=index.id_of(doc)))
        name = (place.location or "").replace(str(place.path), origin.file.rpartition("../")[2], 1)
        room = self.size.width - 4
        return span("…" + name[1 - room :] if 1 < room < len(name) else name)

    def text(self, width: int) -> Page:
        key = min(width, _LONGEST_LINE), self.reach
        if self._page is None or self._page[0] != key:
            view = self.view
            self._page = key, Page(view.index, view.doc, view.terms, key[0], view.passage, key[1])
            self._scrolls_to_cursor = True
        return self._page[1]

    def _current(self, page: Page) -> int:
        """The number of the match at the cursor, or of the first one after it."""
        if self._match is not None:
            return self._match
        return bisect_left(page.matches, page.passage_line, key=lambda match: match.line)

    def draw(self, width: int, height: int) -> list[Line]:
        page = self.text(width - 2)
        if not len(page):
            return self.notice(_("This document is empty."))
        cursor = page.passage_line if self._match is None else page.matches[self._match].line
        is_in_view = self._match is not None and 0 <= cursor - self.first_line < height
        if self._scrolls_to_cursor and not is_in_view:
            self.first_line = 0 if cursor < height // 3 else cursor - min(height // 5, 3)
        self._scrolls_to_cursor = False
        lines = super().draw(width, height)
        if self.reach:
            self.position = ""
        if not page.matches:
            return lines
        if 0 <= (y := cursor - self.first_line) < len(lines) and len(page) > height:
            lines[y] = restyled(fit(span("▸", KEY) + lines[y][1:], width), CURSOR)
        number = min(self._current(page), len(page.matches) - 1)
        match = page.matches[number]
        facts = [_("match {n} of {all}", n=page.matches_before + number + 1, all=page.match_count)]
        if not self.reach:
            facts += [_("{field}, position {n}", field=match.field, n=match.word), self.position]
        self.position = " · ".join(filter(None, facts))
        return lines

    def action_match(self, steps: int) -> None:
        page = self.text(self.size.width - 2)
        if not page.matches:
            return
        self._match = (self._current(page) + steps) % len(page.matches)
        match, (index, doc) = page.matches[self._match], (self.view.index, self.view.doc)
        if field_key(match.field) == "text":
            origin, text = index.origin_of(doc), text_of(index.fields_of(doc)[match.field])
            line, anchor = origin.line_at(text, match.start), origin.anchor_at(match.start)
            self._place = replace(self._place, line=line, anchor=anchor)
        self._scrolls_to_cursor = True
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs_file = action in (OPEN.action, COPY.action)
        return self.has_view and not (needs_file and self._place.path is None)

    def action_open_file(self) -> None:
        self.send(OpenPassage(self._place))

    def action_copy_location(self) -> None:
        self.send(CopyLocation(self._place))


def open_reader(doc: MarkedDocument) -> Request:
    reader = Reader()
    reader.show(doc)
    return OpenDialog(Overlay(reader))


def marked_hit(ranking: Ranking, doc: int, inks: Inks) -> MarkedDocument:
    """Any document with a ranking's terms marked. This may wait for a server."""
    ranking.fetch([doc])
    marked = MarkedDocument(ranking.corpus, doc, inks.terms)
    # The passage is found here, in the background, and drawing finds it cached.
    _passage = marked.passage
    return marked


def read_hit(ranking: Ranking, doc: int) -> Request:
    return Work(lambda: marked_hit(ranking, doc, Inks(ranking)), open_reader)
