"""An exercise such as RNRRN, worked on one screen. It needs no source, so any tab may ask."""

from functools import partial

from textual.binding import Binding

from tui_ir.evaluation.exercises import evaluate_pattern
from tui_ir.evaluation.report import Report
from tui_ir.i18n import N_, _
from tui_ir.render.plot_files import reports_chart
from tui_ir.render.working import exercise_blocks
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet
from tui_ir.tui.keys import letter
from tui_ir.tui.requests import OpenDialog, Request
from tui_ir.tui.saving import ask_to_save_plot
from tui_ir.tui.workbench.workbench import Workbench


class _ExerciseSheet(Sheet):
    """An exercise's measures, each with its working."""

    BINDINGS = [
        letter("p", "change", show=True),
        letter("S", "save_plot", show=True),
        Binding("ctrl+s", "app.save_handout", N_("save it all"), priority=True),
    ]

    def __init__(self, report: Report, ask_again: Request) -> None:
        super().__init__(report.name, partial(exercise_blocks, report))
        self._report, self._ask_again = report, ask_again

    def action_change(self) -> None:
        self.send(self._ask_again)
        self.screen.dismiss()

    def action_save_plot(self) -> None:
        self.send(ask_to_save_plot(reports_chart([self._report])))


def ask_exercise(workbench: Workbench) -> Request:
    def accept(text: str) -> Request:
        report = evaluate_pattern(text)
        workbench.last_exercise = text
        return OpenDialog(Overlay(_ExerciseSheet(report, ask_exercise(workbench))))

    hint = _(
        "R is relevant and N is not: RNRRN, or RNRRN/8 if the collection has 8 relevant "
        "documents. For nDCG, write grades: 30210."
    )
    title = _("An exercise's ranking")
    return OpenDialog(Prompt(title, accept, workbench.last_exercise, hint=hint))
