"""Follows each document of the log one step, from how it was last seen to the source as it is.

A document is looked for by its content, then at its address, and last by its words. One that
was already gone returns only with its content. Each document of the source is claimed once, and
a claim with a rival of equal right fails.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tui_ir.judging.log import GONE, DocumentEntry, Sighting
from tui_ir.judging.snapshot import Snapshot, plain_fingerprint, words_in

WORDS_AN_EDIT_KEEPS = 1 / 3
_WORDS_A_NEW_READER_KEEPS = 0.6
_MOST_LONG_WORDS = 64


class Match(NamedTuple):
    """The document of the source that an entry of the log has become."""

    id: str
    judged: str
    """The fingerprint of the judged content as it reads today."""
    is_shared: bool = False
    """Whether another entry has the better claim to the document."""


def follow(
    entries: Sequence[DocumentEntry],
    now: Snapshot,
    last: Sighting | None = None,
    read_at: Mapping[str, float] | None = None,
) -> dict[str, Match]:
    """The match of each entry that has one, by the entry's key.

    `last` is the source's last sighting. `read_at` tells, for the keys of the entries that an
    earlier version of the readers made, when it did so.
    """
    now.fetch(entry.document for entry in entries)
    return _Follower(now, last, read_at or {}).follow(entries)


def words_kept(entry: DocumentEntry, now: Snapshot, id: str) -> float:
    """The share of an entry's words that a document has."""
    words, present = entry.words.split(), now.words(now.index.doc_of(id))
    return sum(word in present for word in words) / len(words) if words else 1.0


def is_far_longer(entry: DocumentEntry, now: Snapshot, id: str) -> bool:
    """Whether a document has so many long words that it may have the entry's by chance."""
    shortest = min(map(len, entry.words.split()), default=0)
    return sum(len(word) > shortest for word in now.words(now.index.doc_of(id))) > _MOST_LONG_WORDS


def version(entry: DocumentEntry) -> tuple[str, str, str]:
    """What the entries of one document have in common, whoever judged it and when."""
    return entry.seen, entry.document, entry.fingerprint


