"""Arithmetic as a tree, so that one formula can rank, explain and be printed.

`evaluate` takes whole posting arrays to rank and single numbers to explain. `show` writes the
formula with its symbols or, given the statistics, with their values.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_ir.engine.scoring.names import SPOKEN
from tui_ir.i18n import _, localized, number_separator
from tui_ir.plumbing.rounding import number

Values = Mapping[Any, Any]
"""The value of each symbol, by its name, and of each aggregate, by the aggregate itself."""

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_OPERATORS = {
    " + ": (operator.add, _SUM),
    " − ": (operator.sub, _SUM),
    "·": (operator.mul, _PRODUCT),
    "/": (operator.truediv, _PRODUCT),
    "^": (operator.pow, _POWER),
}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "ln": np.log,
    "log₂": np.log2,
    "log₁₀": np.log10,
    "√": np.sqrt,
    "exp": np.exp,
    "max₀": lambda value: np.maximum(value, 0.0),
    "max₁": lambda value: np.maximum(value, 1.0),
}


class Expression:
    """A node of a formula. Arithmetic on expressions builds a larger one."""

    precedence = _ATOM

    def evaluate(self, statistics: Values) -> Any:
        raise NotImplementedError

    def show(self, statistics: Values | None = None) -> str:
        raise NotImplementedError

    def walk(self, into_aggregates: bool = True) -> Iterator["Expression"]:
        """This expression and all inside it, innermost first."""
        if into_aggregates or not isinstance(self, Aggregate):
            for part in list(vars(self).values()):
                if isinstance(part, Expression):
                    yield from part.walk(into_aggregates)
        yield self

    def rewritten(self, other: Callable[["Expression"], "Expression | None"]) -> "Expression":
        """With its largest parts for which there is an `other` replaced, and no names left."""
        if found := other(self):
            return found
        if isinstance(self, Factor):
            return self.definition.rewritten(other)
        return self.with_parts(lambda part: part.rewritten(other))

    def with_parts(self, change: Callable[["Expression"], "Expression"]) -> "Expression":
        """With each of the expressions straight inside it changed."""
        parts = {name: part for name, part in vars(self).items() if isinstance(part, Expression)}
        return replace(self, **{name: change(part) for name, part in parts.items()})  # type: ignore[type-var]

    @cached_property
    def aggregates(self) -> dict[str, "Aggregate"]:
        """The aggregates that the expression uses, each after the ones that it needs."""
        return {part.name: part for part in self.walk() if isinstance(part, Aggregate)}

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(part.name for part in self.walk() if isinstance(part, Symbol))

    @cached_property
    def factors(self) -> list["Factor"]:
        """The named factors that it uses directly, not through another."""
        named = dict.fromkeys(part for part in self.walk() if isinstance(part, Factor))
        inner = {part for factor in named for part in factor.definition.walk()}
        return [factor for factor in named if factor not in inner]

    def uses(self, name: str) -> bool:
        return name in self.symbols

    @cached_property
    def key(self) -> str:
        """Equal for expressions that give equal values: it names those in the cache."""
        return repr(self)

    def __add__(self, other: "Expression | float") -> "Expression":
        return Operation(self, " + ", _lift(other))

    def __radd__(self, other: float) -> "Expression":
        return _lift(other) + self

    def __sub__(self, other: "Expression | float") -> "Expression":
        return Operation(self, " − ", _lift(other))

    def __rsub__(self, other: float) -> "Expression":
        return _lift(other) - self

    def __mul__(self, other: "Expression | float") -> "Expression":
        if self == ONE or other == ONE:
            return _lift(other) if self == ONE else self
        return Operation(self, "·", _lift(other))

    def __rmul__(self, other: float) -> "Expression":
        return _lift(other) * self

    def __truediv__(self, other: "Expression | float") -> "Expression":
        return Operation(self, "/", _lift(other))

    def __rtruediv__(self, other: float) -> "Expression":
        return _lift(other) / self


@dataclass(frozen=True)
class Symbol(Expression):
    """A statistic that the engine supplies, such as `tf`."""

    name: str

    def evaluate(self, statistics: Values) -> Any:
        return statistics[self.name]

    def show(self, statistics: Values | None = None) -> str:
        if statistics is None:
            return _(self.name) if self.name in SPOKEN else self.name
        return number(self.evaluate(statistics))


@dataclass(frozen=True)
class Constant(Symbol):
    """A number, or a parameter with its value."""

    value: float

    def evaluate(self, statistics: Values) -> Any:
        return self.value

    def show(self, statistics: Values | None = None) -> str:
        is_numeral = statistics is None and self.name.lstrip("-.")[:1].isdigit()
        return localized(self.name) if is_numeral else super().show(statistics)


@dataclass(frozen=True)
class Factor(Symbol):
    """A part of a formula with a name, which gets a column and a line in explanations."""

    definition: Expression

    def evaluate(self, statistics: Values) -> Any:
        return self.definition.evaluate(statistics)


@dataclass(frozen=True)
class Aggregate(Symbol):
    """A statistic of a whole vector, the document's or the query's: a sum, maximum or norm.

    The engine computes it over all the vector's terms.
    """

    kind: str
    over: Expression
    of_query: bool = False

    def __hash__(self) -> int:
        return hash(self.key)

    def evaluate(self, statistics: Values) -> Any:
        return statistics[self]

    @property
    def combine(self) -> np.ufunc:
        return np.maximum if self.kind == "max" else np.add

    def each(self, statistics: Values) -> Any:
        value = self.over.evaluate(statistics)
        return value * value if self.kind == "norm" else value

    def finish(self, combined: Any) -> Any:
        # A vector of zeros is left as it is: dividing by 1 instead of 0 does that.
        return np.sqrt(combined + (combined == 0)) if self.kind == "norm" else combined

    def show_definition(self) -> str:
        pattern = {"norm": "√Σ({})²", "sum": "Σ {}", "max": "max {}"}[self.kind]
        return pattern.format(self.over.show())


@dataclass(frozen=True)
class Operation(Expression):
    """A sum, difference, product, quotient or power."""

    left: Expression
    sign: str
    right: Expression

    @property
    def precedence(self) -> int:  # type: ignore[override]
        return _OPERATORS[self.sign][1]

    def evaluate(self, statistics: Values) -> Any:
        apply = _OPERATORS[self.sign][0]
        return apply(self.left.evaluate(statistics), self.right.evaluate(statistics))

    def show(self, statistics: Values | None = None) -> str:
        left, right = self.left.show(statistics), self.right.show(statistics)
        if self.left.precedence < self.precedence + (self.sign == "^"):
            left = f"({left})"
        if self.right.precedence < self.precedence + (self.sign in (" − ", "/")):
            right = f"({right})"
        return f"{left}{self.sign}{right}"


@dataclass(frozen=True)
class Call(Expression):
    """A function, such as a logarithm, of an expression."""

    function: str
    argument: Expression

    def evaluate(self, statistics: Values) -> Any:
        return _FUNCTIONS[self.function](self.argument.evaluate(statistics))

    def show(self, statistics: Values | None = None) -> str:
        least = {"max₀": 0, "max₁": 1}.get(self.function)
        opening = f"{self.function}(" if least is None else f"max({least}{number_separator()}"
        return f"{opening}{self.argument.show(statistics)})"


@dataclass(frozen=True)
class Formula:
    """score = Σ query · document over the terms they share, + a part of the document's own."""

    query: Expression
    document: Expression | None = None
    part: Factor | None = None
    finish: Expression | None = None
    """If the score is not that sum itself, the function of `term_sum` that it is."""
    shown: tuple[Symbol, ...] = ()
    """Statistics of the query's side that deserve a column in explanations."""

    @property
    def is_plain_sum(self) -> bool:
        return self.part is None and self.finish is None


def _lift(value: Expression | float) -> Expression:
    return value if isinstance(value, Expression) else Constant(f"{value:.15g}", float(value))


def ln(argument: Expression) -> Expression:
    return Call("ln", argument)


ONE = _lift(1)

tf = Symbol("tf")
"""How often the term occurs in the document."""
qtf = Symbol("qtf")
"""How often the term occurs in the query."""
df = Symbol("df")
"""How many documents hold the term."""
N = Symbol("N")
"""How many documents there are."""
length = Symbol("length")
"""How many terms the document has, repeats included."""
mean_length = Symbol("mean")
mean_unique = Symbol("pivot")
"""The mean number of distinct terms in a document."""
term_sum = Symbol("sum")
"""The sum over the shared terms, for a model whose score is a function of it."""
