"""Trying many settings, without being fooled by the best of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tui_ir.engine import Choice, Parameter, System
from tui_ir.engine.analysis import Analyzer
from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.notebooks import Displayable
from tui_ir.plumbing.specs import Value, show_value

FOLDS = 5
MAX_SETTINGS = 2500


def analyses(system: System, analyzer: Analyzer) -> dict[str, System]:
    """One model under the four classic analyses, with the stemmer and stop list in use, if any."""
    stemmer = "snowball" if analyzer.stemmer == "none" else analyzer.stemmer
    stop_list = system.stated("stopwords") if analyzer.stop_words else "default"
    return {
        name: system.set("stemmer", stemmer if stems else "none").set(
            "stopwords", stop_list if stops else "none"
        )
        for name, stems, stops in (
            (_("none"), False, False),
            (_("stop words"), False, True),
            (_("stemming"), True, False),
            (_("both"), True, True),
        )
    }


def _values(parameter: Parameter, text: str) -> list[Value]:
    """The values that `0.5,1,2` or `low:high:step` names; by default, the usual range."""
    if isinstance(parameter, Choice):
        return [parameter.parse(item) for item in text.split(",")] if text else [*parameter.choices]
    if not text:
        return [*parameter.usual] or _values(parameter, f"{parameter.low}:{parameter.high}")
    if ":" not in text:
        return sorted({parameter.parse(item) for item in text.split(",")})
    ends = text.split(":")
    low, high = parameter.parse(ends[0]), parameter.parse(ends[1])
    try:
        (step,) = map(float, ends[2:]) if ends[2:] else [(high - low) / 10]
    except ValueError:
        step = math.nan
    if not (step > 0 and 0 < (high - low) / step < MAX_SETTINGS):
        cause = _("write a range as low:high:step, in at most {n} steps, not “{text}”")
        raise SettingError(cause.format(n=MAX_SETTINGS, text=text))
    return [round(low + n * step, 10) for n in range(int((high - low) / step + 1e-9) + 1)]


@dataclass(frozen=True)
class Sweep(Displayable):
    """One measure of a system, under each combination of one or two parameters' values."""

    measure: str
    axes: dict[str, list[Value]]
    systems: list[System]
    """One for each combination of values, the last axis changing fastest."""
    values: Array
    """A row for each system and a column for each topic."""
    start: float
    """The score of the system that the sweep set out from."""

    def __repr__(self) -> str:
        best = f"{self.measure}={self.means.max():.4f} with {self.best}"
        return f"<Sweep of {len(self.systems)} settings: {best}>"

    @property
    def means(self) -> Array:
        return self.values.mean(axis=1).reshape([len(values) for values in self.axes.values()])

    @property
    def best(self) -> System:
        return self.systems[int(self.means.argmax())]

    @property
    def cross_validated(self) -> float | None:
        """What to expect on new topics: each fold is scored with the best setting of the others."""
        topics = self.values.shape[1]
        if topics < 2:
            return None
        fold = np.random.default_rng(0).permutation(topics) % FOLDS
        total = 0.0
        for held_out in range(min(FOLDS, topics)):
            chosen = self.values[:, fold != held_out].mean(axis=1).argmax()
            total += self.values[chosen, fold == held_out].sum()
        return float(total / topics)


def sweep(
    system: System, ranges: Sequence[str], measure: Measure, outcome_of: Callable[[System], Outcome]
) -> Sweep:
    """`ranges` are one or two of `name`, `name=a,b,c` or `name=low:high:step`."""
    axes = {}
    for name, _equals, text in (item.partition("=") for item in ranges):
        system.set(name, None)
        axes[name] = _values(system.parameters[name], text)
    if len(axes) != len(ranges) or len(axes) not in (1, 2):
        raise SettingError(_("a sweep takes one parameter, or two different ones"))
    if (count := math.prod(map(len, axes.values()))) > MAX_SETTINGS:
        raise SettingError(
            _("{n} settings are too many; the limit is {most}", n=count, most=MAX_SETTINGS)
        )
    if measure.definition.sign < 0:
        raise SettingError(
            _("a sweep seeks the highest value, but less {name} is better", name=measure)
        )
    start = outcome_of(system)
    measure.check_applies_to(start, str(system))

    systems: list[System] = []
    values = []
    for combination in product(*axes.values()):
        progress.report(_("Trying settings"), len(systems) / count)
        systems.append(system)
        for name, value in zip(axes, combination, strict=True):
            systems[-1] = systems[-1].set(name, show_value(value))
        values.append(measure.per_topic(outcome_of(systems[-1])))
    return Sweep(
        str(measure), axes, systems, np.array(values), float(measure.per_topic(start).mean())
    )
