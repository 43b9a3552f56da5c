"""The log's entries for one collection, kept up to date as any process adds to them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from tui_ir.judging.agreement import Pair
from tui_ir.judging.filing import Filed, Filing
from tui_ir.judging.identity import OUTLINES_COMPARED, Identities
from tui_ir.judging.log import (
    DropEntry,
    Outline,
    Sighting,
    TopicEntry,
    Transaction,
    VerdictEntry,
    transaction,
)
from tui_ir.judging.verdict import Verdict
from tui_ir.reading.formats.topics import Topic


class Ledger:
    """Topics go by their keys in the log, and documents by the ids that they have today."""

    def __init__(self, path: Path, identities: Identities, given: Mapping[str, Topic]) -> None:
        self._path, self._identities, self._given = path, identities, given
        self.filing = Filing(given, [], (), ())
        self.verdicts: dict[Pair, dict[str, Verdict]] = {}
        self.outlines: dict[str, Outline] = {}
        """By fingerprint."""
        self.note = ""
        """Why the log has nothing, if it has something like it."""
        self.revision = 0
        self._collection: str | None = None
        self._topics: tuple[list[TopicEntry], set[str]] = ([], set())
        self._judged: set[str] = set()
        self._last_entry = self._last_outline = 0
        self._is_sighted = False

    def refresh(self) -> None:
        with transaction(self._path) as log:
            self._read(log)

    def _read(self, log: Transaction) -> None:
        def same_topics(collection: str) -> bool:
            theirs = {e.topic: e.query for e in log.topics(collection) if not e.own}
            return all(theirs.get(id, t.query) == t.query for id, t in self._given.items())

        if self._collection is None:
            self._collection, self.note = self._identities.recognise(log, same_topics)
        if self._collection is None:
            return
        topics = log.topics(self._collection), log.dropped(self._collection)
        entries = log.verdicts(self._collection, self._last_entry)
        if not entries and topics == self._topics:
            return
        for number, outline in log.outlines(self._collection, self._last_outline).items():
            self._last_outline, self.outlines[outline.fingerprint] = number, outline
        mentions = ((entry.document, entry.fingerprint) for _number, entry in entries)
        found = self._identities.trace(mentions, self.outlines)
        for number, entry in entries:
            self._last_entry = number
            document, doubt = found[entry.document, entry.fingerprint]
            value = int(entry.verdict) if entry.verdict[-1:].isdigit() else entry.verdict or None
            verdict = Verdict(value, entry.note, entry.fingerprint, doubt)
            pair = (entry.topic, document)
            self.verdicts[pair] = self.verdicts.get(pair, {}) | {entry.judge: verdict}
        judged = {key for key, _document in self.verdicts}
        if (topics, judged) != (self._topics, self._judged):
            self._topics, self._judged = topics, judged
            self.filing = Filing(self._given, *topics, judged)
        self.note = ""
        self.revision += 1

    @contextmanager
    def writing(self) -> Iterator["Writer"]:
        """All or nothing. Meanwhile the ledger is up to date, and no other process writes."""
        with transaction(self._path, writing=True) as log:
            self._read(log)
            collection, identities = self._collection or token_hex(8), self._identities
            if not self._is_sighted:
                log.append([Sighting(collection, identities.location, identities.sample)])
            yield Writer(log, collection, identities, set(self.outlines))
        self._collection, self._is_sighted = collection, True


class Writer:
    def __init__(
        self, log: Transaction, collection: str, identities: Identities, outlined: set[str]
    ) -> None:
        self._log, self._collection = log, collection
        self._identities, self._outlined = identities, outlined

    def topic(self, filed: Filed, topic: Topic | None = None) -> None:
        """Log a topic as it is, or else as `topic` words it."""
        topic = topic or filed.topic
        said = (topic.query, topic.need, topic.typed, filed.is_own)
        self._log.append([TopicEntry(self._collection, filed.key, *said)])

    def drop(self, filed: Filed, dropped: bool) -> None:
        if not filed.is_logged:
            self.topic(filed)
        self._log.append([DropEntry(self._collection, filed.key, dropped)])

    def verdict(self, key: str, document: str, judge: str, verdict: Verdict) -> None:
        now = self._identities.fingerprint(document)
        then = verdict.fingerprint or now
        value = "" if verdict.value is None else str(verdict.value)
        note = " ".join(verdict.note.split())
        self._log.append([VerdictEntry(self._collection, key, document, then, judge, value, note)])
        # A few outlines tell a collection again; a document with no id needs its own.
        has_few = len(self._outlined) < OUTLINES_COMPARED
        is_new = now and now == then and now not in self._outlined
        if is_new and (has_few or self._identities.lacks_id(document, now)):
            self._outlined.add(now)
            outline = self._identities.outline(document)
            self._log.append([Outline(self._collection, document, now, *outline)])
