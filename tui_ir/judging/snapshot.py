"""A source as it is now, and the ways to look in it for a document that was seen before."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tui_ir.engine import Documents
from tui_ir.engine.index import Fields, encode, fingerprint
from tui_ir.judging.log import DocumentEntry, Sighting

_WORDS_KEPT = 16
_TITLE_LENGTH = 40
# The log holds words found by this pattern, so it must not change with the engine's analysis.
_WORD = re.compile(r"\w{1,30}")


def plain_fingerprint(text: str) -> int:
    """The fingerprint that a file has if it is read as plain text."""
    return fingerprint(encode({"text": text.strip()}))


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


class Snapshot(ABC):
    """A collection's documents at this moment. The defaults suit one that cannot be listed."""

    reader = 0
    """The version of the readers that turned its files into documents."""
    sole_ids: Mapping[str, str] = {}
    """For each file that holds just one record, that record's id."""

    def __init__(self, index: Documents, location: str) -> None:
        self.index, self.location = index, location

    @property
    @abstractmethod
    def sighting(self) -> Sighting:
        """What the log is to record of the source, less the keys of the collection and the copy."""

    @abstractmethod
    def is_at(self, seen: Sighting) -> bool:
        """Whether the source is where a logged one was seen."""

    @abstractmethod
    def fingerprint(self, id: str) -> str:
        """Empty for a document that is not there."""

    def fetch(self, ids: Iterable[str]) -> None:  # noqa: B027
        """Prepare for these documents to be read, so that a server is asked once for them all."""

    def overlap(self, seen: Sighting) -> float:
        """The share of a logged source's sample that is here, unchanged."""
        return 0.0

    def lacks_id(self, id: str, fingerprint: str) -> bool:
        """Whether a document's id was made up, from its place or from its content."""
        return False

    def with_content(self, fingerprint: str) -> list[str]:
        """The documents known to have this content, in corpus order."""
        return []

    def with_gist(self, gist: str) -> list[str]:
        """The documents known to have the title and text of which this is the fingerprint."""
        return []

    def between(self, neighbours: str) -> list[str]:
        """The documents that stand between two others, given by their fingerprints."""
        return []

    def with_most_words(self, entries: Sequence[DocumentEntry]) -> Iterator[list[str]]:
        """For each entry, the documents that have the most of its words."""
        return ([] for _entry in entries)

    def file_times(self, id: str) -> tuple[float, float]:
        """When a document's file was last written, and when it was last touched in any way.

        The second time is infinite unless the document is a whole file.
        """
        return math.inf, math.inf

    def are_times_renewed(self, since: float) -> bool:
        """Whether there are several files and all are newer, as they are after copying."""
        return False

    def file_text(self, id: str) -> str:
        """The file of a document that is a whole file, markup and all."""
        return ""

    def is_untouched(self, since: float) -> bool:
        """Whether it is certain that no file has been changed or replaced."""
        return False

    def has_every_file(self, since: float) -> bool:
        """Whether it is certain that no file has been taken out of the source's folders."""
        return False

    def title(self, id: str) -> str:
        """The start of a document's title, or else of its text."""
        title, text = self._title_and_text(self.index.doc_of(id))
        return " ".join((title or text)[:_TITLE_LENGTH].split())

    def title_and_text(self, id: str) -> tuple[str, str]:
        return self._title_and_text(self.index.doc_of(id))

    def describe(self, id: str, before: DocumentEntry | None = None) -> DocumentEntry:
        """What the log is to record of a document, less its key and what was judged.

        The document is not read if an entry from `before` describes the same content.
        """
        entry = DocumentEntry("", "", self.sighting.digest, id, self.fingerprint(id))
        if before and before.seen and before.words and before.fingerprint == entry.fingerprint:
            return entry._replace(title=before.title, words=before.words)
        distinct = dict.fromkeys(_WORD.findall(self._text(self.index.doc_of(id)).lower()))
        words = " ".join(sorted(distinct, key=len)[-_WORDS_KEPT:])
        return entry._replace(title=self.title(id), words=words)

    def words(self, doc: int) -> set[str]:
        """The words that the log may have recorded of a document."""
        text = self._text(doc)
        if not text.isascii():
            # Logs of format 2 hold words of UTF-8 files that were taken for Windows-1252.
            text += " " + text.encode().decode("cp1252", "replace")
        return words_in(text)

    def _as_written(self, doc: int) -> Fields:
        """A document with the title that its file gives it, which a renaming cannot change."""
        title = self.index.origin_of(doc).written_title
        return self.index.fields_of(doc) | ({} if title is None else {"title": title})

    def _text(self, doc: int) -> str:
        # A page's links are left out, because other files shape them.
        fields = self._as_written(doc)
        return " ".join(str(value) for name, value in fields.items() if name != "links" and value)

    def _title_and_text(self, doc: int) -> tuple[str, str]:
        fields, roles = self._as_written(doc), self.index.roles
        title = str(fields.pop(roles.get("title") or "", ""))
        longest = max(fields, key=lambda name: len(str(fields[name])), default="")
        return title, str(fields.get(roles.get("text") or longest, ""))

    def _gist(self, id: str) -> str:
        """A fingerprint of a document's title and text alone."""
        title, text = self._title_and_text(self.index.doc_of(id))
        return f"{fingerprint(encode({'title': title, 'text': text})):016x}"
