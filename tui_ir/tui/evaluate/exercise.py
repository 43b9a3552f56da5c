"""An exercise such as RNRRN, worked on one screen. It needs no source, so any tab may ask."""

from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from textual.binding import Binding

from tui_ir.evaluation.pattern import pattern_report
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.export import export
from tui_ir.render.plot_files import reports_chart
from tui_ir.render.working import exercise_blocks
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet
from tui_ir.tui.saving import ask_plot

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer

_last_typed: WeakKeyDictionary["Explorer", str] = WeakKeyDictionary()


class _ExerciseSheet(Sheet):
    BINDINGS = [
        Binding("p", "change", _("change")),
        Binding("e", "save_plot", _("save the plot")),
        Binding("ctrl+s", "app.do('save_handout')", _("save it all")),
    ]

    def __init__(self, report: Report) -> None:
        super().__init__(report.name, partial(exercise_blocks, report))
        self._report = report

    def action_change(self) -> None:
        explorer = self.explorer
        self.screen.dismiss()
        explorer.call_later(ask_exercise, explorer)

    def action_save_plot(self) -> None:
        ask_plot(self.explorer, export("svg", [reports_chart([self._report])]))


def ask_exercise(explorer: "Explorer") -> None:
    def accept(text: str) -> None:
        report = pattern_report(text)
        _last_typed[explorer] = text
        explorer.push_screen(Overlay(_ExerciseSheet(report)))

    hint = _(
        "R is relevant and N is not: RNRRN, or RNRRN/8 if the collection has 8 relevant "
        "documents. For nDCG, write grades: 30210."
    )
    typed = _last_typed.get(explorer, "")
    explorer.push_screen(Prompt(_("An exercise's ranking"), accept, typed, hint=hint))
