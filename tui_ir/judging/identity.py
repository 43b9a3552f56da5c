"""Finds a collection and its documents again, after they have been moved, sorted or edited."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.stored import encode, fingerprint
from tui_ir.engine.protocol import Documents
from tui_ir.i18n import _

if TYPE_CHECKING:
    from tui_ir.judging.log import Outline, Sighting, Transaction

_SAMPLE_SIZE = 128
OUTLINES_COMPARED = 32
_WORDS_OUTLINED = 8
# Finding a row by its title and text takes reading every row, as the first grade is given.
_MOST_ROWS_READ = 20_000

Mention = tuple[str, str]
"""A document as the log knows it: the id and the fingerprint that it had then."""


class Whereabouts(NamedTuple):
    id: str
    doubt: str = ""
    """`changed` if its content is not what was judged; `missing` if it is not there at all."""


class Recognition(NamedTuple):
    collection: str | None
    """Its key in the log."""
    note: str = ""
    """Why it is not taken for one that the user may have expected."""


class Identities(ABC):
    def __init__(self, index: Documents, location: str, ids_are_places: bool = False) -> None:
        self.index, self.location, self._ids_are_places = index, location, ids_are_places

    @property
    @abstractmethod
    def sample(self) -> bytes:
        """The fingerprints by which the log is to know the collection."""

    @abstractmethod
    def recognise(self, log: Transaction, fits: Callable[[str], bool]) -> Recognition:
        """The logged collection that this is. One from elsewhere must also pass `fits`."""

    @abstractmethod
    def fingerprint(self, document_id: str) -> str:
        """Empty for a document that is not there."""

    def _with_fingerprint(self, fingerprint: str) -> list[str]:
        """The ids of the documents that are known to have this content."""
        return []

    @property
    def _by_gist(self) -> Mapping[str, str | None]:
        """For each title and text, the row that has them; None if several do."""
        return {}

    def lacks_id(self, document_id: str, fingerprint: str) -> bool:
        """Whether the id was made up, from the document's place or from its content."""
        return self._ids_are_places or bool(fingerprint and fingerprint[:10] in document_id)

    def _prose(self, number: int) -> tuple[str, str, bool]:
        """A document's title and text, and whether it has anything else."""
        fields, roles = dict(self.index.fields_of(number)), self.index.roles
        title = str(fields.pop(roles.get("title") or "", ""))
        longest = max(fields, key=lambda name: len(str(fields[name])), default="")
        return title, str(fields.pop(roles.get("text") or longest, "")), bool(fields)

    def _words(self, document_id: str) -> list[str]:
        title, text, _has_more = self._prose(self.index.number_of(document_id))
        return list(dict.fromkeys(re.findall(r"\w{1,30}", f"{title} {text}".lower())))

    def outline(self, document_id: str) -> tuple[str, str, str]:
        """The title, words and gist of an `Outline`."""
        title, text, has_more = self._prose(self.index.number_of(document_id))
        words = sorted(self._words(document_id), key=len)[-_WORDS_OUTLINED:]
        gist = _gist(title, text)
        is_a_row = has_more and self.lacks_id(document_id, self.fingerprint(document_id))
        is_unique = is_a_row and self._by_gist.get(gist) == document_id
        return " ".join((title or text)[:40].split()), " ".join(words), gist if is_unique else ""

    def resembles(self, log: Transaction, collection: str) -> bool | None:
        """Whether the judged documents keep half of their words. None if they are all gone."""
        outlines = {outline.fingerprint: outline for outline in log.outlines(collection).values()}
        compared = {(o.document, o.fingerprint): o for o in outlines.values() if o.words}
        if not compared:
            return True
        found = self.trace(islice(reversed(compared), OUTLINES_COMPARED), outlines)
        kept = [
            np.isin(compared[mention].words.split(), self._words(id)).mean() if doubt else 1
            for mention, (id, doubt) in found.items()
            if doubt != "missing"
        ]
        return bool(np.mean(kept) >= 0.5) if kept else None

    def trace(
        self, mentions: Iterable[Mention], outlines: Mapping[str, Outline]
    ) -> dict[Mention, Whereabouts]:
        """Where each document is now. Content counts for more than an id, which can be reused."""
        now = {mention: self.fingerprint(mention[0]) for mention in mentions}
        found = {
            (id, then): Whereabouts(id) for (id, then), fp in now.items() if fp and then in (fp, "")
        }
        claimed = {id for id, _doubt in found.values()}
        for (id, then), present in now.items():
            if (id, then) in found:
                continue
            same = self._with_fingerprint(then)
            free = [other for other in same if other not in claimed]
            keeps_id = present and not self._ids_are_places
            if free or (same and not keeps_id):
                found[id, then] = Whereabouts((free or same)[0])
                if len(same) > 1:
                    claimed.add(found[id, then].id)
            elif keeps_id:
                found[id, then] = Whereabouts(id, "changed")
            elif then in outlines and (row := self._edited_row(outlines[then].gist)):
                found[id, then] = Whereabouts(row, "changed")
            else:
                # A line's number will come to mean another line, so it cannot name this one.
                gone = f"{id}@{then}" if self._ids_are_places and then and "@" not in id else id
                found[id, then] = Whereabouts(gone, "missing")
        return found

    def _edited_row(self, gist: str) -> str | None:
        return self._by_gist.get(gist) if gist else None


