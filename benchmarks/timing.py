"""How every subject takes its measurements and reports them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import floor, log10
from statistics import median, quantiles
from time import perf_counter

Figures = Sequence[float]


def interleaved(trials: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, Figures]:
    """The median of each figure of each trial.

    Trials take turns, and another goes first in each round, so a busy spell hits them all alike.
    """
    names = list(trials)
    samples: dict[str, list[Figures]] = {name: [] for name in names}
    for _round in range(rounds):
        for name in names:
            samples[name].append(trials[name]())
        names.append(names.pop(0))
    return {
        name: [median(figure) for figure in zip(*taken, strict=True)]
        for name, taken in samples.items()
    }


def mean_milliseconds(work: Callable[[str], object], inputs: Sequence[str]) -> float:
    started = perf_counter()
    for item in inputs:
        work(item)
    return (perf_counter() - started) * 1000 / len(inputs)


def percentile_95(samples: Sequence[float]) -> float:
    return quantiles(samples, n=20, method="inclusive")[-1]


def table(title: str, heading: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    lines = [heading, ["---"] + ["--:"] * (len(heading) - 1), *(map(_cell, row) for row in rows)]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(line)} |" for line in lines)])


def _cell(value: str | float) -> str:
    """A measurement gets three significant digits, which is more than its noise deserves."""
    if not isinstance(value, float):
        return str(value)
    decimals = max(2 - floor(log10(value)), 0) if value else 0
    return f"{value:,.{decimals}f}"
