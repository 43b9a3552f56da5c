"""The table that every writer reads, and how a terminal draws it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from tui_ir.render.bars import bar, diverging_bar
from tui_ir.render.numbers import MISSING, NumberFormat, usual
from tui_ir.render.palette import FAINT
from tui_ir.render.text import Line, fit, plain, span, width_of

CellValue = str | int | float | None
"""Text, a number, or None for a value that does not exist."""

_GAP, _LEAST_WIDTH = 2, 8


class Cell(NamedTuple):
    """A value with a look. Files for other programs get the value alone."""

    value: CellValue
    style: Style | None = None
    drawn: Line | None = None
    """What a terminal shows in place of the value, such as a term after its swatch."""
    text: str | None = None
    """How the value is written for a reader, if not as the rest of its column."""

    @property
    def is_bold(self) -> bool:
        return bool(self.style and self.style.bold)

    @classmethod
    def of_text(cls, line: Line) -> "Cell":
        """Text that a terminal shows in several styles."""
        return cls(plain(line), drawn=line)


class Bar(NamedTuple):
    """A number as a length, of which `top` fills the column. A terminal and HTML show it."""

    value: float
    top: float
    style: Style | None = None
    diverging: bool = False
    """Whether losses go left of a centre line and gains right of it."""
    parts: Sequence[tuple[str, float, Style]] = ()
    """The named shares that the number is made of, which HTML draws end to end."""

    def line(self, width: int) -> Line:
        if self.diverging:
            return diverging_bar(self.value, self.top, (width - 1) // 2)
        return bar(self.value, self.top, width, self.style)


Entry = CellValue | Cell | Bar


@dataclass(frozen=True)
class Column:
    """A column's title, how its numbers are written, and how it gives way on a narrow screen."""

    title: str
    text: bool = False
    """Text is set left and may be clipped; numbers are set right and stay whole."""
    optional: int = 0
    """When room is short, the column with the highest goes first. With 0, as a last resort."""
    least: int = 0
    """For text and bars, the width kept before columns are dropped; for numbers, a minimum."""
    format: NumberFormat = usual
    heading: str | None = None
    """What a terminal shows in place of the title."""
    short: str | None = None
    """What a terminal shows in place of the title when the table does not fit."""
    bar_width: int = 0
    """If the column holds bars, the most room that they take."""

    @classmethod
    def of_bars(cls, width: int, optional: int = 1, least: int = 0) -> "Column":
        return cls("", text=True, optional=optional, least=least, bar_width=width)

    def written(self, cell: Cell) -> str:
        """The cell's value as a reader sees it."""
        if cell.text is not None:
            return cell.text
        if cell.value is None:
            return MISSING
        return cell.value if isinstance(cell.value, str) else self.format(cell.value)


@dataclass(frozen=True)
class Table:
    """Rows of values under their columns, with no width and no format of file in mind."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Entry]]
    title: str = ""
    """The caption, in formats that have one."""

    def values(self) -> Iterator[list[CellValue]]:
        """The titles, then each row's bare values: what another program gets."""
        kept = self._without_bars()
        yield [self.columns[n].title for n in kept]
        yield from ([_value(row[n]) for n in kept] for row in self.rows)

    def cells(self) -> tuple[list[Column], list[list[Cell]]]:
        """The columns, and each row's values with their looks: what a report gets."""
        kept = self._without_bars()
        rows = [[as_cell(row[n]) for n in kept] for row in self.rows]
        return [self.columns[n] for n in kept], rows

    def _without_bars(self) -> list[int]:
        return [n for n, column in enumerate(self.columns) if not column.bar_width]

    def lines(self, width: int | None) -> list[Line]:
        """The heading, then a line for each row.

        Whole columns are dropped to fit `width`, so that no number is ever cut.
        """
        columns = self.columns
        grid = [list(map(_drawn, columns, row)) for row in self.rows]
        headings = [c.title if c.heading is None else c.heading for c in columns]
        widths = _full_widths(columns, headings, grid)
        if width is not None:
            if _room_left(_least_widths(columns, widths), width) < 0:
                headings = [c.short or long for c, long in zip(columns, headings, strict=True)]
                widths = _full_widths(columns, headings, grid)
            widths = _squeezed(columns, widths, width)
        gap, lines = span(" " * _GAP), []
        grid.insert(0, [span(heading.rstrip(), FAINT) for heading in headings])
        for row in grid:
            line: Line = []
            for n, size in widths.items():
                entry = row[n]
                drawn = entry.line(size) if isinstance(entry, Bar) else entry
                line += (gap if line else []) + fit(drawn, size, right=not columns[n].text)
            lines.append(line)
        return lines


def _value(entry: Entry) -> CellValue:
    """NumPy's numbers become Python's, so that every writer knows a count from a measure."""
    value = entry.value if isinstance(entry, (Cell, Bar)) else entry
    return value.item() if isinstance(value, np.generic) else value


def as_cell(entry: Entry) -> Cell:
    return entry._replace(value=_value(entry)) if isinstance(entry, Cell) else Cell(_value(entry))


def _drawn(column: Column, entry: Entry) -> Line | Bar:
    if isinstance(entry, Bar):
        return entry
    cell = as_cell(entry)
    return span(column.written(cell), cell.style) if cell.drawn is None else cell.drawn


def _full_widths(
    columns: Sequence[Column], headings: list[str], grid: list[list[Line | Bar]]
) -> dict[int, int]:
    widths = {}
    for n, column in enumerate(columns):
        cells = (width_of(drawn) for row in grid if isinstance(drawn := row[n], list))
        least = column.bar_width if column.text else column.least
        widths[n] = max(cell_len(headings[n]), least, *cells)
    return widths


def _least_widths(columns: Sequence[Column], full: dict[int, int]) -> dict[int, int]:
    return {
        n: min(size, columns[n].least or _LEAST_WIDTH) if columns[n].text else size
        for n, size in full.items()
    }


def _room_left(widths: dict[int, int], width: int) -> int:
    return width - sum(widths.values()) - _GAP * (len(widths) - 1)


def _squeezed(columns: Sequence[Column], full: dict[int, int], width: int) -> dict[int, int]:
    widths = _least_widths(columns, full)
    while _room_left(widths, width) < 0 and len(widths) > 1:
        del widths[max(widths, key=lambda n: (columns[n].optional, n))]
    # The room that is left goes to text before bars, and to the shortest column first, so that
    # one long cell starves no other.
    clipped = sorted((n for n in widths if widths[n] < full[n]), key=full.__getitem__)
    for are_bars in False, True:
        waiting = [n for n in clipped if bool(columns[n].bar_width) == are_bars]
        for served, n in enumerate(waiting):
            share = _room_left(widths, width) // (len(waiting) - served)
            widths[n] = min(full[n], widths[n] + share)
    return widths
