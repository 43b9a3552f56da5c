"""A field's values among the matches."""

from collections.abc import Sequence

from tui_ir.i18n import _
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.table import Bar, Cell, Column, Entry, Table


def counts_table(field: str, counts: Sequence[tuple[str, int]], top: int) -> Table:
    """`top` is the count that fills a bar."""
    columns = [
        Column(field, text=True, least=14),
        Column(_("documents"), short="n"),
        Column.of_bars(24, least=4),
    ]
    rows: list[list[Entry]] = [
        [value, Cell(n, FAINT), Bar(n, top, ink(0).style)] for value, n in counts
    ]
    return Table(columns, rows)
