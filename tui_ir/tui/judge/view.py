"""What the Judge tab's panes draw. Nothing in it tells a rank, a score or who found a document."""

from dataclasses import dataclass, field, replace

from tui_ir.engine import AnyTerm, Documents
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.judging.verdict import Pair
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.inks import Inks
from tui_ir.render.palette import Ink
from tui_ir.render.passages import highlights_in
from tui_ir.tui.workbench.pool import Queue
from tui_ir.tui.workbench.state import State
from tui_ir.tui.workbench.workbench import Workbench


@dataclass(frozen=True)
class JudgeView:
    """The pair that is being judged, with its topic and that topic's pool."""

    index: Documents
    queue: Queue
    topic: Topic
    reading: str
    """The query as it is understood, if it has operators."""
    pooling: str
    judge: str
    done: int
    """How many pairs of the whole queue are judged."""
    lost: int
    """How many graded documents were not found."""
    pair: Pair | None = None
    """None if no system finds anything for the topic."""
    pool: list[Pair] = field(default_factory=list)
    """This topic's part of the queue."""
    terms: list[tuple[AnyTerm, Ink]] = field(default_factory=list)
    others: dict[str, int] = field(default_factory=dict)
    """The judges' grades, which are seen only while settling."""

    @property
    def subject(self) -> object:
        """All that decides what the reader shows."""
        return self.index, self.pair, self.topic.query

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "JudgeView":
        queue, index = workbench.pool.queue(state), workbench.collection.index
        if state.settling and not queue.pairs:
            raise Error(_("The judges disagree on nothing. Press J to return to the pool."))
        if not workbench.topics and workbench.judgments.ledger.note:
            raise Error(_("The grades of a similar source are set aside. @ copies them here."))
        if not workbench.topics:
            raise Error(_("No topics yet. Press T to write one, or grade a result in Search."))
        pair = queue.resolve(state.judging) if queue.pairs else None
        topic = workbench.topics[pair[0] if pair else next(iter(workbench.topics))]
        if state.judging and not state.settling:
            topic = workbench.topics.get(state.judging[0], topic)
        ranking = workbench.pool.baseline_ranking(topic)
        as_words = workbench.pool.baseline_ranking(replace(topic, typed=False))
        reading = ranking.understood if ranking.understood != as_words.understood else ""
        pooling = "" if state.settling else state.pooling.summary(workbench.pool.systems(state))
        judge, lost = workbench.judgments.judge, len(workbench.judgments.lost)
        view = cls(index, queue, topic, reading, pooling, judge, queue.count_done(), lost)
        if pair is None or pair[0] != topic.id:
            return view
        doc = index.doc_of(pair[1])
        ranking.fetch([doc])
        terms = Inks(ranking).terms
        highlights_in(doc, terms)
        pool = [other for other in queue.pairs if other[0] == topic.id]
        workbench.fetch(id for _topic, id in pool)
        others = workbench.judgments.grades(topic.id).get(pair, {}) if state.settling else {}
        return replace(view, pair=pair, pool=pool, terms=terms, others=others)
