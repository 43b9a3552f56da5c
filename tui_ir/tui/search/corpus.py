"""Every document, in corpus order."""

from collections.abc import Sequence

import numpy as np

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, KEY
from tui_ir.render.passages import caption, id_cell
from tui_ir.render.text import Line, restyled, span
from tui_ir.tui.pane import READ, ListPane
from tui_ir.tui.search.view import SearchView


class CorpusPane(ListPane):
    TITLE = _("Corpus")
    HELP = _("• marks the matches. Select any document to see why it was, or was not, retrieved.")
    BINDINGS = [READ]
    view: SearchView | None = None

    def show(self, view: SearchView) -> None:
        self.view = view
        collection = self.explorer.workbench.collection
        place = None if view.document is None else collection.place_of(view.document)
        self.show_items(len(collection), self.cursor if place is None else place)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        collection, ranking = self.explorer.workbench.collection, self.view.results.ranking
        index, numbers = collection.index, collection.browse(visible)
        # Until the next view comes, the last one may be of another source.
        if ranking.corpus is not index:
            return []
        ids = [index.id_of(number) for number in numbers]
        id_width = min(max(map(len, ids), default=0), width // 2)
        if index.roles.get("title") and id_width > 6 and width < 50:
            id_width, ids = 0, [""] * len(ids)
        lines = []
        for number, name, match in zip(numbers, ids, ranking.holds(np.array(numbers)), strict=True):
            line = id_cell(name, id_width) + span("•" if match else " ", KEY)
            text = caption(index, number, width - id_width - 1)
            lines.append(line + (text if match else restyled(text, FAINT)))
        return lines

    def moved(self) -> None:
        for document in self._selected():
            self.explorer.change(document=document)

    def _selected(self) -> Sequence[int]:
        place = self.cursor or 0
        return self.explorer.workbench.collection.browse(range(place, place + 1))

    def action_open(self) -> None:
        self.explorer.fetcher.when_ready(self._read)

    def _read(self) -> None:
        if view := self.view:
            for document in self._selected():
                view.results.ranking.fetch([document])
                self.explorer.read(document, view.inks.terms)
