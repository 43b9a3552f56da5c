"""The plot of an evaluation or of a sweep, as a file to hand in."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.errors import SettingError
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _, ngettext
from tui_ir.reading.formats import files
from tui_ir.render.comparison import heat_colour, heat_of, sweep_chart, sweep_title, value_label
from tui_ir.render.curves import precision_recall_chart
from tui_ir.render.svg import chart_svg, heat_map_svg

if TYPE_CHECKING:
    from tui_ir.evaluation.tuning import Sweep


def save_plot(subject: "Report | Sequence[Report] | Sweep", path: str | PathLike[str]) -> None:
    """Write the precision-recall curves of reports, or the plot of a sweep, to an `.svg` file."""
    path = Path(path).expanduser()
    if path.suffix.lower() != ".svg":
        raise SettingError(_("end the name in one of {suffixes}", suffixes=".svg"))
    subject = [subject] if isinstance(subject, Report) else subject
    svg = reports_svg(subject) if isinstance(subject, Sequence) else sweep_svg(subject)
    with files.reading(path):
        path.write_text(svg, "utf-8")


def reports_svg(reports: Sequence[Report]) -> str:
    if not reports or any(report.topics != reports[0].topics for report in reports):
        raise SettingError(_("systems can only be compared on the same topics"))
    count = len(reports[0].topics)
    mean = ngettext(" · {n} topic", " · mean of {n} topics", count) * (count > 1)
    return chart_svg(precision_recall_chart(reports), _("Precision–recall") + mean)


def sweep_heading(sweep: "Sweep") -> str:
    return _("{measure} by {axes}", measure=sweep_title(sweep), axes=" × ".join(sweep.axes))


def sweep_svg(sweep: "Sweep") -> str:
    """A line or else a heat map, which for one parameter has one row."""
    if chart := sweep_chart(sweep):
        return chart_svg(chart, sweep_heading(sweep))
    axes = [(name, list(map(value_label, values))) for name, values in sweep.axes.items()]
    down, across = axes if len(axes) == 2 else (("", [""]), axes[0])
    means = sweep.means.reshape(len(down[1]), -1)
    fills = [
        [(heat_colour(heat), "black" if heat > 0.5 else "white") for heat in row]
        for row in heat_of(means).tolist()
    ]
    key = _(
        "Lighter is higher, from {low:.4f} to {high:.4f}. The best is framed.",
        low=means.min(),
        high=means.max(),
    )
    return heat_map_svg(sweep_heading(sweep), down, across, means, fills, key)
