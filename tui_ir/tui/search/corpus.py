"""Every document, in corpus order."""

import numpy as np

from tui_ir.i18n import N_, _
from tui_ir.render.palette import FAINT, KEY
from tui_ir.render.passages import caption, id_cell, summary
from tui_ir.render.text import Line, restyled, span
from tui_ir.tui.pane import READ, ListPane
from tui_ir.tui.reader import read_hit
from tui_ir.tui.requests import SelectDocument
from tui_ir.tui.search.view import SearchView

_FEW = 8


class CorpusPane(ListPane[SearchView]):
    """The whole collection, with the matches marked."""

    NAME = N_("Corpus")
    HELP = N_("• marks the matches. Select any document to see why it was, or was not, retrieved.")
    BINDINGS = [READ]
    CURSOR_FOLLOWS_VIEW = True
    heading_height = 1

    def show(self, view: SearchView) -> None:
        super().show(view)
        is_slide = bool(view.state.omitted)
        self.item_height = 2 if is_slide and len(view.collection) <= _FEW else 1
        cursor = None if is_slide and view.state.doc is None else view.corpus_place
        self.show_items(len(view.collection), cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        collection, ranking = self.view.collection, self.view.results.ranking
        index, docs = collection.index, collection.browse(visible)
        ids = [index.id_of(doc) for doc in docs]
        id_width = min(max(map(len, [*ids, _("id")])), width // 2)
        if index.roles.get("title") and id_width > 6 and width < 50:
            id_width, ids = 0, [""] * len(ids)
        is_slide = bool(self.view.state.omitted)
        gap = 3 if is_slide else 1
        lines = [span(_("id").rjust(id_width)[:id_width] + " " * gap + _("document"), FAINT)]
        for doc, name, match in zip(docs, ids, ranking.holds(np.array(docs)), strict=True):
            line = id_cell(name, id_width) + span(("•" if match else " ").center(gap), KEY)
            room = width - id_width - gap
            if is_slide:
                title, body = summary(index, doc, self.view.inks.terms, (room, room))
                lines += [line + (title or body), []][: self.item_height]
            else:
                text = caption(index, doc, room)
                lines.append(line + (text if match else restyled(text, FAINT)))
        return lines

    def moved_to(self, item: int) -> None:
        browse = self.view.collection.browse
        self.send(SelectDocument(lambda: next(iter(browse(range(item, item + 1))), None)))

    def action_open(self) -> None:
        for doc in self.view.collection.browse(range(self.cursor or 0, (self.cursor or 0) + 1)):
            self.send(read_hit(self.view.results.ranking, doc))
