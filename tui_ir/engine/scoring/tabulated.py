"""Works out once the parts of a formula that no term affects, such as BM25's `norm`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.scoring.formula import Constant, Expression, Symbol
from tui_ir.engine.scoring.statistics import Statistics


def tabulated(expression: Expression, scope: Scope) -> Expression:
    """An expression with the same values in this scope, and less arithmetic for each posting."""
    key = (expression.key, scope.key)
    return scope.index.cache.get(key, _Prepared, expression, scope).expression


class _Prepared:
    """A tabulated expression, with the size of its tables."""

    def __init__(self, expression: Expression, scope: Scope) -> None:
        everywhere, self.nbytes = Statistics(scope, np.arange(scope.index.size)), 0

        def worked_out(part: Expression) -> Expression | None:
            inside = part.walk(into_aggregates=False)
            if any(isinstance(each, Symbol) and each.name in ("tf", "df", "cf") for each in inside):
                return None
            value = part.evaluate(everywhere)
            self.nbytes += np.size(value) * 8
            return _Tabulated(value) if np.ndim(value) else Constant("", value)

        self.expression = expression.rewritten(worked_out)


@dataclass(frozen=True, eq=False)
class _Tabulated(Expression):
    """A part of a formula that depends on the document alone, with its value in each."""

    values: Array

    def evaluate(self, statistics: Statistics) -> Any:  # type: ignore[override]
        return self.values.take(statistics.docs)
