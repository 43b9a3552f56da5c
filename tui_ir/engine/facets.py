"""What fields say of a set of documents: counts of their values, and an order."""

import re

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.fields import Scopes
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, exact_key, field_key, text_of
from tui_ir.engine.query.expansion import dictionary_order
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.errors import SettingError
from tui_ir.i18n import _

_DIGITS = re.compile(r"\d+")


def _field(index: Index, name: str) -> Field:
    field = index.schema.named(name)
    if field.doubt:
        raise SettingError(field.why_unread())
    return field


def count_values(scopes: Scopes, name: str, docs: Array, most: int | None) -> dict[str, int]:
    """How many of the documents have each value of a field, the commonest first."""
    index = scopes.default.index
    field = _field(index, name)
    if not field.is_countable:
        raise SettingError(_("“{name}” has no values to count; declare it a keyword", name=name))
    if not field.exact_name:
        values = index.measured(field.name).take(docs)
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        names = {0.0: "no", 1.0: "yes"} if field.type == "boolean" else {}
        order = np.argsort(-counts, kind="stable")[:most]
        return {names.get(distinct[n]) or f"{distinct[n]:.15g}": int(counts[n]) for n in order}

    scope = scopes.of_values(field)
    inverted, chosen = scope.inverted_index, np.zeros(index.size, bool)
    if not len(inverted.terms):
        return {}
    chosen[docs] = True
    counts = np.add.reduceat(chosen.take(inverted.docs), inverted.offsets[:-1], dtype=np.int64)

    def as_written(row: int) -> str:
        """The index has the value folded, so its spelling comes from a document."""
        term, first = inverted.terms[row], int(inverted.docs[inverted.offsets[row]])
        written = field.values_of(index.fields_of(first).get(field.name))
        return next(
            (value for value in written if term in scope.terms_of(exact_key(value))[0]), term
        )

    order = np.argsort(-counts, kind="stable")[:most]
    return {as_written(row): int(counts[row]) for row in order.tolist() if counts[row]}


def clause_for(field: Field, value: str) -> str:
    """The query that matches one of the values that `count_values` gives."""
    name = field_key(field.name)
    if not field.exact_name:
        return f"{name}:{value}"
    if re.search(f"[{QUOTES}]", value):
        # A phrase cannot hold a quote, but a pattern can stand in for one.
        return f"{name}:={re.sub(r'[^0-9A-Za-z]', '?', exact_key(value))}*"
    return f'{name}:{"=" * field.values}"{value}"'


def sort_keys(index: Index, order: str) -> Array:
    """A number for each document, lowest first under `year` or `-year`. No value goes last."""
    field = _field(index, order.removeprefix("-"))
    if field.stray:
        raise SettingError(field.why_unordered())
    if field.type not in MEASURED_TYPES and not field.stored:
        raise SettingError(_("“{name}” is not stored, so it cannot be sorted by", name=field.name))

    def places_in_dictionary() -> Array:
        texts = [text_of(index.fields_of(n).get(field.name))[:100] for n in range(index.size)]
        # With its number padded, `90 min` comes before `100 min`.
        texts = [_DIGITS.sub(lambda run: run[0].zfill(20), exact_key(text)) for text in texts]
        texts = list(map(dictionary_order, texts))
        place = {text: float(n) for n, text in enumerate(sorted(set(texts)))} | {"": np.nan}
        return np.array([place[text] for text in texts])

    def derive() -> Array:
        if field.type in MEASURED_TYPES:
            values = index.measured(field.name)
        else:
            key = f"order {index.key} {field.name}"
            values = index.cache.on_disk(key, places_in_dictionary, np.ndarray)
        return np.where(np.isnan(values), np.inf, -values if order.startswith("-") else values)

    return index.cache.get(("order", index.key, order), derive)
