"""The topics in force, under the ids that the user knows, and the changes that they allow."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import RLock

from tui_ir.errors import NotFound, SettingError
from tui_ir.i18n import _
from tui_ir.judging.filing import Filed, Filing, free_topic_id
from tui_ir.judging.ledger import Ledger, LedgerWriter
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import Verdicts
from tui_ir.reading.benchmark import Benchmark
from tui_ir.reading.formats.topics import Topic


def _tidy(query: str) -> str:
    if not query.split():
        raise SettingError(_("a topic needs a query"))
    return " ".join(query.split())


class JudgedTopics:
    """A ledger's topics with their verdicts: all of them, or just those of a topics file."""

    topics: dict[str, Topic]
    """The collection's topics and then the user's own, or else those of a topics file."""
    dropped: dict[str, Topic]
    verdicts: Verdicts
    """Replaced on a change and never altered, so that another thread can go on reading it."""
    set_aside: Verdicts
    """The verdicts on documents that were not found. They do not count."""

    def __init__(self, path: Path, snapshot: Snapshot, benchmark: Benchmark) -> None:
        self.path, self.snapshot, self._benchmark = path, snapshot, benchmark
        given = benchmark.topics if benchmark.replaced is None else benchmark.replaced
        self.ledger = Ledger(path, snapshot, given)
        self._asked = None if benchmark.replaced is None else dict(benchmark.topics)
        self.revision = -1
        self._lock = RLock()
        self.refresh()

    def refresh(self) -> None:
        """Read what any process has added to the log."""
        with self._lock:
            self.ledger.refresh()
            self._follow_ledger()

    def _follow_ledger(self) -> None:
        if self.revision == self.ledger.revision:
            return
        if self.revision < 0 or self._filing is not self.ledger.filing:
            self._follow_filing()
        ids = self._ids_by_key
        self.verdicts, self.set_aside = (
            {(ids[key], id): given for (key, id), given in verdicts.items() if key in ids}
            for verdicts in (self.ledger.verdicts, self.ledger.set_aside)
        )
        self.revision = self.ledger.revision

    def _follow_filing(self) -> None:
        self._filing: Filing = self.ledger.filing
        if self._asked is None:
            filed, self.topic_notes = self._filing.known, self._filing.notes
            ids = {key: key for key in self._filing.unasked}
        else:
            (filed, self.topic_notes), ids = self._filing.only(self._asked), {}
        self._ids_by_key = ids | {f.key: id for id, f in filed.items() if not f.is_dropped}
        self._filed = filed
        self.topics = {id: f.topic for id, f in filed.items() if not f.is_dropped}
        self.dropped = {id: f.topic for id, f in filed.items() if f.is_dropped}

    @contextmanager
    def _writing(self) -> Iterator[LedgerWriter]:
        with self._lock:
            with self.ledger.writing() as writer:
                self._follow_ledger()
                # A file's topics are there to be judged, so a later sitting must have them all.
                for id, filed in self._filed.items() if self._asked else ():
                    is_new = not filed.is_logged and id not in self._benchmark.qrels
                    if filed.is_own and (is_new or self._filing.runs_otherwise(filed)):
                        writer.topic(filed)
                yield writer
            self._follow_ledger()

    def add_topic(self, query: str, need: str = "") -> Topic:
        """The topic that asks this typed query: a new one, unless there is or was one."""
        query = _tidy(query)
        with self._writing() as writer:
            filing = self.ledger.filing
            every = [*self._filed.values(), *filing.known.values()]
            asking = [f for f in every if f.topic.query == query and f.topic.typed]
            taken = filing.taken | self._filed.keys() | {f.key for f in self._filed.values()}
            filed = min(asking, key=lambda filed: filed.is_dropped, default=None)
            if filed is None:
                id = free_topic_id(taken)
                filed = Filed(Topic(id, query, " ".join(need.split()), typed=True), id)
                writer.topic(filed)
            elif filed.is_dropped:
                writer.drop(filed, False)
            topic = filed.topic
            if self._asked is not None and self._filed.get(topic.id) is not filed:
                topic = (
                    replace(topic, id=free_topic_id(taken)) if topic.id in self._asked else topic
                )
                self._asked[topic.id], self.revision = topic, -1
        return topic

    @property
    def own_topics(self) -> dict[str, Topic]:
        return {id: f.topic for id, f in self._filed.items() if f.is_own and not f.is_dropped}

    def _find(self, topic: str | Topic) -> Filed:
        name = topic.id if isinstance(topic, Topic) else str(topic)
        if name not in self._filed:
            raise NotFound(_("no topic has the id “{id}”", id=name))
        return self._filed[name]

    def topic(self, topic: str | Topic) -> Topic:
        if (filed := self._find(topic)).is_dropped:
            cause = _("topic {id} is dropped; `tui-ir judgments restore` brings it back")
            raise NotFound(cause.format(id=filed.topic.id))
        return filed.topic

    def _own(self, topic: str | Topic) -> Filed:
        if not (filed := self._find(topic)).is_own:
            cause = _("topic {id} is the collection's own; change it in the collection's file")
            raise SettingError(cause.format(id=filed.topic.id))
        return filed

    def own_topic(self, topic: str | Topic) -> Topic:
        """The topic, or a refusal if it is not the user's to change."""
        return self._own(self.topic(topic)).topic

    def reword(self, topic: str | Topic, query: str) -> Topic:
        """Correct a topic's query. It keeps its id, its need and its grades."""
        query = _tidy(query)
        with self._writing() as writer:
            filed = self._own(self.topic(topic))
            judged = {
                key
                for (key, _id), given in (self.ledger.verdicts | self.ledger.set_aside).items()
                if any(verdict.value is not None for verdict in given.values())
            }
            others = {f.key: f for f in [*self.ledger.filing.known.values(), *self._filed.values()]}
            for other in others.values():
                if other.topic.query != query or other.key == filed.key or other.is_dropped:
                    continue
                if other.key in judged:
                    cause = _("topic {id} asks that already, and has grades", id=other.topic.id)
                    raise SettingError(cause)
                if other.is_own or other.is_logged:
                    # The other topic is the same correction, made first in a file.
                    writer.drop(other, True)
            self._amend(writer, filed, query, None)
        return replace(filed.topic, query=query)

    def drop(self, *topics: str | Topic) -> None:
        """Leave topics and their grades out of everything, until they are restored."""
        self._set_dropped(topics, True)

    def restore(self, *topics: str | Topic) -> None:
        self._set_dropped(topics, False)

    def _set_dropped(self, topics: Iterable[str | Topic], dropped: bool) -> None:
        topics = [self._own(topic).topic for topic in topics]
        with self._writing() as writer:
            for topic in topics:
                writer.drop(self._own(topic), dropped)

    def describe(self, topic: str | Topic, need: str) -> None:
        """State what the searcher wants. The query is left as it is."""
        with self._writing() as writer:
            self._amend(writer, self._find(self.topic(topic)), None, " ".join(need.split()))

    def _amend(
        self, writer: LedgerWriter, filed: Filed, query: str | None, need: str | None
    ) -> None:
        # A file may give the same words without the syntax that the log has for them.
        logged = next((f for f in self.ledger.filing.known.values() if f.key == filed.key), filed)
        if not logged.is_logged:
            writer.topic(logged)
        need = logged.topic.need if need is None else need
        writer.topic(logged, replace(logged.topic, query=query or logged.topic.query, need=need))