def _gist(title: str, text: str) -> str:
    return f"{fingerprint(encode({'title': title, 'text': text})):016x}"


def replaced_note() -> str:
    return _("other documents were graded at this place; their grades return if they do")


class LocalIdentities(Identities):
    index: Index

    @cached_property
    def _order(self) -> Array:
        return self.index.fingerprints.argsort(kind="stable")

    @cached_property
    def _sorted(self) -> Array:
        return self.index.fingerprints[self._order]

    @cached_property
    def sample(self) -> bytes:
        """The lowest fingerprints: a random sample that any order of the documents gives."""
        fingerprints = self.index.fingerprints
        if len(fingerprints) > _SAMPLE_SIZE:
            fingerprints = np.partition(fingerprints, _SAMPLE_SIZE)[:_SAMPLE_SIZE]
        return np.sort(fingerprints).astype("<u8").tobytes()

    def recognise(self, log: Transaction, fits: Callable[[str], bool]) -> Recognition:
        best, best_merit, note = None, (0.0, False), ""
        # Old sightings count too: what was seen at a place may have moved, and been replaced.
        for seen in dict.fromkeys(log.sightings()):
            is_here = bool(self.location) and seen.location == self.location
            shared = self._shared_with(seen)
            if is_here and shared < 0.5:
                alike = self.resembles(log, seen.collection)
                if not (shared > 0 if alike is None else alike):
                    note = note or replaced_note()
                    continue
            elif not is_here:
                if shared < 0.5 or not fits(seen.collection):
                    continue
                if seen.sample != self.sample and seen.location and Path(seen.location).exists():
                    # It still stands where it was, so this is another that overlaps it.
                    note = _(
                        "this has most documents of {other}; to copy its grades, import what "
                        "`tui-ir judgments export {other} --format csv` writes",
                        other=seen.location,
                    )
                    continue
            merit = (shared + (is_here and shared > 0), is_here)
            if merit >= best_merit:
                best, best_merit = seen.collection, merit
        return Recognition(best, "" if best else note)

    def _shared_with(self, seen: Sighting) -> float:
        if seen.sample == self.sample:
            return 1.0
        return float(find(self._sorted, np.frombuffer(seen.sample, "<u8"))[1].mean())

    @cached_property
    def _by_gist(self) -> Mapping[str, str | None]:
        rows: dict[str, str | None] = {}
        for number, id in enumerate(self.index.ids if self.index.size <= _MOST_ROWS_READ else ()):
            gist = _gist(*self._prose(number)[:2])
            rows[gist] = None if gist in rows else id
        return rows

    def fingerprint(self, document_id: str) -> str:
        number = self.index.find(document_id)
        return "" if number is None else f"{self.index.fingerprints[number]:016x}"

    def _with_fingerprint(self, fingerprint: str) -> list[str]:
        if not fingerprint:
            return []
        wanted = np.uint64(int(fingerprint, 16))
        start, stop = self._sorted.searchsorted(wanted), self._sorted.searchsorted(wanted, "right")
        return [self.index.id_of(number) for number in self._order[start:stop].tolist()]
