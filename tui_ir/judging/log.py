"""The judgment log: one SQLite file, with the topics and verdicts of every collection."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tui_ir.errors import SourceError
from tui_ir.i18n import _

FORMAT_VERSION = 3
_SHARED_VERSION = 2
"""Its readers pass over what format 3 adds to follow documents, so that alone need not bar them."""
_APPLICATION_ID = int.from_bytes(b"tuir")
_AT = "at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP"
_MIGRATIONS = (
    (
        "CREATE TABLE sightings (collection TEXT NOT NULL, location TEXT NOT NULL, "
        f"sample BLOB NOT NULL, {_AT})",
        "CREATE TABLE topics (collection TEXT NOT NULL, topic TEXT NOT NULL, query TEXT NOT NULL, "
        f"need TEXT NOT NULL, typed INTEGER NOT NULL, own INTEGER NOT NULL, {_AT})",
        "CREATE TABLE verdicts (collection TEXT NOT NULL, topic TEXT NOT NULL, "
        "document TEXT NOT NULL, fingerprint TEXT NOT NULL, judge TEXT NOT NULL, "
        f"verdict TEXT NOT NULL, note TEXT NOT NULL, {_AT})",
    ),
    (
        "CREATE TABLE drops (collection TEXT NOT NULL, topic TEXT NOT NULL, "
        f"dropped INTEGER NOT NULL, {_AT})",
        "CREATE TABLE outlines (collection TEXT NOT NULL, document TEXT NOT NULL, "
        "fingerprint TEXT NOT NULL, title TEXT NOT NULL, words TEXT NOT NULL, "
        f"gist TEXT NOT NULL, {_AT})",
    ),
    (
        "ALTER TABLE sightings ADD copy TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE sightings ADD digest TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE sightings ADD fields TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE sightings ADD reader INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE verdicts ADD key TEXT NOT NULL DEFAULT ''",
        "CREATE TABLE documents (collection TEXT NOT NULL, copy TEXT NOT NULL, key TEXT NOT NULL, "
        "judged TEXT NOT NULL, seen TEXT NOT NULL, document TEXT NOT NULL, "
        "fingerprint TEXT NOT NULL, title TEXT NOT NULL, words TEXT NOT NULL, gist TEXT NOT NULL, "
        f"neighbours TEXT NOT NULL, position INTEGER NOT NULL, {_AT}, "
        "UNIQUE (collection, key, copy) ON CONFLICT REPLACE)",
    ),
)
"""The statements that make each format from the one before."""


class Sighting(NamedTuple):
    """A collection's source, as it was seen at one time and place."""

    collection: str
    location: str
    sample: bytes
    """The lowest fingerprints of its documents."""
    copy: str = ""
    """Tells apart the copies of a source, which share their grades but are edited separately."""
    digest: str = ""
    """Changes with any change to the source."""
    fields: str = ""
    """The names of its fields, one a line."""
    reader: int = 0
    """The version of the readers that turned its files into documents."""
    at: str = ""


class TopicEntry(NamedTuple):
    """A topic's wording from now on."""

    topic: str
    query: str
    need: str
    typed: int
    own: int
    """Whether the user wrote the topic. Otherwise the entry records a collection's topic."""


class DropEntry(NamedTuple):
    """A topic being dropped or restored."""

    topic: str
    dropped: int


class VerdictEntry(NamedTuple):
    """A judge's verdict on a document, with the id and fingerprint that the document had then."""

    topic: str
    document: str
    fingerprint: str
    judge: str
    verdict: str
    """A grade, `later`, `unsure`, or empty to withdraw the one before."""
    note: str
    key: str = ""
    """The key of the document's `DocumentEntry`. Formats 1 and 2 have none."""
    at: str = ""


class OutlineEntry(NamedTuple):
    """What format 2 kept of some judged documents, in place of a `DocumentEntry`."""

    fingerprint: str
    title: str
    words: str
    gist: str


class DocumentEntry(NamedTuple):
    """A document as it was last seen: enough to know it again after one change."""

    key: str
    """Stays the same through every change. It begins with the fingerprint that was judged."""
    judged: str
    """The fingerprint of the judged content as it reads today. Empty for an unjudged twin."""
    seen: str
    """The digest of the source in which it was last seen, or `GONE`."""
    document: str
    fingerprint: str
    title: str = ""
    """The start of its title, or else of its text."""
    words: str = ""
    """The document's longest words, with spaces between."""
    gist: str = ""
    """For a row without an id, a fingerprint of its title and text, unless another row has both."""
    neighbours: str = ""
    """For a document without an id, the fingerprints of the documents before and after it."""
    position: int = -1
    copy: str = ""


GONE = "gone"

