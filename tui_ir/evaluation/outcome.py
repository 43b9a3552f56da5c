"""All that a measure needs: where each judged document was ranked, for all topics at once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, count

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.errors import SettingError
from tui_ir.i18n import _

DEPTH = 1000
"""Every ranking is measured down to this rank, as at TREC."""


def count_within(groups: Array) -> Array:
    """1, 2, 3 … starting again at each new value of the sorted `groups`."""
    return np.arange(1, len(groups) + 1) - groups.searchsorted(groups)


class QrelArrays:
    """Qrels as flat arrays, with an entry for each judged pair of a topic and a document."""

    def __init__(
        self,
        qrels: Mapping[str, Mapping[str, int]],
        relevant_from: int = 1,
        size: int | None = None,
    ) -> None:
        if relevant_from < 1:
            raise SettingError(_("the lowest relevant grade must be 1 or more"))
        self.by_topic = qrels
        self.topics = list(qrels)
        self.relevant_from = relevant_from
        self.size = size
        """How many documents the collection has, if that is known."""
        self.documents = list(chain.from_iterable(qrels.values()))
        self.topic = np.repeat(np.arange(len(qrels)), [len(grades) for grades in qrels.values()])
        self.grade = np.array([g for grades in qrels.values() for g in grades.values()], float)
        self.relevant = self.per_topic(self.topic, self.grade >= relevant_from)
        # As in trec_eval, a negative grade marks a document that was pooled but not judged.
        self.irrelevant = self.per_topic(
            self.topic, (self.grade >= 0) & (self.grade < relevant_from)
        )

    def per_topic(self, topic: Array, values: Array) -> Array:
        """The sum of `values` for each topic."""
        return np.bincount(topic, values, len(self.topics)).astype(float)

    @cached_property
    def ideal(self) -> "Outcome":
        """The outcome of ranking every judged document, best grade first."""
        ranks = np.empty(len(self.grade), np.int64)
        ranks[np.lexsort((-self.grade, self.topic))] = count_within(self.topic)
        return Outcome(self, ranks, np.bincount(self.topic, minlength=len(self.topics)))


class Outcome:
    """Where one system ranked each judged document, on every topic."""

    notes: tuple[str, ...] = ()
    """What the model says on every topic, such as that its scores are approximate."""

    def __init__(
        self, qrels: QrelArrays, ranks: Array, retrieved: Array, ranked: bool = True
    ) -> None:
        """`ranks` has an entry for each pair of `qrels`: from 1, or 0 if it was not retrieved."""
        self.qrels = qrels
        self.ranks = ranks
        self.retrieved = retrieved
        """How many documents each topic got, judged or not."""
        self.ranked = ranked
        """False for sets, whose order means nothing."""
        found = ranks.nonzero()[0]
        found = found[np.argsort(qrels.topic[found] << 32 | ranks[found])]
        # The judged results, by topic and then by rank; and of those, the relevant ones.
        self.topic, self.rank, self.grade = qrels.topic[found], ranks[found], qrels.grade[found]
        self.is_hit = self.grade >= qrels.relevant_from
        self.hit_topic, self.hit_rank = self.topic[self.is_hit], self.rank[self.is_hit]
        self.hits_so_far = count_within(self.hit_topic)

    @classmethod
    def of_lists(cls, qrels: QrelArrays, results: Mapping[str, Sequence[str]]) -> "Outcome":
        """The outcome of each topic's ids in rank order. A missing topic retrieved nothing."""
        ranks: list[int] = []
        for topic, grades in qrels.by_topic.items():
            ids = results.get(topic, ())
            judged_positions = compress(count(), map(grades.__contains__, ids))
            rank_of = {ids[at]: at + 1 for at in judged_positions}
            ranks += [rank_of.get(document, 0) for document in grades]
        retrieved = np.array([len(results.get(topic, ())) for topic in qrels.topics])
        return cls(qrels, np.array(ranks, np.int64), retrieved)

    def hits(self, depth: Array | float) -> Array:
        """For each topic, the relevant results down to a rank: one for all, or one for each."""
        limit = depth[self.hit_topic] if isinstance(depth, np.ndarray) else depth
        return self.qrels.per_topic(self.hit_topic, self.hit_rank <= limit)

    def grades_by_rank(self) -> dict[int, int]:
        """The grade at each judged rank, for an outcome of one topic."""
        return dict(zip(self.rank.tolist(), self.grade.astype(int).tolist(), strict=True))

    def only(self, topic: str) -> "Outcome":
        """The outcome of one topic."""
        qrels, number = self.qrels, self.qrels.topics.index(topic)
        single = QrelArrays({topic: qrels.by_topic[topic]}, qrels.relevant_from, qrels.size)
        ranks = self.ranks[qrels.topic == number]
        return Outcome(single, ranks, self.retrieved[number : number + 1], self.ranked)
