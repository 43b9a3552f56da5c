"""What a model declares. Controls, help and explanations all follow from the declaration."""

from collections.abc import Callable
from dataclasses import dataclass

from tui_ir.engine.parameters import Parameter
from tui_ir.engine.scoring.formula import ONE, Expression, Factor, Symbol
from tui_ir.engine.scoring.scorer import Scorer


@dataclass(frozen=True)
class Formula:
    """score = Σ query · document over the terms they share, + a part of the document's own."""

    query: Expression = ONE
    document: Expression | None = None
    part: Factor | None = None
    finish: Expression | None = None
    """If the score is not that sum itself, the function of `term_sum` that it is."""
    shown: tuple[Symbol, ...] = ()
    """Statistics of the query's side that deserve a column in explanations."""

    @property
    def is_plain_sum(self) -> bool:
        return self.part is None and self.finish is None


@dataclass(frozen=True)
class Model:
    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    formula: Callable[..., Formula] | None = None
    """Called with each parameter's value, by name."""
    scorer: Callable[..., Scorer] | None = None
    """For a model that is no sum over postings: called with a query and a scope, then as above."""
    reads_terms: bool = True
    """False if the query's terms play no part in the order, so that feedback would not."""
    ranked: bool = True
    """False if the result is a set, whose order means nothing."""
    extra: str | None = None
    """The optional part of the package that the model stands on."""
