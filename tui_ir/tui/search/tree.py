"""The query as a tree of sets."""

from tui_ir.engine.query import HasTerm
from tui_ir.i18n import N_, _
from tui_ir.render.palette import FAINT
from tui_ir.render.query_tree import branches, tree_table
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span
from tui_ir.tui.pane import OPEN_POSTINGS, TablePane
from tui_ir.tui.requests import Follow
from tui_ir.tui.search.view import SearchView


class TreePane(TablePane[SearchView]):
    """The query's clauses, each with the size of its set."""

    NAME = N_("Query tree")
    HELP = N_("How many documents each clause holds, and whether the selected one is among them.")
    BINDINGS = [OPEN_POSTINGS]

    def show(self, view: SearchView) -> None:
        super().show(view)
        query = view.results.ranking.query
        self._rows = branches(query) if query else []
        self.show_items(len(self._rows), self.cursor)

    def title(self) -> Line:
        explanation = self.view.explanation
        subject = " · " + _("document {id}", id=explanation.id) if explanation else ""
        return super().title() + span(subject, FAINT)

    def table(self, rows: range, width: int) -> Table:
        return tree_table(self._rows[rows.start : rows.stop], self.view.inks, self.view.doc)

    def empty(self) -> list[Line]:
        return self.notice(_("A query's clauses show here, each with the size of its set."))

    def action_open(self) -> None:
        clause = self._rows[self.cursor or 0][1] if self._rows else None
        if isinstance(clause, HasTerm) and clause.label in self.view.inks:
            self.send(Follow("index", "positions", term=clause.label, doc=None))
