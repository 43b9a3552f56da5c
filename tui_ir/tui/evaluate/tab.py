"""Measures and curves of several systems, for one topic or the mean."""

from collections.abc import Sequence
from functools import partial

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.comparison import caution_lines
from tui_ir.render.text import paragraphs
from tui_ir.tui.evaluate import experiments
from tui_ir.tui.evaluate.curves import PrecisionAtKPane, PrecisionRecallPane
from tui_ir.tui.evaluate.exercise import ask_exercise
from tui_ir.tui.evaluate.measures import MeasuresPane
from tui_ir.tui.evaluate.topics import TopicsPane
from tui_ir.tui.evaluate.trace import TracePane
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.saving import plot_name
from tui_ir.tui.tab import NARROW, SHORT, WIDE, Plan, Tab, columns, rows
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


class EvaluateTab(Tab):
    TITLE = _("Evaluate")
    PROJECTED = "curve"
    BINDINGS = [
        Binding("p", "exercise", _("exercise"), tooltip=_("work an exercise, such as RNRRN")),
        Binding(
            "e",
            "save_plot",
            _("save"),
            tooltip=_("save the plot as SVG, or the measures as a table"),
        ),
        Binding(
            "r",
            "interpolate",
            _("interpolate"),
            tooltip=_("show or hide a topic's interpolated curve"),
        ),
        Binding("w", "ask('sweep')", _("sweep"), tooltip=_("sweep one or two parameters")),
        Binding("c", "keep", _("keep the current system, to compare others with it"), False),
        Binding("A", "analyses", _("compare no analysis, stop words, stemming and both"), False),
        Binding("n", "measure", _("choose any measure by name"), False),
        Binding("f", "ask('run')", _("compare with a run file"), False),
        Binding("N", "notes", _("name the topics and documents that are missing"), False),
    ]

    def __init__(self) -> None:
        self.topics, self.trace, self.measures = TopicsPane(), TracePane(), MeasuresPane()
        self.curve, self.at_k = PrecisionRecallPane(), PrecisionAtKPane()
        super().__init__(self.topics, self.trace, self.curve, self.at_k, self.measures)
        self.view: EvaluationView | None = None

    def feature(self, names: Sequence[Sequence[str]], projected: bool = False) -> None:
        """A curve says little without its measures, so a projector gets the usual panes too."""
        super().feature(names)

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW or area.height < SHORT:
            return {}
        systems = len(self.view.systems) if self.view else 2
        cautions = len(caution_lines(self.view.tests, area.width - 3)) if self.view else 0
        measures, below = rows(area, min(systems + cautions + 3, area.height // 3), 1.0)
        plan: Plan = {measures: [self.measures]}
        if area.width < WIDE:
            left, right = columns(below, 0.5, 0.5)
            return plan | {left: [self.topics, self.trace], right: [self.curve, self.at_k]}
        topics, middle, trace = columns(below, 0.33, 0.34, 0.33)
        plan |= {topics: [self.topics], trace: [self.trace]}
        if middle.height < 24:
            return plan | {middle: [self.curve, self.at_k]}
        curve, at_k = rows(middle, 0.6, 0.4)
        return plan | {curve: [self.curve], at_k: [self.at_k]}

    def prepare(self, workbench: Workbench, state: State) -> EvaluationView | Error:
        try:
            return EvaluationView.of(workbench, state)
        except Error as error:
            return error

    def show(self, prepared: EvaluationView | Error) -> None:
        self.view = None if isinstance(prepared, Error) else prepared
        for pane in self.topics, self.trace, self.curve, self.at_k, self.measures:
            pane.show(self.view)
        self.curve.obstacle = self.topics.obstacle = "" if self.view else str(prepared)
        self._mark()
        self.place_panes()
        self.refresh_bindings()

    def _mark(self) -> None:
        """Show on the curves where the trace's cursor is."""
        view = self.view
        at = (
            view.cut((self.trace.cursor or 0) + 1)
            if view and view.examined and (self.trace.cursor or 0) < len(view.ranking)
            else None
        )
        self.curve.mark(at)
        self.at_k.mark(at)

    def action_keep(self) -> None:
        workbench = self.explorer.workbench
        system = workbench.state.system
        if system not in workbench.state.compared:
            workbench.compare(system)
        self.explorer.key_bar.say(_("{system} is kept; change the model to compare", system=system))
        self.explorer.update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The mean has no raw curve to interpolate."""
        return action != "interpolate" or bool(self.view and len(self.view.reports[0].topics) == 1)

    def action_interpolate(self) -> None:
        self.curve.interpolated = not (self.curve.interpolated and self.curve.display)
        self.curve.redraw()
        if not self.curve.display:
            self.visit(self.curve)

    def action_save_plot(self) -> None:
        if self.view:
            is_at_k = self.current is self.at_k or (self.at_k.display and not self.curve.display)
            plot = self.at_k if is_at_k else self.curve
            name = _("measures") + ".md" if self.current is self.measures else plot_name()
            experiments.ask_export(self.explorer, self.view, plot, name)

    def action_ask(self, what: str) -> None:
        if self.view:
            getattr(experiments, f"ask_{what}")(self.explorer, self.view)

    def action_analyses(self) -> None:
        if self.view:
            experiments.show_analyses(self.explorer, self.view)

    def action_notes(self) -> None:
        if self.view:
            notes = self.view.notes or [_("No topic or judged document is missing.")]
            self.explorer.show_sheet(_("Notes"), partial(paragraphs, notes))

    def action_measure(self) -> None:
        experiments.ask_measure(self.explorer)

    def action_exercise(self) -> None:
        ask_exercise(self.explorer)
