"""The selected document's score, taken apart."""

from tui_ir.engine.scoring.explanation import Row
from tui_ir.i18n import _
from tui_ir.render.explanation import (
    full_explanation,
    headline,
    ordered_rows,
    share_table,
    working_lines,
)
from tui_ir.render.palette import BAD
from tui_ir.render.text import Line, span, wrap
from tui_ir.tui.pane import OPEN_POSTINGS, ListPane
from tui_ir.tui.search.view import SearchView


class WhyPane(ListPane):
    TITLE = _("Why")
    HELP = _("Query weight × document weight = share; the shares add up to the score.")
    BINDINGS = [OPEN_POSTINGS]
    heading_height = 1
    view: SearchView | None = None

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def show(self, view: SearchView) -> None:
        self.view, explanation = view, view.explanation
        self.rows = ordered_rows(explanation) if explanation else []
        self.entitle(
            span(
                headline(explanation)
                if explanation and (self.rows or explanation.mismatch)
                else self.TITLE
            )
        )
        # Unless the user is here, the working shown is that of the largest share.
        largest = max(range(len(self.rows)), key=lambda n: abs(self.rows[n].share or 0), default=0)
        self.show_items(len(self.rows), self.cursor if self.has_focus else largest)

    def on_blur(self) -> None:
        if self.view:
            self.show(self.view)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        return share_table(self.rows[visible.start : visible.stop], self.view.inks).lines(width)

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view and self.view.explanation
        mismatch = self.view.explanation.mismatch
        lines = wrap(span(mismatch, BAD), width)[:2] if mismatch else []
        lines += working_lines(self.rows[self.cursor or 0].steps, width)
        room = max(height - 1 - len(self.rows), (height - 1) // 3)
        return ([[]] * (room > len(lines)) + lines)[:room]

    def empty(self) -> list[Line]:
        if self.view and self.view.explanation and self.view.explanation.mismatch:
            return self.message(self.view.explanation.mismatch)
        return self.message(_("Select a document to see where its score comes from."))

    async def action_open(self) -> None:
        if self.view and self.rows:
            label = self.rows[self.cursor or 0].label
            await self.explorer.go("index", 1, term=label, document=self.view.document)

    def show_in_full(self) -> None:
        if (view := self.view) and (explanation := view.explanation):
            self.explorer.show_sheet(
                headline(explanation), lambda width: full_explanation(explanation, view.inks, width)
            )
