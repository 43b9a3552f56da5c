"""A grid of characters to draw on by position."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from rich.cells import cell_len
from rich.style import Style

from tui_ir.render.text import Line, harmless, span

Spot = tuple[int, int]
"""A column, and a row from the top."""

HEADINGS = ((1, 0), (-1, 0), (0, 1), (0, -1))
"""Right, left, down and up."""
# By the sides of a cell that the line touches, a bit for each of `HEADINGS`.
_THIN, _DOUBLE = " ───│╭╮┬│╰╯┴│├┤┼", " ═══║╔╗╦║╚╝╩║╠╣╬"


class Sketch:
    """Characters by their spots. What is drawn later covers what was there."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: dict[Spot, tuple[str, Style | None]] = {}

    def write(self, x: int, y: int, text: str, style: Style | None = None) -> None:
        for character in harmless(text):
            # A wide character's second cell is empty, so that its row keeps its width.
            for glyph in [character, ""][: cell_len(character)]:
                self.cells[x, y] = glyph, style
                x += 1

    def is_free(self, x: int, y: int, length: int = 1) -> bool:
        is_inside = 0 <= x <= self.width - length and 0 <= y < self.height
        return is_inside and not any((x + n, y) in self.cells for n in range(length))

    def stroke(self, path: Iterable[Spot], style: Style | None, double: bool = False) -> None:
        """Draw a line through neighbouring spots, short of the first and the last."""
        for (before, spot), (_spot, after) in pairwise(pairwise(path)):
            sides = {HEADINGS.index((x - spot[0], y - spot[1])) for x, y in (before, after)}
            self.cells[spot] = (_DOUBLE if double else _THIN)[sum(1 << n for n in sides)], style

    def row(self, y: int) -> Line:
        drawn = (self.cells.get((x, y), (" ", None)) for x in range(self.width))
        return [
            part
            for style, run in groupby(drawn, key=lambda cell: cell[1])
            for part in span("".join(glyph for glyph, _style in run), style)
        ]

    def lines(self) -> list[Line]:
        return list(map(self.row, range(self.height)))
