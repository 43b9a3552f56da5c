"""Links between documents, and PageRank and HITS over them."""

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

    @property
    def targets(self) -> Array:
        """Where each link leads, in the order of `sources`."""
        return np.repeat(np.arange(self.size), np.diff(self.offsets))

    def around(self, root: Array) -> "Graph":
        """The links within Kleinberg's base set: the `root` pages and those linked with them."""
        sources, targets, inside = self.sources, self.targets, np.zeros(self.size, bool)
        inside[root] = True
        touching = inside[sources] | inside[targets]
        inside[sources[touching]] = inside[targets[touching]] = True
        kept = inside[sources] & inside[targets]
        return Graph(self.size, sources[kept], targets[kept], self.notes)

    def _matrix(self, weights: Array) -> Any:
        """A row for each page, with the weights of the links that lead to it."""
        from scipy.sparse import csr_array

        return csr_array((weights, self.sources, self.offsets.astype(np.int32)), (self.size,) * 2)

    @cached_property
    def _votes(self) -> Any:
        return self._matrix(1 / self.links_out[self.sources])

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
        return PageRank(self, damping, start, *_settled(steps, _("Iterating PageRank")))

    def iterate_hits(self) -> Iterator[Array]:
        """A row of authorities and a row of hubs, at the start and after each step for ever."""
        links = self._matrix(np.ones(len(self.sources)))
        authorities = hubs = np.full(self.size, 1 / self.size)
        while True:
            yield np.array([authorities, hubs])
            authorities = links @ hubs
            authorities /= authorities.sum() or 1
            hubs = authorities @ links
            hubs /= hubs.sum() or 1

    def hits(self) -> "HubsAndAuthorities":
        (authorities, hubs), before, changes = _settled(self.iterate_hits(), _("Iterating HITS"))
        return HubsAndAuthorities(self, {"authority": authorities, "hub": hubs}, before[1], changes)


def _settled(steps: Iterator[Array], activity: str) -> tuple[Array, Array, list[float]]:
    """The last step, the one before it, and how far each step moved the scores in all."""
    before, scores, changes = next(steps), next(steps), list[float]()
    while True:
        changes.append(float(abs(scores - before).sum()))
        if changes[-1] < TOLERANCE or len(changes) == MAX_ITERATIONS:
            return scores, before, changes
        if scores.size > 50_000:
            progress.report(activity, max(np.log(changes[-1]) / np.log(TOLERANCE), 0))
        before, scores = scores, next(steps)


def _unsettled(method: str, changes: list[float]) -> list[str]:
    note = _("{method} does not converge: after {n:,} iterations, each still moves it by {by:.2g}")
    return [note.format(method=method, n=len(changes), by=changes[-1])] * (changes[-1] >= TOLERANCE)


@dataclass(frozen=True, eq=False)
class PageRank:
    """The ranks of a graph's pages, with the iterations that led to them."""

    graph: Graph
    damping: float
    start: str
    ranks: Array
    before: Array
    """The ranks one iteration earlier, which the last votes were made of."""
    changes: list[float] = field(repr=False)
    """How far each iteration moved the ranks, in all."""

    @property
    def nbytes(self) -> int:
        return 2 * self.ranks.nbytes

    @property
    def notes(self) -> list[str]:
        """Empty unless the ranks never settled, as with a damping of 1 they may not."""
        return _unsettled("PageRank", self.changes)

    @property
    def from_boredom(self) -> float:
        return (1 - self.damping) / self.graph.size

    @cached_property
    def from_dangling(self) -> float:
        return float(self.damping * self.before[self.graph.dangling].sum() / self.graph.size)

    def votes(self, page: int) -> tuple[Array, Array]:
        """The pages that link to one and what each passes to it, the most generous first."""
        voters = self.graph.voters(page)
        votes = self.damping * self.before[voters] / self.graph.links_out[voters]
        order = np.argsort(-votes, kind="stable")
        return voters[order], votes[order]


@dataclass(frozen=True, eq=False)
class HubsAndAuthorities:
    """The scores of a graph's pages as authorities and as hubs. Each kind adds up to 1."""

    graph: Graph
    scores: dict[str, Array]
    """Under `authority` and `hub`."""
    hubs_before: Array
    """The hubs one iteration earlier, which the authorities were made of."""
    changes: list[float] = field(repr=False)

    @property
    def nbytes(self) -> int:
        return 5 * self.hubs_before.nbytes + self.graph.sources.nbytes

    @property
    def notes(self) -> list[str]:
        return _unsettled("HITS", self.changes)

    def votes(self, page: int, role: str) -> tuple[Array, Array, float]:
        """A page's voters and their scores, the best first, and the sum of all pages' votes."""
        graph = self.graph
        if role == "authority":
            voters, theirs, links = graph.voters(page), self.hubs_before, graph.links_out
        else:
            voters, theirs = graph.targets[graph.sources == page], self.scores["authority"]
            links = np.diff(graph.offsets)
        voters = voters[np.argsort(-theirs[voters], kind="stable")]
        return voters, theirs[voters], float(theirs @ links) or 1.0
