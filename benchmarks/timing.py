"""How every subject takes its measurements."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

Figures = Sequence[float]

PASSES = ("first time", "repeated")


def interleaved(
    trials: Mapping[str, Callable[[], Figures]], rounds: int, once: Sequence[str] = ()
) -> dict[str, Figures]:
    """The median of each figure of each trial. Those too slow to repeat are run `once`.

    Trials take turns, and another goes first in each round, so a busy spell hits them all alike.
    """
    names = list(trials)
    samples: dict[str, list[Figures]] = {name: [] for name in names}
    for _round in range(rounds):
        for name in names:
            if not (name in once and samples[name]):
                samples[name].append(trials[name]())
        names.append(names.pop(0))
    return {
        name: [median(figure) for figure in zip(*taken, strict=True)]
        for name, taken in samples.items()
    }


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def mean_milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    started = perf_counter()
    for item in inputs:
        work(item)
    return (perf_counter() - started) * 1000 / len(inputs)


def two_passes(work: Callable[[Any], object], inputs: Sequence[Any]) -> Figures:
    return [mean_milliseconds(work, inputs) for _pass in PASSES]


def percentile_95(samples: Sequence[float]) -> float:
    return quantiles(samples, n=20, method="inclusive")[-1] if len(samples) > 1 else samples[0]


def megabytes(kind: str = "VmHWM") -> float:
    """This process's memory; by default its peak. `getrusage` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{kind}:\s*(\d+)", status)[0]) * 1024 / 1e6
