"""Tells a field's type from all its values."""

import re
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import Any

from tui_ir.engine.index.columns import Locator, distinct_values, fits, spelled
from tui_ir.engine.index.schema import Field, exact_key, field_key, text_of
from tui_ir.engine.values.dates import is_day_number
from tui_ir.engine.values.numbers import is_code, is_missing, parse_boolean

PROSE_CHARACTERS = 200
"""No value of any other type is this long."""
LINK_NAMES = ("links", "outlinks", "enlaces", "cites", "citations", "citas", "references")
"""The names of fields that list the ids of other documents."""
_MOST_LABELS = 200
_LABEL_CHARACTERS = 40
_SAMPLE = 40
_STRAYS_NAMED = 3
# The name of a date, and not one that merely mentions a date, as `Sales to date` does.
_DATE_NAME = re.compile(r"((?!to_)[^_]+_)?date|date_of_.+|fecha(_del?_.+)?|dob|birthday")
_SHORT_WITH_DIGIT = re.compile(r"(?=.*\d)[\w+(][\w .()+-]{0,23}")
_VERSION = re.compile(r"\d+(?:\.(?:0|[1-9]\d?))?")
_LABEL_NAMES = {
    "genre", "genres", "genero", "generos", "tag", "tags", "etiqueta", "etiquetas", "labels",
    "category", "categories", "categoria", "categorias",
}  # fmt: skip


def infer(name: str, values: list[Any], locate: Locator) -> Field:
    """The first type that all the values fit. Text fits any, and loses nothing of them."""
    if any(isinstance(value, list | tuple | set) and value for value in values):
        return _of_lists(name, values)
    distinct = distinct_values(values)
    if not distinct:
        return Field(name, "text" if any(map(text_of, values)) else "stored", undecided=True)
    if _are_booleans(distinct):
        return Field(name, "boolean")
    if _are_codes(name, distinct):
        return Field(name, values=True)
    if measured := _number_or_date(name, distinct):
        # An odd `05` among amounts is an amount, and so are its like in later documents.
        is_plain = measured.type == "number" and not any(map(is_code, distinct))
        return replace(measured, refuses_codes=is_plain)
    return _with_strays(_text_or_labels(name, values), values, distinct, locate)


def _of_lists(name: str, values: list[Any]) -> Field:
    """A list's words are text, and its items are labels unless they are too long to be."""
    items = [item for value in values if isinstance(value, list | tuple | set) for item in value]
    if any(isinstance(item, dict) or len(str(item)) > PROSE_CHARACTERS for item in items):
        return Field(name)
    # Neither other documents' ids nor a vector's numbers are words of this document.
    if field_key(name) in LINK_NAMES or not any(isinstance(item, str) for item in items):
        return Field(name, "keyword")
    return Field(name, values=True)


def _are_booleans(distinct: list[Any]) -> bool:
    """Whether all are yes or no. Letters and digits are so only if both answers occur."""
    if any(parse_boolean(value) is None for value in distinct):
        return False
    # Values that were given as numbers stay numbers, even if all are 0 or 1.
    if not any(isinstance(value, str | bool) for value in distinct):
        return False
    answers = set(map(parse_boolean, distinct))
    return len(answers) == 2 or any(len(str(value).strip()) > 1 for value in distinct)


def _number_or_date(name: str, distinct: list[Any]) -> Field | None:
    is_named_date = _is_named_date(name)
    # Numbers such as 38415 and 20050304 are dates only under a name that says so.
    if is_named_date and all(is_day_number(v) or len(str(v)) == 8 for v in distinct):
        kinds = ["date", "number"]
    else:
        kinds = ["number", "date"]
    for kind in kinds:
        found = spelled(Field(name, kind), distinct)
        if found and (kind == "number" or is_named_date or _are_written_dates(distinct)):
            return found
    return None


