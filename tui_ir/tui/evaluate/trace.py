"""One topic's ranking, rank by rank."""

from textual.binding import Binding

from tui_ir.i18n import _
from tui_ir.render.evaluation import four_cells, trace_table
from tui_ir.render.palette import FAINT, RULE
from tui_ir.render.results import Inks
from tui_ir.render.text import Line, span
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import ListPane


class TracePane(ListPane):
    TITLE = _("Trace")
    HELP = _("Recall and precision after each result; below, the ranking cut at the cursor.")
    BINDINGS = [Binding("enter", "open", _("read"), tooltip=_("read the selected document"))]
    heading_height = 1
    view: EvaluationView | None = None

    def show(self, view: EvaluationView | None) -> None:
        self.view = view
        subject = " · " + _("topic {id}", id=view.traced.id) if view else ""
        self.entitle(span(self.TITLE) + span(subject, FAINT))
        self.show_items(len(view.ranking) if view else 0, view.rank - 1 if view else 0)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        grades = self.view.outcome.truth.qrels[self.view.traced.id]
        ids = [self.view.ranking[rank].id for rank in visible]
        rows = [
            (self.view.cut(rank + 1), id, grades.get(id))
            for rank, id in zip(visible, ids, strict=True)
        ]
        return trace_table(rows, width)

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view
        cells = four_cells(self.view.cut((self.cursor or 0) + 1), width)
        return [span("─" * (width - 1), RULE), *cells] if height > 8 else []

    def empty(self) -> list[Line]:
        return self.message(
            _("This topic finds nothing.") if self.view else _("A trace needs a judged topic.")
        )

    def moved(self) -> None:
        assert self.view
        self.explorer.change(examined=self.view.traced.id, rank=(self.cursor or 0) + 1)

    def action_open(self) -> None:
        self.explorer.fetcher.when_ready(self._read)

    def _read(self) -> None:
        if self.view and self.count:
            ranking = self.view.ranking
            document = ranking[self.cursor or 0].number
            ranking.fetch([document])
            self.explorer.read(document, Inks(ranking).terms)
