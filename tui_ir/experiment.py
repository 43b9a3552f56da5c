"""Topics and their judgments, set against an index, ready to measure any system on them."""

from collections.abc import Mapping
from itertools import chain
from urllib.parse import unquote

import numpy as np

from tui_ir import progress
from tui_ir.engine.arrays import find
from tui_ir.engine.index.index import Index
from tui_ir.engine.ranking import Ranking
from tui_ir.engine.searcher import Searcher
from tui_ir.errors import QueryError, SourceError
from tui_ir.evaluation.outcome import Outcome, Truth
from tui_ir.evaluation.report import some
from tui_ir.formats.qrels import Qrels
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _, ngettext

DEPTH = 1000


def answer(searcher: Searcher, topic: Topic, depth: int = DEPTH) -> Ranking:
    """A topic's results. A set has no best part, so it is never cut."""
    try:
        k = depth if searcher.system.model.ranked else None
        return searcher.search(topic.query, k, literal=not topic.typed)
    except QueryError as error:
        raise SourceError(_("topic {id}: {why}", id=topic.id, why=error)) from None


def with_own_ids(qrels: Qrels, index: Index, notes: list[str]) -> Qrels:
    """The qrels with each document named as the index names it.

    A TREC file must write `my notes.txt` as `my%20notes.txt`, and CACM's pads 756 to `0756`.
    """
    own: dict[str, str] = {}
    for written in dict.fromkeys(chain.from_iterable(qrels.values())):
        spellings = [written, unquote(written)]
        if written.isdigit():
            spellings.append(written.lstrip("0") or "0")
        own[written] = next((id for id in spellings if index.find(id) is not None), written)
    if padded := next((id for id in own if id.isdigit() and own[id] != id), None):
        message = _("document {old} of the qrels is taken as document {new}, and so on")
        notes.append(message.format(old=padded, new=own[padded]))
    return {
        topic: {own[document]: grade for document, grade in grades.items()}
        for topic, grades in qrels.items()
    }


class Experiment:
    def __init__(
        self, index: Index, topics: Mapping[str, Topic], qrels: Qrels, relevant_from: int = 1
    ) -> None:
        self.topics = [topic for topic in topics.values() if qrels.get(topic.id)]
        if not self.topics:
            cause = _("no topic in common: the topics are {asked}, but the judged ones {judged}")
            raise SourceError(cause.format(asked=some(list(topics)), judged=some(list(qrels))))
        self.truth = Truth({topic.id: qrels[topic.id] for topic in self.topics}, relevant_from)
        numbers = [index.find(document) for document in self.truth.documents]
        # A judged document that the collection lacks gets a number that no result has.
        self.documents = np.array([index.size if n is None else n for n in numbers])
        self.offsets = self.truth.topic.searchsorted(np.arange(len(self.topics) + 1))

        self.notes: list[str] = []
        absent = [id for id, n in zip(self.truth.documents, numbers, strict=True) if n is None]
        if len(absent) == len(numbers):
            cause = _("no judged document is in the collection: the qrels have {ids}, and it {own}")
            own = [index.id_of(number) for number in range(min(index.size, 3))]
            raise SourceError(cause.format(ids=some(absent, 3), own=", ".join(own)))
        self._note(
            [topic for topic in topics if not qrels.get(topic)],
            "{n} topic has no judgments and is left out: {ids}",
            "{n} topics have no judgments and are left out: {ids}",
        )
        self._note(
            [topic for topic in qrels if topic not in topics],
            "{n} judged topic has no query and is left out: {ids}",
            "{n} judged topics have no query and are left out: {ids}",
        )
        self._note(
            list(dict.fromkeys(absent)),
            "{n} judged document is not in the collection, and counts as missed: {ids}",
            "{n} judged documents are not in the collection, and count as missed: {ids}",
        )

    def _note(self, ids: list[str], singular: str, plural: str) -> None:
        if ids:
            self.notes.append(ngettext(singular, plural, len(ids), ids=some(ids)))

    def outcome(self, searcher: Searcher) -> Outcome:
        ranks = np.zeros(len(self.documents), np.int64)
        retrieved = np.zeros(len(self.topics), np.int64)
        for number, topic in enumerate(self.topics):
            if number % 32 == 31:
                progress.report(_("Running topics"), number / len(self.topics))
            results = answer(searcher, topic).numbers
            if len(results):
                judged = slice(*self.offsets[number : number + 2])
                order = results.argsort()
                places, found = find(results[order], self.documents[judged])
                ranks[judged] = (order.take(places, mode="clip") + 1) * found
                retrieved[number] = len(results)
        return Outcome(self.truth, ranks, retrieved, searcher.system.model.ranked)
