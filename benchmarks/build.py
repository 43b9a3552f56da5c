"""From JSON Lines to a first answer, with the index on disk. Each build is a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from mmap import PAGESIZE
from pathlib import Path
from select import select
from time import perf_counter

from benchmarks.engines import NAMES, OURS, stop_words
from benchmarks.report import Row, Table
from benchmarks.scaling import scaling
from benchmarks.targets import BUILD, MILLION, at_least
from benchmarks.timing import Figures, interleaved
from benchmarks.workload import SIZES, Bench, Workload, emptied, mark_complete

ROUNDS, ROUNDS_AT_A_MILLION = 3, 2
MOST_MEGABYTES, MOST_ON_DISK = 600, 840
SAMPLING_SECONDS = 0.05
COSTS = ("Seconds", "Peak memory, MB", "Index, MB")
METHOD = (
    "From starting a process to its first answer, with the index on disk and all cores available;"
    f" the median of {ROUNDS} interleaved rounds ({ROUNDS_AT_A_MILLION} at a million), and one of"
    " bm25s. All three store the text. tui-ir and tantivy also store positions. bm25s builds"
    " without numba, to spare it compiling. Memory is that of the process and its workers"
    " together, mapped files included."
)


def measure(bench: Bench) -> Iterator[Table]:
    # This leaves each engine's bytecode in the cache.
    for name in NAMES:
        _trial(name, bench.english(min(SIZES)))
    rows, costs = [], {}
    for workload in bench.workloads:
        trials = {name: partial(_trial, name, workload) for name in NAMES}
        rounds = ROUNDS if workload.size < MILLION else ROUNDS_AT_A_MILLION
        figures = interleaved(trials, rounds, once=["bm25s"])
        costs[workload] = dict(zip(COSTS, figures[OURS], strict=True))
        lead = {name: figures[name][0] / figures[OURS][0] for name in NAMES}
        verdicts = {
            OURS: "",
            "tantivy": BUILD.at_least(
                2 if workload.size >= MILLION else 1.5, lead["tantivy"], workload.size
            ),
            "bm25s": at_least(1, lead["bm25s"]),
        }
        rows += [[f"{workload.name}, {name}", *figures[name], verdicts[name]] for name in NAMES]
    yield Table("Building", ["Workload, engine", *COSTS, "Time ÷ tui-ir's"], rows, METHOD)
    if MILLION in bench.sizes:
        million = bench.english(MILLION)
        peak = BUILD.at_most(MOST_MEGABYTES, costs[million][COSTS[1]])
        disk = BUILD.at_most(MOST_ON_DISK, costs[million][COSTS[2]])
        limits: list[Row] = [[COSTS[1], peak], [COSTS[2], disk]]
        yield Table("Memory and disk", ["Cost", million.name], limits)
    yield from scaling("building", bench, costs)


def _megabytes_with_workers(pid: int, parents: dict[int, int]) -> float:
    """The resident memory of a process and its children. `parents` spares asking each again."""
    pages = 0
    for other in (int(entry.name) for entry in Path("/proc").glob("[0-9]*")):
        # A process may end at any moment.
        with suppress(OSError):
            if other not in parents:
                status = Path(f"/proc/{other}/stat").read_text()
                parents[other] = int(status.rpartition(")")[2].split()[1])
            if pid in (other, parents[other]):
                pages += int(Path(f"/proc/{other}/statm").read_text().split()[1])
    return pages * PAGESIZE / 1e6


def _trial(name: str, workload: Workload) -> Figures:
    """Later subjects search the index that is left, but for tantivy's, which is in pieces."""
    folder = emptied(workload.index_folder("tantivy-parallel" if name == "tantivy" else name))
    command = [sys.executable, "-m", "benchmarks.engines", name, workload.corpus, folder]
    command += [workload.query_sets["keywords"][0], workload.language]
    command += stop_words(workload.language)
    started = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        peak, parents = 0.0, {}
        while not select([process.stdout], [], [], SAMPLING_SECONDS)[0]:
            peak = max(peak, _megabytes_with_workers(process.pid, parents))
        peak = max(peak, float(process.stdout.readline()))
        seconds = perf_counter() - started
    mark_complete(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return seconds, peak, size / 1e6
