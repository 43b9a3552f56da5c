"""BM25's top 10 from a query string, one query at a time on one thread."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import tui_ir
from benchmarks.engines import NAMES, OURS, PEERS, Engine, engine_class, english_stop_words
from benchmarks.timing import Figures, interleaved, mean_milliseconds, table
from benchmarks.workload import Workload

ROUNDS = 5
READINGS = {"numbers": "search", "ids": "search_ids"}
# Peers keep scores in 32 bits.
TIE_TOLERANCE = 1e-5


def measure(workload: Workload) -> Iterator[str]:
    for analysis, stop_words in {"removed": english_stop_words(), "kept": []}.items():
        engines = {}
        for name in NAMES:
            folder = Path(mkdtemp(dir=workload.scratch))
            engines[name] = engine_class(name)(workload.corpus, folder, stop_words)
            engines[name].build_for_searching()
        yield table(
            f"Queries, stop words {analysis}: mean ms",
            ["Queries, what is read, pass", *NAMES, "tui-ir ÷ faster peer"],
            _timings(engines, workload.query_sets),
        )
        ours = tui_ir.open(workload.corpus, stopwords=stop_words)
        yield table(
            f"Agreement, stop words {analysis}: % of a peer's top 10 in tui-ir's, ties allowed",
            ["Queries", *PEERS],
            [
                [name, *(_agreement(ours, engines[peer], queries) for peer in PEERS)]
                for name, queries in workload.query_sets.items()
            ],
        )


def _timings(engines: dict[str, Engine], query_sets: dict[str, list[str]]) -> Iterator[list]:
    for set_name, queries in query_sets.items():
        for reading, method in READINGS.items():
            trials = {name: partial(_two_passes, engines[name], method, queries) for name in NAMES}
            figures = interleaved(trials, ROUNDS)
            for number, pass_name in enumerate(("first time", "repeated")):
                times = {name: figures[name][number] for name in NAMES}
                ratio = times[OURS] / min(times[peer] for peer in PEERS)
                yield [f"{set_name}, {reading}, {pass_name}", *times.values(), ratio]


def _two_passes(engine: Engine, method: str, queries: list[str]) -> Figures:
    engine.open()
    search = getattr(engine, method)
    # What is paid once a process, such as compiling, belongs to no query.
    search("warm")
    return mean_milliseconds(search, queries), mean_milliseconds(search, queries)


def _agreement(ours: tui_ir.Collection, peer: Engine, queries: list[str]) -> str:
    """Engines break ties differently, so a document agrees if it scores as much as our last."""
    agreeing = compared = 0
    for query in queries:
        ranking, theirs = ours.search(query), peer.search_ids(query)
        compared += max(len(ranking), len(theirs))
        if ranking:
            least = ranking[-1].score * (1 - TIE_TOLERANCE)
            agreeing += sum(ranking.explain(id_).score >= least for id_, _score in theirs)
    return f"{100 * agreeing / compared:.2f}"
