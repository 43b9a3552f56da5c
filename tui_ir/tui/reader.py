"""A whole document, with the query's terms marked."""

from textual.binding import Binding

from tui_ir.engine.protocol import AnyTerm, Documents
from tui_ir.i18n import _
from tui_ir.render.palette import CURSOR, KEY, Ink
from tui_ir.render.passages import Page
from tui_ir.render.text import Line, fit, restyled, span
from tui_ir.tui.pane import TextPane

# Longer lines are hard to read.
_MEASURE = 110


class Reader(TextPane):
    TITLE = _("Document")
    HELP = _("The whole document, opened at its first match.")
    BINDINGS = [
        Binding("n", "match(1)", _("next match")),
        Binding("N", "match(-1)", _("previous match"), False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Documents, int, list[tuple[AnyTerm, Ink]]] | None = None
        self._page: tuple[int, Page] | None = None
        self._match = 0
        self._follow = self._in_view = True

    def read(
        self,
        index: Documents,
        document: int,
        terms: list[tuple[AnyTerm, Ink]],
        from_top: bool = False,
    ) -> "Reader":
        self._shown, self._page = (index, document, terms), None
        self._match, self._follow, self.first = 0, not from_top, 0
        self.entitle(span(_("Document {id}", id=index.id_of(document))))
        self.redraw()
        return self

    def clear(self) -> None:
        self._shown = None
        self.entitle(span(self.TITLE))
        self.redraw()

    def text(self, width: int) -> list[Line] | Page:
        if self._shown is None:
            return []
        if self._page is None or self._page[0] != width:
            self._page = width, Page(*self._shown, min(width, _MEASURE))
        return self._page[1]

    def draw(self, width: int, height: int) -> list[Line]:
        page = self.text(width - 2)
        if not isinstance(page, Page) or not len(page):
            return self.message(_("This document is empty.")) if self._shown else []
        if not page.matches:
            return super().draw(width, height)
        self._match %= len(page.matches)
        row, field, place = page.matches[self._match]
        if self._follow and not self.first <= row < self.first + height:
            self.first = row - height // 3
        self._follow = False
        self._in_view = self._match > 0 or row < self.first + height
        lines = super().draw(width, height)
        if 0 <= (y := row - self.first) < len(lines) and len(page) > height:
            lines[y] = restyled(fit(span("▸", KEY) + lines[y][1:], width), CURSOR)
        where = _("match {n} of {all}", n=self._match + 1, all=len(page.matches))
        word = _("{field}, position {n}", field=field, n=place)
        self.position = " · ".join(filter(None, (where, word, self.position)))
        return lines

    def action_match(self, steps: int) -> None:
        # From the top of a document, the next match may be the first, still out of view.
        self._match, self._follow = self._match + steps * self._in_view, True
        self.redraw()
