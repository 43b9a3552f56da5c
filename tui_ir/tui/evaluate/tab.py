"""Measures and curves of several systems, for one topic or the mean."""

from textual.geometry import Region
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.i18n import N_, _
from tui_ir.render.comparison import caution_lines
from tui_ir.tui.evaluate import experiments
from tui_ir.tui.evaluate.curves import PrecisionAtKPane, PrecisionRecallPane
from tui_ir.tui.evaluate.diagnosis import DiagnosisPane
from tui_ir.tui.evaluate.measures import MeasuresPane
from tui_ir.tui.evaluate.topics import TopicsPane
from tui_ir.tui.evaluate.trace import TracePane
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.keys import letter
from tui_ir.tui.layout import NARROW, SHORT, WIDE, Plan, columns, rows
from tui_ir.tui.requests import Change
from tui_ir.tui.saving import plot_name
from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench

_LEAST_HEIGHT_FOR_TWO = 24


class EvaluateTab(Tab[EvaluationView]):
    """The current system against those kept for comparison, on the judged topics."""

    NAME = N_("Evaluate")
    BINDINGS = [
        letter("w", "diagnose", N_("show or hide why topics fail, and fixes"), show=True),
        letter("c", "keep", N_("keep the current system, to compare others with it"), show=True),
        letter("S", "save_plot", N_("save the plot as SVG, or the measures as a table"), show=True),
        letter("I", "interpolate", N_("show or hide a topic's interpolated curve")),
        letter("G", "sweep", N_("sweep one or two parameters")),
        letter("A", "analyses", N_("compare no analysis, stop words, stemming and both")),
    ]
    KEYLESS = {
        "compare_run": N_("compare with a run file"),
        "measure": N_("choose any measure by name"),
    }

    def __init__(self) -> None:
        self.topics, self.trace = TopicsPane("topics"), TracePane("trace")
        self.curve, self.at_k = PrecisionRecallPane("curve"), PrecisionAtKPane("at_k")
        self.measures = MeasuresPane("measures")
        self.diagnosis = DiagnosisPane("diagnosis")
        super().__init__(
            self.topics, self.diagnosis, self.trace, self.curve, self.at_k, self.measures
        )

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW or area.height < SHORT:
            return {}
        systems = len(self.view.systems) if self.view else 2
        cautions = len(caution_lines(self.view.tests, area.width - 3)) if self.view else 0
        measures, below = rows(area, min(systems + cautions + 3, area.height // 3), 1.0)
        plan: Plan = {measures: [self.measures]}
        if self.view and self.view.diagnoses:
            others = [self.topics, self.trace, self.curve, self.at_k]
            if area.width < WIDE:
                return plan | {below: [self.diagnosis, *others]}
            left, right = columns(below, 0.4, 0.6)
            return plan | {left: others, right: [self.diagnosis]}
        if self.view and not self.view.has_curves:
            left, right = columns(below, 0.68, 0.32)
            return plan | {left: [self.topics], right: [self.trace, self.curve, self.at_k]}
        left, right = columns(below, 0.58, 0.42)
        if below.height < _LEAST_HEIGHT_FOR_TWO:
            return plan | {left: [self.topics, self.trace], right: [self.curve, self.at_k]}
        wanted = len(self.view.topics) + 2 * len(self.view.notes) + 4 if self.view else 8
        topics, trace = rows(left, min(wanted, below.height * 4 // 9), 1.0)
        curve, at_k = rows(right, 0.6, 0.4)
        plan |= {topics: [self.topics], trace: [self.trace]}
        return plan | {curve: [self.curve], at_k: [self.at_k]}

    @property
    def notes(self) -> list[str]:
        return self.view.notes if self.view else []

    def skips(self, pane: Widget) -> bool:
        return pane is self.diagnosis and not self.diagnosis.has_view

    def prepare(self, workbench: Workbench, state: State, height: int) -> EvaluationView | Error:
        try:
            return EvaluationView.of(workbench, state, height)
        except Error as error:
            return error

    def show(self, view: EvaluationView) -> None:
        super().show(view)
        self.refresh_bindings()

    def show_obstacle(self, error: Error) -> None:
        super().show_obstacle(error)
        self.curve.show_notice(str(error))
        self.at_k.show_notice(_("Curves need judged topics."))
        self.trace.show_notice(_("A trace needs a judged topic."))
        self.measures.show_notice(_("Measures need judged topics."))

    def action_diagnose(self) -> None:
        if self.view:
            self.send(Change(diagnosing=not self.view.diagnoses))
            self.visit(self.topics)
            if not self.view.diagnoses:
                self.visit(self.diagnosis)

    def action_keep(self) -> None:
        state = self.workbench.state
        note = _("{system} is kept; change the model to compare", system=state.system)
        self.send(
            Change(compared=tuple(dict.fromkeys((*state.compared, state.system)))).saying(note)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The mean has no raw curve to interpolate."""
        return action != "interpolate" or bool(self.view and len(self.view.reports[0].topics) == 1)

    def action_interpolate(self) -> None:
        self.curve.interpolated = not (self.curve.interpolated and self.curve in self.placed)
        self.curve.redraw()
        if self.curve not in self.placed:
            self.visit(self.curve)

    def action_save_plot(self) -> None:
        if self.view:
            is_at_k = self.current is self.at_k or (
                self.at_k in self.placed and self.curve not in self.placed
            )
            plot = self.at_k if is_at_k else self.curve
            name = _("measures") + ".md" if self.current is self.measures else plot_name()
            self.send(experiments.ask_export(self.view, plot, name))

    def action_sweep(self) -> None:
        if self.view:
            self.send(experiments.ask_sweep(self.workbench, self.view))

    def action_compare_run(self) -> None:
        if self.view:
            self.send(experiments.ask_run(self.workbench, self.view))

    def action_analyses(self) -> None:
        if self.view:
            self.send(experiments.show_analyses(self.workbench, self.view))

    def action_measure(self) -> None:
        self.send(experiments.ask_measure())
