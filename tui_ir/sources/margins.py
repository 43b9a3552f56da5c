"""Rows of a table that are no documents: units under the header, and totals at the foot."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product

from tui_ir.engine.analysis.words import fold
from tui_ir.engine.index.columns import fits
from tui_ir.engine.values.numbers import is_missing, parse_amount
from tui_ir.formats.record import ID_NAMES, Record, conventional
from tui_ir.i18n import _

_ROWS_HELD = 2000
_ROWS_COMPARED = 8
_TOTAL = re.compile(r"((grand|gran|sub|suma)[ -]?)?total(s|es)?( general)?\W*(\W\d.*)?")
_MAY_BE_TOTAL = re.compile(r"total(s|es)?\b.{0,24}|suma?s?\W*")
_MEAN = re.compile(r"(average|avg|mean|media|promedio)\W*")
_SUMMARIES = (_TOTAL, _MAY_BE_TOTAL, _MEAN, re.compile(r"(min(im\w+)?|max(im\w+)?|count)\W*"))
_UNIT = re.compile(
    r"[(\[].*[)\]]|units?:?|unidad(es)?:?|texto?|date|fecha|n/?a|[dmya]{2,4}([-/.][dmya]{2,4})+"
)


def without_margins(
    records: Iterable[Record], left_out: Callable[[Record, str], None]
) -> Iterator[Record]:
    """`left_out` is told of each row that is, and what it holds."""
    records = iter(records)
    rows = list(islice(records, _ROWS_HELD))
    if len(rows) > 2 and _gives_units(rows[0], rows[1 : 1 + _ROWS_COMPARED]):
        left_out(rows.pop(0), _("units"))
    while more := list(islice(records, _ROWS_HELD)):
        yield from rows[:-_ROWS_COMPARED]
        rows = rows[-_ROWS_COMPARED:] + more
    end = _end_of_body(rows)
    yield from rows[:end]
    for row in rows[end:]:
        left_out(row, _("totals"))


def _gives_units(row: Record, below: list[Record]) -> bool:
    """Whether it has short words over every column of amounts, and over the others only labels."""
    over_amounts = 0
    for name, cell in row.fields.items():
        column = [r.fields[name] for r in below if not is_missing(r.fields.get(name))]
        if not isinstance(cell, str) or len(cell) > 24 or fits("number", cell):
            return False
        if column and all(fits("number", value) for value in column):
            over_amounts += not is_missing(cell)
        elif not (is_missing(cell) or _UNIT.fullmatch(fold(cell))):
            return False
    return over_amounts > 0


def _label(row: Record) -> str:
    """Its one cell that is no amount; empty if it has more or none."""
    cells = [str(cell) for cell in row.fields.values() if not is_missing(cell)]
    # An amount may come with a word: `80 films`.
    labels = [cell for cell in cells if len(cell) > 24 or not re.match(r"\W*\d", cell)]
    return fold(labels[0]) if len(labels) == 1 else ""


def _end_of_body(rows: list[Record]) -> int:
    """Where the totals begin. A film may be called *Total*, so a label alone proves nothing."""
    end = len(rows)
    while end > 1 and any(p.fullmatch(_label(rows[end - 1])) for p in _SUMMARIES):
        end -= 1
    while end < len(rows) and not _sums_up(rows[end], rows[:end]):
        end += 1
    return end


def _sums_up(row: Record, above: list[Record]) -> bool:
    label, nearest = _label(row), above[-_ROWS_COMPARED:]
    # The rows above have a name and other words, or no words at all, or cells that it lacks.
    stands_out = not any(map(_label, nearest)) or all(
        len(row.fields) < len(r.fields) for r in nearest
    )
    if _TOTAL.fullmatch(label):
        return (stands_out and len(above[-1].fields) > 1) or _reckons(row, above, sum)
    if _MAY_BE_TOTAL.fullmatch(label):
        return stands_out and _reckons(row, above, sum)
    return bool(_MEAN.fullmatch(label)) and _reckons(row, above, _mean)


def _mean(numbers: list[float]) -> float:
    return sum(numbers) / len(numbers)


def _reckons(row: Record, above: list[Record], combine: Callable[[list[float]], float]) -> bool:
    """Whether one of its cells is what the column above it comes to."""
    for name, mark in product(row.fields.keys() - {conventional(row.fields, ID_NAMES)}, ".,"):
        cells = (parse_amount(other.fields.get(name), mark) for other in above)
        column, result = [n for n in cells if n is not None], parse_amount(row.fields[name], mark)
        if column and result and math.isclose(result, combine(column), abs_tol=0.051):
            return True
    return False
