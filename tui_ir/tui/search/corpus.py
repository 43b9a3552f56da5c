"""Every document, in corpus order."""

import numpy as np
from textual.binding import Binding

from tui_ir.engine.arrays import contains
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY
from tui_ir.render.passages import caption, id_cell
from tui_ir.render.text import Line, restyled, span
from tui_ir.tui.pane import ListPane
from tui_ir.tui.search.view import SearchView


class CorpusPane(ListPane):
    TITLE = _("Corpus")
    HELP = _("• marks the matches. Select any document to see why it was, or was not, retrieved.")
    BINDINGS = [Binding("enter", "open", _("read"), tooltip=_("read the selected document"))]
    view: SearchView | None = None

    def show(self, view: SearchView) -> None:
        self.view = view
        cursor = self.cursor if view.document is None else view.document
        self.show_items(view.results.searcher.index.size, cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        index, matches = self.view.results.searcher.index, self.view.results.ranking.query.matches
        ids = [index.id_of(number) for number in visible]
        id_width = min(max(map(len, ids)), width // 2)
        if index.roles.get("title") and id_width > 6 and width < 50:
            id_width, ids = 0, [""] * len(ids)
        lines = []
        for number, name, match in zip(
            visible, ids, contains(matches, np.array(visible)), strict=True
        ):
            line = id_cell(name, id_width) + span("•" if match else " ", KEY)
            text = caption(index, number, width - id_width - 1)
            lines.append(line + (text if match else restyled(text, FAINT)))
        return lines

    def moved(self) -> None:
        self.explorer.change(document=self.cursor)

    def action_open(self) -> None:
        if self.view and self.cursor is not None:
            self.explorer.read(self.cursor, self.view.inks.terms)
