"""The Evaluate tab's dialogs. Each function gives the request that opens one."""

from functools import partial
from pathlib import Path

from textual.binding import Binding

from tui_ir.collection.local import with_postings
from tui_ir.evaluation.comparison import compare, compare_on_all
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.run_files import read_runs
from tui_ir.evaluation.tuning import Sweep
from tui_ir.i18n import N_, _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.runs import Run
from tui_ir.render.comparison import analyses_blocks
from tui_ir.render.evaluation import export_reports
from tui_ir.render.export import SUFFIXES
from tui_ir.render.figures import FIGURE_SUFFIXES, figure_file
from tui_ir.render.palette import FAINT
from tui_ir.render.sweeps import sweep_blocks, sweep_exhibit
from tui_ir.render.text import span
from tui_ir.tui import suggestions
from tui_ir.tui.dialogs import Overlay, Prompt, Sheet, Suggestion, open_sheet
from tui_ir.tui.evaluate.curves import CurvePane
from tui_ir.tui.evaluate.view import EvaluationView
from tui_ir.tui.keys import letter
from tui_ir.tui.requests import Change, Errand, OpenDialog, Request
from tui_ir.tui.saving import ask_to_save, ask_to_save_plot
from tui_ir.tui.workbench.workbench import Workbench


class _SweepSheet(Sheet):
    """A sweep's outcome, with keys to use its best setting and to save its plot."""

    BINDINGS = [
        Binding("enter", "use", N_("use the best")),
        letter("S", "save_plot", show=True),
    ]

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep_exhibit(sweep).title, partial(sweep_blocks, sweep))
        self._sweep = sweep

    def action_use(self) -> None:
        self.send(Change(system=self._sweep.best))
        self.screen.dismiss()

    def action_save_plot(self) -> None:
        self.send(ask_to_save_plot(sweep_exhibit(self._sweep)))


def ask_sweep(workbench: Workbench, view: EvaluationView) -> Request:
    with_postings(workbench.collection, _("sweeps"))
    system = workbench.state.system
    names = [parameter.name for parameter in system.model.parameters]
    offered = [*[" ".join(names[:2])] * (len(names) > 1), *names, "stemmer stopwords"]

    def accept(text: str) -> Request:
        work = partial(view.experiment.sweep, system, *text.split(), measure=view.measure)
        return Errand(work, lambda sweep: OpenDialog(Overlay(_SweepSheet(sweep))))

    def suggest(typed: str) -> list[Suggestion]:
        """Enter takes the first suggestion, so one that was typed in full comes first."""
        kinds = (_("a line"), _("a heat map"))
        return [
            (text, span(f"{text:<20}") + span(kinds[" " in text], FAINT))
            for text in sorted(offered, key=typed.__ne__)
            if text.startswith(typed)
        ]

    hint = _("One or two of: k1, k1=1,2 or k1=0.5:3:0.25")
    return OpenDialog(Prompt(_("Sweep"), accept, suggest=suggest, hint=hint, pick_first=True))


def show_analyses(workbench: Workbench, view: EvaluationView) -> Request:
    system = workbench.state.system

    def show(reports: list[Report]) -> Request:
        chart = partial(analyses_blocks, reports, compare(reports, view.measure), view.measure)
        return open_sheet(_("Analyses under {model}", model=system.name), chart)

    return Errand(partial(view.experiment.analyses, system, view.measure), show)


def ask_measure() -> Request:
    def accept(name: str) -> Request:
        return Change(measure=str(Measure.parse(name)))

    return OpenDialog(Prompt(_("Measure"), accept, suggest=suggestions.measures))


def ask_run(workbench: Workbench, view: EvaluationView) -> Request:
    def load(path: Path) -> tuple[Run, list[str]]:
        (run,) = read_runs([path])
        return run, view.experiment.report(run, []).notes[len(view.experiment.notes) :]

    def add(loaded: tuple[Run, list[str]]) -> Request:
        run, notes = loaded
        workbench.compare(run)
        return Change().saying("; ".join(notes))

    def accept(name: str) -> Request:
        path = Path(name.strip()).expanduser()
        files.head(path)
        return Errand(partial(load, path), add)

    return OpenDialog(Prompt(_("Compare with a run file"), accept, suggest=suggestions.paths))


def ask_export(view: EvaluationView, plot: CurvePane, name: str) -> Request:
    def text_for(suffix: str) -> str | bytes:
        if suffix in FIGURE_SUFFIXES:
            return figure_file(suffix[1:], plot.exhibits())
        reports = [*view.overall[1:], view.overall[0]]
        return export_reports(SUFFIXES.get(suffix, "json"), reports, compare_on_all(reports))

    hint = _(
        ".svg, .pdf or .png saves the plot; .md, .csv, .tex or .json, the measures. "
        "No file is replaced."
    )
    return ask_to_save(_("Save as"), name, hint, (*SUFFIXES, ".pdf", ".png", ".json"), text_for)
