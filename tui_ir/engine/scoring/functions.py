"""The nodes of a formula that only some models need."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_ir.engine.scoring.formula import ONE, Expression, Values
from tui_ir.i18n import number_separator


@dataclass(frozen=True)
class Extreme(Expression):
    """The `min` or the `max` of two expressions."""

    function: str
    left: Expression
    right: Expression

    def evaluate(self, statistics: Values) -> Any:
        choose = np.maximum if self.function == "max" else np.minimum
        return choose(self.left.evaluate(statistics), self.right.evaluate(statistics))

    def show(self, statistics: Values | None = None) -> str:
        sides = self.left.show(statistics), self.right.show(statistics)
        return f"{self.function}({number_separator().join(sides)})"


@dataclass(frozen=True)
class Negative(Expression):
    """An expression with its sign changed."""

    argument: Expression
    precedence = (ONE - ONE).precedence

    def evaluate(self, statistics: Values) -> Any:
        return -self.argument.evaluate(statistics)

    def show(self, statistics: Values | None = None) -> str:
        inside = self.argument.show(statistics)
        return f"−({inside})" if self.argument.precedence == self.precedence else f"−{inside}"


@dataclass(frozen=True)
class AtLeastOne(Expression):
    """A count about to meet a logarithm. Only a field's boost can take it below 1."""

    count: Expression

    def evaluate(self, statistics: Values) -> Any:
        return np.maximum(self.count.evaluate(statistics), 1.0)

    def show(self, statistics: Values | None = None) -> str:
        is_low = statistics is not None and self.count.evaluate(statistics) < 1
        return "1" if is_low else self.count.show(statistics)
