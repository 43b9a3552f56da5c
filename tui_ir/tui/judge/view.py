"""What the Judge tab's panes draw. Nothing in it tells a rank, a score or a system."""

from dataclasses import dataclass

from tui_ir.engine.protocol import AnyTerm, Documents
from tui_ir.errors import Error
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _
from tui_ir.judging.agreement import Pair
from tui_ir.render.palette import Ink, ink
from tui_ir.render.passages import marks_in
from tui_ir.workbench.judging import Queue
from tui_ir.workbench.state import State
from tui_ir.workbench.workbench import Workbench


@dataclass(frozen=True)
class JudgeView:
    index: Documents
    queue: Queue
    pair: Pair
    topic: Topic
    terms: list[tuple[AnyTerm, Ink]]
    pool: list[Pair]
    """This topic's part of the queue."""
    done: int
    """Of the whole queue."""
    others: dict[str, int]
    """The judges' grades, which are seen only while settling."""

    @classmethod
    def of(cls, workbench: Workbench, state: State) -> "JudgeView":
        queue, index = workbench.queue(state), workbench.collection.index
        if not queue.pairs:
            if state.settling:
                raise Error(_("The judges disagree on nothing. Press d to return to the pool."))
            if workbench.topics:
                raise Error(_("The pool is empty: no topic finds anything. Press w to write one."))
            raise Error(_("No topics yet. Press w to write one, or grade a result in Search."))
        pair = queue.resolve(state.judging)
        topic = workbench.topics[pair[0]]
        ranking, document = workbench.baseline_ranking(topic), index.number_of(pair[1])
        ranking.fetch([document])
        terms = [(term, ink(number)) for number, term in enumerate(ranking.terms)]
        marks_in(document, terms)
        index.fields_of(document)
        pool = [other for other in queue.pairs if other[0] == topic.id]
        others = workbench.judgments.grades(topic.id).get(pair, {}) if state.settling else {}
        return cls(index, queue, pair, topic, terms, pool, queue.count_done(), others)
