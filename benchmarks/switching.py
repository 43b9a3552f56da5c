"""From choosing another stemmer or stop list to the first answer under it, beside a build."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks.engines import OURS
from benchmarks.report import Table
from benchmarks.targets import SWITCHING
from benchmarks.timing import Figures, interleaved, seconds
from benchmarks.workload import Bench, Workload, emptied

ROUNDS = 3
SETTINGS = ("stemmer=none", "stemmer=plural", "stopwords=none")
METHOD = (
    f"Seconds to the first answer, in a running process; the median of {ROUNDS} rounds. *Again* is"
    " after opening the source afresh, when what was derived is on disk."
)


def measure(bench: Bench) -> Iterator[Table]:
    rows = []
    for shared in [bench.medium, *bench.others]:
        workload = replace(shared, home=bench.scratch / "switching")
        build, *times = interleaved({OURS: partial(_trial, workload)}, ROUNDS)[OURS]
        for setting, first, again in zip(SETTINGS, times[::2], times[1::2], strict=True):
            share = SWITCHING.at_most(1 / 3, first / build, workload.size)
            rows.append([f"{workload.name}, `{setting}`", build, first, again, share])
    heading = ["Workload, setting", "Build", "First time", "Again", "First time ÷ build"]
    yield Table("Switching analysis", heading, rows, METHOD)


def _trial(workload: Workload) -> Figures:
    def answer(spec: str) -> object:
        return workload.open().search(workload.query_sets["sentences"][0], spec)

    emptied(workload.home)
    specs = ["bm25", *(f"bm25:{setting}" for setting in SETTINGS for _time in range(2))]
    return [seconds(partial(answer, spec)) for spec in specs]
