"""The Evaluate tab's questions that open a dialog: sweeps, analyses, runs, export."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.binding import Binding

from tui_ir.collection.local import with_postings
from tui_ir.evaluation.comparison import compare, compare_on_all
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.run_files import read_runs
from tui_ir.evaluation.tuning import Sweep
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.runs import Run
from tui_ir.render.comparison import analyses_blocks
from tui_ir.render.evaluation import export_reports
from tui_ir.render.export import SUFFIXES, export
from tui_ir.render.palette import FAINT
from tui_ir.render.sweeps import sweep_blocks, sweep_exhibit
from tui_ir.render.text import span
from tui_ir.tui import suggestions
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet, Suggestion
from tui_ir.tui.evaluate.curves import CurvePane
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.saving import ask_plot, save_new_file

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer


class _SweepSheet(Sheet):
    BINDINGS = [
        Binding("enter", "use", _("use the best")),
        Binding("e", "save_plot", _("save the plot")),
    ]

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep_exhibit(sweep).title, partial(sweep_blocks, sweep))
        self._sweep = sweep

    def action_use(self) -> None:
        self.explorer.change(system=self._sweep.best)
        self.screen.dismiss()

    def action_save_plot(self) -> None:
        ask_plot(self.explorer, export("svg", [sweep_exhibit(self._sweep)]))


def ask_sweep(explorer: "Explorer", view: EvaluationView) -> None:
    with_postings(explorer.workbench.collection, _("sweeps"))
    system = explorer.workbench.state.system
    names = [parameter.name for parameter in system.model.parameters]
    offered = [*[" ".join(names[:2])] * (len(names) > 1), *names, "stemmer stopwords"]

    def accept(text: str) -> None:
        work = partial(view.experiment.sweep, system, *text.split(), measure=view.measure)
        explorer.in_background(
            work, lambda sweep: explorer.push_screen(Overlay(_SweepSheet(sweep)))
        )

    def suggest(typed: str) -> list[Suggestion]:
        """Enter takes the first, so what was typed in full goes there."""
        kinds = (_("a line"), _("a heat map"))
        return [
            (text, span(f"{text:<20}") + span(kinds[" " in text], FAINT))
            for text in sorted(offered, key=typed.__ne__)
            if text.startswith(typed)
        ]

    hint = _("One or two of: k1, k1=1,2 or k1=0.5:3:0.25")
    explorer.push_screen(Prompt(_("Sweep"), accept, suggest=suggest, hint=hint, pick_first=True))


def show_analyses(explorer: "Explorer", view: EvaluationView) -> None:
    system = explorer.workbench.state.system

    def show(reports: list[Report]) -> None:
        chart = partial(analyses_blocks, reports, compare(reports, view.measure), view.measure)
        explorer.show_sheet(_("Analyses under {model}", model=system.name), chart)

    explorer.in_background(partial(view.experiment.analyses, system, view.measure), show)


def ask_measure(explorer: "Explorer") -> None:
    def accept(name: str) -> None:
        explorer.change(measure=str(Measure.parse(name)))

    explorer.push_screen(Prompt(_("Measure"), accept, suggest=suggestions.measures))


def ask_run(explorer: "Explorer", view: EvaluationView) -> None:
    def load(path: Path) -> tuple[Run, list[str]]:
        (run,) = read_runs([path])
        return run, view.experiment.report(run, []).notes[len(view.experiment.notes) :]

    def add(loaded: tuple[Run, list[str]]) -> None:
        explorer.workbench.compare(loaded[0])
        explorer.update()
        explorer.key_bar.say("; ".join(loaded[1]))

    def accept(name: str) -> None:
        path = Path(name.strip()).expanduser()
        files.head(path)
        explorer.in_background(partial(load, path), add)

    explorer.push_screen(Prompt(_("Compare with a run file"), accept, suggest=suggestions.paths))


def ask_export(explorer: "Explorer", view: EvaluationView, plot: CurvePane, name: str) -> None:
    def text_for(suffix: str) -> str:
        if suffix == ".svg":
            return plot.svg(view)
        reports = [*view.overall[1:], view.overall[0]]
        return export_reports(SUFFIXES.get(suffix, "json"), reports, compare_on_all(reports))

    accept = partial(save_new_file, explorer, (*SUFFIXES, ".json"), text_for)
    hint = _(".svg saves the plot; .md, .csv, .tex or .json, the measures. No file is replaced.")
    explorer.push_screen(Prompt(_("Save as"), accept, name, hint=hint))
