"""All the judged documents of the query's topic, retrieved or not."""

from tui_ir.i18n import N_, _
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.passages import caption
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, span
from tui_ir.tui.pane import READ, TablePane
from tui_ir.tui.reader import read_hit
from tui_ir.tui.requests import Change
from tui_ir.tui.search.view import SearchView


class JudgedPane(TablePane[SearchView]):
    """The topic's judged documents, with their grades and ranks."""

    NAME = N_("Judged")
    HELP = N_(
        "The topic's judged documents, best grade first, each with its rank; – is not retrieved."
    )
    BINDINGS = [READ]

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._ids: list[str] = []

    def show(self, view: SearchView) -> None:
        super().show(view)
        grades = view.grades.grades if view.grades else {}
        # Regrading must not reshuffle the list under the cursor.
        if not (self.has_focus and set(self._ids) == grades.keys()):
            self._ids = sorted(grades, key=lambda id: (-grades[id], view.ranks[id] or 1 << 32))
        selected = view.explanation.id if view.explanation else None
        self.show_items(
            len(self._ids), self._ids.index(selected) if selected in self._ids else None
        )

    def table(self, rows: range, width: int) -> Table:
        marks = self.view.grade_marks or {}
        index, cells = self.view.results.searcher.index, list[list[Entry]]()
        for id in self._ids[rows.start : rows.stop]:
            doc = index.find(id)
            text = (
                span(_("{id} is missing", id=id), BAD)
                if doc is None
                else caption(index, doc, width - 8)
            )
            assert self.view.grades
            grade = Cell(self.view.grades.grades[id], drawn=marks[id])
            cells.append([grade, Cell(self.view.ranks[id] or None, FAINT), Cell.of_text(text)])
        columns = [Column(_("grade")), Column(_("rank"), short="#")]
        return Table([*columns, Column(_("document"), text=True, least=4)], cells)

    def empty(self) -> list[Line]:
        return self.notice(
            _("Nothing is judged for this query. 0 to 3 grades the selected result.")
        )

    @property
    def doc(self) -> int | None:
        """The document under the cursor, unless the collection lacks it."""
        if self.cursor is None or not self.count:
            return None
        return self.view.collection.index.find(self._ids[self.cursor])

    def moved_to(self, item: int) -> None:
        if self.doc is not None:
            self.send(Change(doc=self.doc))

    def action_open(self) -> None:
        if self.doc is not None:
            self.send(read_hit(self.view.results.ranking, self.doc))