LogEntry = Sighting | TopicEntry | DropEntry | VerdictEntry | OutlineEntry | DocumentEntry
E = TypeVar("E", bound=LogEntry)
_TABLES: dict[type, tuple[str, int]] = {
    Sighting: ("sightings", 1),
    TopicEntry: ("topics", 1),
    VerdictEntry: ("verdicts", 1),
    DropEntry: ("drops", 2),
    OutlineEntry: ("outlines", 2),
    DocumentEntry: ("documents", 3),
}
"""Each kind of entry's table, and the format that added the table."""
_FINGERPRINT = re.compile("([0-9a-f]{16})?")
_PATTERNS = {
    "fingerprint": _FINGERPRINT,
    "judged": _FINGERPRINT,
    "key": re.compile("(([0-9a-f]{16})?:.*)?", re.DOTALL),
    "neighbours": re.compile("(([0-9a-f]{16})? ([0-9a-f]{16})?)?"),
    "verdict": re.compile(r"(-?\d+|later|unsure)?"),
    "at": re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"),
}


def is_valid(column: str, kind: type, cells: Collection[Any]) -> bool:
    if set(map(type, cells)) != {kind}:
        return False
    if kind is bytes:
        return all(cell and len(cell) % 8 == 0 for cell in cells)
    return column not in _PATTERNS or all(map(_PATTERNS[column].fullmatch, cells))


class Transaction:
    """Reads and adds entries. A log of an earlier format reads as one with fewer of them."""

    def __init__(self, connection: sqlite3.Connection | None, version: int) -> None:
        self._connection, self._version = connection, version

    def sightings(self) -> list[Sighting]:
        return list(self._select(Sighting, "1").values())

    def entries(self, kind: type[E], collection: str) -> list[E]:
        """A collection's entries of one kind, oldest first."""
        return list(self.entries_after(0, kind, collection).values())

    def entries_after(self, number: int, kind: type[E], collection: str) -> dict[int, E]:
        """The entries added since the one with this number, by their own numbers."""
        return self._select(kind, "rowid > ? AND collection = ?", number, collection)

    def _select(self, kind: type[E], where: str, *values: object) -> dict[int, E]:
        table, since = _TABLES[kind]
        if self._connection is None or self._version < since:
            return {}
        query = f"SELECT rowid, * FROM {table} WHERE {where} ORDER BY rowid"
        cursor = self._connection.execute(query, values)
        if not (rows := cursor.fetchall()):
            return {}
        names = [column[0] for column in cursor.description]
        stored = dict(zip(names, zip(*rows, strict=True), strict=True))
        columns, defaults = [], kind._field_defaults
        for name in kind._fields:
            if name in stored and is_valid(name, kind.__annotations__[name], set(stored[name])):
                columns.append(stored[name])
            elif name not in stored and self._version < FORMAT_VERSION and name in defaults:
                columns.append((defaults[name],) * len(rows))
            else:
                cause = _("the column “{column}” of “{table}” is not valid")
                raise sqlite3.DatabaseError(cause.format(table=table, column=name))
        return dict(zip(stored["rowid"], map(kind, *columns), strict=True))

    def add(self, collection: str, entries: Iterable[LogEntry]) -> None:
        assert self._connection
        for entry in entries:
            cells = {**entry._asdict(), "collection": collection}
            cells.pop("at", None)
            columns, marks = ", ".join(cells), ", ".join("?" * len(cells))
            query = f"INSERT INTO {_TABLES[type(entry)][0]} ({columns}) VALUES ({marks})"
            self._connection.execute(query, list(cells.values()))


def latest_time(path: Path, at: str) -> float:
    """The latest moment at which the log can have gained an entry dated `at`, in whole seconds."""
    try:
        return min(datetime.fromisoformat(f"{at}Z").timestamp() + 1, path.stat().st_mtime)
    except ValueError:
        return 0


@contextmanager
def transaction(
    path: Path, writing: bool = False, only_following: bool = False
) -> Iterator[Transaction]:
    """All or nothing, and on disk when the block ends. Other processes wait their turn.

    A writer that is `only_following` a source leaves the log open to the release before.
    """
    try:
        if not writing and not path.exists():
            yield Transaction(None, 0)
            return
        if not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        # With the default journal, the one file is the whole log whenever nobody is writing.
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = _version(connection, path)
            has_documents = connection.execute("PRAGMA table_info(documents)").fetchall()
            tables = FORMAT_VERSION if has_documents else version
            needed = _SHARED_VERSION if only_following else FORMAT_VERSION
            if writing and (tables < FORMAT_VERSION or version < needed):
                _migrate(connection, tables, needed)
                tables = FORMAT_VERSION
            yield Transaction(connection, tables)
            connection.execute("COMMIT")
    except (sqlite3.Error, OSError, UnicodeError) as error:
        cause = _("the judgment log failed: {why}", why=error)
        if type(error) is sqlite3.DatabaseError or "no such" in str(error):
            cause = _(
                "the judgment log is damaged ({why}); restore a copy of it, "
                "or name another with --judgments",
                why=error,
            )
        raise SourceError.at(path, None, cause) from None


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
    if version < 1:
        raise sqlite3.DatabaseError(f"user_version {version}")
    return version


def _migrate(connection: sqlite3.Connection, tables: int, version: int) -> None:
    """Add what the format of its `tables` lacks, and state `version` as the one needed to read."""
    for statements in _MIGRATIONS[tables:]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {version}")