class _Follower:
    """One step from a sighting to the present: the matches so far, and the ways to find more."""

    def __init__(self, now: Snapshot, last: Sighting | None, read_at: Mapping[str, float]) -> None:
        self._now, self._read_at = now, read_at
        self._digest = last.digest if last else ""
        before = set(last.fields.split("\n")) if last and last.fields else set()
        self._has_new_field = bool(before and set(now.sighting.fields.split("\n")) - before)
        self._is_all_reread = bool(
            last and last.reader != now.reader and now.index.size > 1 and not now.overlap(last)
        )
        """Whether every document has changed, and the readers have too."""
        self._has_evidence = bool(last and now.overlap(last))
        """Whether more than its files' names can show that this is the source that was graded."""
        self._ids: dict[tuple[str, str, str], str] = {}
        self._claimed: set[str] = set()

    def follow(self, entries: Sequence[DocumentEntry]) -> dict[str, Match]:
        versions = sorted({version(e): e for e in entries}.values(), key=lambda e: e.position)
        present = [entry for entry in versions if entry.seen != GONE]
        self._has_evidence |= any(entry.words for entry in present)
        self._by_content(present)
        self._claim(present, lambda entry: self._now.with_gist(entry.gist) if entry.gist else [])
        # A new reader may have given an id to another document, so its words must vouch for it.
        self._claim(present, partial(self._at_address, least=_WORDS_A_NEW_READER_KEEPS))
        self._by_words(present)
        self._claim(present, self._at_address)
        self._by_content([entry for entry in versions if entry.seen == GONE])
        return {entry.key: match for entry in entries if (match := self._match(entry))}

    def _free(self, ids: Iterable[str]) -> list[str]:
        return [id for id in ids if id not in self._claimed]

    def _unfound(self, entries: Iterable[DocumentEntry]) -> list[DocumentEntry]:
        return [entry for entry in entries if version(entry) not in self._ids]

    def _assign(self, entry: DocumentEntry, id: str) -> None:
        self._ids[version(entry)] = id
        self._claimed.add(id)

    def _claim(
        self, entries: Iterable[DocumentEntry], candidates: Callable[[DocumentEntry], list[str]]
    ) -> None:
        """Match each entry that has just one free candidate, which no other entry has."""
        wanted = {entry: self._free(candidates(entry)) for entry in self._unfound(entries)}
        rivals = Counter(id for ids in wanted.values() for id in ids)
        for entry, ids in wanted.items():
            if len(ids) == 1 and rivals[ids[0]] == 1:
                self._assign(entry, ids[0])

    def _lacks_id(self, entry: DocumentEntry) -> bool:
        return bool(entry.fingerprint) and self._now.lacks_id(entry.document, entry.fingerprint)

    def _address(self, entry: DocumentEntry) -> list[str]:
        """The document with the entry's id or, if that was made up, between its neighbours."""
        if entry.neighbours:
            return self._now.between(entry.neighbours)
        # What was read as a whole file may now be read as the one record that the file holds.
        id = self._now.sole_ids.get(entry.document, entry.document)
        return [id] if self._now.fingerprint(id) else []

    def _unchanged_at_address(self, entry: DocumentEntry) -> list[str]:
        # Imported qrels can name a document that was never seen, and so has no fingerprint.
        fingerprint = self._now.fingerprint
        return [id for id in self._address(entry) if entry.fingerprint in (fingerprint(id), "")]

    def _by_content(self, entries: list[DocumentEntry]) -> None:
        """Match the documents that are unchanged, wherever they are."""
        self._claim(entries, self._unchanged_at_address)
        twins: dict[str, list[DocumentEntry]] = {}
        for entry in self._unfound(entries):
            twins.setdefault(entry.fingerprint, []).append(entry)
        for fingerprint, same in twins.items():
            ids = self._free(self._now.with_content(fingerprint))
            # Identical rows without ids have nothing but their order to tell them apart.
            if len(same) == len(ids) == 1 or all(map(self._lacks_id, same)):
                for entry, id in zip(same, ids, strict=False):
                    self._assign(entry, id)

    def _is_reread(self, entry: DocumentEntry, id: str) -> bool:
        """Whether a new reader, and not the user, made this document differ from the entry."""
        if self._now.file_times(id)[0] <= self._read_at.get(entry.key, -1):
            return True
        if self._is_same_file(entry, id):
            return True
        # Copying files renews their times, but a user is unlikely to have edited every document.
        return self._is_all_reread and self._keeps_most_words(entry, id)

    def _is_same_file(self, entry: DocumentEntry, id: str) -> bool:
        """Whether a file's content shows that it is the one which an earlier reader read."""
        now = self._now
        if entry.key not in self._read_at or not (source := now.file_text(id).strip()):
            return False
        if entry.fingerprint == f"{plain_fingerprint(source):016x}":
            return True
        # Of a file that is or was read as it is written, that fingerprint is the last word.
        if id.endswith(".ipynb") or now.title_and_text(id)[1].strip() == source:
            return False
        words = words_in(source) | now.words(now.index.doc_of(id))
        is_copied = now.are_times_renewed(self._read_at[entry.key])
        return is_copied and self._has_evidence and words.issuperset(entry.words.split())

    def _keeps_most_words(self, entry: DocumentEntry, id: str) -> bool:
        return bool(entry.words) and words_kept(entry, self._now, id) >= _WORDS_A_NEW_READER_KEEPS

    def _may_have_new_id(self, entry: DocumentEntry) -> bool:
        """Whether a document that is not at its address is probably still there."""
        if self._has_new_field or self._is_all_reread:
            return True
        since = self._read_at.get(entry.key, -1)
        written, touched = self._now.file_times(entry.document)
        return written <= since and (touched < math.inf or self._now.has_every_file(since))

    def _at_address(self, entry: DocumentEntry, least: float = WORDS_AN_EDIT_KEEPS) -> list[str]:
        """The document at the entry's address, if it keeps the title or a share of the words."""

        def is_same(id: str) -> bool:
            written, touched = self._now.file_times(id)
            read_at = self._read_at.get(entry.key, -1)
            if touched <= read_at or self._is_same_file(entry, id):
                # The document is the very same file, however differently it is read.
                return True
            if self._lacks_id(entry) and not entry.neighbours:
                # A made-up id proves nothing, but format 1 recorded nothing else.
                return not entry.words and self._is_reread(entry, id)
            if self._now.fingerprint(id) in entry.neighbours.split():
                # The document was deleted, and a neighbour's copy closed the gap.
                return False
            keeps_title = bool(entry.title) and entry.title == self._now.title(id)
            is_unedited_record = written <= read_at and touched == math.inf
            share = _WORDS_A_NEW_READER_KEEPS if is_unedited_record else least
            return keeps_title or words_kept(entry, self._now, id) >= share

        return list(filter(is_same, self._address(entry)))

    def _by_words(self, present: list[DocumentEntry]) -> None:
        """Match what a new field or a new reader has changed throughout, made-up ids included."""
        now = self._now
        entries = [e for e in self._unfound(present) if e.words and self._may_have_new_id(e)]

        def is_same(entry: DocumentEntry, id: str) -> bool:
            # A paragraph is not its file, although `--paragraphs` reads one in place of the other.
            if id.startswith(f"{entry.document}#") or entry.document.startswith(f"{id}#"):
                return False
            # A whole file keeps its name whatever reads it, so only records get new ids.
            if now.file_times(id)[1] < math.inf or is_far_longer(entry, now, id):
                return False
            if self._is_reread(entry, id):
                return self._keeps_most_words(entry, id)
            return self._has_new_field and words_kept(entry, now, id) == 1

        def in_position(entry: DocumentEntry) -> list[str]:
            ids = [now.index.id_of(entry.position)] if 0 <= entry.position < now.index.size else []
            return [
                id for id in ids if words_kept(entry, now, id) == 1 and now.title(id) == entry.title
            ]

        self._claim(entries, in_position)
        entries = self._unfound(entries)
        best = dict(zip(entries, now.with_most_words(entries), strict=True))

        def with_its_words(entry: DocumentEntry) -> list[str]:
            ids = [id for id in self._free(best[entry]) if is_same(entry, id)]
            if len(ids) > 1:
                return [id for id in ids if now.title(id) == entry.title] or ids
            return ids

        self._claim(entries, with_its_words)

    def _match(self, entry: DocumentEntry) -> Match | None:
        """The document that the entry has claimed, or else one that it has a lesser right to."""
        if (id := self._ids.get(version(entry))) is not None:
            return Match(id, self._judged(entry, id))
        if entry.seen != GONE and not (self._digest and entry.seen == self._digest):
            # An entry from before the last sighting may be an earlier state of a claimed document.
            ids = self._now.with_content(entry.fingerprint) or self._at_address(entry)
            if len(ids) == 1:
                return Match(ids[0], entry.judged, ids[0] in self._claimed)
        # Whatever became of it, the content that was judged may be back.
        for judged in entry.judged, entry.key.partition(":")[0]:
            ids = self._now.with_content(judged) if judged != entry.fingerprint else []
            if len(ids) == 1 and self._free(ids):
                return Match(ids[0], judged)
        return None

    def _judged(self, entry: DocumentEntry, id: str) -> str:
        """A new reader or a new field changes even the fingerprint of what was judged."""
        present = self._now.fingerprint(id)
        if entry.judged != entry.fingerprint or present == entry.fingerprint:
            return present if entry.key.startswith(present) else entry.judged
        is_widened = self._has_new_field and words_kept(entry, self._now, id) == 1
        is_same = is_widened or not entry.fingerprint or self._is_reread(entry, id)
        return present if is_same else entry.judged
