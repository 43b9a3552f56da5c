"""A system is what gets compared: a model, its parameters and its analysis, as one value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from tui_ir.engine.models.feedback import METHODS, Feedback
from tui_ir.engine.models.model import Model
from tui_ir.engine.models.registry import MODELS
from tui_ir.engine.models.tfidf import document_weight
from tui_ir.engine.parameters import Number, Parameter, Text
from tui_ir.engine.scoring.formula import Expression, Formula
from tui_ir.engine.settings import ANALYSIS, COMMON, FEEDBACK, FROM, FUSING, PHRASES, TYPED
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import (
    Value,
    key_and_value,
    name_and_settings,
    show_spec,
    show_value,
    split_parts,
    split_settings,
)

_COMMON_NAMES = {parameter.name for parameter in COMMON}


@dataclass(frozen=True)
class System:
    """Parses from and prints to a SPEC, such as `bm25:k1=1.5,stemmer=none`."""

    name: str
    settings: tuple[tuple[str, Value], ...] = ()
    """Only the settings that were stated."""

    @staticmethod
    def parse(spec: str) -> "System":
        return System.joined(list(map(System.parse_part, split_parts(spec))))

    @staticmethod
    def joined(parts: list["System"]) -> "System":
        if len(parts) > 1:
            return Fusion.of(parts)
        if any(parts[0].stated(parameter.name) for parameter in FUSING):
            raise SettingError(_("weight and fusion are for parts joined by +, as in bm25+lsa"))
        return parts[0]

    @staticmethod
    def parse_part(spec: str) -> "System":
        name, rest = name_and_settings(spec, MODELS)
        system = System(name).with_settings(rest)
        asks_for_grades = system.stated("from") == "grades" and not system.stated("feedback")
        return system.from_grades() if asks_for_grades else system

    def with_settings(self, text: str) -> "System":
        return self._changed(dict(map(key_and_value, split_settings(text))))

    def __str__(self) -> str:
        return show_spec(self.name, self.settings)

    @property
    def model(self) -> Model:
        return self._model

    @property
    def _declared(self) -> Model:
        return MODELS[self.name]

    @cached_property
    def _model(self) -> Model:
        model = self._declared
        if model.parameters_for is None:
            return model
        taken = [parameter.name for parameter in self._beside_the_model]
        return replace(model, parameters=model.parameters_for(dict(self.settings), taken))

    @property
    def _beside_the_model(self) -> tuple[Parameter, ...]:
        model, found = self._declared, list[Parameter]()
        if model.ranked and model.reads_terms:
            # With feedback off, the usual method's parameters are there for when it is turned on.
            own = METHODS.get(self.stated("feedback") or "") or METHODS[self.usual_feedback]
            found += [FEEDBACK, FROM, *own]
        if model.ranked and model.formula:
            found.append(PHRASES)
        weight, fusion = FUSING
        return (*found, replace(weight, default=model.weight), fusion, *COMMON)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Every parameter. Some depend on others, as Rocchio's `alpha` does on `feedback`."""
        return {p.name: p for p in (*self.model.parameters, *self._beside_the_model)}

    @property
    def controls(self) -> dict[str, Parameter]:
        """The parameters that have an effect at present."""
        idle = {"weight", "fusion", *(name for name in TYPED if not self.stated(name))}
        if "feedback" in self.parameters and not self.feedback:
            idle |= {"from", *(parameter.name for parameter in METHODS[self.usual_feedback])}
        # What can be stepped through comes before what must be typed.
        ordered = sorted(self.parameters.values(), key=lambda p: isinstance(p, Text))
        return {p.name: p for p in ordered if p.name not in idle}

    @cached_property
    def learns_from_grades(self) -> bool:
        return self.stated("from") == "grades" and self.stated("feedback") not in (None, "none")

    @property
    def is_default_model(self) -> bool:
        """Whether it is BM25 as it comes, over any analysis and fields."""
        of_index = (*ANALYSIS, "fields")
        return self.name == "bm25" and all(key in of_index for key, _value in self.settings)

    @property
    def needs_links(self) -> bool:
        return not self.model.reads_terms

    @property
    def usual_feedback(self) -> str:
        """The method that was made for this kind of model."""
        usual = {"bim": "bim", "bm25": "tuned", "ql": "tuned", "formula": "tuned"}
        return usual.get(self.name, "rocchio")

    def from_grades(self) -> "System":
        """This system with its feedback, or the usual one, learning from grades."""
        if "feedback" not in self.parameters:
            raise SettingError(_("{model} cannot learn from grades", model=self.name))
        method = self.stated("feedback")
        return self.set(
            "feedback", self.usual_feedback if method in (None, "none") else method
        ).set("from", "grades")

    def stated(self, key: str) -> str | None:
        return next((show_value(value) for name, value in self.settings if name == key), None)

    def value(self, key: str) -> Value:
        return dict(self.settings).get(key, self.parameters[key].default)

    def _check(self, key: str) -> None:
        if key not in self.parameters:
            cause = _("{model} has no parameter “{key}”; it has {known}")
            raise SettingError(
                cause.format(model=self.name, key=key, known=", ".join(self.controls))
            )

    def set(self, key: str, value: Value | None) -> "System":
        """This system with one setting changed or, given None, no longer stated."""
        if key == "feedback" and value is None:
            # Left alone in a SPEC, `from=grades` would turn feedback on again.
            return self._changed({key: None, "from": None})
        return self._changed({key: value})

    def _changed(self, changes: Mapping[str, Value | None]) -> "System":
        """Settings that the changes leave with no parameter are dropped."""
        stated = {k: v for k, v in {**dict(self.settings), **changes}.items() if v is not None}
        draft = replace(self, settings=tuple(stated.items()))
        for key in changes:
            (draft if key in stated else self)._check(key)
        # A name that a formula brings is always stated, so that a misspelt `lenght` is seen.
        declared = MODELS.get(self.name, draft.model).parameters
        stated = {p.name: p.default for p in draft.model.parameters if p not in declared} | stated
        known = [parameter for name, parameter in draft.parameters.items() if name in stated]
        parsed = [(p.name, p.parse(show_value(stated[p.name]))) for p in known]
        return replace(self, settings=tuple(parsed))

    def with_model(self, name: str) -> "System":
        """Another model over the same analysis."""
        return System(name)._changed({k: v for k, v in self.settings if k in _COMMON_NAMES})

    def for_size(self, documents: int) -> "System":
        """This system, stating each default that is lower in a collection of this size."""
        system = self
        for name, parameter in self.parameters.items():
            if isinstance(parameter, Number) and not self.stated(name):
                most = parameter.per_document * max(documents, 1)
                system = system.set(name, ceil(most)) if most < parameter.default else system
        return system

    @property
    def arguments(self) -> dict[str, Value]:
        return {parameter.name: self.value(parameter.name) for parameter in self.model.parameters}

    @cached_property
    def formula(self) -> Formula | None:
        return self.model.formula(**self.arguments) if self.model.formula else None

    @cached_property
    def idf(self) -> Expression:
        """The model's idf or, if it has none, the usual one."""
        base = str(self.value("log")) if "log" in self.parameters else "e"
        own = [self.formula.document, self.formula.query] if self.formula else []
        sides = filter(None, [*own, document_weight("btn", base)])
        return next(f.definition for side in sides for f in side.factors if f.name == "idf")

    @cached_property
    def feedback(self) -> Feedback | None:
        if self.stated("feedback") in (None, "none"):
            return None
        method = str(self.value("feedback"))
        values = {p.name: float(self.value(p.name)) for p in METHODS[method]}
        return Feedback(method, self.learns_from_grades, self.formula, **values)


