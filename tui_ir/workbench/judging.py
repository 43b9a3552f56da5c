"""A sitting at the Judge tab: the queue of pairs, the cursor in it, and undo."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_ir.collection.base import Collection
from tui_ir.engine.protocol import expect
from tui_ir.experiments.experiment import Contender, answer, own_ids
from tui_ir.formats.columns import escape_id
from tui_ir.formats.runs import Run
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.judging.agreement import SETTLED, Pair
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.pool import pool
from tui_ir.judging.verdict import LATER, Verdict
from tui_ir.waiting import with_progress


@dataclass(frozen=True)
class Pooling:
    depth: int = 10
    seed: int = 0


def pooled_pairs(
    collection: Collection,
    topics: Sequence[Topic],
    systems: Sequence[Contender],
    pooling: Pooling,
) -> list[Pair]:
    index = collection.index

    def top(system: Contender, topic: Topic) -> list[str]:
        if not isinstance(system, Run):
            ranking = answer(collection.searcher(system), topic, pooling.depth)
            return [hit.id for hit in ranking[: pooling.depth]]
        ids = system.results.get(topic.id) or system.results.get(escape_id(topic.id), [])
        respelled = own_ids(ids[: pooling.depth], index)
        own = [respelled.get(id, id) for id in ids[: pooling.depth]]
        expect(index, own)
        return [id for id in own if index.find(id) is not None]

    pairs = []
    for topic in with_progress(topics, _("Pooling")):
        rankings = [top(system, topic) for system in systems]
        pairs += [(topic.id, id) for id in pool(topic.id, rankings, pooling.depth, pooling.seed)]
    return pairs


class Grader:
    """Records verdicts so that they can be undone. Undoing adds to the log too."""

    def __init__(self, judgments: Judgments) -> None:
        self._judgments = judgments
        self._done: list[tuple[Pair, str, Verdict]] = []
        self._undone: list[tuple[Pair, str, Verdict]] = []

    @property
    def has_graded(self) -> bool:
        return bool(self._done or self._undone)

    def _swap(self, pair: Pair, judge: str, verdict: Verdict) -> tuple[Pair, str, Verdict]:
        before = self._judgments.verdict(pair, judge)
        self._judgments.record([(pair, judge, verdict)])
        return pair, judge, before

    def give(self, pair: Pair, judge: str, value: int | str) -> None:
        note = self._judgments.verdict(pair, judge).note
        self._done.append(self._swap(pair, judge, Verdict(value, note)))
        self._undone.clear()

    def annotate(self, pair: Pair, judge: str, note: str) -> None:
        noted = self._judgments.verdict(pair, judge)._replace(note=note)
        self._done.append(self._swap(pair, judge, noted))
        self._undone.clear()

    def step(self, back: bool) -> Pair | None:
        """Undo or redo one verdict, and say which pair's."""
        source, target = (self._done, self._undone) if back else (self._undone, self._done)
        if not source:
            return None
        target.append(self._swap(*source[-1]))
        return source.pop()[0]


class Queue:
    def __init__(self, judgments: Judgments, pairs: list[Pair], settling: bool) -> None:
        self._judgments = judgments
        self.pairs = pairs
        self.settling = settling
        self.judge = SETTLED if settling else judgments.judge
        self.place = {pair: number for number, pair in enumerate(pairs)}

    def verdict(self, pair: Pair) -> Verdict:
        return self._judgments.verdict(pair, self.judge)

    def is_done(self, pair: Pair) -> bool:
        verdict = self.verdict(pair)
        return verdict.value not in (None, LATER) and not verdict.doubt

    def count_done(self) -> int:
        return sum(self.is_done(pair) for pair in self._judgments.verdicts if pair in self.place)

    def next_open(self, after: Pair | None) -> Pair | None:
        """The next pair with no verdict; when there is none, the next that was left for later."""
        start = self.place[after] + 1 if after in self.place else 0
        postponed = None
        for pair in self.pairs[start:] + self.pairs[:start]:
            if self.verdict(pair).value == LATER:
                postponed = postponed or pair
            elif not self.is_done(pair):
                return pair
        return postponed

    def resolve(self, wanted: Pair | None) -> Pair:
        """That pair if it is queued; else its topic's first open one; else the first open one."""
        if wanted and wanted in self.place:
            return wanted
        of_topic = [pair for pair in self.pairs if wanted and pair[0] == wanted[0]]
        if of_topic:
            return next((pair for pair in of_topic if not self.is_done(pair)), of_topic[0])
        return self.next_open(None) or self.pairs[0]
