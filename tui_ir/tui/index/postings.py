"""One term's postings, with positions."""

from textual.binding import Binding

from tui_ir.engine.arrays import index_of
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT
from tui_ir.render.postings import postings_table
from tui_ir.render.text import Line, span
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.pane import ListPane


class PositionsPane(ListPane):
    TITLE = _("Postings")
    HELP = _("Positions count a field's words from 0, stop words included.")
    BINDINGS = [
        Binding("enter", "open", _("read"), tooltip=_("read the document at this position"))
    ]
    heading_height = 1
    view: IndexView | None = None

    def show(self, view: IndexView) -> None:
        self.view, term = view, view.term
        if term is None:
            self.entitle(span(self.TITLE))
            self.show_items(0, 0)
            return
        written = ", ".join(term.words(8)[1])
        self.entitle(
            span(f"{self.TITLE}  ") + view.ink.label(term.label) + span(f" ← {written}", FAINT)
        )
        self.show_items(term.df, index_of(term.documents, view.document))

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view and self.view.term
        return postings_table(self.view.term, visible, self.view.ink, width).lines(width)

    def moved(self) -> None:
        assert self.view and self.view.term
        term = self.view.term
        self.explorer.change(term=term.label, document=int(term.documents[self.cursor or 0]))

    def action_open(self) -> None:
        if self.view and (term := self.view.term):
            self.explorer.read(int(term.documents[self.cursor or 0]), [(term, self.view.ink)])
