"""BM25's top 10 from a query string, one query at a time on one thread."""

from collections.abc import Iterator
from functools import partial

from benchmarks.agreement import ENOUGH, agreement
from benchmarks.engines import NAMES, OURS, PEERS, Engine
from benchmarks.report import Row, Table
from benchmarks.scaling import scaling
from benchmarks.targets import MILLION, QUERIES
from benchmarks.timing import PASSES, Figures, interleaved, two_passes
from benchmarks.workload import Bench, Workload

ROUNDS = 3
COMPARED = 300
READINGS = {"numbers": "search", "ids": "search_ids"}
METHOD = (
    "BM25's top 10 from a query string, one query at a time on one thread. Every engine gets the"
    " title and text as one bag of words, the same stop list and Snowball stemming. tantivy"
    " searches one segment with `count=False`; bm25s uses numba, already compiled. Each of"
    f" {ROUNDS} interleaved rounds opens the index afresh and runs 1,000 queries twice: the *first"
    " time* and *repeated*. No engine caches results. *Numbers* reads scores and internal document"
    " numbers, and *ids* also reads the documents' ids. A figure is the median round's mean, in ms."
)


def measure(bench: Bench) -> Iterator[Table | str]:
    yield METHOD
    costs = {}
    for workload in bench.workloads:
        yield (table := _beside_peers(workload, stopping=True))
        costs[workload] = {f"{row[0]}: ms": row[1] for row in table.rows if "ids" in row[0]}
    yield _beside_peers(bench.medium, stopping=False)
    yield from scaling("searching", bench, costs)


def _beside_peers(workload: Workload, stopping: bool) -> Table:
    engines = {name: workload.engine(name, stopping) for name in NAMES}
    ours = workload.open(stopwords="default" if stopping else "none")
    rows: list[Row] = []
    shares = []
    for set_name, queries in workload.query_sets.items():
        agreed = {}
        for peer in PEERS:
            engines[peer].open()
            agreed[peer] = agreement(
                (ours.search(query), [id_ for id_, _score in engines[peer].search_ids(query)])
                for query in queries[:COMPARED]
            )
            shares.append(f"{peer} {agreed[peer]:.1f}% ({set_name})")
        for reading, method in READINGS.items():
            trials = {name: partial(_trial, engines[name], method, queries) for name in NAMES}
            figures = interleaved(trials, ROUNDS)
            for number, pass_name in enumerate(PASSES):
                times = {name: figures[name][number] for name in NAMES}
                lead = min(times[peer] for peer in PEERS) / times[OURS]
                bound = 2 if workload.size >= MILLION else 1.5
                check = QUERIES.at_least(bound, lead, workload.size, min(agreed.values()) >= ENOUGH)
                rows.append([f"{set_name}, {reading}, {pass_name}", *times.values(), check])
    return Table(
        f"Queries, {workload.name}" + ", stop words kept" * (not stopping),
        ["Queries, what is read, pass", *NAMES, "Faster peer ÷ tui-ir"],
        rows,
        f"Top 10s agree with tui-ir's, ties allowed: {', '.join(sorted(shares))}.",
    )


def _trial(engine: Engine, method: str, queries: list[str]) -> Figures:
    engine.open()
    search = getattr(engine, method)
    # What is paid once a process, such as compiling, belongs to no query.
    search("sol")
    return two_passes(search, queries)
