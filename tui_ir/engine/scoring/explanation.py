"""Where one document's score came from, as a table of values that front ends draw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tui_ir.engine.scoring.formula import Aggregate, Expression, Factor, Values
from tui_ir.plumbing.notebooks import Displayable


@dataclass(frozen=True)
class Equation:
    """One line of working: `name = symbols = numbers = value`."""

    name: str
    symbols: str
    numbers: str
    value: float


@dataclass(frozen=True)
class Total(Equation):
    """A vector's length, with the table that it comes from."""

    terms: dict[str, dict[str, float]]
    """The heaviest terms, each with its counts, its factors and its weight."""
    weight: str
    """The name of the weight among those."""
    count: int
    """How many terms there are in all."""


def working(
    name: str,
    expression: Expression,
    statistics: Values,
    total: Callable[[Aggregate, float], Equation] | None = None,
) -> list[Equation]:
    """The step that defines `name`, then one for each named part that it uses.

    An expression that has aggregates needs a `total` to work those out.
    """

    def step(name: str, definition: Expression) -> Equation:
        value = float(definition.evaluate(statistics))
        return Equation(name, definition.show(), definition.show(statistics), value)

    steps = {name: step(name, expression)}
    for part in expression.walk(into_aggregates=False):
        if isinstance(part, Factor):
            steps[part.name] = step(part.name, part.definition)
        elif isinstance(part, Aggregate) and total:
            steps[part.name] = total(part, float(part.evaluate(statistics)))
    return list(steps.values())


class FieldCount(NamedTuple):
    """How often one field has a term, and how many times each occurrence counts."""

    tf: int
    boost: float


@dataclass(frozen=True)
class Contribution:
    """What one term, or another named part, adds to the score."""

    label: str
    share: float | None
    """None for a term that the document lacks."""
    columns: dict[str, float | None] = field(default_factory=dict)
    """`tf`, `df`, then the `query` and `document` weights whose product is the share."""
    work_out: Callable[[], list[Equation]] = field(default=list, repr=False, compare=False)
    count_fields: Callable[[], dict[str, FieldCount]] = field(
        default=dict, repr=False, compare=False
    )

    @cached_property
    def steps(self) -> list[Equation]:
        return self.work_out()

    @cached_property
    def fields(self) -> dict[str, FieldCount]:
        """Each field's part in `tf`, which is the sum of their counts times their boosts."""
        return self.count_fields()


@dataclass(frozen=True)
class Explanation(Displayable):
    """One document's score for a query, taken apart into rows that add up to it."""

    id: str
    score: float
    """For a document that does not match, what it would have scored."""
    rows: list[Contribution]
    mismatch: str | None
    """Why the document does not match; None if it does."""

    def __repr__(self) -> str:
        largest = sorted(self.contributions.items(), key=lambda part: -abs(part[1]))
        parts = [f"{label} {share:.4g}" for label, share in largest[:3]] + ["…"] * bool(largest[3:])
        return f"<Explanation of {self.id!r}: {self.score:.6g} = {' + '.join(parts) or 0}>"

    @property
    def contributions(self) -> dict[str, float]:
        """Each term's share. They add up to the score."""
        return {row.label: row.share for row in self.rows if row.share is not None}


@dataclass(frozen=True)
class Contrast(Displayable):
    """Two documents' scores for one query, set against each other part by part."""

    first: Explanation
    second: Explanation

    def __repr__(self) -> str:
        return f"<Contrast of {self.first.id!r} and {self.second.id!r}: {self.gap:+.6g}>"

    @property
    def gap(self) -> float:
        return self.first.score - self.second.score

    @property
    def differences(self) -> dict[str, float]:
        """The first's share less the second's, from the largest down. They add up to the gap."""
        own, other = self.first.contributions, self.second.contributions
        gaps = {label: own.get(label, 0) - other.get(label, 0) for label in own | other}
        return dict(sorted(gaps.items(), key=lambda part: -part[1]))
