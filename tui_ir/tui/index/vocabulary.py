"""Every term, and how its rarity is weighed."""

import numpy as np
from textual.binding import Binding

from tui_ir.engine.analysis import fold
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index import InvertedIndex
from tui_ir.i18n import N_, _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.chart import Chart
from tui_ir.render.palette import FAINT
from tui_ir.render.postings import idf_chart, vocabulary_table
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import Pane, TablePane
from tui_ir.tui.requests import Change, FocusPane, OpenDialog

_ORDERS = (N_("a to z"), N_("commonest"), N_("rarest"))


class VocabularyPane(TablePane[IndexView]):
    """The terms of the index, in the order and under the filter that the user chose."""

    NAME = N_("Vocabulary")
    HELP = N_("df counts a term's documents, and cf all its occurrences.")
    BINDINGS = [
        Binding("enter", "open", N_("posting list"), tooltip=N_("go to this term's postings")),
        letter("r", "sort", N_("sort the vocabulary another way"), show=True),
        letter("f", "filter", N_("list only the terms that hold some letters"), show=True),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._order, self._filter = 0, ""
        self._listed: InvertedIndex | None = None
        self._rows: Array = NOTHING

    def show(self, view: IndexView) -> None:
        super().show(view)
        inverted = view.scope.inverted_index
        if inverted is not self._listed:
            self._list(inverted)
        row = inverted.terms.find(view.term.label) if view.term else None
        places = (self._rows == row).nonzero()[0]
        self.show_items(len(self._rows), int(places[0]) if len(places) else self.cursor)

    def _list(self, inverted: InvertedIndex) -> None:
        rows = (
            inverted.terms.folded.containing(self._filter)
            if self._filter
            else np.arange(len(inverted.terms))
        )
        if self._order:
            df = self.view.scope.collection_df(rows)
            rows = rows[np.argsort(-df if self._order == 1 else df, kind="stable")]
        self._listed, self._rows = inverted, rows

    def title(self) -> Line:
        how = f" “{self._filter}”" * bool(self._filter) + f" · {_(_ORDERS[self._order])}"
        return super().title() + span(how, FAINT)

    def _list_again(self) -> None:
        self._listed = None
        self.show(self.view)
        self.action_jump(0)

    def table(self, rows: range, width: int) -> Table:
        terms = self._rows[rows.start : rows.stop].tolist()
        return vocabulary_table(self.view.scope, terms, self.view.idf)

    def empty(self) -> list[Line]:
        return self.notice(_("No terms to list. Press f to change the filter."))

    def moved_to(self, item: int) -> None:
        self.send(Change(term=self.view.scope.inverted_index.terms[self._rows[item]], doc=None))

    def action_open(self) -> None:
        self.send(FocusPane("positions"))

    def action_sort(self) -> None:
        self._order = (self._order + 1) % len(_ORDERS)
        self._list_again()

    def action_filter(self) -> None:
        def accept(text: str) -> None:
            self._filter = fold(text.strip())
            self._list_again()

        hint = _("Leave it empty to list every term.")
        self.send(OpenDialog(Prompt(_("Terms that hold"), accept, self._filter, hint=hint)))


class IdfPane(Pane[IndexView]):
    """A plot of idf against df, with the query's terms on it."""

    NAME = N_("idf against df")
    HELP = N_(
        "The rarer a term, the more it weighs. ◉ is the selected term; the rest, the query's."
    )

    def title(self) -> Line:
        return super().title() + span(f" · {self.view.idf.show()}", FAINT)

    def _chart(self) -> Chart:
        view = self.view
        terms = [(view.term, view.ink)] if view.term else []
        terms += [(t, own) for t, own in view.asked if not terms or t.label != terms[0][0].label]
        return idf_chart(view.scope, view.idf, terms)

    def draw(self, width: int, height: int) -> list[Line]:
        return self._chart().lines(width - 1, height)

    def exhibits(self) -> list[Exhibit]:
        return [self._chart()]
