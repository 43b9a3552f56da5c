"""Where each judged document of a collection is now, and what the log has yet to be told of it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from secrets import token_hex

from tui_ir.judging.following import Match, follow, version
from tui_ir.judging.log import (
    GONE,
    DocumentEntry,
    OutlineEntry,
    Sighting,
    Transaction,
    VerdictEntry,
    latest_time,
)
from tui_ir.judging.recognising import copy_of
from tui_ir.judging.snapshot import Snapshot


def key_of(entry: VerdictEntry) -> str:
    """The key of a verdict's document. One is made up for a verdict of format 1 or 2."""
    return entry.key or f"{entry.fingerprint}:{entry.topic} {entry.document}"


def _is_twin(entry: DocumentEntry) -> bool:
    return entry.key.startswith(":twin ")


class Tracker:
    """The judged documents of one collection, followed from its `last` sighting to `now`.

    A judged document's identical twins are tracked too. Otherwise deleting it would look like
    renaming it to one of them.
    """

    def __init__(self, path: Path, now: Snapshot, last: Sighting) -> None:
        self._path, self._now, self.last = path, now, last
        self.documents: dict[str, DocumentEntry] = {}
        """Each document as it is now, by its key."""
        self.unrecorded: dict[str, DocumentEntry] = {}
        """The documents whose entry in the log is missing or out of date."""
        self.has_found_enough = True
        """Whether a judged document is here unchanged, or half of them are here edited."""
        self._keys_at: dict[str, list[str]] = {}
        self._twins_tracked: set[str] = set()
        self._last_number = 0
        self._logged: dict[str, DocumentEntry] = {}

    def track(self, log: Transaction, verdicts: Sequence[VerdictEntry]) -> None:
        """Find the documents of these verdicts, unless they are tracked already."""
        is_first = not self.documents
        new = {key_of(entry): entry for entry in verdicts if key_of(entry) not in self.documents}
        if not new:
            return
        self._read_documents(log)
        entries, read_at = self._entries_of(log, new)
        if is_first:
            entries += [e for e in self._logged.values() if _is_twin(e) and e.seen != GONE]
        self._now.fetch(entry.document for entry in entries)
        if all(map(self._is_current, entries)):
            matches = {e.key: Match(e.document, e.judged) for e in entries if e.seen != GONE}
        else:
            matches = follow(_worth_following(entries, verdicts), self._now, self.last, read_at)
            _drop_overriding(matches, verdicts)
        for entry in entries:
            match = matches.get(entry.key)
            # A later batch comes from a process that may see the source otherwise than we do.
            self._put(self._updated(entry, match), record=is_first)
        if is_first:
            self.has_found_enough = _are_enough(entries, matches, self._now)
            for entry in list(self.documents.values()):
                self._track_twins(entry)

    def _read_documents(self, log: Transaction) -> None:
        """Keep this copy's entry of each document, or else the newest entry of another copy."""
        copy = copy_of(self.last)
        added = log.entries_after(self._last_number, DocumentEntry, self.last.collection)
        for self._last_number, entry in added.items():
            known = self._logged.get(entry.key)
            is_its_own = _is_twin(entry) or (known and known.copy == copy)
            if entry.copy == copy or not is_its_own:
                self._logged[entry.key] = entry

    def _entries_of(
        self, log: Transaction, verdicts: dict[str, VerdictEntry]
    ) -> tuple[list[DocumentEntry], dict[str, float]]:
        """The verdicts' documents as last seen, and when any earlier reader read each."""
        entries = [self._logged[key] for key in verdicts if key in self._logged]
        read_at = {}
        if self.last.reader != self._now.reader:
            read_at = dict.fromkeys(self._logged, latest_time(self._path, self.last.at))
        if unlogged := {key: entry for key, entry in verdicts.items() if key not in self._logged}:
            outlines = {o.fingerprint: o for o in log.entries(OutlineEntry, self.last.collection)}
            for key, verdict in unlogged.items():
                then = verdict.fingerprint
                _then, title, words, gist = outlines.get(then, OutlineEntry(then, "", "", ""))
                entries.append(
                    DocumentEntry(key, then, "", verdict.document, then, title, words, gist)
                )
                read_at[key] = latest_time(self._path, verdict.at)
        return entries, read_at

    def _is_current(self, entry: DocumentEntry) -> bool:
        is_of_now = entry.seen == self._now.sighting.digest
        return is_of_now and self._now.fingerprint(entry.document) == entry.fingerprint

    def _updated(self, entry: DocumentEntry, match: Match | None) -> DocumentEntry:
        if match is None:
            return entry._replace(seen=GONE)
        if match.id != entry.document or not self._is_current(entry):
            entry = self._now.describe(match.id, entry)._replace(key=entry.key, copy=entry.copy)
        return entry._replace(judged=match.judged)

    def _put(self, entry: DocumentEntry, record: bool = True) -> None:
        self.documents[entry.key] = entry
        if entry.seen != GONE:
            self._keys_at.setdefault(entry.document, []).append(entry.key)
        logged = self._logged.get(entry.key)
        if record and not (entry == logged and entry.copy == copy_of(self.last)):
            self.unrecorded[entry.key] = entry

    def _track_twins(self, entry: DocumentEntry) -> None:
        if entry.seen == GONE or not entry.judged or entry.fingerprint in self._twins_tracked:
            return
        self._twins_tracked.add(entry.fingerprint)
        for id in self._now.with_content(entry.fingerprint):
            if id not in self._keys_at:
                self._put(self._now.describe(id)._replace(key=f":twin {token_hex(6)}"))

    def key_for(self, id: str, judged: str) -> str:
        """The key for a verdict on a document whose content was `judged`, or else is as now."""
        present = self._now.fingerprint(id)
        judged = judged or present
        for key in self._keys_at.get(id, ()):
            if self.documents[key].judged == judged:
                return key
        entry = self._now.describe(id) if present else DocumentEntry("", "", GONE, id, judged)
        key = f"{judged}:{token_hex(6)}" if judged else f":id {id}"
        if key not in self.documents:
            self._put(entry._replace(key=key, judged=judged))
            self._track_twins(self.documents[key])
        return key

    def add(self, entries: Iterable[DocumentEntry]) -> None:
        """Track the lost documents of another collection, whose verdicts are being copied."""
        for entry in entries:
            if entry.key not in self.documents:
                self._put(entry)


