"""Documents as vectors."""

from textual.binding import Binding

from tui_ir.engine.scoring.document_vector import Vector
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT
from tui_ir.render.passages import id_cell
from tui_ir.render.postings import heaviest_terms, vector_table
from tui_ir.render.text import Line, span
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.pane import OPEN_POSTINGS, READ, ListPane


class DocumentsPane(ListPane):
    TITLE = _("Heaviest terms")
    HELP = _("Each document's three heaviest terms, as the current model weighs them.")
    BINDINGS = [
        READ,
        Binding("s", "similar", _("similar"), tooltip=_("find documents like the selected one")),
    ]
    view: IndexView | None = None

    def show(self, view: IndexView) -> None:
        self.view = view
        self.show_items(view.scope.index.size, view.document)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        scope = self.view.scope
        ids = [scope.index.id_of(number) for number in visible]
        id_width = min(max(map(len, ids)), width // 3)
        return [
            id_cell(name, id_width)
            + span("  ")
            + heaviest_terms(scope, self.view.vector(number), width - id_width - 2)
            for number, name in zip(visible, ids, strict=True)
        ]

    def moved(self) -> None:
        self.explorer.change(document=self.cursor)

    def action_open(self) -> None:
        if view := self.view:
            self.explorer.read(view.document, [(view.term, view.ink)] if view.term else [])

    async def action_similar(self) -> None:
        await self.explorer.go("search", 1, like=self.cursor, document=None)


class VectorPane(ListPane):
    TITLE = _("Vector")
    HELP = _("The selected document's weights. Every other term of the vocabulary weighs 0.")
    BINDINGS = [OPEN_POSTINGS]
    heading_height = 1
    view: IndexView | None = None
    _vector: Vector

    def show(self, view: IndexView) -> None:
        same = self.view is not None and self.view.document == view.document
        self.view, self._vector = view, view.vector(view.document)
        used, known = len(self._vector.terms), len(view.scope.matrix.terms)
        size = " · " + _("{n:,} of {total:,} terms", n=used, total=known)
        title = _("Vector of {id}", id=view.scope.index.id_of(view.document))
        self.entitle(span(title) + span(size, FAINT))
        self.show_items(len(self._vector.terms), self.cursor if same else 0)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        return vector_table(self.view.scope, self._vector, visible).lines(width)

    def empty(self) -> list[Line]:
        return self.message(_("This document has no terms."))

    async def action_open(self) -> None:
        if self.view and self.count:
            label = self.view.scope.matrix.terms[self._vector.terms[self.cursor or 0]]
            await self.explorer.go("index", 1, term=label, document=self.view.document)
