"""A field's values among the matches."""

from collections.abc import Sequence

from tui_ir.render.bars import bar
from tui_ir.render.palette import FAINT, ink
from tui_ir.render.table import Column, table
from tui_ir.render.text import Line, span


def counts_table(
    field: str, counts: Sequence[tuple[str, int]], top: int, width: int | None
) -> list[Line]:
    length = min(max((width or 60) - 26, 4), 24)
    rows = [
        [span(value), span(f"{n:,}", FAINT), bar(n, top, length, ink(0).style)]
        for value, n in counts
    ]
    return table(
        [Column(field, text=True, least=14), Column(""), Column("", optional=1)], rows, width
    )
