"""The two rows of a table that may be no documents: its units, and its total."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats.record import Record, plain_name
from tui_ir.reading.formats.source_file import SourceFile

_TOTAL_LABELS = ("total", "totals", "totales", "grandtotal", "totalgeneral")
_FIGURE = re.compile(r"\W*(EUR|USD|GBP)?\W*\d[\d\W]*(EUR|USD|GBP)?|-")
_UNIT = re.compile(
    r"[(\[].*[)\]]|\D*[$€£¥%°]\D*|(en |in )?(eur|euros|usd|gbp|[mkc]?[gml]|[kmg]b|km/h|m/s|m?s|h"
    r"|min|minut[eo]s|hours|horas|days|d[ií]as|years|años|units?|unidad(es)?|uds?)\.?"
    r"|texto?|date|fecha|[dmya]{2,4}([-/.][dmya]{2,4})+|-",
    re.I,
)


def without_margins(table: Iterable[Record], file: SourceFile) -> Iterator[Record]:
    """A table's documents. The file's notes say which rows were left out."""

    def leave_out(row: Record, what: str) -> None:
        cause = _("left out as a row of {what}", what=what)
        file.notes.remarks.append(str(SourceError.at(file.name, row.line, cause)))

    rows = iter(table)
    opening = list(islice(rows, 2))
    if len(opening) == 2 and _gives_units(*opening):
        leave_out(opening.pop(0), _("units"))
    lines = file.declared.lines if file.is_only else []
    rows = chain(opening, rows)
    row = next(rows, None)
    while row:
        following = next(rows, None)
        if following is None and row is not opening[0] and _is_total(row):
            leave_out(row, _("totals"))
            return
        lines.append(row.line or 0)
        yield row
        row = following


def _gives_units(row: Record, below: Record) -> bool:
    """Whether every cell is a unit, and one of them stands over a figure."""
    cells = map(str, row.fields.values())
    return all(len(cell) <= 24 and _UNIT.fullmatch(cell) for cell in cells) and any(
        cell != "-" and _is_figure(below.fields.get(name)) for name, cell in row.fields.items()
    )


def _is_total(row: Record) -> bool:
    """Whether the first cell says exactly *Total*, and any others are figures."""
    label, *others = row.fields.values()
    return plain_name(str(label)) in _TOTAL_LABELS and all(map(_is_figure, others))


def _is_figure(cell: object) -> bool:
    return len(text := str(cell)) <= 32 and bool(_FIGURE.fullmatch(text))
