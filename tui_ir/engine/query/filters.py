"""Clauses on numbers, dates, booleans and ids: they choose documents and add no score."""

import math
import re
from datetime import datetime
from functools import cached_property

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.columns import parser_of
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import Field, exact_key, field_key
from tui_ir.engine.index.term_dictionary import Strings
from tui_ir.engine.query import syntax
from tui_ir.engine.query.clauses import Clause, Filter
from tui_ir.engine.query.expansion import has_wildcard
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.engine.query.near_misses import range_meant
from tui_ir.engine.query.syntax import Node, Range, Span
from tui_ir.engine.query.wildcards import fitting
from tui_ir.engine.values.dates import (
    AmbiguousDate,
    completed_start,
    moment_at,
    parse_period,
    parse_span,
    seconds,
)
from tui_ir.errors import QueryError
from tui_ir.i18n import _

_QUOTES = QUOTES + "'"

Interval = tuple[float, float]
"""From the first, included, up to the second, excluded."""


class InInterval(Clause):
    """The documents whose number, date or boolean lies in an interval."""

    def __init__(self, label: str, values: Array, interval: Interval) -> None:
        self.label, self.estimate = label, len(values)
        self._values, (self._low, self._high) = values, interval

    def _inside(self, values: Array) -> Array:
        # NaN, which stands for no value, is inside nothing.
        return (values >= self._low) & (values < self._high)

    @cached_property
    def docs(self) -> Array:
        return self._inside(self._values).nonzero()[0].astype(np.uint32)

    def holds(self, candidates: Array) -> Array:
        return self._inside(self._values.take(candidates))


def as_range(node: Node) -> Node:
    """Within a field, `>=2000` and `*` are ranges. Anything else is left as it is."""
    if not isinstance(node, syntax.Word):
        return node
    if not node.text.strip("*"):
        return Range("", "", span=node.span)
    compared = re.fullmatch(r"([<>]=?)(.+)", node.text)
    return syntax.comparison(compared[1], compared[2], node.span) if compared else node


def check_order_of_words(field: Field, node: Range) -> None:
    """Refuse a range of a text field that asks for the order of numbers: as words, 9 > 10."""
    ends = [end.strip(_QUOTES) for end in (node.low, node.high) if end]
    if field.stray and ends:
        raise QueryError(field.why_unordered(), node.span)
    # Among numbers of one length, such as years, the two orders agree.
    agrees = node.low.isdigit() and node.high.isdigit() and len(node.low) == len(node.high)
    if not agrees and any(re.match(r"\W?\d", end) for end in ends):
        cause = _("{name} holds text, which has no order of numbers or dates", name=field.name)
        fix = _("if it should, say so in a schema: {fix}", fix=f'{field.query_name} = "number"')
        raise QueryError(f"{cause}; {fix}", node.span)


def measured_clause(field: Field, node: Node, index: Index, language: str) -> Clause:
    """A clause on a number, date or boolean field."""
    interval = interval_of(field, node, language)
    label = f"{field_key(field.name)}:{_describe(field, *interval)}"
    return InInterval(label, index.measured(field.name), interval)


def interval_of(field: Field, node: Node, language: str) -> Interval:
    """The values that a clause asks for. Dates are seconds since 1970; an open end is infinite."""
    if field.doubt:
        raise QueryError(field.why_unread(), node.span)
    if isinstance(node, syntax.Word | syntax.Phrase):
        return _interval(field, node.text, node.span, language, may_be_span=True)
    if not isinstance(node, Range):
        raise _misfit(field, str(node), node.span)
    low, high = -math.inf, math.inf
    first, last = (end.strip(_QUOTES) for end in (node.low, node.high))
    if field.type == "date":
        first = completed_start(first, last)
    # An included end takes in the whole of its period, and an excluded one leaves all out.
    if first:
        low = _interval(field, first, node.span, language)[not node.includes_low]
    if last:
        high = _interval(field, last, node.span, language)[node.includes_high]
    return low, high


def _interval(
    field: Field, text: str, span: Span, language: str, may_be_span: bool = False
) -> Interval:
    """The values that one number, answer or date stands for."""
    text = text.strip(_QUOTES)
    if field.type == "date":
        day_first = True if field.day_first is None and language == "es" else field.day_first
        try:
            period = (parse_span if may_be_span else parse_period)(text, datetime.now(), day_first)
        except AmbiguousDate:
            cause = _("“{text}” may be day-first or month-first; write the year first", text=text)
            raise QueryError(cause, span) from None
        if period is None:
            raise _misfit(field, text, span)
        return seconds(period.start), seconds(period.end)
    # A query may spell a number either way. Only `1.250` needs the field to say which it is.
    value = parser_of(field)(text)
    if value is None:
        raise _misfit(field, text, span)
    return value, math.nextafter(value, math.inf)


def _misfit(field: Field, text: str, span: Span) -> QueryError:
    if field.type != "boolean" and (ends := range_meant(text)):
        meant = f"{field.query_name}:{ends}"
        return QueryError(
            _("“{typed}” is no syntax here; write {meant}", typed=text, meant=meant), span
        )
    wanted = {
        "number": _("{name} holds numbers, and “{text}” is not one"),
        "boolean": _("{name} holds yes or no, not “{text}”"),
        "date": _('{name} holds dates, and “{text}” is not one; try 2005-03-23 or "last friday"'),
    }
    return QueryError(wanted[field.type].format(name=field.name, text=text), span)


def _describe(field: Field, low: float, high: float) -> str:
    """The interval as the user could have typed it."""
    if field.type == "date":
        return str(Range(_moment(low), _moment(high), includes_high=high == math.inf))
    if high == math.nextafter(low, math.inf):
        return ("no", "yes")[bool(low)] if field.type == "boolean" else f"{low:.15g}"

    def end(value: float) -> tuple[str, bool]:
        """The text of one end, and whether the end is really just above that number."""
        if math.isinf(value):
            return "", False
        text = f"{value:.15g}" if abs(value) > 1e-300 else "0"
        return text, float(text) != value

    (low_text, above_low), (high_text, above_high) = end(low), end(high)
    return str(Range(low_text, high_text, not above_low, above_high or not high_text))


def _moment(value: float) -> str:
    if not -62e9 < value < 253e9:
        return ""
    return str(moment_at(value)).removesuffix(" 00:00:00")


def id_clause(node: Node, index: Index) -> Clause:
    """`id:d17` or `id:notes/*`, on the documents' own ids."""
    chosen = np.arange(index.size)
    if isinstance(node, syntax.Word | syntax.Phrase):
        key = exact_key(node.text)
        if (doc := index.find(node.text)) is not None:
            chosen = np.array([doc])
        elif isinstance(node, syntax.Word) and has_wildcard(key):
            ids = index.cache.get(("ids", index.key), lambda: Strings.of(index.id_keys))
            chosen = fitting(key, ids, chosen)
        else:
            chosen = np.array([doc for doc, id in enumerate(index.id_keys) if id == key])
    elif node != Range("", ""):
        raise QueryError(_("an id is matched whole, or by a pattern"), node.span)
    return Filter(f"id:{node}", chosen.astype(np.uint32))
