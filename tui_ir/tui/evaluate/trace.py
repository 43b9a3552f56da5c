"""One topic's ranking, rank by rank, with the working of the chosen measure."""

from tui_ir.i18n import N_, _
from tui_ir.render.palette import FAINT, RULE
from tui_ir.render.passages import caption
from tui_ir.render.table import Table
from tui_ir.render.text import Line, span, width_of
from tui_ir.render.working import equation, four_cells, gain_table, trace_table
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import READ, TablePane
from tui_ir.tui.reader import read_hit
from tui_ir.tui.requests import Change

# These measures need no working: each is read off the four cells, where this part is marked.
_IN_THE_CELLS = {"P": "P", "R": "R", "F1": "F1", "SetP": "P", "SetR": "R", "SetF": "F1"}
_LEAST_ROWS, _MOST_ADDENDS = 5, 16


class TracePane(TablePane[EvaluationView]):
    """The traced topic's hits, each with what it does to the measures."""

    NAME = N_("Trace")
    HELP = N_(
        "Precision and recall after each result; below, the ranking cut at the cursor and the "
        "working of the chosen measure. Choose nDCG to see the gains beside the ideal order's."
    )
    BINDINGS = [READ]
    CURSOR_FOLLOWS_VIEW = True

    def show(self, view: EvaluationView) -> None:
        super().show(view)
        self.show_items(view.trace_length, view.rank - 1)

    def title(self) -> Line:
        topic = self.view.traced
        subject = _("topic {id}: {query}", id=topic.id, query=topic.query)
        return super().title() + span(f" · {subject}", FAINT)

    def table(self, rows: range, width: int) -> Table:
        ranking = self.view.ranking
        docs = ranking.docs[rows.start : rows.stop].tolist()
        ranking.fetch(docs)
        ranks = range(rows.start + 1, rows.stop + 1)
        titles = {
            rank: caption(ranking.corpus, doc, width)
            for rank, doc in zip(ranks, docs, strict=False)
        }
        make_table = gain_table if self.view.traces_gains else trace_table
        return make_table(self.view.outcome, ranks, titles)

    def footing(self, width: int, height: int) -> list[Line]:
        measure, outcome = self.view.traced_measure, self.view.outcome
        if self.view.traces_gains:
            lines = equation(measure, outcome, width, most=0)
            meaning = span(f"{measure.title()} = {_(measure.definition.meaning)}", FAINT)
            lines = [meaning] * (width_of(meaning) <= width) + lines
        else:
            read = _IN_THE_CELLS.get(measure.definition.name, "")
            working = [] if read else self._working(width)
            cells = four_cells(self.view.cut, width, read)
            cells *= "cells" not in self.view.omitted
            lines = working if len(cells + working) + _LEAST_ROWS > height else cells + working
        return [span("─" * (width - 1), RULE), *lines] if lines and height > 6 else []

    def _working(self, width: int) -> list[Line]:
        """The measure's equation, with as many addends as go in two lines."""
        for most in range(_MOST_ADDENDS, 1, -1):
            if (
                len(lines := equation(self.view.traced_measure, self.view.outcome, width, most))
                <= 2
            ):
                return lines
        return equation(self.view.traced_measure, self.view.outcome, width, most=0)

    def empty(self) -> list[Line]:
        return self.notice(_("This topic finds nothing."))

    def moved_to(self, item: int) -> None:
        self.send(Change(examined=self.view.traced.id, rank=item + 1))

    def action_open(self) -> None:
        if self.view.rank <= len(ranking := self.view.ranking):
            self.send(read_hit(ranking, ranking[self.view.rank - 1].doc))
