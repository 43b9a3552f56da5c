"""The selected document's score, taken apart."""

from tui_ir.i18n import N_, _
from tui_ir.render.explanation import headline, ordered_rows, row_working, share_table
from tui_ir.render.palette import BAD
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.pane import OPEN_POSTINGS, TablePane
from tui_ir.tui.requests import Follow
from tui_ir.tui.search.view import SearchView


class WhyPane(TablePane[SearchView]):
    """Each term's share of the selected score, and the working of one of them."""

    NAME = N_("Why")
    HELP = N_("Query weight × document weight = share; the shares add up to the score.")
    BINDINGS = [OPEN_POSTINGS]

    def show(self, view: SearchView) -> None:
        self.rows = ordered_rows(view.explanation) if view.explanation else []
        super().show(view)
        # Unless the pane has the focus, the working shown is that of the largest share.
        largest = max(range(len(self.rows)), key=lambda n: abs(self.rows[n].share or 0), default=0)
        self.show_items(len(self.rows), self.cursor if self.has_focus else largest)

    def title(self) -> Line:
        explanation = self.view.explanation
        if explanation and (self.rows or explanation.mismatch):
            return span(headline(explanation))
        return super().title()

    def on_blur(self) -> None:
        if self.has_view:
            self.show(self.view)

    def table(self, rows: range, width: int) -> Table:
        return share_table(self.rows[rows.start : rows.stop], self.view.inks)

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view.explanation
        mismatch = self.view.explanation.mismatch
        lines = wrap(span(mismatch, BAD), width)[:2] if mismatch else []
        lines += row_working(row := self.rows[self.cursor or 0], row.steps, width)
        room = max(height - 1 - len(self.rows), (height - 1) // 3)
        return ([[]] * (room > len(lines)) + lines)[:room]

    def empty(self) -> list[Line]:
        if self.view.explanation and self.view.explanation.mismatch:
            return self.notice(self.view.explanation.mismatch)
        return self.notice(_("Select a document to see where its score comes from."))

    def action_open(self) -> None:
        if self.rows:
            label = self.rows[self.cursor or 0].label
            self.send(Follow("index", "positions", term=label, doc=self.view.doc))
