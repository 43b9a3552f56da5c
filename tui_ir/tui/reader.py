"""A whole document, with the query's terms marked."""

from dataclasses import dataclass

from textual.binding import Binding

from tui_ir.engine import AnyTerm, Documents, Ranking
from tui_ir.i18n import N_, _
from tui_ir.render.palette import CURSOR, KEY, Ink
from tui_ir.render.passages import Page
from tui_ir.render.results import Inks
from tui_ir.render.text import Line, fit, restyled, span
from tui_ir.tui.dialogs import Overlay
from tui_ir.tui.pane import TextPane
from tui_ir.tui.requests import OpenDialog, Request, Work

# Longer lines are hard to read.
_LONGEST_LINE = 110


@dataclass(frozen=True)
class MarkedDocument:
    """The reader's view: a document whose text is at hand, and the terms to mark in it."""

    index: Documents
    doc: int
    terms: list[tuple[AnyTerm, Ink]]
    from_top: bool = False
    """Whether it opens at its top rather than at its first match."""


class Reader(TextPane[MarkedDocument]):
    """One document, with keys that go from match to match."""

    NAME = N_("Document")
    HELP = N_("The whole document, opened at its first match.")
    BINDINGS = [
        Binding("n", "match(1)", N_("next match")),
        Binding("N", "match(-1)", N_("previous match"), False),
    ]

    def show(self, view: MarkedDocument) -> None:
        super().show(view)
        self._page: tuple[int, Page] | None = None
        self._match = self.first_line = 0
        self._scrolls_to_match, self._has_seen_match = not view.from_top, True

    def title(self) -> Line:
        return span(_("Document {id}", id=self.view.index.id_of(self.view.doc)))

    def text(self, width: int) -> Page:
        if self._page is None or self._page[0] != width:
            view = self.view
            self._page = width, Page(view.index, view.doc, view.terms, min(width, _LONGEST_LINE))
        return self._page[1]

    def draw(self, width: int, height: int) -> list[Line]:
        page = self.text(width - 2)
        if not len(page):
            return self.notice(_("This document is empty."))
        if not page.matches:
            return super().draw(width, height)
        self._match %= len(page.matches)
        row, field, position = page.matches[self._match]
        if self._scrolls_to_match and not self.first_line <= row < self.first_line + height:
            self.first_line = row - height // 3
        self._scrolls_to_match = False
        self._has_seen_match = self._match > 0 or row < self.first_line + height
        lines = super().draw(width, height)
        if 0 <= (y := row - self.first_line) < len(lines) and len(page) > height:
            lines[y] = restyled(fit(span("▸", KEY) + lines[y][1:], width), CURSOR)
        where = _("match {n} of {all}", n=self._match + 1, all=len(page.matches))
        word = _("{field}, position {n}", field=field, n=position)
        self.position = " · ".join(filter(None, (where, word, self.position)))
        return lines

    def action_match(self, steps: int) -> None:
        # From the top of a document, the next match may be the first, still out of view.
        self._match += steps * self._has_seen_match
        self._scrolls_to_match = True
        self.redraw()


def open_reader(doc: MarkedDocument) -> Request:
    reader = Reader()
    reader.show(doc)
    return OpenDialog(Overlay(reader))


def read_hit(ranking: Ranking, doc: int) -> Request:
    """Open any document with a ranking's terms marked, once it has been fetched."""

    def fetch() -> MarkedDocument:
        ranking.fetch([doc])
        ranking.corpus.fields_of(doc)
        return MarkedDocument(ranking.corpus, doc, Inks(ranking).terms)

    return Work(fetch, open_reader)
