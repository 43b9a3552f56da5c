"""Tells a field's type from all its values, and reads them as that type."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.schema import Field, exact_key, text_of
from tui_ir.engine.values.dates import AmbiguousDate, parse_moment
from tui_ir.engine.values.numbers import is_missing, parse_boolean, parse_number
from tui_ir.errors import SourceError
from tui_ir.i18n import _

PROSE_CHARACTERS = 200
"""No value of any other type is this long."""
_MOST_CATEGORIES = 200
_CATEGORY_CHARACTERS = 40
_SAMPLE = 20

Parser = Callable[[Any], float | None]


def _distinct(values: Iterable[object]) -> list[Any]:
    """Without the missing ones. Each is parsed once, however often it is repeated."""
    hashable = (
        text_of(value) if isinstance(value, list | dict | set) else value for value in values
    )
    return [value for value in dict.fromkeys(hashable) if not is_missing(value)]


def _parser(field: Field) -> Parser:
    if field.type == "boolean":
        return parse_boolean
    if field.type == "number":
        return partial(parse_number, mark=field.decimal or ".")
    return partial(parse_moment, day_first=field.day_first)


def _readings(field: Field, distinct: list[Any]) -> list[tuple[Field, list[float]]]:
    """Each spelling under which all the values are of the field's type, with what it gives."""
    ways = [field]
    if field.type == "number" and not field.decimal:
        ways = [replace(field, decimal=mark) for mark in ".,"]
    elif field.type == "date" and not field.order:
        ways = [replace(field, order=order) for order in ("day-first", "month-first")]
    readings = []
    for way in ways:
        parsed = []
        for number in map(_parser(way), distinct):
            if number is None:
                break
            parsed.append(number)
        else:
            readings.append((way, parsed))
    return readings


def _settled(field: Field, distinct: list[Any]) -> Field | None:
    """The field with the one spelling that fits, or with a doubt; None if none fits."""
    readings = _readings(field, distinct)
    if len(readings) < 2:
        return readings[0][0] if readings else None
    for value, one, other in zip(distinct, readings[0][1], readings[1][1], strict=True):
        if one != other:
            is_dotted = field.type == "date" and "." in str(value).split()[0]
            return readings[0][0] if is_dotted else replace(field, doubt=str(value))
    return field


def settle(field: Field, values: list[Any]) -> Field:
    """A number or date field that was declared, with its spelling taken from its values."""
    return _settled(field, _distinct(values)) or field


def infer(name: str, values: list[Any]) -> Field:
    if any(isinstance(value, list | tuple | set) and value for value in values):
        items = [
            item for value in values if isinstance(value, list | tuple | set) for item in value
        ]
        is_prose = any(
            isinstance(item, dict) or len(str(item)) > PROSE_CHARACTERS for item in items
        )
        return Field(name, "text" if is_prose else "keyword")
    distinct = _distinct(values)
    if not distinct:
        return Field(name, "text" if any(map(text_of, values)) else "stored", undecided=True)
    if _are_booleans(distinct):
        return Field(name, "boolean")
    if found := _settled(Field(name, "number"), distinct):
        return found
    dated = all(isinstance(value, str | date) for value in distinct)
    if dated and (found := _settled(Field(name, "date"), distinct)):
        return found
    return replace(_text_or_category(name, values), stray=_stray(distinct))


def _stray(distinct: list[Any]) -> str:
    """Among values that are nearly all numbers or dates, one that is not."""
    sample = distinct[:_SAMPLE]

    def fitting(parse: Parser) -> int:
        return sum(parse(value) is not None for value in sample)

    parsers: list[Parser] = [partial(parse_number, mark=mark) for mark in ".,"]
    parsers += [partial(parse_moment, day_first=day_first) for day_first in (True, False)]
    parse = max(parsers, key=fitting)
    if fitting(parse) < len(sample) * 3 / 4:
        return ""
    return next(
        (str(value)[:_CATEGORY_CHARACTERS] for value in distinct if parse(value) is None), ""
    )


def _are_booleans(distinct: list[Any]) -> bool:
    if any(parse_boolean(value) is None for value in distinct):
        return False
    # Numbers that happen to be 0 or 1 stay numbers; so does a column of one digit.
    return any(parse_number(v) is None or isinstance(v, bool) for v in distinct) or set(
        distinct
    ) == {"0", "1"}


def _text_or_category(name: str, values: list[Any]) -> Field:
    """A few values, each much repeated, are worth counting."""
    given = [text for text in map(text_of, values) if text.strip()]
    whole = set(given)
    if len(whole) > 50 * _MOST_CATEGORIES:
        return Field(name)
    split = Field(name, values=True, split="comma")
    pieces = {exact_key(piece) for text in whole for piece in split.values_of(text)}
    field = split
    if len(pieces) > len(whole) and not any("|" in text for text in whole):
        field, pieces = Field(name, values=True), set(map(exact_key, whole))
    is_few = len(pieces) <= min(_MOST_CATEGORIES, len(given) / 2)
    return (
        field
        if is_few and max(map(len, pieces), default=0) <= _CATEGORY_CHARACTERS
        else Field(name)
    )


def resolve_decimal_doubts(fields: list[Field], may_be_decimal_comma: bool) -> list[Field]:
    """`1.250` is read as the other columns' numbers are written, or as programs write them."""
    marks = {field.decimal for field in fields if field.decimal}
    if not marks and not may_be_decimal_comma:
        marks = {"."}
    if len(marks) != 1:
        return fields
    (mark,) = marks
    return [
        replace(f, decimal=mark, doubt="") if f.doubt and f.type == "number" else f for f in fields
    ]


def read_column(field: Field, values: list[Any], ids: list[str]) -> Array:
    """Each document's value as a number, or NaN if it has none."""
    if field.doubt:
        return np.full(len(values), np.nan)
    parse = _parser(field)
    known: dict[object, float] = {}
    column = np.empty(len(values))
    for document, value in enumerate(values):
        key = text_of(value) if isinstance(value, list | dict | set) else value
        if key not in known:
            try:
                number = np.nan if is_missing(key) else parse(key)
            except AmbiguousDate:
                raise SourceError(replace(field, doubt=str(key)).why_unread()) from None
            if number is None:
                cause = _("document {id}: “{value}” does not fit the {type} field “{name}”")
                raise SourceError(
                    cause.format(
                        id=ids[document], value=str(key)[:40], type=field.type, name=field.name
                    )
                )
            known[key] = number
        column[document] = known[key]
    return column
