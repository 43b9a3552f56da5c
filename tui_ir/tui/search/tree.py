"""The query as a tree of sets."""

from tui_ir.engine.query.clauses import Clause, HasTerm
from tui_ir.errors import NeedsLocalIndex
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT
from tui_ir.render.query_tree import branches, tree_table
from tui_ir.render.text import Line, span
from tui_ir.tui.pane import OPEN_POSTINGS, ListPane
from tui_ir.tui.search.view import SearchView


class TreePane(ListPane):
    TITLE = _("Query tree")
    HELP = _("How many documents each clause holds, and whether the selected one is among them.")
    BINDINGS = [OPEN_POSTINGS]
    heading_height = 1
    view: SearchView | None = None

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[str, Clause]] = []

    def show(self, view: SearchView) -> None:
        query = view.results.ranking.query
        self.view, self._rows = view, branches(query) if query else []
        subject = " · " + _("document {id}", id=view.explanation.id) if view.explanation else ""
        self.entitle(span(self.TITLE) + span(subject, FAINT))
        self.show_items(len(self._rows), self.cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        return tree_table(
            self._rows[visible.start : visible.stop], self.view.inks, self.view.document
        ).lines(width)

    def empty(self) -> list[Line]:
        if self.view and self.view.results.ranking.query is None:
            return self.message(str(NeedsLocalIndex(self.TITLE)))
        return self.message(_("A query's clauses show here, each with the size of its set."))

    async def action_open(self) -> None:
        clause = self._rows[self.cursor or 0][1] if self._rows else None
        if isinstance(clause, HasTerm) and self.view and clause.label in self.view.inks:
            await self.explorer.go("index", 1, term=clause.label, document=None)
