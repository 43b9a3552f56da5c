"""Rows of a table that are no documents: units under the header, and totals at the foot."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from statistics import fmean, median_low

from tui_ir.engine.analysis.words import fold
from tui_ir.engine.index.columns import fits
from tui_ir.engine.values.numbers import is_missing, parse_amount
from tui_ir.i18n import _
from tui_ir.reading.formats.record import ID_NAMES, Record, conventional

_ROWS_HELD = 2000
_ROWS_COMPARED = 8
_SAMPLE = 50
_MANY_ROWS = 5
"""So many amounts do not add up to the next one by chance."""
_SUM = re.compile(r"\b((sub)?total(s|es)?|suma?s?)\b")
_BARE_TOTAL = re.compile(r"((grand|gran|sub|suma)[ -]?)?total(s|es)?( general)?\W*")
_STATISTIC = re.compile(r"(average|avg|mean|media|promedio|count|recuento)\W*")
_AFTER_TOTALS = re.compile(r"(min|max)(im\w+)?\W*|(source|fuente|note|nota)s?:.*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[$€£¥%°].*|(en |in )?(eur|euros|usd|gbp|[mkc]?[gml]|[kmg]b|km/h|m/s|m?s|h"
    r"|min|minut[eo]s|hours|horas|days|dias|years|años|units|unidades|uds?)\.?"
)
_KIND_OF_COLUMN = re.compile(
    r"\W*(units?|unidad(es)?|texto?|date|fecha|[dmya]{2,4}([-/.][dmya]{2,4})+)\W*"
)

Columns = dict[str, list[object]]


def without_margins(
    records: Iterable[Record], left_out: Callable[[Record, str], None]
) -> Iterator[Record]:
    """`left_out` is told of each row that is, and what it holds."""
    records = iter(records)
    rows = list(islice(records, _ROWS_HELD))
    if len(rows) > 2 and _gives_units(rows[0], rows[1 : 1 + _ROWS_COMPARED]):
        left_out(rows.pop(0), _("units"))
    amounts: Columns = {name: [] for name in _names_of_amounts(rows)}

    def kept(body: list[Record]) -> list[Record]:
        for name, column in amounts.items():
            column += [row.fields.get(name) for row in body]
        return body

    while more := list(islice(records, _ROWS_HELD)):
        yield from kept(rows[:-_ROWS_COMPARED])
        rows = rows[-_ROWS_COMPARED:] + more
    foot = max(len(rows) - _ROWS_COMPARED, 1)
    usual_width = median_low([len(row.fields) for row in rows[:foot][-_ROWS_COMPARED:]] or [0])
    yield from kept(rows[:foot])
    has_totals = False
    for row in rows[foot:]:
        is_footnote = has_totals and _AFTER_TOTALS.fullmatch(_label(row))
        if is_footnote or _sums_up(row, amounts, is_sparse=len(row.fields) < usual_width):
            has_totals = True
            left_out(row, _("totals"))
        else:
            yield from kept([row])


def _names_of_amounts(rows: list[Record]) -> set[str]:
    sample = rows[:: len(rows) // _SAMPLE + 1]
    names = {name for row in sample for name, cell in row.fields.items() if _is_figure(cell)}
    return names - {conventional(names, ID_NAMES)}


def _gives_units(row: Record, below: list[Record]) -> bool:
    """Whether it has a unit over a column of amounts, and nothing that could be a record's."""
    has_unit = False
    for name, cell in row.fields.items():
        column = [r.fields[name] for r in below if not is_missing(r.fields.get(name))]
        if not isinstance(cell, str) or len(cell) > 24 or fits("number", cell):
            return False
        if column and all(fits("number", value) for value in column):
            has_unit |= bool(_UNIT.fullmatch(fold(cell)))
        elif not (is_missing(cell) or _KIND_OF_COLUMN.fullmatch(fold(cell))):
            return False
    return has_unit


def _is_figure(cell: object) -> bool:
    """An amount may come with a word: `80 films`."""
    return len(text := str(cell)) <= 24 and bool(re.match(r"\W*(EUR|USD)?\s*\d", text))


def _label(row: Record) -> str:
    """Its one cell that is no figure; empty if it has more or none."""
    labels = [cell for cell in row.fields.values() if not (is_missing(cell) or _is_figure(cell))]
    return fold(str(labels[0])) if len(labels) == 1 else ""


def _sums_up(row: Record, above: Columns, is_sparse: bool) -> bool:
    """An album may be called *Total*, so a label only lessens the arithmetic that is asked for."""
    label = _label(row)
    is_summary = bool(_BARE_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))
    says_sum = bool(_SUM.search(label))
    if not (is_sparse or is_summary or says_sum):
        return False
    figures = {name: row.fields[name] for name in above if _is_figure(row.fields.get(name))}
    if not figures:
        # A formula that no spreadsheet has worked out yet leaves its label alone in the row.
        return is_sparse and len(row.fields) == 1 and bool(_BARE_TOTAL.fullmatch(label))
    if not (is_summary or says_sum):
        return any(_is_sum(cell, above[name], _MANY_ROWS) for name, cell in figures.items())
    if any(_is_sum(cell, above[name], 1) for name, cell in figures.items()):
        return True
    # One figure may well be near a mean by chance, so all must be accounted for.
    return is_summary and all(_describes(cell, above[name]) for name, cell in figures.items())


def _readings(cell: object, column: list[object]) -> Iterator[tuple[float, list[float]]]:
    """The cell and the column's numbers, with each decimal mark."""
    for mark in ".,":
        numbers = [n for n in (parse_amount(other, mark) for other in column) if n is not None]
        if numbers and (figure := parse_amount(cell, mark)):
            yield figure, numbers


def _is_shown_as(result: float, figure: float) -> bool:
    return abs(result - figure) <= min(0.051, abs(figure) / 50)


def _is_sum(cell: object, column: list[object], fewest: int) -> bool:
    # Most cells are less than the last few together, and a long column is slow to add.
    last = _readings(cell, column[-_SAMPLE:])
    if len(column) > _ROWS_HELD and all(2 * abs(figure) < abs(sum(few)) for figure, few in last):
        return False
    return any(
        sum(map(bool, numbers)) >= fewest and _is_shown_as(sum(numbers), figure)
        for figure, numbers in _readings(cell, column)
    )


def _describes(cell: object, column: list[object]) -> bool:
    """Whether it is the column's mean, its count, or a sum from before some rows were edited."""
    return any(
        _is_shown_as(fmean(numbers), figure)
        or figure == len(numbers)
        or (len(numbers) >= _MANY_ROWS and figure > max(*numbers, sum(numbers) / 2))
        for figure, numbers in _readings(cell, column)
    )
