"""A measure is a value that parses from and prints to a name such as `nDCG@10`."""

import re
from dataclasses import dataclass
from math import inf

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.evaluation.definitions import DEFINITIONS, Definition, Quotient
from tui_ir.evaluation.outcome import Outcome
from tui_ir.i18n import _, localized

DEFAULT_MEASURES = ("AP", "nDCG@10", "P@5", "P@10", "R@100", "RR", "Judged@10")
SET_MEASURES = ("SetP", "SetR", "SetF")

_BY_NAME = {definition.name.lower(): definition for definition in DEFINITIONS}
# trec_eval's spellings, and other common ones.
_ALIASES = {
    "map": "ap", "map_cut": "ap", "mrr": "rr", "recip_rank": "rr", "recall": "r",
    "precision": "p", "ndcg_cut": "ndcg", "set_p": "setp", "set_recall": "setr", "set_f": "setf",
    "iprec_at_recall": "iprec", "11pt_avg": "11pt", "r-prec": "rprec",
    "juzgados": "judged",
}  # fmt: skip
MOST_ADDENDS = 40


@dataclass(frozen=True)
class Measure:
    """A definition with its cutoff and its parameter, such as `P@5` or `RBP(p=0.8)`."""

    definition: Definition
    cutoff: float = inf
    parameter: float | None = None
    """None unless the name states it."""

    @classmethod
    def parse(cls, text: str) -> "Measure":
        parts = re.fullmatch(
            r"(.*?)(?:\((.*)\))?(?:[@_.](\d{1,9}(?:\.\d+)?|\.\d+))?", text.strip().lower(), re.S
        )
        assert parts
        name = "f1" if parts[1] == "f" and parts[3] and not parts[2] else parts[1]
        definition = _BY_NAME.get(_ALIASES.get(name, name))
        if definition is None:
            known = ", ".join(map(example, DEFINITIONS))
            raise SettingError(_("unknown measure “{name}”; use {known}", name=text, known=known))
        cutoff = float(parts[3] or inf)
        is_rank = cutoff >= 1 and cutoff % 1 == 0
        allowed = {
            "never": cutoff == inf,
            "optional": cutoff == inf or is_rank,
            "required": is_rank,
            "level": cutoff <= 1,
        }
        if not allowed[definition.cutoff]:
            raise SettingError(_("write “{name}” like {good}", name=text, good=example(definition)))
        return cls(
            definition, cutoff, None if parts[2] is None else _parameter(definition, parts[2])
        )

    def __str__(self) -> str:
        name, declared = self.definition.name, self.definition.parameter
        if declared and self.parameter is not None:
            name += f"({declared.name}={self.parameter:g})"
        return name + (f"@{self.cutoff:.10g}" if self.cutoff != inf else "")

    def title(self, topics: int = 1) -> str:
        """The name that a table of so many topics shows: AP's mean is MAP. JSON uses `str`."""
        titles = {"AP": "MAP" if topics > 1 else "AP", "Judged": _("Judged")}
        name, at, cutoff = str(self).partition("@")
        return titles.get(name, name) + at + cutoff

    def applies_to(self, outcome: Outcome) -> bool:
        return outcome.ranked or not (self.definition.needs_order or self.cutoff != inf)

    def check_applies_to(self, outcome: Outcome, system: str) -> None:
        if not self.applies_to(outcome):
            raise SettingError(no_order(system, self))

    def _quotient(self, outcome: Outcome) -> Quotient:
        if (declared := self.definition.parameter) is None:
            return self.definition.compute(outcome, self.cutoff)
        return self.definition.compute(outcome, self.cutoff, self.parameter or declared.default)

    def per_topic(self, outcome: Outcome) -> Array:
        return self._quotient(outcome).values

    def arithmetic(self, outcome: Outcome, most: int = MOST_ADDENDS) -> str:
        """How the value comes about: for one topic from its ranks, for several as their mean.

        A sum shows at `most` so many addends; with 0, only its total.
        """
        quotient = self._quotient(outcome)
        values = quotient.values
        if len(values) > 1:
            total = _sum([localized(f"{value:.4f}") for value in values], most, values.sum())
            return f"{total} / {len(values)} = " + localized(f"{values.mean():.4f}")
        above, below = quotient.above[0], np.ravel(quotient.below)[0]
        written = _sum(quotient.addends(), most, above)
        if self.definition.name != "IPrec":
            written += f" / {_sum(quotient.addends_below(), most, below)}"
        if most and quotient.addends_below():
            written += f" = {_figure(above)} / {_figure(below)}"
        return f"{written} = " + localized(f"{values[0]:.4f}")


def _parameter(definition: Definition, text: str) -> float:
    if (declared := definition.parameter) is None:
        raise SettingError(_("{name} takes no parameter", name=definition.name))
    stated = re.fullmatch(rf"\s*(?:{declared.name}\s*=\s*)?(\d*\.?\d+)\s*", text)
    if stated is None or not declared.low < float(stated[1]) < declared.high:
        cause = _("write {good}, with a number between {low:g} and {high:g}")
        good = example(definition)
        raise SettingError(cause.format(good=good, low=declared.low, high=declared.high))
    return float(stated[1])


def no_order(system: str, measure: Measure) -> str:
    cause = _("{name} gives a set, which has no {measure}; SetP, SetR and SetF apply")
    return cause.format(name=system, measure=measure)


def _figure(value: float) -> str:
    return localized(f"{value:.3f}".rstrip("0").rstrip("."))


def _sum(addends: list[str], most: int, total: float) -> str:
    if not (addends and most):
        return _figure(total)
    if len(addends) > most:
        addends = [*addends[: most - 1], "…", addends[-1]]
    return f"({' + '.join(addends)})" if len(addends) > 1 else addends[0]


def example(definition: Definition) -> str:
    if declared := definition.parameter:
        return f"{definition.name}({declared.name}={declared.default:g})"
    return definition.name + {"required": "@10", "level": "@0.3"}.get(definition.cutoff, "")
