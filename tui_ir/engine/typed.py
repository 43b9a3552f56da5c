"""A document's fields as they are searched: `$4.50` is 4.5, and `Horror, Drama` is a list."""

import math
from datetime import time

from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import MEASURED_TYPES, Field
from tui_ir.engine.index.stored import Fields
from tui_ir.engine.protocol import Documents
from tui_ir.engine.values.dates import moment_at


def typed_fields(documents: Documents, number: int) -> Fields:
    """Every stored field, with None for no value. A server has typed its own already."""
    stored = documents.fields_of(number)
    typed = {field.name: stored.get(field.name) for field in documents.schema if field.stored}
    if not isinstance(documents, Index):
        return typed | stored
    for field in documents.schema:
        if field.stored and field.type in MEASURED_TYPES and not field.doubt:
            typed[field.name] = _measure(field, float(documents.measured(field.name)[number]))
        elif field.stored and field.exact_name and field.split not in ("", "none"):
            typed[field.name] = field.values_of(stored.get(field.name))
    return typed


def _measure(field: Field, value: float) -> object:
    if math.isnan(value):
        return None
    if field.type == "date":
        moment = moment_at(value)
        return moment.date() if moment.time() == time() else moment
    if field.type == "boolean":
        return bool(value)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
