"""The term-document matrix, through a window that follows the selected cell."""

from collections.abc import Sequence

from textual.binding import Binding

from tui_ir.engine import Matrix, matrix_of
from tui_ir.i18n import N_, _
from tui_ir.render.blocks import Exhibit
from tui_ir.render.matrix import matrix_caption, matrix_table
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span, width_of
from tui_ir.teaching.steps.layout import around
from tui_ir.tui.counts import ask_count
from tui_ir.tui.index.view import IndexView
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import ListPane
from tui_ir.tui.requests import Change

_NARROWEST_NAME, _WIDEST_NAME, _GAP = 6, 20, 2
_FEW_TERMS = 9


class TermMatrixPane(ListPane[IndexView]):
    """A row for each term and a column for each document, over their norms and scores."""

    NAME = N_("Matrix")
    HELP = N_("Every term's weight in every document. |d| is the length of a document's vector.")
    BINDINGS = [
        Binding("right", "step_document(1)", N_("document"), key_display="←→"),
        Binding("left", "step_document(-1)", show=False),
        Binding("enter", "edit", N_("edit"), tooltip=N_("change this count")),
        letter("d", "switch_weights", N_("counts or weights"), show=True),
    ]
    heading_height = 1
    _terms: Sequence[str]
    _shows_counts = False

    def show(self, view: IndexView) -> None:
        self._terms = view.scope.terms_in_order
        row = self.cursor
        if view.term and not view.scope.index.count_table:
            row = view.scope.inverted_index.terms.place(view.term.label)
        self.item_height = 2 if view.omitted and len(self._terms) <= _FEW_TERMS else 1
        super().show(view)
        self.show_items(len(self._terms), row)

    def _matrix(self, terms: Sequence[str], docs: Sequence[int]) -> Matrix:
        view = self.view
        is_raw = self._shows_counts or not view.system.formula
        return matrix_of(view.scope, view.system, terms, docs, view.scorer, is_raw)

    def title(self) -> Line:
        if "model" in self.view.omitted:
            return super().title()
        return super().title() + span(f" · {matrix_caption(self._matrix([], []))}", FAINT)

    def items(self, visible: range, width: int) -> list[Line]:
        """The margins follow the rows, in the room that `footing` keeps."""
        index, doc = self.view.scope.index, self.view.doc
        terms = [self._terms[row] for row in visible]
        chosen = self._terms[self.cursor or 0], index.id_of(doc)
        omitted = self.view.omitted
        margin = width_of(matrix_table(self._matrix(terms, []), omitted=omitted).lines(None)[0])
        room = max(width - margin, 0)
        # Names are cut if that lets every document in.
        fitting = room // index.size - _GAP
        name_width = min(fitting, _WIDEST_NAME) if fitting >= _NARROWEST_NAME else _WIDEST_NAME
        columns = min(room // (_NARROWEST_NAME + _GAP), index.size)
        while True:
            docs = around(doc, index.size, columns)
            table = matrix_table(self._matrix(terms, docs), chosen, name_width, omitted)
            excess = width_of(table.lines(None)[0]) - width
            if excess <= 0 or columns <= 1:
                break
            columns -= max(excess // (_WIDEST_NAME + _GAP), 1)
        if len(docs) < index.size:
            where = _("document {n:,} of {total:,}", n=doc + 1, total=index.size)
            self.position = " · ".join(filter(None, [where, self.position]))
        heading, *lines = table.lines(width)
        rows = [part for line in lines[: len(terms)] for part in [line, []][: self.item_height]]
        return [heading, *rows, *lines[len(terms) :]]

    def footing(self, width: int, height: int) -> list[Line]:
        omitted = self.view.omitted
        return [[]] * (
            ("norms" not in omitted) + bool(self.view.scorer and "scores" not in omitted)
        )

    def exhibits(self) -> list[Exhibit]:
        return [matrix_table(self._matrix(self._terms, range(self.view.scope.index.size)))]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "edit" or bool(self.has_view and self.view.scope.index.count_table)

    def moved_to(self, item: int) -> None:
        self.send(Change(term=self._terms[item], doc=self.view.doc))

    def action_step_document(self, steps: int) -> None:
        if self.count:
            self.send(
                Change(doc=min(max(self.view.doc + steps, 0), self.view.scope.index.size - 1))
            )

    def action_switch_weights(self) -> None:
        self._shows_counts = not self._shows_counts
        self.redraw()

    def action_edit(self) -> None:
        self.send(ask_count(self.view.workbench, self._terms[self.cursor or 0], self.view.doc))