def _are_codes(name: str, distinct: list[Any]) -> bool:
    """Whether all values have digits, and reading them as numbers would change what one says."""
    written = [value.strip() for value in distinct if isinstance(value, str)]
    if _is_named_date(name) or not all(map(_SHORT_WITH_DIGIT.fullmatch, written)):
        return False
    if any(map(is_code, written)):
        return True
    # `3.10` is a version, and no amount, under a name that says so or beside `3.1`.
    if field_key(name).endswith("version"):
        return any("." in text for text in written)
    versions = set(written) if all(map(_VERSION.fullmatch, written)) else set()
    return any("." in text and f"{text}0" in versions for text in versions)


def _is_named_date(name: str) -> bool:
    return bool(_DATE_NAME.fullmatch(field_key(name)))


def _are_written_dates(distinct: list[Any]) -> bool:
    sample = _spread(distinct)
    return 2 * sum(isinstance(v, str | date) for v in sample) > len(sample)


def _spread(values: list[Any]) -> list[Any]:
    """A sample, evenly spaced."""
    return values[:: len(values) // _SAMPLE + 1]


def _with_strays(field: Field, values: list[Any], distinct: list[Any], locate: Locator) -> Field:
    """The text field, with the values that spoil it if most others are numbers or dates."""
    samples = [[v for v in _spread(values) if not is_missing(v)], _spread(distinct)]
    if not any(character.isdigit() for value in samples[1] for character in str(value)):
        return field

    def share(kind: str) -> float:
        return max(sum(fits(kind, v) for v in sample) / len(sample) for sample in samples if sample)

    shares = {kind: share(kind) for kind in ("number", "date")}
    kind = max(shares, key=shares.__getitem__)
    if shares[kind] <= 1 / 2:
        return field
    odd = list(islice((value for value in distinct if not fits(kind, value)), _STRAYS_NAMED + 1))
    # If every value fits by itself, some dates are day-first and others month-first.
    odd = odd or _at_odds(distinct)
    named = [
        f"“{str(value)[:_LABEL_CHARACTERS]}”"
        + (f" ({locate(values.index(value))})" if value in values else "")
        for value in odd[:_STRAYS_NAMED]
    ]
    return replace(field, stray=", ".join(named) + "…" * (len(odd) > len(named)), nearly=kind)


def _at_odds(dates: list[Any]) -> list[Any]:
    """For each order of day and month, the first date that it cannot read."""
    orders = [Field("", "date", order=order) for order in ("day-first", "month-first")]
    return [next((value for value in dates if not spelled(o, [value])), dates[0]) for o in orders]


def _text_or_labels(name: str, values: list[Any]) -> Field:
    """A few short values, each much repeated, are labels. A cell may list several."""
    given = [text for text in map(text_of, values) if text.strip()]
    cells = set(given)
    if len(cells) > 50 * _MOST_LABELS:
        return Field(name)

    def labels(split: str) -> set[str]:
        field = Field(name, split=split)
        return {exact_key(piece) for text in cells for piece in field.values_of(text)}

    def lists_another(split: str, wholes: set[str]) -> bool:
        """Whether one cell is also a piece of another, as in `Drama` and `Drama/War`."""
        cut = map(Field(name, split=split).values_of, wholes)
        return any(len(pieces) > 1 and not wholes.isdisjoint(pieces) for pieces in cut)

    # A mark also separates labels if cutting at it leaves no more of them: not so in `AC/DC`.
    is_named = field_key(name) in _LABEL_NAMES
    split, found = "comma", labels("comma")
    if any("/" in text for text in found):
        slashed = labels("slash")
        if len(slashed) < len(found) or lists_another("slash", found):
            split, found = "slash", slashed
    is_list = is_named or any("|" in text for text in cells)
    if len(found) > len(cells) and not (is_list or lists_another(split, cells)):
        split, found = "", labels("")
    if max(map(len, found), default=0) > _LABEL_CHARACTERS:
        return Field(name)
    is_few = len(found) <= min(_MOST_LABELS, len(given) / 2)
    return Field(name, values=True, split=split) if is_few or is_named else Field(name)
