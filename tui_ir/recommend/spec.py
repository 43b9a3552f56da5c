"""The recommenders, their parameters, and the SPECs that name them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tui_ir.engine import Choice, Number, Parameter
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _
from tui_ir.plumbing.specs import Value, key_and_value, name_and_settings, show_spec


class RatingModel(NamedTuple):
    """A kind of recommender, and the parameters that it takes."""

    summary: str
    parameters: tuple[Parameter, ...]


_DAMPING = (
    Number("user_damping", N_("draws the bias of a user with few ratings to 0"), 5, 0, 1000, 1),
    Number("item_damping", N_("draws the bias of an item with few ratings to 0"), 3, 0, 1000, 1),
)
_COMMON = (*_DAMPING, Number("weight", N_("how much this part counts"), 1, 0.001, 1000, 0.1))
_K = Number("k", N_("how many neighbours"), 40, 1, 100_000, 5, whole=True)


_NEIGHBOURHOOD = (
    _K,
    Choice("similarity", N_("over all ratings, or over those in common"), ("cosine", "pearson")),
    Choice("centre", N_("what is taken from each rating first"), ("baseline", "mean")),
    Number("shrinkage", N_("distrust of few ratings in common"), 25, 0, 100_000, 10),
    Number("damping", N_("distrust of few or distant neighbours"), 0.1, 0, 1000, 0.05),
    *_COMMON,
)


MODELS = {
    "baseline": RatingModel(N_("the mean, plus user and item biases"), _COMMON),
    "user-knn": RatingModel(N_("what similar users gave this item"), _NEIGHBOURHOOD),
    "item-knn": RatingModel(N_("what this user gave similar items"), _NEIGHBOURHOOD),
    "content": RatingModel(
        N_("a search with the words of liked items"),
        (
            Number("terms", N_("how many terms a profile keeps"), 200, 1, 100_000, 5, whole=True),
            Number("damping", N_("distrust of terms seldom rated"), 2, 0.001, 1000, 0.1),
            *_COMMON,
        ),
    ),
    "votes": RatingModel(N_("lists first what similar users liked"), (_K, *_DAMPING)),
}


@dataclass(frozen=True)
class RatingSpec:
    """One model, with the settings that were stated."""

    name: str
    settings: tuple[tuple[str, Value], ...]

    def __str__(self) -> str:
        return show_spec(self.name, self.settings)

    def value(self, key: str) -> Value:
        defaults = {parameter.name: parameter.default for parameter in MODELS[self.name].parameters}
        return (defaults | dict(self.settings))[key]

    def number(self, key: str) -> float:
        return float(self.value(key))


def default_spec(has_texts: bool) -> str:
    """These models and their default settings were chosen on a validation split of MovieLens."""
    return "item-knn+content:damping=1+votes" if has_texts else "item-knn+votes"


def parse_blend(text: str) -> tuple[RatingSpec, ...]:
    # The plus of `1e+3` is followed by no model.
    return tuple(map(_parse, re.split(r"\+(?=\s*[A-Za-z])", text)))


def _parse(text: str) -> RatingSpec:
    name, rest = name_and_settings(text.lower(), MODELS)
    parameters = {parameter.name: parameter for parameter in MODELS[name].parameters}
    settings = {}
    for setting in filter(None, rest.strip().split(",")):
        key, value = key_and_value(setting)
        if key not in parameters:
            message = _("{model} has no setting “{key}”; use {known}")
            raise SettingError(message.format(model=name, key=key, known=", ".join(parameters)))
        settings[key] = parameters[key].parse(value)
    return RatingSpec(name, tuple(settings.items()))
