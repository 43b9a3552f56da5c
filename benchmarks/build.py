"""From JSON Lines to a first answer, with the index on disk. Each build is a process of its own."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.engines import NAMES, engine_class, english_stop_words
from benchmarks.timing import Figures, interleaved, table
from benchmarks.workload import Workload

ROUNDS = 3


def measure(workload: Workload) -> Iterator[str]:
    figures = interleaved({name: partial(_trial, name, workload) for name in NAMES}, ROUNDS)
    yield table(
        "Building",
        ["Engine", "Seconds", "Peak memory, MB", "Index, MB"],
        [[name, *figures[name]] for name in NAMES],
    )


def _trial(name: str, workload: Workload) -> Figures:
    query = workload.query_sets["keywords"][0]
    with TemporaryDirectory(dir=workload.scratch) as folder:
        command = [sys.executable, "-m", __name__, name, workload.corpus, folder, query]
        command += english_stop_words()
        started = perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            peak_bytes = int(process.stdout.readline())
            seconds = perf_counter() - started
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return seconds, peak_bytes / 1e6, size / 1e6


def _build_and_answer(name: str, corpus: str, folder: str, query: str, *stop_words: str) -> None:
    engine = engine_class(name)(Path(corpus), Path(folder), stop_words)
    engine.build()
    engine.search_ids(query)
    print(_peak_bytes(), flush=True)


def _peak_bytes() -> int:
    # `getrusage` would not do: its peak starts from that of the parent process.
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


if __name__ == "__main__":
    _build_and_answer(*sys.argv[1:])
