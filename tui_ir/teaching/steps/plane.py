"""A quadrant to draw vectors on, in lines thick enough for a projector.

A character is twice as tall as it is wide, so its halves are square dots. With one scale on both
axes, angles are true, which those of a plot are not.
"""

from math import atan2, hypot

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.render.numbers import formatted
from tui_ir.render.palette import FAINT, RULE
from tui_ir.render.text import Line, clip, span, spread

# Room for the ticks on the left, for the tips' names on the right, and for the axes' names.
_LEFT, _RIGHT, _TEXT_ROWS = 4, 5, 2
_HALVES = {(True, True): "█", (True, False): "▀", (False, True): "▄"}


def scale_for(extent: Array, width: int, height: int) -> float:
    """The most dots to a unit that leave the point `extent` in view."""
    room = np.array([width - _LEFT - _RIGHT, 2 * (height - _TEXT_ROWS) - 2])
    return float((room / extent).min())


class Plane:
    """A quadrant up to the point `extent`, with `scale` dots to a unit."""

    def __init__(self, extent: Array, scale: float) -> None:
        self._extent, self._scale = extent, scale
        column, row = self._cell(extent)
        self._columns, self._rows = column + _RIGHT, row + 1
        self._dots: dict[tuple[int, int], Style] = {}
        self._under: dict[tuple[int, int], Line] = {}
        self._over: dict[tuple[int, int], Line] = {}

    def _dot(self, point: Array) -> tuple[int, int]:
        return round(point[0] * self._scale), round(point[1] * self._scale)

    def _cell(self, point: Array) -> tuple[int, int]:
        x, y = self._dot(point)
        return x, y // 2

    def _along(self, start: Array, end: Array) -> Array:
        """Points a dot apart, so that lines of one direction fall on the same dots."""
        dots = max(abs(end - start).max() * self._scale, 1)
        return start + np.outer(np.arange(dots) / dots, end - start)

    def ray(self, tip: Array, style: Style) -> None:
        self._dots |= {self._dot(point): style for point in self._along(0 * tip, tip)}

    def dotted(self, start: Array, end: Array, style: Style) -> None:
        self._mark(self._along(start, end)[::2], span("·", style))

    def circle(self, radius: float, mark: Line) -> None:
        turn = np.linspace(0, np.pi / 2, round(2 * radius * self._scale) + 2)
        self._mark(radius * np.column_stack([np.cos(turn), np.sin(turn)]), mark)

    def sector(self, radius: float, ends: tuple[float, float], mark: Line) -> None:
        """Shade what lies between two directions, which are in radians."""
        for column, row in np.ndindex(self._columns, self._rows):
            x, y = column, 2 * row + 0.5
            if hypot(x, y) <= radius * self._scale and min(ends) <= atan2(y, x) <= max(ends):
                self._under[column, row] = mark

    def _mark(self, points: Array, mark: Line) -> None:
        self._under |= dict.fromkeys(map(self._cell, points), mark)

    def write(self, point: Array, text: str, style: Style, shift: int = 0) -> None:
        """Write `shift` columns right of the point or, if other text is there, near it."""
        column, row = self._cell(point)
        column, row = min(column + shift, self._columns - len(text)), min(row, self._rows - 1)
        for right, up in (0, 0), (1, 0), (2, 0), (0, 1), (0, -1), (-1, 0), (-2, 0), (3, 0), (0, 2):
            cells = [(column + right + n, row + up) for n in range(len(text))]
            if all(self._is_free(*cell) for cell in cells):
                self._over |= {cell: span(c, style) for cell, c in zip(cells, text, strict=True)}
                return

    def _is_free(self, column: int, row: int) -> bool:
        is_inside = 0 <= column < self._columns and 0 <= row < self._rows
        return is_inside and (column, row) not in self._over

    def _drawn(self, column: int, row: int) -> Line:
        upper, lower = (self._dots.get((column, 2 * row + half)) for half in (1, 0))
        if text := self._over.get((column, row)):
            return text
        if upper or lower:
            return span(_HALVES[bool(upper), bool(lower)], upper or lower)
        axis = " │─└"[(column == 0) + 2 * (row == 0)]
        return self._under.get((column, row), span(axis, RULE))

    def _ticks(self, axis: int) -> dict[int, str]:
        """Round values, the same on both axes, by their column or row."""
        least = 6 / self._scale
        power = 10 ** np.floor(np.log10(least))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
        values = np.arange(0, self._extent[axis] * 1.001, step)
        return {self._cell(np.full(2, value))[axis]: formatted(value, "g") for value in values}

    def lines(self, across: str, up: str) -> list[Line]:
        width, heights, numbers = _LEFT + self._columns, self._ticks(1), ""
        lines = [clip(span(" " * _LEFT + f"↑ {up}"), width)]
        for row in reversed(range(self._rows)):
            tick = heights.get(row, "")
            line = span(f"{tick} ".rjust(_LEFT) if len(tick) < _LEFT else " " * _LEFT, FAINT)
            lines.append(line + [s for n in range(self._columns) for s in self._drawn(n, row)])
        name = f" {across[:12]} →"
        for column, text in self._ticks(0).items():
            if _LEFT + column + len(text) + cell_len(name) <= width:
                numbers = numbers.ljust(_LEFT + column) + text
        return [*lines, spread(span(numbers, FAINT), span(name), width)]
