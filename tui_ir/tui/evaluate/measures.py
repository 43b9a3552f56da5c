"""Systems against measures."""

from functools import partial

from textual.binding import Binding

from tui_ir.engine.system import System
from tui_ir.i18n import _
from tui_ir.render.comparison import caution_lines, test_table, verdict_lines
from tui_ir.render.evaluation import measure_table
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, span
from tui_ir.render.working import arithmetic_blocks
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.pane import ListPane


class MeasuresPane(ListPane):
    TITLE = _("Measures")
    HELP = _(
        "The first row is the current system and the second the baseline. * is p < 0.05 in both "
        "paired tests, with Holm's correction. Judged@10 is the share of the top 10 with a grade."
    )
    BINDINGS = [
        Binding("enter", "open", _("arithmetic"), tooltip=_("show how this value comes about")),
        Binding(
            "left", "sideways(-1)", _("measure"), key_display="←→", tooltip=_("choose a measure")
        ),
        Binding("right", "sideways(1)", show=False),
        Binding("y", "use", _("use"), tooltip=_("make this the current system")),
        Binding("b", "baseline", _("baseline"), tooltip=_("test the others against this system")),
        Binding("x,delete", "drop", _("drop"), tooltip=_("stop comparing with this system")),
    ]
    heading_height = 1
    view: EvaluationView | None = None

    @property
    def column(self) -> int:
        assert self.view
        return list(map(str, self.view.reports[0].measures)).index(self.view.measure)

    def show(self, view: EvaluationView | None) -> None:
        self.view = view
        self.entitle(span(self.TITLE) + span(view.subject if view else "", FAINT))
        self.show_items(len(view.reports) if view else 0, self.cursor)

    def items(self, visible: range, width: int) -> list[Line]:
        assert self.view
        chosen = ((self.cursor or 0) if self.has_focus else -1, self.column)
        tests = [] if self.view.examined else self.view.tests
        heading, *rows = measure_table(self.view.reports, chosen, tests).lines(width)
        return [heading, *rows[visible.start : visible.stop]]

    def footing(self, width: int, height: int) -> list[Line]:
        """The tests in full if there is room, since the rows drop their p-values first."""
        assert self.view
        if not (tests := self.view.tests):
            return []
        whole = [[], *test_table(tests).lines(width), *verdict_lines(tests, width)]
        room = height - self.heading_height - self.count
        if len(whole) <= room and not self.view.examined:
            return whole
        return caution_lines(tests, width)[: max(room, 0)]

    def empty(self) -> list[Line]:
        return self.message(_("Measures need judged topics."))

    def action_sideways(self, steps: int) -> None:
        if self.view:
            measures = self.view.reports[0].measures
            self.explorer.change(measure=str(measures[(self.column + steps) % len(measures)]))

    def action_open(self) -> None:
        if self.view:
            report = self.view.reports[self.cursor or 0]
            measure = report.measures[self.column]
            lines = partial(arithmetic_blocks, measure, report.outcome)
            self.explorer.show_sheet(f"{report.titles[str(measure)]} · {report.name}", lines)

    def action_use(self) -> None:
        if self.view and isinstance(system := self.view.systems[self.cursor or 0], System):
            self.cursor = 0
            self.explorer.change(system=system)

    def action_baseline(self) -> None:
        if self.view and self.cursor:
            system, self.cursor = self.view.systems[self.cursor], 1
            kept = self.explorer.workbench.state.compared
            self.explorer.change(compared=tuple(dict.fromkeys((system, *kept))))

    def action_drop(self) -> None:
        workbench = self.explorer.workbench
        if (
            self.view
            and (system := self.view.systems[self.cursor or 0]) in workbench.state.compared
        ):
            workbench.compare(system)
            self.explorer.update()
