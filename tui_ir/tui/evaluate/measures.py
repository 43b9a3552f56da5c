"""Systems against measures."""

from functools import partial

from textual.binding import Binding

from tui_ir.engine import System
from tui_ir.i18n import N_
from tui_ir.render.blocks import Exhibit
from tui_ir.render.comparison import caution_lines, test_table, verdict_lines
from tui_ir.render.evaluation import measure_table
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span
from tui_ir.render.working import arithmetic_blocks
from tui_ir.tui.dialogs import open_sheet
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.keys import letter
from tui_ir.tui.pane import ListPane
from tui_ir.tui.requests import Change


class MeasuresPane(ListPane[EvaluationView]):
    """A row of measures for each system, and their tests against the baseline."""

    NAME = N_("Measures")
    HELP = N_(
        "The first row is the current system and the second the baseline. * is p < 0.05 in both "
        "paired tests, with Holm's correction. Judged@10 is the share of the top 10 with a grade."
    )
    BINDINGS = [
        Binding("enter", "open", N_("arithmetic"), tooltip=N_("show how this value comes about")),
        Binding(
            "left", "sideways(-1)", N_("measure"), key_display="←→", tooltip=N_("choose a measure")
        ),
        Binding("right", "sideways(1)", show=False),
        letter("C", "use", N_("make this the current system"), show=True),
        letter("B", "baseline", N_("test the others against this system"), show=True),
        Binding(
            "delete,backspace", "drop", N_("remove"), tooltip=N_("stop comparing with this system")
        ),
    ]
    heading_height = 1

    @property
    def column(self) -> int:
        return list(map(str, self.view.reports[0].measures)).index(self.view.measure)

    def show(self, view: EvaluationView) -> None:
        super().show(view)
        self.show_items(len(view.reports), self.cursor)

    def title(self) -> Line:
        return super().title() + span(self.view.subject, FAINT)

    def items(self, visible: range, width: int) -> list[Line]:
        chosen = ((self.cursor or 0) if self.has_focus else -1, self.column)
        tests = [] if self.view.examined else self.view.tests
        heading, *rows = measure_table(self.view.reports, chosen, tests).lines(width)
        return [heading, *rows[visible.start : visible.stop]]

    def exhibits(self) -> list[Exhibit]:
        tests = [] if self.view.examined else self.view.tests
        return [measure_table(self.view.reports), *([test_table(tests)] if tests else [])]

    def footing(self, width: int, height: int) -> list[Line]:
        """The tests in full if there is room, since the rows drop their p-values first."""
        if not (tests := self.view.tests):
            return []
        whole = [[], *test_table(tests).lines(width), *verdict_lines(tests, width)]
        room = height - self.heading_height - self.count
        if len(whole) <= room and not self.view.examined:
            return whole
        return caution_lines(tests, width)[: max(room, 0)]

    def action_sideways(self, steps: int) -> None:
        measures = self.view.reports[0].measures
        self.send(Change(measure=str(measures[(self.column + steps) % len(measures)])))

    def action_open(self) -> None:
        report = self.view.reports[self.cursor or 0]
        measure = report.measures[self.column]
        lines = partial(arithmetic_blocks, measure, report.outcome)
        self.send(open_sheet(f"{report.titles[str(measure)]} · {report.name}", lines))

    def action_use(self) -> None:
        if isinstance(system := self.view.systems[self.cursor or 0], System):
            self.cursor = 0
            self.send(Change(system=system))

    def action_baseline(self) -> None:
        if self.cursor:
            system, self.cursor = self.view.systems[self.cursor], 1
            self.send(Change(compared=tuple(dict.fromkeys((system, *self.view.compared)))))

    def action_drop(self) -> None:
        dropped = self.view.systems[self.cursor or 0]
        self.send(Change(compared=tuple(s for s in self.view.compared if s != dropped)))
