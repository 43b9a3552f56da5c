"""One term's postings, with positions."""

from textual.binding import Binding

from tui_ir.engine.arrays import index_of
from tui_ir.i18n import N_
from tui_ir.render.palette import FAINT
from tui_ir.render.postings import postings_table
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.pane import TablePane
from tui_ir.tui.reader import open_reader
from tui_ir.tui.requests import Change


class PositionsPane(TablePane[IndexView]):
    """The selected term's postings, each with its positions in context."""

    NAME = N_("Postings")
    HELP = N_("Positions count a field's words from 0, stop words included.")
    BINDINGS = [
        Binding("enter", "open", N_("read"), tooltip=N_("read the document at this position"))
    ]

    def show(self, view: IndexView) -> None:
        super().show(view)
        if term := view.term:
            self.show_items(term.df, index_of(term.docs, view.doc))
        else:
            self.show_items(0, 0)

    def title(self) -> Line:
        if not (term := self.view.term):
            return super().title()
        written = span(" ← " + ", ".join(term.words(8)[1]), FAINT)
        return super().title() + span("  ") + self.view.ink.label(term.label) + written

    def table(self, rows: range, width: int) -> Table:
        assert self.view.term
        return postings_table(self.view.term, rows, self.view.ink, width)

    def moved_to(self, item: int) -> None:
        if term := self.view.term:
            self.send(Change(term=term.label, doc=int(term.docs[item])))

    def action_open(self) -> None:
        if term := self.view.term:
            self.send(open_reader(self.view.marked(int(term.docs[self.cursor or 0]))))
