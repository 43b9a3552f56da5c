"""Charts and heat maps as PDF and PNG, drawn by matplotlib, which is an extra."""

import io
from collections.abc import Sequence
from math import ceil
from typing import Any

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing import extras
from tui_ir.render.blocks import Exhibit
from tui_ir.render.chart import Chart
from tui_ir.render.heat_map import HeatMap
from tui_ir.render.numbers import decimal, exact
from tui_ir.render.svg import colour_of, svg_text, ticks_of
from tui_ir.render.table import Table
from tui_ir.render.text import harmless

FIGURE_SUFFIXES = (".svg", ".pdf", ".png")
_MARKERS = "o^sDxv"
_INCHES, _DOTS_PER_INCH = (5.4, 3.8), 240
_MOST_LABELS = 12


def figure_file(form: str, exhibits: Sequence[Exhibit]) -> bytes:
    """The charts among the exhibits, one under another, as `svg`, `pdf` or `png`."""
    charts = [one for one in exhibits if not isinstance(one, Table)]
    if not charts:
        raise Error(_("there is no chart here to save as a figure"))
    if form == "svg":
        return svg_text(charts).encode()
    extras.require("figures")
    # A Figure of its own, without pyplot, opens no window and leaves a notebook's plots alone.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((_INCHES[0], _INCHES[1] * len(charts)), layout="constrained")
    for axes, chart in zip(figure.subplots(len(charts), squeeze=False).flat, charts, strict=True):
        axes.set_title(_text(chart.title), fontweight="bold", fontsize=11, wrap=True)
        if isinstance(chart, Chart):
            _draw_chart(axes, chart)
        else:
            _draw_heat_map(axes, chart)
    file = io.BytesIO()
    # Publishers refuse the Type 3 fonts that matplotlib would embed.
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(file, format=form, dpi=_DOTS_PER_INCH)
    return file.getvalue()


def _text(text: str) -> str:
    """matplotlib would typeset what stands between two dollar signs."""
    return harmless(text).replace("$", r"\$")


def _draw_chart(axes: Any, chart: Chart) -> None:
    keys = []
    for number, one in enumerate(chart.series):
        shape = _MARKERS[(one.ink.number or 0) % len(_MARKERS)]
        (line,) = axes.plot(
            one.x,
            one.y,
            color=colour_of(one.ink),
            linestyle=("--" if one.stepped else "-") if one.joined else "",
            marker=shape if one.marked else "" if one.joined else ".",
            markevery=list(one.marked_points(number)) or None,
            markersize=6 if one.marked else 3,
            fillstyle="none" if one.ink.number != 0 and one.marked else "full",
            clip_on=False,
        )
        for name, *point in zip(one.names, one.x, one.y, strict=False):
            offset = 6, 3 - 10 * (number % 2)
            axes.annotate(_text(name), point, offset, textcoords="offset points")
        keys += [(line, _text(one.label))] * bool(one.label)
    if chart.cursor:
        axes.plot(*chart.cursor, "ko", markersize=13, fillstyle="none", clip_on=False)
    for axis, own, limit in (
        (chart.across, axes.xaxis, axes.set_xlim),
        (chart.up, axes.yaxis, axes.set_ylim),
    ):
        own.set_ticks(ticks_of(axis), list(map(exact, ticks_of(axis))))
        own.set_label_text(_text(axis.label))
        limit(*axis.ends)
    axes.grid(color="#e3e3e3")
    axes.spines[["top", "right"]].set_visible(False)
    if keys:
        across = max(52 // (max(len(label) for _line, label in keys) + 8), 1)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.16), "ncols": across}
        axes.legend(*zip(*keys, strict=True), frameon=False, **place)


def _draw_heat_map(axes: Any, heat_map: HeatMap) -> None:
    values = heat_map.values
    axes.figure.colorbar(axes.imshow(values, aspect="auto"), ax=axes)
    for own, label, names in (
        (axes.xaxis, heat_map.across, heat_map.columns),
        (axes.yaxis, heat_map.down, heat_map.rows),
    ):
        shown = range(0, len(names), ceil(len(names) / _MOST_LABELS))
        own.set_ticks(shown, [_text(names[n]) for n in shown])
        own.set_label_text(_text(label))
    row, column = heat_map.best
    frame = [column - 0.5, column + 0.5, column + 0.5, column - 0.5]
    axes.fill(frame, [row - 0.5, row - 0.5, row + 0.5, row + 0.5], fill=False, linewidth=2)
    if max(values.shape) <= _MOST_LABELS:
        middle = (values.min() + values.max()) / 2
        for y, line in enumerate(values.tolist()):
            for x, value in enumerate(line):
                ink = "black" if value > middle else "white"
                axes.text(x, y, decimal(value), color=ink, ha="center", va="center", size=7)
