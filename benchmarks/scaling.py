"""Costs should grow no faster than the input."""

from collections.abc import Iterator, Mapping

from benchmarks.report import Table
from benchmarks.targets import at_most
from benchmarks.workload import Bench, Workload

SLACK = 1.25


def scaling(
    work: str, bench: Bench, costs: Mapping[Workload, Mapping[str, float]]
) -> Iterator[Table]:
    """From the last size but one to the last, if there are two."""
    if len(bench.sizes) < 2:
        return
    small, large = bench.by_size[-2:]
    growth = large.corpus.stat().st_size / small.corpus.stat().st_size
    rows = []
    for name, before in costs[small].items():
        after = costs[large][name]
        rows.append([name, before, after, at_most(growth * SLACK, after / before)])
    yield Table(
        f"How tui-ir's {work} scales",
        ["Cost", small.name, large.name, "Growth"],
        rows,
        f"The larger workload has {growth:.2f} times the bytes. The target allows a quarter more.",
    )
