"""A sweep of one or two parameters: a line, bars or a heat map, and its best setting."""

from typing import TYPE_CHECKING

import numpy as np

from tui_ir.evaluation.measures import Measure
from tui_ir.i18n import _
from tui_ir.render.blocks import Block
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.numbers import decimal, decimals, formatted
from tui_ir.render.palette import FAINT, STRONG, ink
from tui_ir.render.table import Bar, Column, Entry, Table
from tui_ir.render.text import span, wrap

if TYPE_CHECKING:
    from tui_ir.evaluation.tuning import Sweep


def sweep_exhibit(sweep: "Sweep") -> Chart | HeatMap:
    """A line for one parameter whose values make an axis, and a heat map for any other sweep."""
    measure, means = _measure_title(sweep), sweep.means
    title = _("{measure} by {axes}", measure=measure, axes=" × ".join(sweep.axes))
    *others, (name, values) = sweep.axes.items()
    if others or len(values) < 3 or any(isinstance(v, str) or np.isinf(v) for v in values):
        down, rows = (others[0][0], list(map(_label, others[0][1]))) if others else ("", [""])
        columns = list(map(_label, values))
        return HeatMap(down, rows, name, columns, means.reshape(len(rows), -1), title)
    x = np.array(values, float)
    margin = max(float(np.ptp(means)) / 10, 0.001)
    up = Axis(measure, float(means.min()) - margin, float(means.max()) + margin)
    best = (x[means.argmax()], means.max())
    return Chart([Series("", x, means, ink(0))], Axis(name, x[0], x[-1]), up, best, title)


def sweep_blocks(sweep: "Sweep", width: int) -> list[Block]:
    plot = sweep_exhibit(sweep)
    best = span(_("best "), FAINT) + span(sweep.best, STRONG)
    figures = _(
        "{measure} {own} on the topics that chose it; {held_out} cross-validated; {start} before",
        measure=_measure_title(sweep),
        own=decimal(float(sweep.means.max()), 4),
        held_out=decimal(sweep.cross_validated, 4),
        start=decimal(sweep.start, 4),
    )
    is_one_row = isinstance(plot, HeatMap) and len(sweep.axes) == 1
    shown = _bars(sweep) if is_one_row else plot
    return [shown, [], *wrap(best, width, 5), *wrap(span(figures), width)]


def _measure_title(sweep: "Sweep") -> str:
    """The name of the mean that the sweep tries to raise."""
    return Measure.parse(sweep.measure).title(sweep.values.shape[1])


def _bars(sweep: "Sweep") -> Table:
    ((name, values),) = sweep.axes.items()
    rows: list[list[Entry]] = [
        [_label(value), mean, Bar(mean, sweep.means.max(), ink(0).style)]
        for value, mean in zip(values, sweep.means.tolist(), strict=True)
    ]
    columns = [Column(name, text=True), Column(_measure_title(sweep), format=decimals(4))]
    return Table([*columns, Column.of_bars(30)], rows)


def _label(value: float | str) -> str:
    return value if isinstance(value, str) else formatted(value, "g")
