"""What a model declares. Controls, help and explanations all follow from the declaration."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from tui_ir.engine.parameters import Parameter
from tui_ir.engine.scoring.formula import Formula
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.plumbing.specs import Value


@dataclass(frozen=True)
class Model:
    """A way to rank: a formula or a scorer, and the parameters that it takes."""

    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    formula: Callable[..., Formula] | None = None
    """Called with each parameter's value, by name."""
    scorer: Callable[..., Scorer] | None = None
    """For a model that is no sum over postings: called with a query and a scope, then as above."""
    reads_terms: bool = True
    """False if the query's terms play no part in the order, so that feedback would not."""
    weight: float = 1
    """How much it counts in a fusion, unless the SPEC says."""
    reads_syntax: bool = True
    """False if it takes the query's text as it is, and so finds no mistake in it."""
    ranked: bool = True
    """False if the result is a set, whose order means nothing."""
    extra: str | None = None
    """The optional part of the package that the model stands on."""
    parameters_for: (
        Callable[[Mapping[str, Value], Collection[str]], tuple[Parameter, ...]] | None
    ) = None
    """If its parameters depend on its settings: called with those, and the names that are taken."""
