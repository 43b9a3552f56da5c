"""The log's entries for one collection, kept up to date as any process adds to them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from tui_ir.errors import SourceError
from tui_ir.judging.filing import Filed, Filing
from tui_ir.judging.log import (
    GONE,
    DocumentEntry,
    DropEntry,
    Sighting,
    TopicEntry,
    Transaction,
    VerdictEntry,
    latest_time,
    transaction,
)
from tui_ir.judging.recognising import Recognition, copy_of, recognise
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.tracking import Tracker, key_of
from tui_ir.judging.verdict import CHANGED, MISSING, REPLACES, SAVED, Pair, Verdict, Verdicts
from tui_ir.reading.formats.topics import Topic


class Ledger:
    """One collection's topics and verdicts. Topics go by their keys in the log."""

    def __init__(self, path: Path, snapshot: Snapshot, given: Mapping[str, Topic]) -> None:
        self.path, self.snapshot, self.given = path, snapshot, given
        self.in_folder: Callable[[], Mapping[Pair, int]] = dict
        """Gives the grades of the saved folder, which a new verdict is to replace."""
        self.revision = 0
        self._reset()

    def _reset(self) -> None:
        self.filing = Filing(self.given, [], (), ())
        self.verdicts: Verdicts = {}
        """Documents go by the ids that they have today."""
        self.set_aside: Verdicts = {}
        """The verdicts whose documents were not found, which go by their names in `lost`."""
        self.lost: dict[str, DocumentEntry] = {}
        self.saved: dict[Pair, int | None] = {}
        """The grade that the log gave each pair when it was last saved."""
        self.unsaved: dict[Pair, set[str]] = {}
        """The pairs with a verdict since then, each with the keys that those give its document."""
        self.replaces: dict[Pair, int | None] = {}
        """The grade that the saved folder had when each pair was last judged."""
        self.note = ""
        """Says that the grades of a similar source are set aside."""
        self.tracker: Tracker | None = None
        self._sighting: Sighting | None = None
        """The sighting of the source as it is now, until the log has it."""
        self._sightings: list[Sighting] = []
        """The sightings among which the source was last looked for."""
        self._copy = ""
        self._topics: tuple[list[TopicEntry], set[str]] = ([], set())
        self._judged: set[str] = set()
        self._last_number = 0

    def refresh(self) -> None:
        """Read what has been added, and record how the source has changed since it was seen."""
        was_known = self.tracker is not None
        with transaction(self.path) as log:
            self._read(log)
        if self.tracker and not was_known and (self._sighting or self.tracker.unrecorded):
            # A log that cannot be written to can still be read.
            with suppress(SourceError), transaction(self.path, True, only_following=True) as log:
                self._record(log, self.tracker)

    def verdict(self, topic_key: str, id: str, judge: str, fingerprint: str = "") -> Verdict:
        """A judge's last verdict on a document, which may be a lost one with this fingerprint."""
        for name in id, f"{id}@{fingerprint[:6]}":
            verdict = self.set_aside.get((topic_key, name), {}).get(judge)
            if verdict and fingerprint in ("", verdict.fingerprint):
                return verdict
        return self.verdicts.get((topic_key, id), {}).get(judge, Verdict())

    def continue_from(self, log: Transaction, last: Sighting) -> None:
        """Read the entries of a sighting's collection, whether or not the source resembles it."""
        self._start(Recognition(last))
        self._read(log)

    def _recognise(self, log: Transaction, sightings: list[Sighting]) -> Recognition:
        now = self.snapshot

        def has_its_topics(seen: Sighting) -> bool:
            entries = log.entries(TopicEntry, seen.collection)
            theirs = {entry.topic: entry.query for entry in entries if not entry.own}
            return all(theirs.get(id, t.query) == t.query for id, t in self.given.items())

        def tracked(seen: Sighting) -> Tracker:
            tracker = Tracker(self.path, now, seen)
            tracker.track(log, log.entries(VerdictEntry, seen.collection))
            return tracker

        def has_its_documents(seen: Sighting) -> bool:
            is_reread = seen.reader != now.reader and now.is_at(seen)
            if is_reread and now.is_untouched(latest_time(self.path, seen.at)):
                return True
            tracker = tracked(seen)
            # At its own place, a source needs only that nothing speaks against it.
            has_evidence = any(entry.words for entry in tracker.documents.values())
            return tracker.has_found_enough and (now.is_at(seen) or has_evidence)

        def is_unchanged(seen: Sighting) -> bool:
            if seen.sample == now.sighting.sample:
                return True
            # A new reader changes the sample of a faithful copy, so its graded documents decide.
            is_copy = now.overlap(seen) or now.are_times_renewed(latest_time(self.path, seen.at))
            entries = [entry for entry in tracked(seen).documents.values() if entry.judged]
            return bool(is_copy and entries) and all(
                entry.seen != GONE and entry.fingerprint == entry.judged for entry in entries
            )

        return recognise(now, sightings, has_its_documents, has_its_topics, is_unchanged)

    def _start(self, found: Recognition) -> None:
        last, self.note = found.last, found.note
        if last is None:
            return
        self.tracker = Tracker(self.path, self.snapshot, last)
        self._copy = (not found.is_new_copy and copy_of(last)) or token_hex(8)
        now = self.snapshot.sighting._replace(collection=last.collection, copy=self._copy)
        self._sighting = now if now != last._replace(at="") else None

    def _read(self, log: Transaction) -> None:
        if self.tracker is None and (sightings := log.sightings()) != self._sightings:
            self._start(self._recognise(log, sightings))
            self._sightings = sightings
        if (tracker := self.tracker) is None:
            return
        collection = tracker.last.collection
        drops = {entry.topic: entry.dropped for entry in log.entries(DropEntry, collection)}
        topics = log.entries(TopicEntry, collection), {key for key in drops if drops[key]}
        entries = log.entries_after(self._last_number, VerdictEntry, collection)
        if not entries and topics == self._topics:
            return
        tracker.track(log, list(entries.values()))
        for self._last_number, entry in entries.items():
            self._apply(entry, tracker.documents[key_of(entry)])
        judged = self._judged | {entry.topic for entry in entries.values()}
        if (topics, judged) != (self._topics, self._judged):
            self._topics, self._judged = topics, judged
            self.filing = Filing(self.given, *topics, judged)
        self.revision += 1

    def _apply(self, entry: VerdictEntry, document: DocumentEntry) -> None:
        verdicts, id = self.verdicts, document.document
        doubt = CHANGED if document.fingerprint != document.judged else ""
        if document.seen == GONE:
            doubt = MISSING
            # Qrels may name a document that was never here, which counts as it does in trec_eval.
            if document.fingerprint:
                verdicts, id = self.set_aside, self._name_lost(document)
        value = int(entry.verdict) if entry.verdict[-1:].isdigit() else entry.verdict or None
        verdict = Verdict(value, entry.note, document.judged, doubt, document.key)
        pair = (entry.topic, id)
        keys = self.unsaved.pop(pair, set())
        if entry.judge == SAVED:
            self.saved[pair] = verdict.grade
            keys.discard(document.key)
        elif entry.judge == REPLACES:
            self.replaces[pair] = verdict.grade
        else:
            verdicts[pair] = verdicts.get(pair, {}) | {entry.judge: verdict}
            keys.add(document.key)
        if keys:
            self.unsaved[pair] = keys

    def _name_lost(self, document: DocumentEntry) -> str:
        """A lost document's last id, with its fingerprint if the id now means another document."""
        name = document.document
        other = self.lost.get(name, document)
        if self.snapshot.fingerprint(name) or other.fingerprint != document.fingerprint:
            name = f"{name}@{document.fingerprint[:6]}"
        self.lost[name] = document
        return name

    def _record(self, log: Transaction, tracker: Tracker) -> None:
        documents = tracker.unrecorded
        if self._sighting:
            log.add(tracker.last.collection, [self._sighting])
            documents = tracker.documents if self._copy != copy_of(tracker.last) else documents
        log.add(tracker.last.collection, (e._replace(copy=self._copy) for e in documents.values()))
        self._sighting, tracker.unrecorded = None, {}

    @contextmanager
    def writing(self) -> Iterator["LedgerWriter"]:
        """All or nothing. Meanwhile the ledger is up to date, and no other process writes."""
        try:
            with transaction(self.path, writing=True) as log:
                self._read(log)
                if self.tracker is None:
                    first = self.snapshot.sighting._replace(collection=token_hex(8))
                    self._start(Recognition(first, is_new_copy=True))
                assert self.tracker
                yield LedgerWriter(log, self.tracker, self.in_folder())
                self._record(log, self.tracker)
        except BaseException:
            # The log was rolled back, so what the ledger remembers of it may be untrue.
            self._reset()
            with suppress(SourceError):
                self.refresh()
            raise
        self.refresh()


