"""A document's fields as they are searched: `$4.50` is 4.5, and `Horror, Drama` is a list."""

import math
from collections.abc import Callable
from datetime import date, time, timezone

from tui_ir.engine.index.document_store import Fields
from tui_ir.engine.index.origin import HEADINGS
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, Schema
from tui_ir.engine.values.dates import moment_at, zone_of
from tui_ir.engine.values.numbers import LARGEST_EXACT


def typed_fields(schema: Schema, stored: Fields, measure: Callable[[str], float]) -> Fields:
    """Every stored field, with None for no value.

    `measure` gives the number that the index holds for one of the document's measured fields.
    """

    def typed(field: Field) -> object:
        written = stored.get(field.name)
        if field.type in MEASURED_TYPES and not field.doubt:
            return _value(field, measure(field.name), written)
        is_split = field.exact_name and field.split not in ("", "none")
        return field.values_of(written) if is_split else written

    # The headings that the index took from a text are stored only as part of that text.
    shown = (f for f in schema if f.stored and (f.name != HEADINGS or HEADINGS in stored))
    return {field.name: typed(field) for field in shown}


def _value(field: Field, number: float, written: object) -> object:
    if math.isnan(number):
        return None
    if field.type == "date":
        return _date(number, zone_of(written))
    if field.type == "boolean":
        return bool(number)
    return int(number) if number.is_integer() and abs(number) < LARGEST_EXACT else number


def _date(seconds: float, zone: timezone | None) -> date:
    """A time that was written with a zone is shown in that zone."""
    if zone:
        return moment_at(seconds + zone.utcoffset(None).total_seconds()).replace(tzinfo=zone)
    moment = moment_at(seconds)
    return moment.date() if moment.time() == time() else moment
