"""Each measure, defined once as a quotient. The parts give its value and show its arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.evaluation.outcome import Outcome, count_within
from tui_ir.i18n import N_, _, localized

RECALL_LEVELS = np.arange(11) / 10


@dataclass(frozen=True)
class Quotient:
    """A value for each topic; 0 where there is nothing to divide by."""

    above: Array
    below: Array | float
    addends: Callable[[], list[str]] = list
    """What `above` is the sum of, written out. It is asked for only with a single topic."""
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
    return Quotient(2 * p * r, p + r, lambda: [localized(f"2·{p[0]:.3g}·{r[0]:.3g}")])


def f_measure(outcome: Outcome, k: float, beta: float) -> Quotient:
    p, r, weight = precision(outcome, k).values, recall(outcome, k).values, beta**2
    return Quotient(
        (1 + weight) * p * r,
        weight * p + r,
        lambda: [localized(f"{1 + weight:g}·{p[0]:.3g}·{r[0]:.3g}")],
        lambda: [localized(f"{weight:g}·{p[0]:.3g}"), localized(f"{r[0]:.3g}")],
    )


def _irrelevant(outcome: Outcome, k: float) -> tuple[Array, Array]:
    """For each topic, the irrelevant documents retrieved, and those of the whole collection."""
    if outcome.qrels.size is None:
        raise SettingError(_("Fallout and Accuracy need the collection's size; give --size"))
    retrieved = np.minimum(outcome.retrieved, k) - outcome.hits(k)
    # Qrels may judge documents that the collection lacks, which must not make a count negative.
    return retrieved, np.maximum(outcome.qrels.size - outcome.qrels.relevant, retrieved)


def fallout(outcome: Outcome, k: float) -> Quotient:
    return Quotient(*_irrelevant(outcome, k))


def accuracy(outcome: Outcome, k: float) -> Quotient:
    hits, (retrieved, irrelevant) = outcome.hits(k), _irrelevant(outcome, k)
    rejected = irrelevant - retrieved
    return Quotient(
        hits + rejected,
        outcome.qrels.relevant + irrelevant,
        lambda: [f"{hits[0]:.0f}", f"{rejected[0]:.0f}"],
    )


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


def expected_reciprocal_rank(outcome: Outcome, k: float, top_grade: float) -> Quotient:
    """A reader goes down the list, and stops at a document with a chance that its grade sets."""
    gains = (outcome.grade > 0) & (outcome.rank <= k)
    topics, ranks = outcome.topic[gains], outcome.rank[gains]
    stops = (2 ** np.minimum(outcome.grade[gains], top_grade) - 1) / 2**top_grade
    # The chance of reaching a rank is a product over those above it, here a sum of logarithms.
    passed = np.concatenate([[0], np.log1p(-stops).cumsum()])
    chances = stops * np.exp(passed[:-1] - passed[topics.searchsorted(topics)])
    total = outcome.qrels.per_topic(topics, chances / ranks)
    return Quotient(total, 1, _fractions(chances.round(4), ranks))


def rank_biased_precision(outcome: Outcome, k: float, p: float) -> Quotient:
    """A reader goes on to each next result with chance `p`, and so reads 1/(1 − p) of them."""
    within = outcome.hit_rank <= k
    ranks = outcome.hit_rank[within]
    total = outcome.qrels.per_topic(outcome.hit_topic[within], p ** (ranks - 1.0))
    return Quotient(total, 1 / (1 - p), lambda: [localized(f"{p:g}^{rank - 1}") for rank in ranks])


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
    """The share of all the topics' top ten results that is unjudged."""
    top = judged(outcome, 10)
    return float(np.sum(top.below - top.above) / max(np.sum(top.below), 1))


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
    return Quotient(best.sum(axis=1), 11, lambda: [localized(f"{value:.3g}") for value in best[0]])


class MeasureParameter(NamedTuple):
    """A number in a measure's name, as in `F(beta=2)`. It lies strictly between its bounds."""

    name: str
    default: float
    low: float
    high: float


@dataclass(frozen=True)
class Definition:
    """A kind of measure, before its cutoff and its parameter are chosen."""

    name: str
    compute: Callable[..., Quotient]
    """Takes an outcome, the cutoff and, if the measure has a parameter, its value."""
    meaning: str
    """In English; whoever shows it translates it."""
    cutoff: str = "never"
    """Whether `@k` follows the name: `never`, `optional`, `required`, or `level` for a recall."""
    needs_order: bool = True
    parameter: MeasureParameter | None = None
    sign: int = 1
    """1 if more is better, and -1 if less is."""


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
    Definition(
        "ERR",
        expected_reciprocal_rank,
        N_("Σ chance that the reader stops at a rank / that rank"),
        "optional",
        parameter=MeasureParameter("max", 4, 0, 50),
    ),
    Definition(
        "RBP",
        rank_biased_precision,
        N_("Σ p^(rank − 1) of the relevant results / (1/(1 − p))"),
        "optional",
        parameter=MeasureParameter("p", 0.8, 0, 1),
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
    Definition(
        "F",
        f_measure,
        N_("(1 + β²)·P·R / (β²·P + R)"),
        "optional",
        needs_order=False,
        parameter=MeasureParameter("beta", 1, 0, 1000),
    ),
    Definition(
        "Fallout",
        fallout,
        N_("irrelevant retrieved / irrelevant"),
        "optional",
        needs_order=False,
        sign=-1,
    ),
    Definition(
        "Accuracy",
        accuracy,
        N_("(relevant retrieved + irrelevant left out) / documents"),
        "optional",
        needs_order=False,
    ),
)