@dataclass(frozen=True)
class Fusion(System):
    """Systems joined by `+`. A part's parameter is named after it: `lsa.k`."""

    parts: tuple[System, ...] = ()

    @staticmethod
    def of(parts: list[System]) -> "Fusion":
        # What the parts' analyses have in common is the fusion's own.
        shared = [
            s
            for s in parts[0].settings
            if s[0] in _COMMON_NAMES and all(s in p.settings for p in parts)
        ]
        return Fusion("+".join(part.name for part in parts), tuple(shared), tuple(parts))

    def __str__(self) -> str:
        return "+".join(map(str, self.parts))

    @cached_property
    def labelled(self) -> dict[str, System]:
        names = [part.name for part in self.parts]
        return {
            name + (f"#{n + 1}" if names.count(name) > 1 else ""): part
            for n, (name, part) in enumerate(zip(names, self.parts, strict=True))
        }

    @property
    def model(self) -> Model:
        summary = N_("the parts' scores, scaled and added up")
        return Model(
            self.name, summary, tuple(p for p in self.controls.values() if p not in COMMON)
        )

    def _prefixed(self, everything: bool) -> dict[str, Parameter]:
        found: list[Parameter] = [FUSING[1]]
        for label, part in self.labelled.items():
            own = (part.parameters if everything else part.controls).values()
            found += [
                replace(p, name=f"{label}.{p.name}")
                for p in (part.parameters["weight"], *own)
                if p not in (*COMMON, FUSING[1])
            ]
        return {
            p.name: p
            for p in (*found, *COMMON)
            if everything or p.name not in TYPED or self.stated(p.name)
        }

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return self._prefixed(everything=True)

    @property
    def controls(self) -> dict[str, Parameter]:
        return self._prefixed(everything=False)

    @cached_property
    def learns_from_grades(self) -> bool:
        return any(part.learns_from_grades for part in self.parts)

    @property
    def needs_links(self) -> bool:
        return any(part.needs_links for part in self.parts)

    def from_grades(self) -> "System":
        return Fusion.of([p.from_grades() if "feedback" in p.parameters else p for p in self.parts])

    def stated(self, key: str) -> str | None:
        label, dot, own = key.partition(".")
        if key == "fusion":
            return next(filter(None, (part.stated(key) for part in self.parts)), None)
        return self.labelled[label].stated(own) if dot else super().stated(key)

    def value(self, key: str) -> Value:
        stated, parameter = self.stated(key), self.parameters[key]
        return parameter.default if stated is None else parameter.parse(stated)

    def with_settings(self, text: str) -> "System":
        system: System = self
        for setting in split_settings(text):
            system = system.set(*key_and_value(setting))
        return system

    def set(self, key: str, value: Value | None) -> "System":
        self._check(key)
        label, dot, own = key.partition(".")
        if dot:
            return Fusion.of(
                [p.set(own, value) if name == label else p for name, p in self.labelled.items()]
            )
        parts = [part.set(key, None if key == "fusion" else value) for part in self.parts]
        return Fusion.of([*parts[:-1], parts[-1].set(key, value)])

    @cached_property
    def formula(self) -> Formula | None:
        return None