class LedgerWriter:
    """Adds entries for one collection, within a transaction."""

    def __init__(self, log: Transaction, tracker: Tracker, in_folder: Mapping[Pair, int]) -> None:
        self._log, self.tracker, self._collection = log, tracker, tracker.last.collection
        self._in_folder = in_folder

    def topic(self, filed: Filed, topic: Topic | None = None) -> None:
        """Log a topic as it is, or else as `topic` words it."""
        topic = topic or filed.topic
        entry = TopicEntry(filed.key, topic.query, topic.need, topic.typed, filed.is_own)
        self._log.add(self._collection, [entry])

    def drop(self, filed: Filed, dropped: bool) -> None:
        if not filed.is_logged:
            self.topic(filed)
        self._log.add(self._collection, [DropEntry(filed.key, dropped)])

    def verdict(self, topic_key: str, id: str, judge: str, verdict: Verdict) -> None:
        """Log a verdict on the document with its key or, if it has none, with this id."""
        key = verdict.key or self.tracker.key_for(id, verdict.fingerprint)
        judged = self.tracker.documents[key].judged
        value = "" if verdict.value is None else str(verdict.value)
        note = " ".join(verdict.note.split())
        entries = [VerdictEntry(topic_key, id, judged, judge, value, note, key)]
        if judge != SAVED and (replaced := self._in_folder.get((topic_key, id))) is not None:
            entries.append(VerdictEntry(topic_key, id, judged, REPLACES, str(replaced), "", key))
        self._log.add(self._collection, entries)
