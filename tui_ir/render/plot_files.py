"""The plot of an evaluation or of a sweep, as a file to hand in."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from tui_ir.errors import SettingError
from tui_ir.evaluation.comparison import Comparison
from tui_ir.evaluation.report import Report
from tui_ir.evaluation.tuning import Sweep
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.saving import save
from tui_ir.render.chart import Chart
from tui_ir.render.comparison import differences_chart
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.figures import FIGURE_SUFFIXES, figure_file
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.sweeps import sweep_exhibit

Plottable = Report | Sequence[Report] | Comparison | Sequence[Comparison] | Sweep


def save_plot(subject: Plottable | Chart | HeatMap, path: str | PathLike[str]) -> None:
    """Write a chart, or what `plot` makes of the subject, as `.svg`, `.pdf` or `.png`."""
    path = Path(path).expanduser()
    if (suffix := path.suffix.lower()) not in FIGURE_SUFFIXES:
        raise SettingError(
            _("end the name in one of {suffixes}", suffixes=" ".join(FIGURE_SUFFIXES))
        )
    chart = subject if isinstance(subject, Chart | HeatMap) else plot(subject)
    save(path, figure_file(suffix[1:], [chart]))


def plot(subject: Plottable) -> Chart | HeatMap:
    """Reports as precision-recall curves, comparisons as differences, or the plot of a sweep."""
    if isinstance(subject, Sweep):
        return sweep_exhibit(subject)
    several: Sequence[Any] = subject if isinstance(subject, Sequence) else [subject]
    if all(isinstance(one, Report) for one in several):
        return reports_chart(several)
    if all(isinstance(one, Comparison) for one in several):
        return differences_chart(several)
    raise SettingError(_("only reports, comparisons or a sweep can be plotted"))


def reports_chart(reports: Sequence[Report]) -> Chart:
    if not reports or any(report.topics != reports[0].topics for report in reports):
        raise SettingError(_("systems can only be compared on the same topics"))
    count = len(reports[0].topics)
    mean = ngettext(" · {n} topic", " · mean of {n} topics", count) if count > 1 else ""
    return replace(precision_recall_chart(reports), title=_("Precision–recall") + mean)
