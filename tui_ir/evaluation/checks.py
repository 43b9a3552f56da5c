"""Conditions that a system must meet, for a CI job to fail on."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tui_ir.errors import SettingError
from tui_ir.evaluation.comparison import TIE
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.report import Report
from tui_ir.i18n import _, localized, ngettext
from tui_ir.plumbing.wording import first_few

_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_MOST_TOPICS_NAMED = 20


class Requirement(NamedTuple):
    """A bound on a measure's mean, such as `AP>=0.3`."""

    measure: Measure
    relation: str
    bound: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        parts = re.fullmatch(r"([^<>]+)([<>]=?)\s*(\d*[.,]?\d+)\s*", text)
        if parts is None:
            # Unquoted, the shell takes `>=0.3` for a file to write to, and leaves only `AP`.
            cause = _("write a requirement like 'AP>=0.3', in quotes, not “{text}”", text=text)
            raise SettingError(cause)
        return cls(Measure.parse(parts[1]), parts[2], float(parts[3].replace(",", ".")))

    def __str__(self) -> str:
        return f"{self.measure}{self.relation}{self.bound:g}"


class Check(NamedTuple):
    """One condition on one system, with a sentence that gives its result."""

    passed: bool
    sentence: str


def failed_checks(
    reports: Sequence[Report], require: Iterable[str] | str = (), max_drop: float | None = None
) -> list[str]:
    """A sentence for each check that the last report fails; none if it passes them all.

    `require` bounds its means. `max_drop` is the most that any topic may lose against the first
    report, on the first measure.
    """
    made = checks(reports[-1], reports[0] if reports[1:] else None, require, max_drop)
    return [check.sentence for check in made if not check.passed]


def checks(
    report: Report, baseline: Report | None, require: Iterable[str] | str, max_drop: float | None
) -> list[Check]:
    texts = [require] if isinstance(require, str) else require
    made = [_bound(report, Requirement.parse(text)) for text in texts]
    if max_drop is None:
        return made
    if not max_drop >= 0:
        raise SettingError(_("the largest drop must be 0 or more"))
    if baseline is None:
        raise SettingError(_("a drop is against a baseline: name two systems or more"))
    return [*made, _drops(baseline, report, max_drop)]


def _bound(report: Report, required: Requirement) -> Check:
    required.measure.check_applies_to(report.outcome, report.name)
    mean = float(required.measure.per_topic(report.outcome).mean())
    value = required.bound if abs(mean - required.bound) < TIE else mean
    if passed := _RELATIONS[required.relation](value, required.bound):
        said = _("{system} passes {requirement}, with {value:.4f}")
    else:
        said = _("{system} fails {requirement}, with {value:.4f}")
    return Check(passed, said.format(system=report.name, requirement=required, value=mean))


def _drops(first: Report, last: Report, most: float) -> Check:
    if first.topics != last.topics:
        raise SettingError(_("systems can only be compared on the same topics"))
    shared = [m for m in last.measures if m.applies_to(first.outcome) and str(m) in last.values]
    measure = (shared or last.measures)[0]
    for report in first, last:
        measure.check_applies_to(report.outcome, report.name)
    drops = measure.per_topic(first.outcome) - measure.per_topic(last.outcome)
    drops *= measure.definition.sign
    worst_first = [n for n in np.argsort(-drops, kind="stable") if drops[n] > most + TIE]
    if not worst_first:
        said = _("{system} passes: no topic loses over {most:g} {measure} to {baseline}")
        return Check(
            True, said.format(system=last.name, most=most, measure=measure, baseline=first.name)
        )
    named = [f"{last.topics[n]} (−{localized(f'{drops[n]:.4f}')})" for n in worst_first]
    failure = ngettext(
        "{system} loses over {most:g} {measure} to {baseline} on {n} topic: {topics}",
        "{system} loses over {most:g} {measure} to {baseline} on {n} topics: {topics}",
        len(named),
        system=last.name,
        most=most,
        measure=measure,
        baseline=first.name,
        topics=first_few(named, _MOST_TOPICS_NAMED),
    )
    return Check(False, failure)
