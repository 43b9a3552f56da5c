"""A grid of values as colours."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from rich.style import Style

from tui_ir.engine.arrays import Array
from tui_ir.plumbing.notebooks import Displayable
from tui_ir.render.numbers import decimal, decimals
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import Line, span

_WIDEST_CELL, _ROOM_FOR_A_FIGURE = 8, 6


@dataclass(frozen=True)
class HeatMap(Displayable):
    """A value for each pair of a row's setting and a column's. The highest is marked."""

    down: str
    rows: list[str]
    across: str
    columns: list[str]
    values: Array = field(repr=False)
    title: str = ""

    @cached_property
    def best(self) -> tuple[int, int]:
        return divmod(int(self.values.argmax()), len(self.columns))

    @cached_property
    def _heat(self) -> Array:
        """From 0 to 1, by rank: that spreads the shades over the plateau around the best."""
        ranks = np.sort(self.values, axis=None).searchsorted(self.values)
        return ranks / max(self.values.size - 1, 1)

    def colours(self, row: int, column: int) -> tuple[str, str]:
        """A cell's colour, from dark blue to yellow, and one for text that shows on it."""
        heat = float(self._heat[row, column])
        red, green = round(25 + 215 * heat**2), round(45 + 165 * heat)
        blue = round(95 + 30 * heat - 60 * heat**2)
        return f"rgb({red},{green},{blue})", "#000000" if heat > 0.5 else "#ffffff"

    def table(self) -> Table:
        columns = [Column(self.down, text=True)]
        columns += [Column(f"{self.across}={name}", format=decimals(4)) for name in self.columns]
        rows: list[list[Entry]] = [
            [name, *(Cell(v, STRONG if (y, x) == self.best else None) for x, v in enumerate(row))]
            for y, (name, row) in enumerate(zip(self.rows, self.values.tolist(), strict=True))
        ]
        return Table(columns, rows, self.title)

    def lines(self, width: int) -> list[Line]:
        """Figures on their colours if there is room for them, and shades if not. ◉ is the best."""
        margin = max(map(len, [*self.rows, self.down])) + 1
        cell = max(min((width - margin) // len(self.columns), _WIDEST_CELL), 1)
        heading = " " * margin
        for column, name in enumerate(self.columns):
            if len(heading) <= margin + column * cell:
                heading = heading.ljust(margin + column * cell) + name.rjust(cell - 1) + " "
        lines = [span(f"{self.down:<{margin}}{self.across} →", FAINT), span(heading, FAINT)]
        for row, name in enumerate(self.rows):
            lines.append(span(name.rjust(margin - 1) + " ", FAINT))
            for column in range(len(self.columns)):
                lines[-1] += self._cell(row, column, cell)
        return lines

    def _cell(self, row: int, column: int, width: int) -> Line:
        (paper, ink), is_best = self.colours(row, column), (row, column) == self.best
        if width >= _ROOM_FOR_A_FIGURE:
            figure = "◉" * is_best + decimal(self.values[row, column]).removeprefix("0")
            return span(f"{figure} ".rjust(width), Style(color=ink, bgcolor=paper, bold=is_best))
        shade = "░▒▓█"[min(int(self._heat[row, column] * 4), 3)]
        return span(("◉" if is_best else shade).center(width, shade), Style(color=paper))
