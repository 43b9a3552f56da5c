"""Curves in Braille dots, two across and four down in each character."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.i18n import _
from tui_ir.render.capture import Data, offer
from tui_ir.render.palette import FAINT, RULE, Ink
from tui_ir.render.text import Line, as_many_as_fit, clip, span, spread

_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)
_MARKERS_PER_CURVE = 5

Cell = tuple[str, Style | None]


@dataclass(frozen=True)
class Series:
    label: str
    x: Array
    y: Array
    ink: Ink
    joined: bool = True
    marked: bool = True


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0.0
    high: float = 1.0
    whole: bool = False
    """Whether it counts something, so that no tick falls between two numbers."""

    def place(self, values: Array | float, cells: int, dots: int) -> Array:
        """Values as distances in dots, from the middle of the first cell to that of the last."""
        fraction = (np.asarray(values) - self.low) / (self.high - self.low or 1)
        return np.clip(fraction, 0, 1) * (cells - 1) * dots + (dots - 1) / 2

    def ticks(self, most: int) -> list[float]:
        """Round values along the axis, no more than `most`."""
        extent = self.high - self.low or 1
        power = 10 ** np.floor(np.log10(extent / max(most - 1, 1)))
        step = next(power * n for n in (1, 2, 5, 10, 20) if extent / (power * n) < max(most, 2))
        step = max(step, 1) if self.whole else step
        first, last = np.ceil(self.low / step - 1e-9), np.floor(self.high / step + 1e-9)
        return [round(float(n * step), 10) + 0.0 for n in np.arange(first, last + 1)]


def plot(
    series: Sequence[Series],
    across: Axis,
    up: Axis,
    width: int,
    height: int,
    cursor: tuple[float, float] | None = None,
) -> list[Line]:
    offer(lambda: _data(series, across, up))
    legend = [one.ink.series(one.label) for one in series if one.label]
    rows = height - 3
    y_ticks = up.ticks(rows // 2 + 1)
    margin = max((len(f"{tick:g}") for tick in y_ticks), default=1)
    columns = width - margin - 1
    if rows < 2 or columns < 8:
        return [as_many_as_fit(legend, span("  "), width)]

    def cell_of(x: float, y: float) -> tuple[int, int]:
        column, row = across.place(x, columns, 2), up.place(y, rows, 4)
        return rows - 1 - round(float(row)) // 4, round(float(column)) // 2

    cells = _curves(series, across, up, columns, rows)
    for number, one in enumerate(series):
        if one.marked:
            # Each curve is marked at other points than its neighbours, so none hides another.
            every = max(len(one.x) // _MARKERS_PER_CURVE, min(len(series), len(one.x)), 1)
            every = every if one.joined else 1
            for n in range(number % every, len(one.x), every):
                row, column = cell_of(one.x[n], one.y[n])
                cells[row][column] = (one.ink.marker, one.ink.style)
    if cursor:
        row, column = cell_of(*cursor)
        cells[row][column] = ("◉", Style(bold=True))

    title = span(f"{up.label} ", FAINT)
    lines = [spread(title, as_many_as_fit(legend, span("  "), width - len(up.label) - 1), width)]
    labels = {cell_of(across.low, tick)[0]: f"{tick:g}" for tick in y_ticks}
    for row in range(rows):
        line = span(labels.get(row, "").rjust(margin), FAINT)
        line += span("┤" if row in labels else "│", RULE)
        for style, run in groupby(cells[row], key=lambda cell: cell[1]):
            line += span("".join(glyph for glyph, _style in run), style)
        lines.append(line)
    x_ticks = {cell_of(tick, up.low)[1]: f"{tick:,.10g}" for tick in across.ticks(columns // 8 + 1)}
    return lines + _x_axis(x_ticks, across.label, margin, columns)


def _data(series: Sequence[Series], across: Axis, up: Axis) -> Data:
    """A column for each series if they share their x values, and otherwise a row for each point."""
    if series and all(np.array_equal(one.x, series[0].x) for one in series):
        columns = [
            np.asarray(values).tolist() for values in (series[0].x, *(one.y for one in series))
        ]
        return [
            [across.label, *(one.label or up.label for one in series)],
            *zip(*columns, strict=True),
        ]
    points: Data = [
        [one.label, float(x), float(y)] for one in series for x, y in zip(one.x, one.y, strict=True)
    ]
    return [[_("series"), across.label, up.label], *points]


def _curves(
    series: Sequence[Series], across: Axis, up: Axis, columns: int, rows: int
) -> list[list[Cell]]:
    layers = np.zeros((len(series), rows, columns), np.uint8)
    for layer, one in zip(layers, series, strict=True):
        if one.marked and not one.joined:
            continue
        x, y = across.place(one.x, columns, 2), up.place(one.y, rows, 4)
        if one.joined and len(x) > 1:
            along = np.concatenate(([0], np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum()))
            steps = np.append(np.arange(0, along[-1], 0.9), along[-1])
            x, y = np.interp(steps, along, x), np.interp(steps, along, y)
        x, y = x.round().astype(int), 4 * rows - 1 - y.round().astype(int)
        np.bitwise_or.at(layer, (y // 4, x // 2), _DOT_BITS[y % 4, x % 2])
    cells: list[list[Cell]] = [[(" ", None)] * columns for _row in range(rows)]
    for row, column in zip(*np.nonzero(layers.any(axis=0)), strict=True):
        dots = layers[:, row, column].tolist()
        # A character has one colour. Curves that share it take turns, and both stay visible.
        present = [n for n, bits in enumerate(dots) if bits]
        owner = present[(column + row) % len(present)]
        cells[row][column] = (chr(0x2800 + dots[owner]), series[owner].ink.style)
    return cells


def _x_axis(ticks: dict[int, str], label: str, margin: int, columns: int) -> list[Line]:
    rule = "".join("┬" if column in ticks else "─" for column in range(columns))
    numbers = ""
    for column, text in ticks.items():
        start = min(margin + 1 + column - len(text) // 2, margin + 1 + columns - len(text))
        if start > len(numbers):
            numbers = numbers.ljust(start) + text
    name = f" {label} "
    axis = span(" " * margin + "└" + rule[: max(columns - len(name) - 1, 0)], RULE)
    axis += span(name, FAINT) + span(rule[-1], RULE)
    return [clip(axis, margin + 1 + columns), span(numbers, FAINT)]
