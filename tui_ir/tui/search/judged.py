"""All the judged documents of the query's topic, retrieved or not."""

from tui_ir.i18n import _
from tui_ir.render.palette import BAD, FAINT
from tui_ir.render.passages import caption
from tui_ir.render.text import Line, span
from tui_ir.tui.pane import READ, ListPane
from tui_ir.tui.search.view import SearchView


class JudgedPane(ListPane):
    TITLE = _("Judged")
    HELP = _(
        "The topic's judged documents, best grade first, each with its rank; – is not retrieved."
    )
    BINDINGS = [READ]
    view: SearchView | None = None

    def __init__(self) -> None:
        super().__init__()
        self._ids: list[str] = []

    def show(self, view: SearchView) -> None:
        self.view = view
        grades = view.grades.grades if view.grades else {}
        # Regrading must not reshuffle the list under the cursor.
        if not (self.has_focus and set(self._ids) == grades.keys()):
            self._ids = sorted(grades, key=lambda id: (-grades[id], view.ranks[id] or 1 << 32))
        selected = view.explanation.id if view.explanation else None
        self.show_items(
            len(self._ids), self._ids.index(selected) if selected in self._ids else None
        )

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view and self.view.marks
        index, lines = self.view.results.searcher.index, []
        for id in self._ids[visible.start : visible.stop]:
            number = index.find(id)
            text = (
                span(_("{id} is missing", id=id), BAD)
                if number is None
                else caption(index, number, width - 8)
            )
            lines.append(
                self.view.marks[id] + span(f"{self.view.ranks[id] or '–':>4} ", FAINT) + text
            )
        return lines

    def empty(self) -> list[Line]:
        return self.message(
            _("Nothing is judged for this query. 0 to 3 grades the selected result.")
        )

    def moved(self) -> None:
        assert self.view
        number = self.view.results.searcher.index.find(self._ids[self.cursor or 0])
        if number is not None:
            self.explorer.change(document=number)

    def action_open(self) -> None:
        if self.view and self.view.document is not None:
            self.explorer.read(self.view.document, self.view.inks.terms)
