"""Measures and curves of several systems, for one topic or the mean."""

from functools import partial

from textual.binding import Binding
from textual.geometry import Region

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.text import paragraphs
from tui_ir.tui.evaluate import experiments
from tui_ir.tui.evaluate.curves import PrecisionAtKPane, PrecisionRecallPane
from tui_ir.tui.evaluate.measures import MeasuresPane
from tui_ir.tui.evaluate.topics import TopicsPane
from tui_ir.tui.evaluate.trace import TracePane
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.tab import NARROW, SHORT, WIDE, Plan, Tab, columns, rows
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench


class EvaluateTab(Tab):
    TITLE = _("Evaluate")
    PROJECTED = "curve"
    BINDINGS = [
        Binding(
            "c", "keep", _("keep"), tooltip=_("keep the current system, to compare others with it")
        ),
        Binding(
            "r", "raw", _("raw"), tooltip=_("switch between a topic's raw and interpolated curve")
        ),
        Binding("w", "ask('sweep')", _("sweep"), tooltip=_("sweep one or two parameters")),
        Binding("A", "analyses", _("compare no analysis, stop words, stemming and both"), False),
        Binding("n", "measure", _("choose any measure by name"), False),
        Binding("f", "ask('run')", _("compare with a run file"), False),
        Binding(
            "e", "ask('export')", _("save the measures as Markdown, CSV, LaTeX or JSON"), False
        ),
        Binding("p", "pattern", _("evaluate an exercise, such as RNRRN"), False),
        Binding("N", "notes", _("name the topics and documents that are missing"), False),
    ]

    def __init__(self) -> None:
        self.topics, self.trace, self.measures = TopicsPane(), TracePane(), MeasuresPane()
        self.curve, self.at_k = PrecisionRecallPane(), PrecisionAtKPane()
        super().__init__(self.topics, self.trace, self.curve, self.at_k, self.measures)
        self.view: EvaluationView | None = None

    def plan(self, area: Region) -> Plan:
        if area.width < NARROW or area.height < SHORT:
            return {}
        systems = len(self.view.systems) if self.view else 2
        measures, below = rows(area, min(systems + 3, area.height // 3), 1.0)
        plan: Plan = {measures: [self.measures]}
        if area.width < WIDE:
            left, right = columns(below, 0.43, 0.57)
            return plan | {left: [self.topics, self.trace], right: [self.curve, self.at_k]}
        topics, middle, trace = columns(below, 0.33, 0.39, 0.28)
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

    def _mark(self) -> None:
        """Show on the curves where the trace's cursor is."""
        view = self.view
        at = (
            view.cut((self.trace.cursor or 0) + 1)
            if view and view.examined and self.trace.count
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

    def action_raw(self) -> None:
        self.curve.raw = not self.curve.raw
        self.curve.show(self.view)
        if self.view and not self.view.examined:
            self.curve.raw = True
            self.explorer.change(examined=self.view.traced.id)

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

    def action_pattern(self) -> None:
        experiments.ask_pattern(self.explorer)
