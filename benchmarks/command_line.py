"""`tui-ir search` on a cached source, from the start of its process to its exit."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.agreement import ENOUGH, agreement
from benchmarks.engines import OURS, stop_words
from benchmarks.report import Row, Table
from benchmarks.targets import COMMAND
from benchmarks.timing import Figures, interleaved, seconds
from benchmarks.workload import Bench, Workload

ROUNDS = 7
METHOD = (
    f"Milliseconds from start to exit, the median of {ROUNDS} interleaved rounds with a new"
    " sentence in each. Both print ten ids, scores and passages to a pipe. The script memory-maps"
    " bm25s's saved index and text, and is kept from importing numba and SciPy, which slow it."
)


def measure(bench: Bench) -> Iterator[Table]:
    heading = ["Workload", OURS, "bm25s", "Agree, %", "bm25s ÷ tui-ir"]
    yield Table("`tui-ir search`", heading, map(_row, bench.workloads), METHOD)


def _row(workload: Workload) -> Row:
    workload.engine("bm25s")
    collection, stopped = workload.open(), stop_words(workload.language)
    saved = workload.index_folder("bm25s")
    commands = {
        OURS: lambda query: ["tui_ir", "search", workload.corpus, query],
        "bm25s": lambda query: [
            "benchmarks.bm25s_search",
            saved,
            query,
            workload.language,
            *stopped,
        ],
    }
    queries = workload.query_sets["sentences"]
    printed: dict[str, list[bytes]] = {name: [] for name in commands}

    def trial(name: str) -> Figures:
        command = [sys.executable, "-m", *commands[name](queries[len(printed[name])])]
        return [1000 * seconds(lambda: printed[name].append(subprocess.check_output(command)))]

    # This leaves bytecode, and whatever a first search derives, in their caches.
    for name in commands:
        trial(name)
    [own], [peer] = interleaved({name: partial(trial, name) for name in commands}, ROUNDS).values()
    agreed = min(
        agreement(zip(map(collection.search, queries), map(_ids, outputs), strict=False))
        for outputs in printed.values()
    )
    check = COMMAND.at_least(2, peer / own, workload.size, agreed >= ENOUGH)
    return [workload.name, own, peer, agreed, check]


def _ids(output: bytes) -> list[str]:
    return [line.split(b"\t")[1].decode() for line in output.splitlines()]
