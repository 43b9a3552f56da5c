"""What a judge goes through: the pairs that the systems find, or that the judges disagree on."""

from functools import lru_cache

from tui_ir.collection.base import Collection
from tui_ir.collection.pooling import Pooling, pooled_pairs
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.experiment import Contender
from tui_ir.judging.agreement import SETTLED
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.saved import by_pair
from tui_ir.judging.verdict import LATER, Pair, Verdict
from tui_ir.reading.formats.topics import Topic
from tui_ir.tui.workbench.state import State


class Queue:
    """The pairs to judge or to settle, in order, and which of them one judge has done."""

    def __init__(self, judgments: Judgments, pairs: list[Pair], settling: bool) -> None:
        self._judgments = judgments
        self.pairs = pairs
        self.settling = settling
        self.judge = SETTLED if settling else judgments.judge
        self.position = {pair: number for number, pair in enumerate(pairs)}
        saved = judgments.saved.qrels_for(judgments.topics) if judgments.saved else {}
        self._saved = by_pair(saved)

    def verdict(self, pair: Pair) -> Verdict:
        """The judge's own, or else the grade that a teammate saved, which a new one replaces."""
        own, logged = self._judgments.verdict(pair, self.judge), self._judgments.verdicts
        if pair in self._saved and all(v.value is None for v in logged.get(pair, {}).values()):
            return Verdict(self._saved[pair], own.note)
        return own

    def is_done(self, pair: Pair) -> bool:
        verdict = self.verdict(pair)
        return verdict.value not in (None, LATER) and not verdict.doubt

    def count_done(self) -> int:
        judged = self._judgments.verdicts.keys() | self._saved.keys()
        return sum(self.is_done(pair) for pair in judged if pair in self.position)

    def next_open(self, after: Pair | None) -> Pair | None:
        """The next pair with no verdict; when there is none, the next that was left for later."""
        start = self.position[after] + 1 if after in self.position else 0
        postponed = None
        for pair in self.pairs[start:] + self.pairs[:start]:
            if self.verdict(pair).value == LATER:
                postponed = postponed or pair
            elif not self.is_done(pair):
                return pair
        return postponed

    def resolve(self, wanted: Pair | None) -> Pair:
        """The wanted pair if queued; else its topic's first open pair; else the first open one."""
        if wanted and wanted in self.position:
            return wanted
        of_topic = [pair for pair in self.pairs if wanted and pair[0] == wanted[0]]
        if of_topic:
            return next((pair for pair in of_topic if not self.is_done(pair)), of_topic[0])
        return self.next_open(None) or self.pairs[0]


class Pool:
    """Gives a state's queue, and pools again only when the topics or the systems have changed."""

    def __init__(self, collection: Collection, judgments: Judgments) -> None:
        self._collection, self._judgments = collection, judgments
        self._queue = lru_cache(maxsize=1)(self._pooled)
        self.baseline_ranking = lru_cache(maxsize=2)(
            lambda topic: answer(collection.searcher(collection.baselines[0]), topic, 1)
        )
        """A topic's ranking under the baseline: the judge sees its terms, whatever is pooled."""

    def systems(self, state: State) -> tuple[Contender, ...]:
        return state.pooled or tuple(dict.fromkeys((state.system, *self._collection.baselines)))

    def queue(self, state: State) -> Queue:
        judgments, find = self._judgments, self._collection.index.find
        judgments.refresh()
        if not state.settling:
            topics = tuple(judgments.topics.values())
            return self._queue(topics, self.systems(state), state.pooling, judgments.saved)
        pairs = [
            (topic, id)
            for topic, id in judgments.disagreements()
            if topic in judgments.topics and find(id) is not None
        ]
        return Queue(judgments, pairs, settling=True)

    def _pooled(
        self,
        topics: tuple[Topic, ...],
        systems: tuple[Contender, ...],
        pooling: Pooling,
        _saved: object,
    ) -> Queue:
        pairs = pooled_pairs(self._collection, topics, systems, pooling, judgments=self._judgments)
        return Queue(self._judgments, pairs, settling=False)
