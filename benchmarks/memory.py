"""Memory over thousands of queries and changes of parameter, which must not keep growing."""

from collections.abc import Iterator
from itertools import count
from random import Random

from benchmarks.report import Table
from benchmarks.targets import at_most
from benchmarks.timing import megabytes
from benchmarks.workload import Bench
from tui_ir.engine.index.cache import MEMORY_BYTES

STAGES, QUERIES_A_STAGE, QUERIES_A_SETTING = 4, 1500, 5
# The allocator keeps some of what is freed, and a query needs room to work in.
ALLOWED_MEGABYTES = round(1.5 * MEMORY_BYTES / 1e6)
METHOD = (
    f"One collection answers keywords, sentences, phrases and prefixes. Every {QUERIES_A_SETTING}"
    " queries it gets a value of `k1` or `mu` that it has not had before. Memory is the process's"
    " own, without mapped files. The target is the cache's capacity and half as much again."
)


def measure(bench: Bench) -> Iterator[Table]:
    workload, random = bench.largest, Random(bench.seed)
    # Building, if no subject has, is not what is measured.
    workload.open().search("sol")
    collection = workload.open()
    keywords, sentences = workload.query_sets.values()
    queries = [*keywords, *sentences, *(f'"{text}"' for text in keywords)]
    queries += [f"{text.split()[0][:4]}*" for text in keywords]
    specs = (f"ql:mu={500 + n}" if n % 4 == 0 else f"bm25:k1={0.5 + n / 1024}" for n in count())
    rows, before = [], megabytes("RssAnon")
    for stage in range(1, STAGES + 1):
        for _setting in range(QUERIES_A_STAGE // QUERIES_A_SETTING):
            spec = next(specs)
            for query in random.sample(queries, QUERIES_A_SETTING):
                collection.search(query, spec).total  # noqa: B018
        asked, now = stage * QUERIES_A_STAGE, megabytes("RssAnon")
        growth = at_most(ALLOWED_MEGABYTES, now - before)
        rows.append([f"{asked:,}", f"{asked // QUERIES_A_SETTING:,}", now, growth])
    heading = ["Queries", "Settings", "MB", "MB more than at first"]
    yield Table(f"Memory in a long session, {workload.name}", heading, rows, METHOD)
