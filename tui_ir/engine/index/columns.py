"""Reads a column as numbers, dates or booleans, in the spelling that its values show."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.schema import DAY_NUMBERS, Field, text_of
from tui_ir.engine.values.dates import AmbiguousDate, is_day_number, parse_day_number, parse_moment
from tui_ir.engine.values.numbers import (
    is_code,
    is_missing,
    parse_amount,
    parse_boolean,
    parse_number,
)
from tui_ir.errors import SourceError
from tui_ir.i18n import _

ValueParser = Callable[[Any], float | None]
Locator = Callable[[int], str]
"""Says where the user will find the document of that number."""


def distinct_values(values: Iterable[object]) -> list[Any]:
    """Each value once, so that it is parsed once, and none of the missing ones."""
    hashable = (
        text_of(value) if isinstance(value, list | dict | set) else value for value in values
    )
    return [value for value in dict.fromkeys(hashable) if not is_missing(value)]


def parser_of(field: Field) -> ValueParser:
    """Reads one value of the field as a number, or gives None if it does not fit."""
    if field.type == "boolean":
        return parse_boolean
    if field.type == "number":
        return partial(parse_amount, mark=field.decimal or ".")
    if field.order == DAY_NUMBERS:
        return parse_day_number
    return partial(parse_moment, day_first=field.day_first)


def fits(kind: str, value: object) -> bool:
    """Whether the value is of that type in some spelling."""
    try:
        return parser_of(Field("", kind))(value) is not None
    except AmbiguousDate:
        return True


def _readings(
    ways: list[tuple[Field, ValueParser]], values: list[Any]
) -> list[tuple[Field, list[float]]]:
    """Each way in which all the values can be read, with what it gives."""
    readings = []
    for way, parse in ways:
        parsed = []
        for number in map(parse, values):
            if number is None:
                break
            parsed.append(number)
        else:
            readings.append((way, parsed))
    return readings


def spelled(field: Field, distinct: list[Any]) -> Field | None:
    """The field with the one spelling that fits, or with a doubt; None if none fits."""
    if field.type == "date" and distinct and all(map(is_day_number, distinct)):
        # Among written dates, 20110 is as likely a slip as a day number.
        return replace(field, order=DAY_NUMBERS)
    ways = [field]
    if field.type == "date" and not field.order:
        ways = [replace(field, order=order) for order in ("day-first", "month-first")]
    readings = []
    if field.type == "number" and not field.decimal:
        ways = [replace(field, decimal=mark) for mark in ".,"]
        readings = _readings([(w, partial(parse_number, mark=w.decimal)) for w in ways], distinct)
    # Failing one mark for all, each number may show its own: `4,50 €` beside `$7.95`.
    is_mixed = not readings
    readings = readings or _readings([(way, parser_of(way)) for way in ways], distinct)
    if len(readings) < 2:
        return readings[0][0] if readings else None
    for value, one, other in zip(distinct, readings[0][1], readings[1][1], strict=True):
        if one != other:
            is_dotted = field.type == "date" and "." in str(value).split()[0]
            mixed = is_mixed and field.type == "number"
            return readings[0][0] if is_dotted else replace(field, doubt=str(value), mixed=mixed)
    return field


def settle(field: Field, values: list[Any]) -> Field:
    """A number or date field that was declared, with its spelling taken from its values."""
    distinct = distinct_values(values)
    if found := spelled(field, distinct):
        return found
    # The values that fit still tell the spelling, so that none of them is blamed or misread.
    return spelled(field, [value for value in distinct if fits(field.type, value)]) or field


def resolve_decimal_doubts(fields: list[Field], may_be_decimal_comma: bool) -> list[Field]:
    """`1.250` is read as the other columns' numbers are written, or as programs write them."""
    marks = {field.decimal for field in fields if field.decimal}
    if not marks and not may_be_decimal_comma:
        marks = {"."}
    if len(marks) != 1:
        return fields
    (mark,) = marks
    return [
        replace(f, decimal=mark, doubt="") if f.doubt and f.type == "number" and not f.mixed else f
        for f in fields
    ]


def read_column(field: Field, values: list[Any], locate: Locator) -> Array:
    """Each document's value as a number, or NaN if it has none."""
    if field.doubt:
        return np.full(len(values), np.nan)
    parse = parser_of(field)
    known: dict[object, float] = {}
    column = np.empty(len(values))
    for doc, value in enumerate(values):
        key = text_of(value) if isinstance(value, list | dict | set) else value
        if key not in known:
            if field.refuses_codes and is_code(key):
                raise SourceError(f"{locate(doc)}: {field.why_no_code(str(key))}")
            try:
                number = np.nan if is_missing(key) else parse(key)
            except AmbiguousDate:
                raise SourceError(replace(field, doubt=str(key)).why_unread()) from None
            if number is None and field.strict:
                cause = _("{place}: “{value}” does not fit the {type} field “{name}”").format(
                    place=locate(doc), value=str(key)[:40], type=field.type, name=field.name
                )
                raise SourceError(f"{cause}; {field.how_to_pass_over(field.type)}")
            known[key] = np.nan if number is None else number
        column[doc] = known[key]
    return column
