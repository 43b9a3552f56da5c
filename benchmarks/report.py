"""Tables of figures, in Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import distributions
from math import floor, log10
from pathlib import Path

from benchmarks.targets import TARGETS, Check

Row = Sequence[str | float | Check]

LIBRARIES = (
    "numpy", "textual", "tantivy", "bm25s", "numba", "pyterrier-pisa", "whoosh", "scikit-learn",
    "networkx", "pytrec-eval-terrier", "ir-measures", "ranx", "scikit-surprise",
)  # fmt: skip


class Table:
    def __init__(
        self, title: str, heading: Sequence[str], rows: Iterable[Row], method: str = ""
    ) -> None:
        """A row may end in a `Check`, which is shown with its bound and its verdict."""
        self.title, self.heading, self.rows, self.method = title, heading, list(rows), method

    def checks(self) -> Iterator[tuple[str, Check]]:
        for row in self.rows:
            if isinstance(row[-1], Check):
                yield f"{self.title}: {row[0]}", row[-1]

    def __str__(self) -> str:
        heading = [*self.heading, *(["Target", "Met"] if any(self.checks()) else [])]
        lines = []
        for row in self.rows:
            cells = [text for value in row for text in _cells(value)]
            lines.append(cells + [""] * (len(heading) - len(cells)))
        is_wordy = [max(map(len, column)) > 12 for column in zip(*lines, strict=True)]
        rule = ["---", *("---" if wordy else "--:" for wordy in is_wordy[1:])]
        grid = "\n".join(f"| {' | '.join(line)} |" for line in [heading, rule, *lines])
        return "\n\n".join(filter(None, [f"### {self.title}", self.method, grid]))


def _cells(value: str | float | Check) -> list[str]:
    if not isinstance(value, Check):
        return [figure(value) if isinstance(value, float) else str(value)]
    verdict = "yes" if value.is_met else "**no**" if value.agrees else "**no: answers differ**"
    return [figure(value.figure), _bound(value), verdict]


def _bound(check: Check) -> str:
    return f"{'≤' if check.is_ceiling else '≥'} {round(check.bound, 2):,g}"


def figure(value: float) -> str:
    """A measurement gets three significant digits, which is more than its noise deserves."""
    decimals = max(2 - floor(log10(abs(value))), 0) if value else 0
    return f"{value:,.{decimals}f}"


def setting(seed: int) -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    installed = {found.name.lower().replace("_", "-"): found.version for found in distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in LIBRARIES if name in installed)
    return (
        f"Seed {seed}, on {os.cpu_count()} cores of {cpu[0] if cpu else platform.machine()} with"
        f" {memory:.0f} GB. Python {platform.python_version()}, {versions}."
    )


def summary(tables: Sequence[Table], failed: Sequence[str]) -> Table:
    checks = [named for table in tables for named in table.checks()]
    rows: list[Row] = []
    for target in TARGETS:
        own = [(name, check) for name, check in checks if check.counts_for == target]
        if not own:
            rows.append([target.work, target.aim, "not measured"])
            continue
        name, worst = min(own, key=lambda named: named[1].margin)
        met = f"{sum(check.is_met for _name, check in own)} of {len(own)}"
        value, bound, verdict = _cells(worst)
        rows.append([target.work, target.aim, verdict, met, f"{value} ({bound})", name])
    gaps = f"Rows are missing, because these failed: {', '.join(failed)}." if failed else ""
    return Table("Summary", ["Work", "Target", "Met", "Rows met", "Worst", "Where"], rows, gaps)
