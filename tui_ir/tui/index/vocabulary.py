"""Every term, and how its rarity is weighed."""

import numpy as np
from textual.binding import Binding

from tui_ir.engine.analysis.words import fold
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index.inverted_index import InvertedIndex
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT
from tui_ir.render.postings import idf_chart, vocabulary_table
from tui_ir.render.text import Line, span
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.pane import ListPane, Pane

_ORDERS = (_("a to z"), _("commonest"), _("rarest"))


class VocabularyPane(ListPane):
    TITLE = _("Vocabulary")
    HELP = _("df counts a term's documents, and cf all its occurrences.")
    BINDINGS = [
        Binding("enter", "open", _("posting list"), tooltip=_("go to this term's postings")),
        Binding("s", "sort", _("sort"), tooltip=_("sort the vocabulary another way")),
        Binding(
            "f", "filter", _("filter"), tooltip=_("list only the terms that hold some letters")
        ),
    ]
    heading_height = 1
    view: IndexView | None = None

    def __init__(self) -> None:
        super().__init__()
        self._order, self._filter = 0, ""
        self._listed: InvertedIndex | None = None
        self._rows: Array = NOTHING

    def show(self, view: IndexView) -> None:
        self.view, matrix = view, view.scope.matrix
        if matrix is not self._listed:
            self._list(matrix)
        row = matrix.terms.find(view.term.label) if view.term else None
        places = (self._rows == row).nonzero()[0]
        self.show_items(len(self._rows), int(places[0]) if len(places) else self.cursor)

    def _list(self, matrix: InvertedIndex) -> None:
        rows = (
            matrix.terms.containing(self._filter) if self._filter else np.arange(len(matrix.terms))
        )
        if self._order:
            df = matrix.df[rows]
            rows = rows[np.argsort(-df if self._order == 1 else df, kind="stable")]
        self._listed, self._rows = matrix, rows
        how = f" “{self._filter}”" * bool(self._filter) + f" · {_ORDERS[self._order]}"
        self.entitle(span(self.TITLE) + span(how, FAINT))

    def _relist(self) -> None:
        if self.view:
            self._list(self.view.scope.matrix)
            self.show_items(len(self._rows), 0)
            self.action_jump(0)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        rows = self._rows[visible.start : visible.stop].tolist()
        return vocabulary_table(self.view.scope, rows, self.view.idf).lines(width)

    def empty(self) -> list[Line]:
        return self.message(_("No terms to list. Press f to change the filter."))

    def moved(self) -> None:
        assert self._listed
        self.explorer.change(term=self._listed.terms[self._rows[self.cursor or 0]], document=None)

    def action_open(self) -> None:
        self.explorer.tab.step(1)

    def action_sort(self) -> None:
        self._order = (self._order + 1) % len(_ORDERS)
        self._relist()

    def action_filter(self) -> None:
        def accept(text: str) -> None:
            self._filter = fold(text.strip())
            self._relist()

        hint = _("Leave it empty to list every term.")
        self.app.push_screen(Prompt(_("Terms that hold"), accept, self._filter, hint=hint))


class IdfPane(Pane):
    TITLE = _("idf against df")
    HELP = _("The rarer a term, the more it weighs. ◉ is the selected term; the rest, the query's.")
    view: IndexView | None = None

    def show(self, view: IndexView) -> None:
        self.view = view
        self.entitle(span(self.TITLE) + span(f" · {view.idf.show()}", FAINT))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (view := self.view):
            return []
        terms = [(view.term, view.ink)] if view.term else []
        terms += [(t, own) for t, own in view.asked if not terms or t.label != terms[0][0].label]
        return idf_chart(view.scope, view.idf, terms).lines(width - 1, height)
