"""From a grade to the next document, the write to disk included."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.explorer import EXPLORER, delay_table
from benchmarks.report import Table
from benchmarks.targets import MOVING
from benchmarks.terminal import Terminal
from benchmarks.workload import Bench

GRADES = 40
METHOD = "From a grade to the next document in the Judge tab, with the log synced to disk."


def measure(bench: Bench) -> Iterator[Table]:
    workload = bench.largest
    # Indexing is not what is timed, and could outlast the terminal's patience.
    workload.open().search("sol")
    sources = {
        "grading `classroom`": ["classroom"],
        f"grading {workload.name}, with 1,000 topics": [
            str(workload.corpus),
            f"--topics={workload.topics('sentences')}",
        ],
    }
    delays = {}
    for name, source in sources.items():
        with closing(Terminal([*EXPLORER, "judge", *source], [" in all"])) as terminal:
            delays[name] = [
                terminal.press(str(done % 4), [f"· {done}/"]) for done in range(1, GRADES + 1)
            ]
    yield delay_table("Judging", delays, MOVING.at_most, METHOD)
