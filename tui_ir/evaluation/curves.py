"""Precision against rank and against recall. Over several topics, each curve is their mean."""

from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.evaluation import definitions
from tui_ir.evaluation.outcome import Outcome


class Curve(NamedTuple):
    """The points of a line."""

    x: Array
    y: Array


def precision_at_k(outcome: Outcome, depth: int) -> Curve:
    ranks = np.arange(1, depth + 1)
    hits = np.bincount(outcome.hit_rank[outcome.hit_rank <= depth], minlength=depth + 1)[1:]
    return Curve(ranks, hits.cumsum() / ranks / len(outcome.qrels.topics))


def set_point(outcome: Outcome) -> Curve:
    """A set has one recall and one precision, so its curve is a point."""
    recall, precision = definitions.recall(outcome, np.inf), definitions.precision(outcome, np.inf)
    return Curve(np.array([recall.values.mean()]), np.array([precision.values.mean()]))


def eleven_point_curve(outcome: Outcome) -> Curve:
    if not outcome.ranked:
        return set_point(outcome)
    levels = definitions.RECALL_LEVELS
    return Curve(levels, definitions.interpolated(outcome, levels).mean(axis=0))


def raw_curve(outcome: Outcome, every_rank: bool = True) -> Curve:
    """The saw-tooth of one topic: recall and precision at every rank, or only at its corners."""
    if not outcome.ranked:
        return set_point(outcome)
    last = int(outcome.retrieved[0])
    ranks = np.arange(1, last + 1)
    if not every_rank:
        ranks = np.intersect1d(ranks, [*outcome.hit_rank, *(outcome.hit_rank - 1), last])
    hits = outcome.hit_rank.searchsorted(ranks, "right")
    return Curve(hits / max(outcome.qrels.relevant[0], 1), hits / ranks)


def staircase(outcome: Outcome) -> Curve:
    """The corners of one topic's interpolated curve, which is level up to each recall reached."""
    reached = outcome.hits_so_far / outcome.qrels.relevant[outcome.hit_topic]
    edges = np.union1d(reached, [0, 1])
    heights = definitions.interpolated(outcome, edges[1:])[0]
    return Curve(edges.repeat(2)[1:-1], heights.repeat(2))


class Cut(NamedTuple):
    """One topic's ranking cut after some rank: retrieved against relevant."""

    rank: int
    hits: int
    relevant: int
    documents: int

    @property
    def precision(self) -> float:
        return self.hits / self.rank if self.rank else 0.0

    @property
    def recall(self) -> float:
        return self.hits / self.relevant if self.relevant else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.rank + self.relevant) if self.hits else 0.0

    @property
    def false_alarms(self) -> int:
        return self.rank - self.hits

    @property
    def misses(self) -> int:
        return self.relevant - self.hits

    @property
    def rejections(self) -> int:
        return max(self.documents - self.rank - self.misses, 0)


def cut(outcome: Outcome, rank: int, documents: int) -> Cut:
    return Cut(rank, int(outcome.hits(rank)[0]), int(outcome.qrels.relevant[0]), documents)
