"""The plot of an evaluation or of a sweep, as a file to hand in."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tui_ir.errors import SettingError
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.tuning import Sweep
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.saving import save
from tui_ir.render.chart import Chart
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.figures import FIGURE_SUFFIXES, figure_file
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.sweeps import sweep_exhibit


def save_plot(
    subject: Report | Sequence[Report] | Sweep | Chart | HeatMap, path: str | PathLike[str]
) -> None:
    """Write a chart, or what `plot` makes of the subject, as `.svg`, `.pdf` or `.png`."""
    path = Path(path).expanduser()
    if (suffix := path.suffix.lower()) not in FIGURE_SUFFIXES:
        raise SettingError(
            _("end the name in one of {suffixes}", suffixes=" ".join(FIGURE_SUFFIXES))
        )
    chart = subject if isinstance(subject, Chart | HeatMap) else plot(subject)
    save(path, figure_file(suffix[1:], [chart]))


def plot(subject: Report | Sequence[Report] | Sweep) -> Chart | HeatMap:
    """The precision-recall curves of reports, or the plot of a sweep."""
    if isinstance(subject, Sweep):
        return sweep_exhibit(subject)
    reports = subject if isinstance(subject, Sequence) else [subject]
    if not all(isinstance(report, Report) for report in reports):
        raise SettingError(_("only reports or a sweep can be plotted"))
    return reports_chart(reports)


def reports_chart(reports: Sequence[Report]) -> Chart:
    if not reports or any(report.topics != reports[0].topics for report in reports):
        raise SettingError(_("systems can only be compared on the same topics"))
    count = len(reports[0].topics)
    mean = ngettext(" · {n} topic", " · mean of {n} topics", count) if count > 1 else ""
    return replace(precision_recall_chart(reports), title=_("Precision–recall") + mean)
