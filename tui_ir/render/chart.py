"""The chart that every writer reads, and how a terminal draws it in Braille dots."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, pairwise, product
from operator import or_

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.i18n import _
from tui_ir.plumbing.notebooks import Displayable
from tui_ir.render.axes import Axis, Scale
from tui_ir.render.numbers import exact
from tui_ir.render.palette import FAINT, RULE, Ink
from tui_ir.render.sketch import Sketch, Spot
from tui_ir.render.table import Column, Table
from tui_ir.render.text import Line, abridged, clip, joined, plain, span, spread, width_of

__all__ = ["Axis", "Chart", "Series"]

# A Braille character has two dots across and four down.
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)
SHORT_CURVE = 30
"""Up to this many points, each has a marker."""
_MARKERS_ON_A_LONG_CURVE = 5

_Glyph = tuple[str, Style | None]


@dataclass(frozen=True)
class Series:
    """The points of one curve, and how it is drawn."""

    label: str
    x: Array
    y: Array
    ink: Ink
    joined: bool = True
    marked: bool = True
    stepped: bool = False
    """Whether it is a staircase, which a terminal draws in double lines and a file in dashes."""
    names: Sequence[str] = ()
    """What to write beside each point."""

    @property
    def key(self) -> Line:
        """The series' entry in the legend."""
        return (self.ink._replace(marker="═") if self.stepped else self.ink).series(self.label)

    def marked_points(self, turn: int) -> range:
        """The points that get a marker: a few on a long curve, staggered by the curve's `turn`."""
        points = len(self.x) * self.marked
        every = points // _MARKERS_ON_A_LONG_CURVE if self.joined and points > SHORT_CURVE else 1
        return range(turn % every, points, every)


