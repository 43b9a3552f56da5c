"""Documents as vectors."""

from tui_ir.engine.scoring import Vector
from tui_ir.i18n import N_, _
from tui_ir.render.palette import FAINT
from tui_ir.render.passages import id_cell
from tui_ir.render.postings import heaviest_terms, vector_table
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import OPEN_POSTINGS, READ, ListPane, TablePane
from tui_ir.tui.reader import open_reader
from tui_ir.tui.requests import Change, Follow


class DocumentsPane(ListPane[IndexView]):
    """Every document, with its heaviest terms."""

    NAME = N_("Heaviest terms")
    HELP = N_("Each document's three heaviest terms, as the current model weighs them.")
    heading_height = 1
    BINDINGS = [
        READ,
        letter("s", "similar", N_("find documents like the selected one"), show=True),
    ]

    def show(self, view: IndexView) -> None:
        super().show(view)
        self.show_items(view.scope.index.size, view.doc)

    def items(self, visible: range, width: int) -> list[Line]:
        scope = self.view.scope
        ids = [scope.index.id_of(doc) for doc in visible]
        id_width = min(max(2, *map(len, ids)), width // 3)
        heading = span(_("id").rjust(id_width) + "  " + _("terms, with their weights"), FAINT)
        return [heading] + [
            id_cell(name, id_width)
            + span("  ")
            + heaviest_terms(scope, self.view.vector(doc), width - id_width - 2)
            for doc, name in zip(visible, ids, strict=True)
        ]

    def moved_to(self, item: int) -> None:
        self.send(Change(doc=item))

    def action_open(self) -> None:
        self.send(open_reader(self.view.marked(self.view.doc)))

    def action_similar(self) -> None:
        self.send(Follow("search", "results", like=self.view.doc, doc=None))


class VectorPane(TablePane[IndexView]):
    """The selected document's terms, each with its weight."""

    NAME = N_("Vector")
    HELP = N_("The selected document's weights. Every other term of the vocabulary weighs 0.")
    BINDINGS = [OPEN_POSTINGS]
    _vector: Vector

    def show(self, view: IndexView) -> None:
        is_same = self.has_view and self.view.doc == view.doc
        self._vector = view.vector(view.doc)
        super().show(view)
        self.show_items(len(self._vector.terms), self.cursor if is_same else 0)

    def title(self) -> Line:
        scope = self.view.scope
        size = _(
            "{n:,} of {total:,} terms",
            n=len(self._vector.terms),
            total=len(scope.inverted_index.terms),
        )
        title = _("Vector of {id}", id=scope.index.id_of(self.view.doc))
        has_room = len(title) + len(size) + 7 <= self.size.width
        return span(title) + span(f" · {size}", FAINT) * has_room

    def table(self, rows: range, width: int) -> Table:
        return vector_table(self.view.scope, self._vector, rows)

    def empty(self) -> list[Line]:
        return self.notice(_("This document has no terms."))

    def action_open(self) -> None:
        if self.count:
            label = self.view.scope.inverted_index.terms[self._vector.terms[self.cursor or 0]]
            self.send(Follow("index", "positions", term=label, doc=self.view.doc))
