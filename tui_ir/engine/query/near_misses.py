"""Clauses that are almost right, such as `price<10`, and how each is written."""

import re
from collections.abc import Iterator

from tui_ir.engine.index.schema import MEASURED_TYPES, Schema, field_key
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.engine.query.syntax import Span

_NAME = r"(?<![\w.:])(?P<name>[^\W\d][\w.]*+)"
_VALUE = rf"(?P<value>[{QUOTES}][^{QUOTES}]*[{QUOTES}]|[^\s()]+)"
# A phrase is tried first at each place, so that nothing is found inside one.
_SLIP = re.compile(
    rf"""
      [{QUOTES}] (?P<quoted>[^{QUOTES}]*) [{QUOTES}] (?: : (?P<quoted_value>[^\s()]+) )?
    | (?<![^\s(]) (?P<loose> !\ * | (?:[-|]|without|except|sin|excepto|menos)\ + )
      (?=(?P<next>[^\W\d][\w.]*+):)
    | {_NAME} (?: (?P<negation> :?\ *(?:!=|<>)\ * | :[-!] )
                | \ +:\ *(?P<apart>[<>]?=?)\ *
                | \ *(?P<sign>[<>]=?|==?)\ * ) {_VALUE}
    """,
    re.VERBOSE,
)
_SIGN = re.compile("[:<>=]")
_TWO_ENDS = re.compile(r"(\d[\d.,]*?) *(?:-|–|\.\.+) *(\d[\d.,]*)")


def near_misses(text: str, schema: Schema) -> Iterator[tuple[Span, str]]:
    """Where a field is named in a way that is no clause, and the clause that was meant."""
    for slip in _SLIP.finditer(text) if _SIGN.search(text) else ():
        name = slip["name"] or slip["next"] or (slip["quoted_value"] and slip["quoted"])
        field = schema.find(name) if name else None
        if field is None:
            continue
        key = field.query_name
        if slip["quoted"]:
            yield slip.span(), f"{key}:{slip['quoted_value']}"
        elif slip["loose"]:
            yield slip.span(), "OR" if "|" in slip["loose"] else "NOT"
        elif slip["negation"]:
            # A number may be negative, and so may a date: `-1 week`.
            if slip["negation"] != ":-" or field.type not in (*MEASURED_TYPES, "id"):
                yield slip.span(), f"NOT {key}:{slip['value']}"
        else:
            sign = slip["sign"] or slip["apart"]
            yield slip.span(), f"{key}:{sign if sign.strip('=') else ''}{slip['value']}"


def range_meant(text: str) -> str | None:
    """`[5 TO 10]` for `5-10`."""
    ends = _TWO_ENDS.fullmatch(text)
    return f"[{ends[1]} TO {ends[2]}]" if ends else None


def nearest_field(name: str, schema: Schema) -> str | None:
    """One that has the name among its words, as `release_date` has `date`; or one spelled alike."""
    from difflib import get_close_matches

    key, known = field_key(name), {field_key(field.name): field.query_name for field in schema}
    holding = [other for other in known if f"_{key}_" in f"_{other}_"]
    return next(map(known.get, holding or get_close_matches(key, known, 1)), None)
