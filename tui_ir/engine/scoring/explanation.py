"""Where one document's score came from, as a table of values that front ends draw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from tui_ir.engine.scoring.formula import Aggregate, Expression, Factor, Statistics


@dataclass(frozen=True)
class Step:
    """One line of working: `name = symbols = numbers = value`."""

    name: str
    symbols: str
    numbers: str
    value: float


def working(name: str, expression: Expression, statistics: Statistics) -> list[Step]:
    """The step that defines `name`, then one for each named part that it uses."""

    def step(name: str, definition: Expression) -> Step:
        value = float(definition.evaluate(statistics))
        return Step(name, definition.show(), definition.show(statistics), value)

    steps = {name: step(name, expression)}
    for part in expression.walk(into_aggregates=False):
        if isinstance(part, Factor):
            steps[part.name] = step(part.name, part.definition)
        elif isinstance(part, Aggregate):
            value = float(part.evaluate(statistics))
            steps[part.name] = Step(part.name, part.show_definition(), "", value)
    return list(steps.values())


@dataclass(frozen=True)
class Row:
    """What one term, or another named part, adds to the score."""

    label: str
    share: float | None
    """None for a term that the document lacks."""
    columns: dict[str, float | None] = field(default_factory=dict)
    """`tf`, `df`, then the `query` and `document` weights whose product is the share."""
    work_out: Callable[[], list[Step]] = field(default=list, repr=False, compare=False)

    @cached_property
    def steps(self) -> list[Step]:
        return self.work_out()


@dataclass(frozen=True)
class Explanation:
    id: str
    score: float
    """For a document that does not match, what it would have scored."""
    rows: list[Row]
    mismatch: str | None
    """Why the document does not match; None if it does."""

    @property
    def contributions(self) -> dict[str, float]:
        """Each term's share. They add up to the score."""
        return {row.label: row.share for row in self.rows if row.share is not None}
