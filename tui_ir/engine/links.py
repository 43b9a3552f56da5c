"""Links between documents, and PageRank over them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array, run_starts
from tui_ir.i18n import _
from tui_ir.plumbing import progress

TOLERANCE = 1e-10
"""Iteration stops when the ranks, which add up to 1, move by less than this in all."""
MAX_ITERATIONS = 5000
STARTS = ("uniform", "first", "random")


def short_name(page: str, most: int) -> str:
    """The end of a path says more than its beginning."""
    return page if len(page) <= most else "…" + page[1 - most :]


class Graph:
    """The links between the documents of a collection."""

    def __init__(self, size: int, sources: Array, targets: Array, notes: list[str]) -> None:
        """A link given twice counts once. A page's link to itself counts like any other."""
        self.size, self.notes = size, notes
        pairs = np.sort(targets.astype(np.int64) << 32 | sources)
        pairs = pairs[run_starts(pairs)]
        self.sources = pairs.astype(np.uint32).astype(np.int32)
        self.offsets = pairs.searchsorted(np.arange(size + 1) << 32)
        """Page `p` is linked from `sources[offsets[p]:offsets[p + 1]]`."""
        self.links_out = np.bincount(self.sources, minlength=size)
        self.dangling = (self.links_out == 0).nonzero()[0]

    def voters(self, page: int) -> Array:
        return self.sources[self.offsets[page] : self.offsets[page + 1]]

    @cached_property
    def _votes(self) -> Any:
        from scipy.sparse import csr_array

        shares = 1 / self.links_out[self.sources]
        return csr_array((shares, self.sources, self.offsets.astype(np.int32)), (self.size,) * 2)

    def iterate(self, damping: float, start: str = "uniform") -> Iterator[Array]:
        """The ranks at the start, and after each step for ever."""
        ranks = np.ones(self.size)
        if start == "first":
            ranks[1:] = 0
        elif start == "random":
            ranks = np.random.default_rng(0).random(self.size)
        ranks /= ranks.sum()
        while True:
            yield ranks
            # A page with no links spreads its rank over all, as does a surfer who gets bored.
            spread = (1 - damping + damping * ranks[self.dangling].sum()) / self.size
            ranks = damping * (self._votes @ ranks) + spread

    def pagerank(self, damping: float, start: str = "uniform") -> "PageRank":
        steps = self.iterate(damping, start)
        before, changes = next(steps), list[float]()
        for ranks in steps:
            changes.append(float(abs(ranks - before).sum()))
            if changes[-1] < TOLERANCE or len(changes) == MAX_ITERATIONS:
                break
            if self.size > 50_000:
                progress.report(
                    _("Iterating PageRank"), max(np.log(changes[-1]) / np.log(TOLERANCE), 0)
                )
            before = ranks
        return PageRank(self, damping, start, ranks, changes)


@dataclass(frozen=True, eq=False)
class PageRank:
    """The ranks of a graph's pages, with the iterations that led to them."""

    graph: Graph
    damping: float
    start: str
    ranks: Array
    changes: list[float] = field(repr=False)
    """How far each iteration moved the ranks, in all."""

    @property
    def nbytes(self) -> int:
        return self.ranks.nbytes

    @property
    def from_boredom(self) -> float:
        return (1 - self.damping) / self.graph.size

    @cached_property
    def from_dangling(self) -> float:
        return float(self.damping * self.ranks[self.graph.dangling].sum() / self.graph.size)

    def votes(self, page: int) -> tuple[Array, Array]:
        """The pages that link to one and what each passes to it, the most generous first."""
        voters = self.graph.voters(page)
        votes = self.damping * self.ranks[voters] / self.graph.links_out[voters]
        order = np.argsort(-votes, kind="stable")
        return voters[order], votes[order]
