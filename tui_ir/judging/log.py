"""The judgment log: an SQLite file that is only ever added to."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tui_ir.errors import SourceError
from tui_ir.i18n import _

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"tuir")
_NOW = "TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP"
_TABLES = (
    f"sightings (collection TEXT NOT NULL, location TEXT NOT NULL, sample BLOB NOT NULL, "
    f"at {_NOW})",
    "topics (collection TEXT NOT NULL, topic TEXT NOT NULL, query TEXT NOT NULL, "
    f"need TEXT NOT NULL, typed INTEGER NOT NULL, own INTEGER NOT NULL, at {_NOW})",
    "verdicts (collection TEXT NOT NULL, topic TEXT NOT NULL, document TEXT NOT NULL, "
    "fingerprint TEXT NOT NULL, judge TEXT NOT NULL, verdict TEXT NOT NULL, note TEXT NOT NULL, "
    f"at {_NOW})",
    f"drops (collection TEXT NOT NULL, topic TEXT NOT NULL, dropped INTEGER NOT NULL, at {_NOW})",
    "outlines (collection TEXT NOT NULL, document TEXT NOT NULL, fingerprint TEXT NOT NULL, "
    f"title TEXT NOT NULL, words TEXT NOT NULL, gist TEXT NOT NULL, at {_NOW})",
)


class Sighting(NamedTuple):
    """Where a collection was seen, with a sample of its documents' fingerprints."""

    collection: str
    location: str
    sample: bytes


class TopicEntry(NamedTuple):
    collection: str
    topic: str
    query: str
    need: str
    typed: bool
    own: bool
    """Whether the user wrote it. Otherwise it records what a collection's topic said."""


class VerdictEntry(NamedTuple):
    collection: str
    topic: str
    document: str
    fingerprint: str
    judge: str
    verdict: str
    """A grade, `later`, `unsure`, or empty to withdraw the one before."""
    note: str


class DropEntry(NamedTuple):
    collection: str
    topic: str
    dropped: bool


class Outline(NamedTuple):
    """Enough of a judged document to know it after an edit."""

    collection: str
    document: str
    fingerprint: str
    title: str
    words: str
    """Its longest, with spaces between."""
    gist: str
    """A fingerprint of the title and text of a row that has no id, if no other row had them."""


Entry = Sighting | TopicEntry | VerdictEntry | DropEntry | Outline
_TABLE_OF = {
    Sighting: "sightings",
    TopicEntry: "topics",
    VerdictEntry: "verdicts",
    DropEntry: "drops",
    Outline: "outlines",
}


class Transaction:
    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection = connection
        names = connection.execute("SELECT name FROM sqlite_master") if connection else ()
        # A new file has none, and one of format 1 has no drops or outlines.
        self._tables = {name for (name,) in names}

    def _rows(self, kind: type[Entry], where: str, *values: object) -> list[Any]:
        if self._connection is None or _TABLE_OF[kind] not in self._tables:
            return []
        columns = ", ".join(kind._fields)
        query = f"SELECT rowid, {columns} FROM {_TABLE_OF[kind]} WHERE {where} ORDER BY rowid"
        return self._connection.execute(query, values).fetchall()

    def sightings(self) -> list[Sighting]:
        return [Sighting(*row[1:]) for row in self._rows(Sighting, "1")]

    def topics(self, collection: str) -> list[TopicEntry]:
        return [
            TopicEntry(*row[1:]) for row in self._rows(TopicEntry, "collection = ?", collection)
        ]

    def dropped(self, collection: str) -> set[str]:
        rows = self._rows(DropEntry, "collection = ?", collection)
        latest = {topic: dropped for _number, _collection, topic, dropped in rows}
        return {topic for topic, dropped in latest.items() if dropped}

    def outlines(self, collection: str, after: int = 0) -> dict[int, Outline]:
        """Those added since outline number `after`, by their own numbers."""
        rows = self._rows(Outline, "rowid > ? AND collection = ?", after, collection)
        return {row[0]: Outline(*row[1:]) for row in rows}

    def verdicts(self, collection: str, after: int) -> list[tuple[int, VerdictEntry]]:
        """Those added since entry number `after`, each with its own number."""
        rows = self._rows(VerdictEntry, "rowid > ? AND collection = ?", after, collection)
        return [(row[0], VerdictEntry(*row[1:])) for row in rows]

    def append(self, entries: Iterable[Entry]) -> None:
        assert self._connection
        for entry in entries:
            columns, marks = ", ".join(entry._fields), ", ".join("?" * len(entry))
            query = f"INSERT INTO {_TABLE_OF[type(entry)]} ({columns}) VALUES ({marks})"
            self._connection.execute(query, entry)


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[Transaction]:
    """All or nothing, and on disk when the block ends. Other processes wait their turn."""
    try:
        if not writing and not path.exists():
            yield Transaction(None)
            return
        if not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        # With the default journal, the one file is the whole log whenever nobody is writing.
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if _version(connection, path) < FORMAT_VERSION and writing:
                _add_tables(connection)
            yield Transaction(connection)
            connection.execute("COMMIT")
    except (sqlite3.Error, OSError, UnicodeEncodeError) as error:
        raise SourceError.at(path, None, _("the judgment log failed: {why}", why=error)) from None


def _version(connection: sqlite3.Connection, path: Path) -> int:
    """The log's format, or 0 for an empty file."""

    def value(query: str) -> int:
        return connection.execute(query).fetchone()[0]

    if value("PRAGMA application_id") != _APPLICATION_ID:
        if value("SELECT count(*) FROM sqlite_master"):
            raise SourceError.at(path, None, _("this database is not a judgment log"))
        return 0
    if (version := value("PRAGMA user_version")) > FORMAT_VERSION:
        cause = _("judgment format {version} needs a newer tui-ir", version=version)
        raise SourceError.at(path, None, cause)
    return version


def _add_tables(connection: sqlite3.Connection) -> None:
    for table in _TABLES:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
