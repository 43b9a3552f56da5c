"""A system that carries its own model, and the calls to the code of whoever wrote it."""

import inspect
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from tui_ir.engine.index.scope import Scope
from tui_ir.engine.models.model import Model
from tui_ir.engine.parameters import Number, Parameter
from tui_ir.engine.query.query import Query
from tui_ir.engine.scoring.formula import Expression, Formula
from tui_ir.engine.scoring.scorer import Scorer
from tui_ir.engine.settings import ANALYSIS, COMMON, FUSING
from tui_ir.engine.system import System
from tui_ir.errors import CodeError, SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, show_spec

_PACKAGE = str(Path(__file__).parents[2])


@dataclass(frozen=True, kw_only=True)
class OutsideSystem(System):
    """A system whose model is not one of ours, and so cannot be looked up by its name."""

    own_model: Model = field(hash=False)
    origin: str = ""
    """The SPEC that loads it, such as `run:theirs.run`. An object in a program has none."""

    @property
    def _declared(self) -> Model:
        return self.own_model

    @property
    def controls(self) -> dict[str, Parameter]:
        """Where documents are only listed, the analysis still decides which words are marked."""
        controls, keys = super().controls, (*self.arguments, *ANALYSIS)
        return controls if self.model.reads_syntax else {key: controls[key] for key in keys}

    @property
    def is_default_model(self) -> bool:
        return False

    @property
    def needs_links(self) -> bool:
        return False

    def __str__(self) -> str:
        spec = show_spec(self.name, self.settings)
        if not self.origin:
            return spec
        return self.origin + spec.removeprefix(self.name).replace(":", ",", 1)


def model_system(model: Model) -> OutsideSystem:
    """What the model's function gives is checked, so that a fault in it is named as the model's."""
    parameters = model.parameters
    is_sound = isinstance(parameters, tuple | list) and all(
        isinstance(p, Parameter) for p in parameters
    )
    if not (is_sound and isinstance(model.name, str) and callable(model.formula or model.scorer)):
        raise SettingError(
            _("a Model takes a name, a summary, a tuple of parameters and a function")
        )
    name = name_of(model)

    def formula(**arguments: Value) -> Formula:
        assert model.formula
        made = call(name, partial(model.formula, **arguments))
        weights = (made.query, made.document) if isinstance(made, Formula) else (None,)
        if not all(isinstance(weight, Expression) for weight in weights):
            cause = _("{system} must give a Formula whose weights are expressions, such as qtf")
            raise SettingError(cause.format(system=name))
        return made

    def scorer(query: Query, scope: Scope, **arguments: Value) -> Scorer:
        assert model.scorer
        made = call(name, partial(model.scorer, query, scope, **arguments))
        if not isinstance(made, Scorer):
            raise SettingError(_("{system} must give a Scorer", system=name))
        return made

    checked = replace(model, formula=formula) if model.formula else replace(model, scorer=scorer)
    return OutsideSystem(name, own_model=replace(checked, parameters=tuple(parameters)))


def name_of(given: object) -> str:
    """A name for a user's system, with no dot, since a fusion's settings read `lsa.k`."""
    function = given.func if isinstance(given, partial) else given
    name = getattr(function, "__name__", type(function).__name__)
    return (given.name if isinstance(given, Model) else name).strip("<>").replace(".", "_")


def parameters_of(function: Callable[..., object]) -> tuple[Number, ...]:
    """A function's keywords that have a number for their default, and a name that is not ours."""
    ours = [parameter.name for parameter in (*COMMON, *FUSING)]
    # A function written in C may have no signature.
    with suppress(ValueError):
        return tuple(
            _parameter(name, own.default)
            for name, own in inspect.signature(function).parameters.items()
            if type(own.default) in (int, float) and own.kind != own.POSITIONAL_ONLY
            if name not in ours
        )
    return ()


def _parameter(name: str, default: float) -> Number:
    """A sweep that is given no values tries from half the default to twice it."""
    is_count = isinstance(default, int)
    around = (factor * (default or 1) for factor in (0.5, 0.75, 1, 1.5, 2))
    usual = tuple(sorted({default, *(round(value, 0 if is_count else 10) for value in around)}))
    meaning, step = N_("a parameter of your function"), 1 if is_count else 0.1
    return Number(name, meaning, default, -1e9, 1e9, step, usual)


def keywords_of(arguments: Mapping[str, Value]) -> dict[str, Value]:
    """The arguments for a user's function, which may count or slice with a whole one."""
    return {name: int(v) if float(v).is_integer() else v for name, v in arguments.items()}


def call(name: str, users_code: Callable[[], Any]) -> Any:
    """Run the user's code. If it fails, the error says where, and has the failure as its cause."""
    try:
        return users_code()
    except (Exception, SystemExit) as failure:
        frames = traceback.extract_tb(failure.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith((_PACKAGE, "<frozen"))]
        place = f" ({theirs[0].filename}:{theirs[0].lineno})" if theirs else ""
        why = " ".join(f"{type(failure).__name__}: {failure}".split())
        raise CodeError(_("{system} failed: {why}", system=name, why=why) + place) from failure
