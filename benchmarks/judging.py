"""From a grade to the next document, the write to disk included."""

from collections.abc import Iterator
from contextlib import closing
from statistics import median

import tui_ir
from benchmarks.explorer import EXPLORER
from benchmarks.terminal import Terminal
from benchmarks.timing import percentile_95, table
from benchmarks.workload import QUERY_FILES, Workload

GRADES = 60


def measure(workload: Workload) -> Iterator[str]:
    # Indexing is not what is timed, and could outlast the terminal's patience.
    tui_ir.open(workload.corpus)
    sources = {
        "`classroom`": ["classroom"],
        "the corpus, with its sentences as topics": [
            str(workload.corpus),
            f"--topics={workload.folder / QUERY_FILES['sentences']}",
        ],
    }
    delays = {}
    for name, source in sources.items():
        with closing(Terminal([*EXPLORER, "judge", *source], [" in all"])) as terminal:
            delays[name] = [
                terminal.press(str(done % 4), [f"· {done}/"]) for done in range(1, GRADES + 1)
            ]
    yield table(
        "A grade to the next document: ms",
        ["Pool of", "Grades", "Median", "95th percentile", "Worst"],
        [[name, len(ms), median(ms), percentile_95(ms), max(ms)] for name, ms in delays.items()],
    )
