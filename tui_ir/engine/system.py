"""A system is what gets compared: a model, its parameters and its analysis, as one value."""

import re
from dataclasses import dataclass
from functools import cached_property

from tui_ir.engine.analysis.analyzer import STEMMERS
from tui_ir.engine.models import MODELS
from tui_ir.engine.models.model import Choice, Formula, Model, Parameter, Value
from tui_ir.errors import SettingError
from tui_ir.i18n import _


def _anything(text: str) -> None:
    """Files and fields can only be checked against a collection."""


# Settings that every model takes. Left out, they are the collection's.
COMMON = (
    Choice("stemmer", _("how words are reduced to terms"), STEMMERS),
    Choice("stopwords", _("which words are left out"), ("default", "none"), _anything),
    Choice("operator", _("what words side by side mean"), ("or", "and")),
    Choice("fields", _("which fields a plain word searches"), ("",), _anything),
)


def show_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


@dataclass(frozen=True)
class System:
    """Parses from and prints to a SPEC, such as `bm25:k1=1.5,stemmer=none`."""

    name: str
    settings: tuple[tuple[str, Value], ...] = ()
    """Only those that were stated."""

    @classmethod
    def parse(cls, spec: str) -> "System":
        name, _colon, rest = spec.partition(":")
        name = name.strip().lower()
        if name not in MODELS:
            known = ", ".join(MODELS)
            raise SettingError(_("unknown model “{name}”; use {known}", name=name, known=known))
        system = cls(name)
        # Only a comma before `key=` ends a value, so `fields=title,text` is one setting.
        for setting in filter(None, re.split(r",(?=\s*\w+\s*=)", rest.strip(" ,"))):
            key, equals, text = setting.partition("=")
            if not equals:
                raise SettingError(_("“{text}” should be key=value", text=setting))
            system = system.set(key.strip().lower(), text.strip())
        return system

    def __str__(self) -> str:
        settings = ",".join(f"{key}={show_value(value)}" for key, value in self.settings)
        return f"{self.name}:{settings}" if settings else self.name

    @property
    def model(self) -> Model:
        return MODELS[self.name]

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in (*self.model.parameters, *COMMON)}

    def stated(self, key: str) -> str | None:
        return next((show_value(value) for name, value in self.settings if name == key), None)

    def value(self, key: str) -> Value:
        return dict(self.settings).get(key, self.parameters[key].default)

    def set(self, key: str, value: Value | None) -> "System":
        """This system with one setting changed or, given None, no longer stated."""
        parameters = self.parameters
        if key not in parameters:
            raise SettingError(
                _(
                    "{model} has no parameter “{key}”; it has {known}",
                    model=self.name,
                    key=key,
                    known=", ".join(parameters),
                )
            )
        settings = dict(self.settings)
        if value is None:
            settings.pop(key, None)
        else:
            settings[key] = parameters[key].parse(show_value(value))
        return System(
            self.name, tuple((name, settings[name]) for name in parameters if name in settings)
        )

    def with_model(self, name: str) -> "System":
        """Another model over the same analysis."""
        common = {parameter.name for parameter in COMMON}
        return System(name, tuple(setting for setting in self.settings if setting[0] in common))

    @cached_property
    def formula(self) -> Formula:
        values = {parameter.name: self.value(parameter.name) for parameter in self.model.parameters}
        return self.model.formula(**values)
