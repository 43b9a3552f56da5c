"""A model whose formula the user types. Its free names are its parameters."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Number, Parameter, Text
from tui_ir.engine.scoring.formula import Expression, Formula, qtf
from tui_ir.engine.scoring.formula_text import parse_formula
from tui_ir.i18n import N_
from tui_ir.plumbing.specs import Value

_SIDES = (
    Text("document", N_("a term's weight in a document"), ("ln(N/df) * tf / (tf + k)",)),
    Text("query", N_("a term's weight in the query"), ("qtf",)),
)
_USUAL = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)


def _parameters(settings: Mapping[str, Value], reserved: Collection[str]) -> tuple[Parameter, ...]:
    texts = tuple(str(settings.get(side.name, side.default)) for side in _SIDES)
    return _parameters_of(texts, (*reserved, *(side.name for side in _SIDES)))


# A system asks for its parameters again whenever one of its settings changes.
@lru_cache(maxsize=256)
def _parameters_of(texts: tuple[str, ...], taken: tuple[str, ...]) -> tuple[Parameter, ...]:
    free: dict[str, Parameter] = {}

    def declare(name: str) -> float:
        free[name] = Number(name, N_("a parameter of the formula"), 1, -1e9, 1e9, 0.1, _USUAL)
        return 1

    for side, text in zip(_SIDES, texts, strict=True):
        parse_formula(text, side.name, declare, taken)
    return (*_SIDES, *free.values())


def _formula(**arguments: Value) -> Formula:
    def side(name: str) -> Expression:
        typed = parse_formula(str(arguments[name]), name, lambda free: float(arguments[free]))
        return qtf if typed.tree == qtf else typed

    return Formula(side("query"), side("document"))


MODEL = Model("formula", N_("a formula of your own"), _SIDES, _formula, parameters_for=_parameters)
