"""One system, measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tui_ir.engine.arrays import Array
from tui_ir.errors import NotFound
from tui_ir.evaluation.measures import DEFAULT_MEASURES, SET_MEASURES, Measure
from tui_ir.evaluation.outcome import Outcome
from tui_ir.i18n import _
from tui_ir.plumbing.notebooks import Displayable, DisplayableList


def choose_measures(names: Iterable[str] | str | None, ranked: Sequence[bool]) -> list[Measure]:
    """The measures named or, if none are, the usual ones for rankings, for sets or for both."""
    if isinstance(names, str) or not isinstance(names, Iterable | None):
        names = [names]
    names = list(map(str, names or ())) or [
        *DEFAULT_MEASURES * any(ranked),
        *SET_MEASURES * (not all(ranked)),
    ]
    return list(dict.fromkeys(map(Measure.parse, names)))


@dataclass(frozen=True)
class Report(Displayable):
    """The measures of one system: see `mean` and `per_topic`."""

    name: str
    outcome: Outcome = field(repr=False)
    measures: list[Measure] = field(repr=False)
    notes: list[str] = field(default_factory=list, repr=False)

    @property
    def topics(self) -> list[str]:
        return self.outcome.qrels.topics

    @property
    def titles(self) -> dict[str, str]:
        """What a reader calls each measure's mean."""
        return {str(measure): measure.title(len(self.topics)) for measure in self.measures}

    def only(self, topic: str) -> "Report":
        return replace(self, outcome=self.outcome.only(topic))

    @cached_property
    def values(self) -> dict[str, Array]:
        """Each measure's value for each topic. A set has no value for a measure of order."""
        measures = [measure for measure in self.measures if measure.applies_to(self.outcome)]
        return {str(measure): measure.per_topic(self.outcome) for measure in measures}

    @property
    def mean(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.values.items()}

    @property
    def per_topic(self) -> dict[str, dict[str, float]]:
        columns = {name: values.tolist() for name, values in self.values.items()}
        return {
            topic: {name: values[number] for name, values in columns.items()}
            for number, topic in enumerate(self.topics)
        }

    def __repr__(self) -> str:
        means = ", ".join(f"{name}={value:.4f}" for name, value in self.mean.items())
        count = len(self.topics)
        return f"<Report of {self.name} on {count} topic{'s' * (count != 1)}: {means}>"


class Reports(DisplayableList[Report]):
    """Several systems, measured on the same topics. Each is found by its place or its name."""

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, str):
            names = [report.name for report in self]
            if place not in names:
                cause = _("no system is called “{name}”; there are {known}")
                raise NotFound(cause.format(name=place, known=", ".join(names)))
            place = names.index(place)
        return super().__getitem__(place)
