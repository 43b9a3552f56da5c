"""What the log says of one collection as it is today, and the way to add to it."""

import getpass
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from secrets import token_hex
from threading import RLock

from tui_ir.errors import NotFound, SettingError
from tui_ir.evaluation.report import some
from tui_ir.formats.qrels import Qrels
from tui_ir.formats.topics import Topic
from tui_ir.i18n import _, ngettext
from tui_ir.judging import exchange
from tui_ir.judging.agreement import Agreement, Pair, agreements, disputed, merged
from tui_ir.judging.identity import Identities, free_topic_id
from tui_ir.judging.log import Sighting, TopicEntry, Transaction, VerdictEntry, transaction
from tui_ir.judging.verdict import LATER, UNSURE, Verdict, judge_name


def default_judge() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "me"


class Judgments:
    def __init__(
        self, path: Path, identities: Identities, topics: Mapping[str, Topic], judge: str | None
    ) -> None:
        self.path, self.identities = path, identities
        self.judge = judge_name(judge) or default_judge()
        self._given_topics = topics
        self.topics = dict(topics)
        """The collection's topics, then the user's own."""
        self.verdicts: dict[Pair, dict[str, Verdict]] = {}
        """For each pair, what each judge said last. Replaced on a change, never altered."""
        self.revision = 0
        self._collection: str | None = None
        self._logged_topics: dict[str, TopicEntry] = {}
        self._last_entry = 0
        self._is_sighted = False
        self._lock = RLock()
        self.refresh()

    def refresh(self) -> None:
        """Take in what any process has added."""
        with self._lock, transaction(self.path) as log:
            self._read(log)

    def _read(self, log: Transaction) -> None:
        def same_topics(collection: str) -> bool:
            return not any(map(self._is_reworded, log.topics(collection)))

        self._collection = self._collection or self.identities.recognise(
            log.sightings(), same_topics
        )
        if self._collection is None:
            return
        logged = {entry.topic: entry for entry in log.topics(self._collection)}
        entries = log.verdicts(self._collection, self._last_entry)
        if not entries and logged == self._logged_topics:
            return
        self._logged_topics, topics = logged, dict(self._given_topics)
        for _collection, name, query, need, typed, _own in logged.values():
            given = topics.get(name, Topic(name, query, need, bool(typed)))
            topics[name] = replace(given, need=need or given.need)

        found = self.identities.trace((entry.document, entry.fingerprint) for _n, entry in entries)
        verdicts = dict(self.verdicts)
        for number, entry in entries:
            self._last_entry = number
            document, doubt = found[entry.document, entry.fingerprint]
            value = int(entry.verdict) if entry.verdict[-1:].isdigit() else entry.verdict or None
            verdict = Verdict(value, entry.note, entry.fingerprint, doubt)
            pair = (entry.topic, document)
            verdicts[pair] = verdicts.get(pair, {}) | {entry.judge: verdict}
        self.topics, self.verdicts = topics, verdicts
        self.revision += 1

    def _is_reworded(self, entry: TopicEntry) -> bool:
        given = self._given_topics.get(entry.topic)
        return given is not None and given.query != entry.query

    @contextmanager
    def _writing(self) -> Iterator[tuple[Transaction, str]]:
        with self._lock:
            with transaction(self.path, writing=True) as log:
                self._read(log)
                collection = self._collection or token_hex(8)
                if not self._is_sighted:
                    log.append(
                        [Sighting(collection, self.identities.location, self.identities.sample)]
                    )
                yield log, collection
            self._collection, self._is_sighted = collection, True
            self.refresh()

    def _topic_entry(self, collection: str, topic: Topic) -> TopicEntry:
        own = topic.id not in self._given_topics
        return TopicEntry(collection, topic.id, topic.query, topic.need, topic.typed, own)

    def add_topic(self, query: str, need: str = "") -> Topic:
        """The topic that asks this typed query: a new one, unless there is one already."""
        query = " ".join(query.split())
        if not query:
            raise SettingError(_("a topic needs a query"))
        with self._writing() as (log, collection):
            topic = next((t for t in self.topics.values() if t.query == query and t.typed), None)
            if topic is None:
                taken = self.topics.keys() | {topic for topic, _document in self.verdicts}
                topic = Topic(free_topic_id(taken), query, " ".join(need.split()), typed=True)
                log.append([self._topic_entry(collection, topic)])
        return topic

    @property
    def own_topics(self) -> dict[str, Topic]:
        return {id: topic for id, topic in self.topics.items() if id not in self._given_topics}

    def topic(self, topic: str | Topic) -> Topic:
        name = topic.id if isinstance(topic, Topic) else str(topic)
        if name not in self.topics:
            raise NotFound(_("no topic has the id “{id}”", id=name))
        return self.topics[name]

    def describe(self, topic: str | Topic, need: str) -> None:
        """State what the searcher wants. The query is left as it is."""
        self.record([], [replace(self.topic(topic), need=" ".join(need.split()))])

    def grade(
        self, topic: str | Topic, document: str, value: int | str | None, note: str | None = None
    ) -> None:
        """Give a grade, `"later"` or `"unsure"`, or withdraw one with None. A note outlasts it."""
        if isinstance(value, Integral):
            value = int(value)
        elif value not in (LATER, UNSURE, None):
            raise SettingError(_("a grade is a whole number, “later”, “unsure” or None"))
        if not self.identities.fingerprint(str(document)):
            raise NotFound(_("no document has the id “{id}”", id=document))
        pair = (self.topic(topic).id, str(document))
        note = self.verdict(pair).note if note is None else note
        self.record([(pair, self.judge, Verdict(value, note))])

    def import_file(
        self, path: str | os.PathLike[str], judge: str | None = None
    ) -> exchange.Imported:
        """Add qrels or an exported CSV, all or nothing. A file of several judges keeps them."""
        return exchange.import_file(self, Path(path).expanduser(), judge_name(judge))

    def export(self, format: str = "trec", judge: str | None = None) -> str:
        """The text of a `trec`, `csv` or `topics` file: of one judge, or of all."""
        return exchange.export(self, format, judge and judge_name(judge))

    def record(
        self, verdicts: Iterable[tuple[Pair, str, Verdict]], topics: Iterable[Topic] = ()
    ) -> None:
        """Log topics, and verdicts with their judges: all of them or none."""
        with self._writing() as (log, collection):
            changed = {topic.id: topic for topic in topics}
            for (topic, document), judge, verdict in verdicts:
                if topic in self.topics and topic not in self._logged_topics:
                    changed.setdefault(topic, self.topics[topic])
                fingerprint = verdict.fingerprint or self.identities.fingerprint(document)
                value = "" if verdict.value is None else str(verdict.value)
                note = " ".join(verdict.note.split())
                log.append(
                    [VerdictEntry(collection, topic, document, fingerprint, judge, value, note)]
                )
            log.append(self._topic_entry(collection, topic) for topic in changed.values())

    def verdict(self, pair: Pair, judge: str | None = None) -> Verdict:
        return self.verdicts.get(pair, {}).get(judge or self.judge, Verdict())

    def grades(self, topic: str | None = None) -> dict[Pair, dict[str, int]]:
        """For each graded pair, each judge's grade. "Later" and "can't tell" are no grades."""
        every = {
            pair: {judge: v.grade for judge, v in given.items() if v.grade is not None}
            for pair, given in self.verdicts.items()
            if topic is None or pair[0] == topic
        }
        return {pair: grades for pair, grades in every.items() if grades}

    @property
    def judges(self) -> list[str]:
        return sorted({judge for given in self.verdicts.values() for judge in given})

    def check_judge(self, judge: str | None) -> None:
        if judge is not None and judge not in self.judges:
            known = ", ".join(self.judges) or _("none")
            raise NotFound(
                _("“{judge}” has judged nothing here; judges: {known}", judge=judge, known=known)
            )

    def qrels(self, judge: str | None = None, topic: str | None = None) -> Qrels:
        """One judge's grades, or everyone's merged."""
        judge = judge and judge_name(judge)
        self.check_judge(judge)
        qrels: Qrels = {}
        for (asked, document), grades in self.grades(topic).items():
            if judge is None or judge in grades:
                qrels.setdefault(asked, {})[document] = grades[judge] if judge else merged(grades)
        return qrels

    def grades_for(self, query: str) -> dict[str, int]:
        """Everyone's grades, merged, for the topics that ask this query."""
        asking = [
            topic.id for topic in self.topics.values() if topic.query == " ".join(query.split())
        ]
        graded = {
            id: g for topic in asking for id, g in self.qrels(topic=topic).get(topic, {}).items()
        }
        return {id: grade for id, grade in graded.items() if self.identities.fingerprint(id)}

    def agreement(self) -> list[Agreement]:
        return agreements(self.grades())

    def disagreements(self) -> dict[Pair, dict[str, int]]:
        return {pair: grades for pair, grades in self.grades().items() if disputed(grades)}

    def doubt(self, pair: Pair) -> str:
        """`changed` or `missing`, if any grade of the pair was given to other content."""
        given = self.verdicts.get(pair, {}).values()
        return max((verdict.doubt for verdict in given if verdict.grade is not None), default="")

    @property
    def notes(self) -> list[str]:
        """Flags on grades whose document or topic is no longer what was judged."""

        def documents(doubt: str) -> list[str]:
            return list({pair[1]: None for pair in self.verdicts if self.doubt(pair) == doubt})

        notes = []
        if ids := documents("changed"):
            notes.append(
                ngettext(
                    "document {ids} has changed since it was graded",
                    "{n} documents have changed since they were graded: {ids}",
                    len(ids),
                    ids=some(ids),
                )
            )
        if ids := documents("missing"):
            notes.append(
                ngettext(
                    "graded document {ids} is not in the collection",
                    "{n} graded documents are not in the collection: {ids}",
                    len(ids),
                    ids=some(ids),
                )
            )
        if ids := [
            entry.topic for entry in self._logged_topics.values() if self._is_reworded(entry)
        ]:
            notes.append(
                ngettext(
                    "the query of topic {ids} has changed since it was judged",
                    "the queries of {n} topics have changed since they were judged: {ids}",
                    len(ids),
                    ids=some(ids),
                )
            )
        return notes
