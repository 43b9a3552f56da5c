"""A measure is a value that parses from and prints to a name such as `nDCG@10`."""

import re
from dataclasses import dataclass
from math import inf

import numpy as np

from tui_ir.errors import SettingError
from tui_ir.evaluation.definitions import DEFINITIONS, Definition
from tui_ir.evaluation.outcome import Array, Outcome
from tui_ir.i18n import _

DEFAULT_MEASURES = ("AP", "nDCG@10", "P@5", "P@10", "R@100", "RR", "Judged@10")
SET_MEASURES = ("SetP", "SetR", "SetF")

_BY_NAME = {definition.name.lower(): definition for definition in DEFINITIONS}
# trec_eval's spellings, and other common ones.
_ALIASES = {
    "map": "ap", "map_cut": "ap", "mrr": "rr", "recip_rank": "rr", "recall": "r", "f": "f1",
    "precision": "p", "ndcg_cut": "ndcg", "set_p": "setp", "set_recall": "setr", "set_f": "setf",
    "iprec_at_recall": "iprec", "11pt_avg": "11pt", "r-prec": "rprec",
    "juzgados": "judged",
}  # fmt: skip
MOST_ADDENDS = 40


@dataclass(frozen=True)
class Measure:
    definition: Definition
    cutoff: float = inf

    @classmethod
    def parse(cls, text: str) -> "Measure":
        parts = re.fullmatch(
            r"(.*?)(?:[@_.](\d{1,9}(?:\.\d+)?|\.\d+))?", text.strip().lower(), re.S
        )
        assert parts
        definition = _BY_NAME.get(_ALIASES.get(parts[1], parts[1]))
        if definition is None:
            known = ", ".join(map(example, DEFINITIONS))
            raise SettingError(_("unknown measure “{name}”; use {known}", name=text, known=known))
        cutoff = float(parts[2] or inf)
        is_rank = cutoff >= 1 and cutoff % 1 == 0
        allowed = {
            "never": cutoff == inf,
            "optional": cutoff == inf or is_rank,
            "required": is_rank,
            "level": cutoff <= 1,
        }
        if not allowed[definition.cutoff]:
            raise SettingError(_("write “{name}” like {good}", name=text, good=example(definition)))
        return cls(definition, cutoff)

    def __str__(self) -> str:
        return self.definition.name + (f"@{self.cutoff:.10g}" if self.cutoff != inf else "")

    def title(self, topics: int = 1) -> str:
        """Its name for a reader, over so many topics. Programs always get `str`."""
        titles = {"AP": "MAP" if topics > 1 else "AP", "Judged": _("Judged")}
        name, at, cutoff = str(self).partition("@")
        return titles.get(name, name) + at + cutoff

    def applies_to(self, outcome: Outcome) -> bool:
        return outcome.ranked or not self.definition.needs_order

    def per_topic(self, outcome: Outcome) -> Array:
        return self.definition.compute(outcome, self.cutoff).values

    def arithmetic(self, outcome: Outcome, most: int = MOST_ADDENDS) -> str:
        """How the value comes about: for one topic from its ranks, for several as their mean.

        A sum shows at `most` so many addends; with 0, only its total.
        """
        quotient = self.definition.compute(outcome, self.cutoff)
        values = quotient.values
        if len(values) > 1:
            total = _sum([f"{value:.4f}" for value in values], most, values.sum())
            return f"{total} / {len(values)} = {values.mean():.4f}"
        above, below = quotient.above[0], np.ravel(quotient.below)[0]
        written = _sum(quotient.addends(), most, above)
        if self.definition.name != "IPrec":
            written += f" / {_sum(quotient.addends_below(), most, below)}"
        if most and quotient.addends_below():
            written += f" = {_figure(above)} / {_figure(below)}"
        return f"{written} = {values[0]:.4f}"


def _figure(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


def _sum(addends: list[str], most: int, total: float) -> str:
    if not (addends and most):
        return _figure(total)
    if len(addends) > most:
        addends = [*addends[: most - 1], "…", addends[-1]]
    return f"({' + '.join(addends)})" if len(addends) > 1 else addends[0]


def example(definition: Definition) -> str:
    return definition.name + {"required": "@10", "level": "@0.3"}.get(definition.cutoff, "")
