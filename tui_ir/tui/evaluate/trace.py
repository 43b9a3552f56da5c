"""One topic's ranking, rank by rank, with the working of the chosen measure."""

from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, RULE
from tui_ir.render.passages import caption
from tui_ir.render.results import Inks
from tui_ir.render.text import Line, span, width_of
from tui_ir.render.working import equation, four_cells, gain_depth, gain_table, trace_table
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import READ, ListPane

# What each of these reads in the four cells is marked there, and needs no other working.
_IN_THE_CELLS = {"P": "P", "R": "R", "F1": "F1", "SetP": "P", "SetR": "R", "SetF": "F1"}
_LEAST_ROWS, _MOST_ADDENDS = 5, 16


class TracePane(ListPane):
    TITLE = _("Trace")
    HELP = _(
        "Precision and recall after each result; below, the ranking cut at the cursor and the "
        "working of the chosen measure. Choose nDCG to see the gains beside the ideal order's."
    )
    BINDINGS = [READ]
    heading_height = 1
    view: EvaluationView | None = None

    @property
    def _measure(self) -> Measure:
        assert self.view
        return Measure.parse(self.view.listed_measure)

    @property
    def _shows_gains(self) -> bool:
        return self._measure.definition.name == "nDCG"

    def show(self, view: EvaluationView | None) -> None:
        self.view = view
        if not view:
            self.entitle(span(self.TITLE))
            self.show_items(0, 0)
            return
        subject = _("topic {id}: {query}", id=view.traced.id, query=view.traced.query)
        self.entitle(span(self.TITLE) + span(f" · {subject}", FAINT))
        depth = gain_depth(view.outcome, self._measure.cutoff) if self._shows_gains else None
        self.show_items(depth or len(view.ranking), view.rank - 1)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        ranking = self.view.ranking
        documents = ranking.numbers[visible.start : visible.stop].tolist()
        ranking.fetch(documents)
        ranks = range(visible.start + 1, visible.stop + 1)
        titles = {
            rank: caption(ranking.corpus, document, width)
            for rank, document in zip(ranks, documents, strict=False)
        }
        draw = gain_table if self._shows_gains else trace_table
        return draw(self.view.outcome, ranks, titles).lines(width)

    def footing(self, width: int, height: int) -> list[Line]:
        assert self.view
        measure, outcome = self._measure, self.view.outcome
        if self._shows_gains:
            lines = equation(measure, outcome, width, most=0)
            meaning = span(f"{measure.title()} = {_(measure.definition.meaning)}", FAINT)
            lines = [meaning] * (width_of(meaning) <= width) + lines
        else:
            read = _IN_THE_CELLS.get(measure.definition.name, "")
            working = [] if read else self._working(width)
            cells = four_cells(self.view.cut((self.cursor or 0) + 1), width, read)
            lines = working if len(cells + working) + _LEAST_ROWS > height else cells + working
        return [span("─" * (width - 1), RULE), *lines] if lines and height > 6 else []

    def _working(self, width: int) -> list[Line]:
        """As many addends as go in two lines."""
        assert self.view
        for most in range(_MOST_ADDENDS, 1, -1):
            if len(lines := equation(self._measure, self.view.outcome, width, most)) <= 2:
                return lines
        return equation(self._measure, self.view.outcome, width, most=0)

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
        if self.view and (self.cursor or 0) < len(self.view.ranking):
            ranking = self.view.ranking
            document = ranking[self.cursor or 0].number
            ranking.fetch([document])
            self.explorer.read(document, Inks(ranking).terms)