def _worth_following(
    entries: list[DocumentEntry], verdicts: Sequence[VerdictEntry]
) -> list[DocumentEntry]:
    """All but the lost documents whose verdicts are withdrawn, which must not claim any again."""
    lost = {entry.key: version(entry) for entry in entries if entry.seen == GONE}
    last = {(lost[key_of(v)], v.topic, v.judge): v for v in verdicts if key_of(v) in lost}
    judged = {lost[key_of(v)] for v in last.values() if v.verdict or v.note}
    return [entry for entry in entries if entry.seen != GONE or version(entry) in judged]


def _are_enough(entries: list[DocumentEntry], matches: dict[str, Match], now: Snapshot) -> bool:
    present = [entry for entry in entries if entry.fingerprint and entry.seen != GONE]
    # An entry without words matches whatever has its id, which proves little.
    telling = [entry for entry in present if entry.words] or present
    found = {entry: matches[entry.key].id for entry in telling if entry.key in matches}
    is_unchanged = any(now.fingerprint(id) == entry.fingerprint for entry, id in found.items())
    return is_unchanged or 2 * len(found) >= len(telling)


def _drop_overriding(matches: dict[str, Match], verdicts: Sequence[VerdictEntry]) -> None:
    """Unmatch a deleted twin whose verdict would override that of the twin that remains."""
    own: set[tuple[str, str, str]] = set()
    for entry in verdicts:
        if match := matches.get(key_of(entry)):
            said = (entry.topic, match.id, entry.judge)
            if match.id == entry.document:
                own.add(said)
            elif match.is_shared and said in own:
                del matches[key_of(entry)]
