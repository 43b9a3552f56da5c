"""Each measure, defined once as a quotient. The parts give its value and show its arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from tui_ir.evaluation.outcome import Array, Outcome, count_within
from tui_ir.i18n import N_

RECALL_LEVELS = np.arange(11) / 10


@dataclass(frozen=True)
class Quotient:
    """A value for each topic; 0 where there is nothing to divide by."""

    above: Array
    below: Array | float
    addends: Callable[[], list[str]] = list
    """What `above` is the sum of, written out. Only asked of a single topic."""
    addends_below: Callable[[], list[str]] = list

    @property
    def values(self) -> Array:
        return np.divide(self.above, self.below, np.zeros(len(self.above)), where=self.below != 0)


def _fractions(above: Array, below: Array) -> Callable[[], list[str]]:
    return lambda: [f"{a:g}/{b:g}" for a, b in zip(above, below, strict=True)]


def precision(outcome: Outcome, k: float) -> Quotient:
    return Quotient(outcome.hits(k), outcome.retrieved if k == inf else k)


def recall(outcome: Outcome, k: float) -> Quotient:
    return Quotient(outcome.hits(k), outcome.qrels.relevant)


def f1(outcome: Outcome, k: float) -> Quotient:
    p, r = precision(outcome, k).values, recall(outcome, k).values
    return Quotient(2 * p * r, p + r, lambda: [f"2·{p[0]:.3g}·{r[0]:.3g}"])


def r_precision(outcome: Outcome, k: float) -> Quotient:
    return Quotient(outcome.hits(outcome.qrels.relevant), outcome.qrels.relevant)


def success(outcome: Outcome, k: float) -> Quotient:
    return Quotient(np.minimum(outcome.hits(k), 1), 1)


def average_precision(outcome: Outcome, k: float) -> Quotient:
    within = outcome.hit_rank <= k
    hits, ranks = outcome.hits_so_far[within], outcome.hit_rank[within]
    total = outcome.qrels.per_topic(outcome.hit_topic[within], hits / ranks)
    return Quotient(total, outcome.qrels.relevant, _fractions(hits, ranks))


def reciprocal_rank(outcome: Outcome, k: float) -> Quotient:
    first = (outcome.hits_so_far == 1) & (outcome.hit_rank <= k)
    rank = outcome.qrels.per_topic(outcome.hit_topic[first], outcome.hit_rank[first])
    return Quotient(np.minimum(rank, 1), rank)


def discount(ranks: Array) -> Array:
    return np.log2(ranks + 1)


def _dcg(outcome: Outcome, k: float) -> Quotient:
    gains = (outcome.grade > 0) & (outcome.rank <= k)
    grades, ranks = outcome.grade[gains], outcome.rank[gains]
    total = outcome.qrels.per_topic(outcome.topic[gains], grades / discount(ranks))
    return Quotient(
        total, 1, lambda: [f"{g:g}/log₂{r + 1}" for g, r in zip(grades, ranks, strict=True)]
    )


def ndcg(outcome: Outcome, k: float) -> Quotient:
    found, ideal = _dcg(outcome, k), _dcg(outcome.qrels.ideal, k)
    return Quotient(found.above, ideal.above, found.addends, ideal.addends)


def bpref(outcome: Outcome, k: float) -> Quotient:
    qrels, judged = outcome.qrels, outcome.grade >= 0
    judged_so_far = count_within(outcome.topic[judged])[outcome.is_hit[judged]]
    relevant = qrels.relevant[outcome.hit_topic]
    above = np.minimum(judged_so_far - outcome.hits_so_far, relevant)
    most = np.maximum(np.minimum(relevant, qrels.irrelevant[outcome.hit_topic]), 1)
    return Quotient(
        qrels.per_topic(outcome.hit_topic, 1 - above / most),
        qrels.relevant,
        lambda: [f"(1 − {fraction})" for fraction in _fractions(above, most)()],
    )


def judged(outcome: Outcome, k: float) -> Quotient:
    found = outcome.qrels.per_topic(outcome.topic, outcome.rank <= k)
    return Quotient(found, np.minimum(outcome.retrieved, k))


def unjudged_share(outcome: Outcome) -> float:
    """Of the top ten, over the topics. A topic with no results has none unjudged."""
    top = judged(outcome, 10)
    return float(Quotient(top.below - top.above, top.below).values.mean())


def interpolated(outcome: Outcome, levels: Array) -> Array:
    """For each topic and recall level, the best precision at that recall or above."""
    qrels = outcome.qrels
    reached = outcome.hits_so_far / qrels.relevant[outcome.hit_topic]
    best = np.zeros((len(qrels.topics), len(levels) + 1))
    # Each hit counts for the highest level that it reaches, and then for all below.
    highest = levels.searchsorted(reached + 1e-12)
    np.maximum.at(best, (outcome.hit_topic, highest), outcome.hits_so_far / outcome.hit_rank)
    return np.maximum.accumulate(best[:, :0:-1], axis=1)[:, ::-1]


def interpolated_precision(outcome: Outcome, level: float) -> Quotient:
    def candidates() -> list[str]:
        reach = outcome.hits_so_far / outcome.qrels.relevant[0] + 1e-12 > level
        precisions = _fractions(outcome.hits_so_far[reach], outcome.hit_rank[reach])()
        return [f"max({', '.join(precisions)})"] if precisions else []

    return Quotient(interpolated(outcome, np.array([level]))[:, 0], 1, candidates)


def eleven_point(outcome: Outcome, k: float) -> Quotient:
    best = interpolated(outcome, RECALL_LEVELS)
    return Quotient(best.sum(axis=1), 11, lambda: [f"{value:.3g}" for value in best[0]])


@dataclass(frozen=True)
class Definition:
    name: str
    compute: Callable[[Outcome, float], Quotient]
    meaning: str
    """In English; whoever shows it translates it."""
    cutoff: str = "never"
    """Whether `@k` follows the name: `never`, `optional`, `required`, or `level` for a recall."""
    needs_order: bool = True


DEFINITIONS = (
    Definition(
        "AP",
        average_precision,
        N_("precision at each relevant result, summed / relevant"),
        "optional",
    ),
    Definition("P", precision, N_("relevant in the top k / k"), "required"),
    Definition("R", recall, N_("relevant in the top k / relevant"), "required"),
    Definition("F1", f1, N_("2·P·R / (P + R), at rank k"), "required"),
    Definition("Rprec", r_precision, N_("relevant in the top R / R, where R are relevant")),
    Definition("RR", reciprocal_rank, N_("1 / rank of the first relevant result"), "optional"),
    Definition(
        "nDCG", ndcg, N_("Σ grade/log₂(rank + 1) / the same for the ideal order"), "optional"
    ),
    Definition("Bpref", bpref, N_("Σ (1 − share of judged irrelevant above each hit) / relevant")),
    Definition("Success", success, N_("1 if the top k hold a relevant result"), "required"),
    Definition("Judged", judged, N_("judged in the top k / results in the top k"), "required"),
    Definition(
        "IPrec", interpolated_precision, N_("best precision at this recall or above"), "level"
    ),
    Definition(
        "11pt", eleven_point, N_("interpolated precision at recall 0, 0.1 … 1, summed / 11")
    ),
    Definition("SetP", precision, N_("relevant retrieved / retrieved"), needs_order=False),
    Definition("SetR", recall, N_("relevant retrieved / relevant"), needs_order=False),
    Definition("SetF", f1, N_("2·P·R / (P + R), over all results"), needs_order=False),
)