@dataclass(frozen=True)
class Chart(Displayable):
    """Curves on two axes, with no width and no format of file in mind."""

    series: Sequence[Series]
    across: Axis
    up: Axis
    cursor: tuple[float, float] | None = None
    """A point to ring."""
    title: str = ""
    height: int = 15
    """The rows that it takes on a terminal when it is one block among others."""

    def __repr__(self) -> str:
        return f"<Chart of {self.up.label} by {self.across.label}: {len(self.series)} series>"

    def table(self) -> Table:
        """A column for each series if they share their x values, or else a row for each point."""
        series, across, up = self.series, self.across.label, self.up.label
        if any(one.names for one in series):
            named = [
                point
                for one in series
                for point in zip(one.names or [one.label] * len(one.x), one.x, one.y, strict=True)
            ]
            return Table([Column("", text=True), Column(across), Column(up)], named, self.title)
        if series and all(np.array_equal(one.x, series[0].x) for one in series):
            titles = [across, *(one.label or up for one in series)]
            rows = list(zip(series[0].x, *(one.y for one in series), strict=True))
            return Table(list(map(Column, titles)), rows, self.title)
        rows = [(one.label, *point) for one in series for point in zip(one.x, one.y, strict=True)]
        return Table([Column(_("series"), text=True), Column(across), Column(up)], rows, self.title)

    def lines(self, width: int, height: int) -> list[Line]:
        keys = [one.key for one in self.series if one.label]
        lines = _heading(self.up.label, keys, width, max(height // 4, 1))
        rows = height - len(lines) - 2
        y = Scale.fitted(self.up, max(rows, 2), upright=True)
        margin = y.label_width
        columns = width - margin - 1
        if rows < 2 or columns < 8:
            return [abridged(keys, span("  "), width)]
        x = Scale.fitted(self.across, columns, upright=False)

        sketch = Sketch(x.cells, y.cells)
        sketch.cells |= _curves(self.series, x, y)
        for one in self.series:
            if one.stepped:
                sketch.stroke(_stairs(one, x, y), one.ink.style, double=True)
        sketch.cells |= _markers(self.series, x, y)
        _name_points(sketch, self.series, x, y)
        if self.cursor:
            sketch.write(*_spot(*self.cursor, x, y), "◉", Style(bold=True))
        labels = {y.cell(tick): exact(tick) for tick in y.ticks}
        for row in reversed(range(y.cells)):
            line = span(labels.get(row, "").rjust(margin), FAINT)
            line += span("┤" if row in labels else "│", RULE)
            lines.append(line + sketch.row(y.cells - 1 - row))
        lines += _x_axis(x, self.across.label, margin, has_spare_row=y.cells < rows)
        return [clip(line, width) for line in lines] + [[]] * (height - len(lines))


def map_of(series: Sequence[Series], dimensions: Sequence[int]) -> Chart:
    """Directions on two dimensions, with the origin, a unit's length and room for names in view."""
    axes = []
    points = np.hstack([np.zeros((2, 1)), *([one.x, one.y] for one in series)])
    for dimension, every in zip(dimensions, points, strict=True):
        margin, name = (
            max(np.ptp(every) / 5, (1 - np.ptp(every)) / 2),
            _("dimension {n}", n=dimension + 1),
        )
        axes.append(Axis(name, every.min() - margin, every.max() + margin))
    return Chart(series, axes[0], axes[1])


def _spot(x: float, y: float, across: Scale, up: Scale) -> Spot:
    return across.cell(x), up.cells - 1 - up.cell(y)


def _stairs(one: Series, across: Scale, up: Scale) -> list[Spot]:
    """Every spot of a staircase that only goes right and down, and one more at each end."""
    corners = [_spot(x, y, across, up) for x, y in zip(one.x, one.y, strict=True)]
    path = [(corners[0][0] - 1, corners[0][1]), corners[0]]
    for (left, top), (right, bottom) in pairwise(corners):
        path += [(x + 1, top) for x in range(left, right)]
        path += [(right, y + 1) for y in range(top, bottom)]
    return [*path, (path[-1][0] + 1, path[-1][1])]


def _name_points(sketch: Sketch, series: Sequence[Series], across: Scale, up: Scale) -> None:
    """Write each name in the free place nearest its point. Earlier series choose first."""
    for one in series:
        sharing: dict[Spot, list[str]] = {}
        for name, *point in zip(one.names, one.x, one.y, strict=False):
            sharing.setdefault(_spot(point[0], point[1], across, up), []).append(name)
        for (x, y), names in sharing.items():
            name = plain(clip(span(", ".join(names)), sketch.width // 2))
            size = cell_len(name) + 2
            for rise, left in product((0, -1, 1, -2, 2), (x + 1, x - size)):
                if sketch.is_free(left, y + rise, size):
                    sketch.write(left, y + rise, f" {name} ", one.ink.style)
                    break


def _heading(label: str, keys: list[Line], width: int, most_lines: int) -> list[Line]:
    """The upright axis's name and the legend, on as many lines as they need and may have."""
    left, gap = span(f"{label} ", FAINT) if label else [], span("  ")
    room = width - width_of(left)
    fitting = sum(width_of(joined(gap, keys[: n + 1])) <= room for n in range(len(keys)))
    if fitting == len(keys) or most_lines == 1 or not (fitting or label):
        return [spread(left, abridged(keys, gap, room), width)]
    first = spread(left, joined(gap, keys[:fitting]), width)
    return [first, *_heading("", keys[fitting:], width, most_lines - 1)]


def _curves(series: Sequence[Series], across: Scale, up: Scale) -> dict[Spot, _Glyph]:
    layers = np.zeros((len(series), across.cells, up.cells), np.uint8)
    for layer, one in zip(layers, series, strict=True):
        if one.stepped or (one.marked and not one.joined):
            continue
        x, y = across.dots(one.x, 2), up.dots(one.y, 4)
        if one.joined and len(x) > 1:
            along = np.concatenate(([0], np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum()))
            steps = np.append(np.arange(0, along[-1], 0.9), along[-1])
            x, y = np.interp(steps, along, x), np.interp(steps, along, y)
        x, y = x.round().astype(int), y.round().astype(int)
        np.bitwise_or.at(layer, (x // 2, y // 4), _DOT_BITS[3 - y % 4, x % 2])
    cells: dict[Spot, _Glyph] = {}
    for column, row in np.argwhere(layers.any(axis=0)).tolist():
        dots = layers[:, column, row].tolist()
        # A character has one colour. Where curves share characters, the first curve colours
        # three of every four, so that it reads as one line, and another shows in the fourth.
        owner, *under = (n for n, bits in enumerate(dots) if bits)
        turn, is_hidden = divmod(column + row, 4)
        owner = under[turn % len(under)] if under and not is_hidden else owner
        glyph = chr(0x2800 + reduce(or_, dots))
        cells[column, up.cells - 1 - row] = glyph, series[owner].ink.style
    return cells


def _markers(series: Sequence[Series], across: Scale, up: Scale) -> dict[Spot, _Glyph]:
    """Curves whose markers fall on the same cells take turns."""
    claims: dict[Spot, dict[_Glyph, None]] = {}
    for number, one in enumerate(series):
        for n in one.marked_points(number):
            spot = _spot(one.x[n], one.y[n], across, up)
            claims.setdefault(spot, {})[one.ink.marker, one.ink.style] = None
    turns = count()
    return {
        spot: list(rivals)[next(turns) % len(rivals) if len(rivals) > 1 else 0]
        for spot, rivals in claims.items()
    }


def _x_axis(scale: Scale, label: str, margin: int, has_spare_row: bool) -> list[Line]:
    ticks = {scale.cell(tick): exact(tick) for tick in scale.ticks}
    rule = " " * margin + "└" + "".join("┬" if n in ticks else "─" for n in range(scale.cells))
    numbers = ""
    for column, text in ticks.items():
        start = min(margin + 1 + column - len(text) // 2, len(rule) - len(text))
        if start > len(numbers):
            numbers = numbers.ljust(start) + text
    if has_spare_row:
        name = " " * (margin + 1) + label.center(scale.cells)
        return [span(rule, RULE), span(numbers, FAINT), span(name, FAINT)]
    before = span(rule[: max(len(rule) - len(label) - 3, margin + 1)], RULE)
    return [before + span(f" {label} ", FAINT) + span(rule[-1], RULE), span(numbers, FAINT)]
