"""Reads a typed formula into an expression tree. Nothing that is typed is ever executed."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from tui_ir.engine.query.syntax import Span
from tui_ir.engine.scoring.formula import Call, Constant, Expression, Operation, Symbol, Values
from tui_ir.engine.scoring.functions import Extreme, Negative
from tui_ir.errors import FormulaError
from tui_ir.i18n import _
from tui_ir.plumbing.rounding import number

STATISTICS = {
    "document": ("tf", "df", "cf", "N", "length", "mean"),
    "query": ("qtf", "df", "cf", "N", "mean"),
}
"""What each side of a formula may ask the engine for."""
MAX_TOKENS = 150
# A formula that is shown in Spanish can be typed as it is shown, whatever the language is then.
_IN_SPANISH = {"longitud": "length", "media": "mean"}
_FUNCTIONS = {"ln": "ln", "log2": "log₂", "log10": "log₁₀", "sqrt": "√", "exp": "exp"}
_EXTREMES = ("min", "max")
_ADDING = {"+": " + ", "-": " − ", "−": " − "}
_MULTIPLYING = {"*": "·", "·": "·", "×": "·", "/": "/"}
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[^\W\d]\w*)|\*\*|\S"
)


@dataclass(frozen=True)
class TypedFormula(Expression):
    """One side of a typed formula. Arithmetic that has no answer is refused, with its place."""

    tree: Expression
    side: str = field(repr=False)
    spans: list[tuple[Expression, Span]] = field(repr=False, compare=False)
    """Where each part was typed, innermost first."""

    @property
    def precedence(self) -> int:  # type: ignore[override]
        return self.tree.precedence

    def show(self, statistics: Values | None = None) -> str:
        return self.tree.show(statistics)

    def rewritten(self, other: Callable[[Expression], Expression | None]) -> Expression:
        # A part worked out for every document would divide by the length of an empty one.
        return self

    def evaluate(self, statistics: Values) -> Any:
        used = [name for name in STATISTICS[self.side] if self.uses(name)]
        values = {name: np.float64(statistics[name]) for name in used}
        try:
            with np.errstate(all="raise", under="ignore"):
                return self.tree.evaluate(values)
        except FloatingPointError:
            raise self._fault(values) from None

    def _fault(self, values: Values) -> FormulaError:
        with np.errstate(all="ignore"):
            part, span = next(
                (part, span)
                for part, span in self.spans
                if not np.isfinite(part.evaluate(values)).all()
            )
            place = np.argmin(np.isfinite(part.evaluate(values)))
        there = {name: np.take(values[name], place, mode="clip") for name in values}
        cause = _("{part} has no finite value")
        if isinstance(part, Operation) and part.sign == "/" and not part.right.evaluate(there):
            cause = _("division by zero in {part}")
        cause = cause.format(part=part.show())
        symbols = (each for each in part.walk() if isinstance(each, Symbol))
        named = {s.name: number(float(s.evaluate(there))) for s in symbols if s.name.isidentifier()}
        if named:
            where = ", ".join(f"{name} = {value}" for name, value in named.items())
            cause += ", " + _("where {values}", values=where)
        return FormulaError(self.side, cause, span)


def parse_formula(
    text: str, side: str, value_of: Callable[[str], float], reserved: Collection[str] = ()
) -> TypedFormula:
    """A name that is no statistic is a parameter, worth `value_of` it, unless it is `reserved`."""
    return _Parser(text, side, value_of, reserved).formula()


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(
        self, text: str, side: str, value_of: Callable[[str], float], reserved: Collection[str]
    ) -> None:
        self._side, self._value_of, self._reserved = side, value_of, reserved
        self._tokens, self._end, self._at = list(_TOKEN.finditer(text)), len(text), 0
        self._spans: list[tuple[Expression, Span]] = []

    def formula(self) -> TypedFormula:
        if len(self._tokens) > MAX_TOKENS:
            raise self._error(_("a formula has at most {n} symbols", n=MAX_TOKENS), MAX_TOKENS)
        tree = self._sum()
        if self._next:
            raise self._expected("+ - * / ^")
        return TypedFormula(tree, self._side, self._spans)

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _accept(self, *choices: str) -> str:
        found = self._next if self._next in choices else ""
        self._at += bool(found)
        return found

    def _error(self, cause: str, at: int) -> FormulaError:
        span = self._tokens[at].span() if at < len(self._tokens) else (self._end, self._end)
        return FormulaError(self._side, cause, span)

    def _expected(self, what: str) -> FormulaError:
        cause = _("expected {what}, not “{text}”") if self._next else _("expected {what}")
        return self._error(cause.format(what=what, text=self._next), self._at)

    def _noted(self, part: Expression, start: int) -> Expression:
        self._spans.append((part, (self._tokens[start].start(), self._tokens[self._at - 1].end())))
        return part

    def _chain(self, signs: dict[str, str], operand: Callable[[], Expression]) -> Expression:
        start, left = self._at, operand()
        while sign := self._accept(*signs):
            left = self._noted(Operation(left, signs[sign], operand()), start)
        return left

    def _sum(self) -> Expression:
        return self._chain(_ADDING, lambda: self._chain(_MULTIPLYING, self._power))

    def _power(self) -> Expression:
        if self._accept("-", "−"):
            return Negative(self._power())
        start, base = self._at, self._atom()
        if self._accept("^", "**"):
            return self._noted(Operation(base, "^", self._power()), start)
        return base

    def _atom(self) -> Expression:
        start, text = self._at, self._next
        if self._accept("("):
            return self._closed(self._sum())
        if not (text and (kind := self._tokens[start].lastgroup)):
            raise self._expected(_("a number, a name or a bracket"))
        self._at += 1
        if kind == "number":
            if not np.isfinite(value := np.float64(text)):
                raise self._error(_("{part} has no finite value", part=text), start)
            return Constant(text, value)
        if self._accept("("):
            return self._noted(self._closed(self._call(text.lower(), start)), start)
        return self._name(text if text == "N" else text.lower(), start)

    def _closed(self, inside: Expression) -> Expression:
        if not self._accept(")"):
            raise self._expected("“)”")
        return inside

    def _call(self, name: str, start: int) -> Expression:
        if name in _FUNCTIONS:
            return Call(_FUNCTIONS[name], self._sum())
        if name not in _EXTREMES:
            known = ", ".join([*_FUNCTIONS, *_EXTREMES])
            raise self._error(
                _("“{name}” is no function; use {known}", name=name, known=known), start
            )
        arguments = [self._sum()]
        while self._accept(","):
            arguments.append(self._sum())
        if len(arguments) < 2:
            raise self._expected("“,”")
        return reduce(lambda left, right: Extreme(name, left, right), arguments)

    def _name(self, name: str, start: int) -> Expression:
        name = _IN_SPANISH.get(name, name)
        if name in STATISTICS[self._side]:
            return Symbol(name)
        if name in _FUNCTIONS or name in _EXTREMES:
            raise self._expected("“(”")
        for side, names in STATISTICS.items():
            if name in names:
                raise self._error(_("{name} belongs in {side}=", name=name, side=side), start)
        if name in self._reserved:
            cause = _("“{name}” is a setting already; give the parameter another name", name=name)
            raise self._error(cause, start)
        return Constant(name, np.float64(self._value_of(name)))
