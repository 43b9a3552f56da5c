"""Systems' curves as charts, which the terminal and a saved plot both draw."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor

from tui_ir.evaluation import curves
from tui_ir.evaluation.curves import Cut
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _
from tui_ir.render.chart import SHORT_CURVE, Axis, Chart, Series
from tui_ir.render.palette import ink

_RANKS_SHOWN = 20


def _precision_axis(label: str, series: Sequence[Series], reports: Sequence[Report]) -> Axis:
    """Mean curves lie low and close together, so the axis ends just above them."""
    highest = max((float(one.y.max(initial=0)) for one in series), default=1)
    return Axis(label, 0, 1 if len(reports[0].topics) == 1 else max(ceil(highest * 5), 1) / 5)


def close_up(chart: Chart) -> Chart:
    """The chart from just under its lowest point, since a terminal has few rows to part curves."""
    lowest = min((float(one.y.min(initial=1)) for one in chart.series), default=0)
    low = min(floor(lowest * 5), round(chart.up.high * 5) - 1) / 5
    return replace(chart, up=replace(chart.up, low=low))


def precision_recall_chart(
    reports: Sequence[Report], interpolated: bool = True, at: Cut | None = None
) -> Chart:
    """Each system's mean interpolated curve or, for a single topic, its raw curve.

    If `interpolated`, a single topic also gets the first system's interpolated curve.
    """
    first, is_mean = reports[0], len(reports[0].topics) > 1
    series = []
    for number, report in enumerate(reports):
        outcome = report.outcome
        if is_mean:
            curve = curves.eleven_point_curve(outcome)
        else:
            curve = curves.raw_curve(outcome, every_rank=outcome.retrieved[0] <= SHORT_CURVE)
        series.append(Series(report.name, *curve, ink(number)))
    if interpolated and not is_mean and first.outcome.ranked:
        label = f"{first.name}, " * (len(reports) > 1) + _("interpolated")
        steps = curves.staircase(first.outcome)
        series.append(Series(label, *steps, ink(len(series)), marked=False, stepped=True))
    is_interpolated = is_mean and any(report.outcome.ranked for report in reports)
    name = _("interpolated precision") if is_interpolated else _("precision")
    cursor = (at.recall, at.precision) if at else None
    return Chart(series, Axis(_("recall")), _precision_axis(name, series, reports), cursor)


def precision_at_k_chart(reports: Sequence[Report], at: Cut | None = None) -> Chart:
    # The axis grows in steps, to keep the cursor in view.
    depth = _RANKS_SHOWN * ceil((at.rank if at else 1) / _RANKS_SHOWN)
    series = [
        Series(report.name, *curves.precision_at_k(report.outcome, depth), ink(number))
        for number, report in enumerate(reports)
        if report.outcome.ranked
    ]
    across, up = Axis("k", 0, depth, whole=True), _precision_axis("P@k", series, reports)
    return Chart(series, across, up, (at.rank, at.precision) if at else None)
