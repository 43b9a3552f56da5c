"""A stored index: a folder of immutable segments, and one commit file that names them."""

import gc
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index import Cache, Field, Index, Schema, Segment, storage
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.choices import Choices
from tui_ir.reading.formats.files import reading

COMMIT_NAME = "tui-ir.commit"
LOCK_NAME = "tui-ir.lock"
_DATA_FILE = re.compile(r"[0-9a-f]{16}(\.segment|\.roster|-\d+\.deleted)|tmp\w{8}\.partial")


@dataclass
class Commit:
    """All that there is to know of one state of the index, but for its segments' content."""

    choices: Choices = field(default_factory=Choices)
    schema: Schema = field(default_factory=Schema)
    analysis: dict[str, str] = field(default_factory=dict)
    """`language`, `stemmer`, `accents`, and `stopwords` or the `stop_list` itself, if stated."""
    detected_language: str = ""
    id_field: str | None = None
    segments: list[Segment] = field(default_factory=list)
    deleted: list[Array] = field(default_factory=list)
    rosters: dict[str, str] = field(default_factory=dict)
    """For each source that was added, the name of the file that lists its ids."""

    def index(self, cache: Cache, start: int = 0) -> Index:
        """The live documents of the segments from `start` on."""
        return Index(self.segments[start:], cache, self.deleted[start:], self.schema)


@dataclass(frozen=True)
class _CommitFile:
    """A commit as it is stored, naming each segment with the number of its deleted documents."""

    choices: Choices = field(default_factory=Choices)
    schema: list[Field] = field(default_factory=list)
    analysis: dict[str, str] = field(default_factory=dict)
    detected_language: str = ""
    id_field: str | None = None
    segments: list[tuple[str, int]] = field(default_factory=list)
    rosters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _DeletedFile:
    docs: Array = field(metadata={storage.STORED_AS: "numbers"})


def segment_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.segment"


def roster_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.roster"


def _deleted_path(folder: Path, name: str, count: int) -> Path:
    # A segment's deletions only ever grow, so their number tells one set from another.
    return folder / f"{name}-{count}.deleted"


def is_stored_index(path: Path) -> bool:
    """Whether the folder has any file of an index, even if its commit file is lost."""
    has_segments = any(_DATA_FILE.fullmatch(file.name) for file in path.glob("*.segment"))
    return (path / COMMIT_NAME).exists() or (path / LOCK_NAME).exists() or has_segments


def has_history(folder: Path) -> bool:
    """Whether the folder has had a commit."""
    return (folder / COMMIT_NAME).exists() or any(folder.glob("*.segment"))


def check_writable(folder: Path) -> None:
    """Refuse a folder in which the index's files would be mixed with the user's."""
    with reading(folder):
        if not folder.exists() or (folder / COMMIT_NAME).exists():
            return
        if not folder.is_dir():
            raise SourceError.at(folder, None, _("an index is a folder, and this is a file"))
        harmless = (LOCK_NAME, COMMIT_NAME, ".DS_Store", "desktop.ini", "Thumbs.db")
        for entry in folder.iterdir():
            if entry.name not in harmless and not _DATA_FILE.fullmatch(entry.name):
                cause = _("it holds other files, such as {name}; name a new or empty folder")
                raise SourceError.at(folder, None, cause.format(name=entry.name))


def read_commit(folder: Path) -> Commit:
    path = folder / COMMIT_NAME
    while True:
        with reading(path):
            saved = storage.load(path, _CommitFile)
        try:
            segments = [
                storage.load(segment_path(folder, n), Segment) for n, _gone in saved.segments
            ]
            deleted = [
                storage.load(_deleted_path(folder, name, gone), _DeletedFile).docs
                if gone
                else NOTHING
                for name, gone in saved.segments
            ]
        except OSError as error:
            # A writer may have committed meanwhile, and cleared away what this commit named.
            with reading(path):
                if storage.load(path, _CommitFile).segments != saved.segments:
                    continue
            cause = _("this file of the index cannot be read: {why}", why=error.strerror)
            raise SourceError.at(error.filename, None, cause) from None
        return Commit(
            saved.choices,
            Schema(saved.schema),
            saved.analysis,
            saved.detected_language,
            saved.id_field,
            segments,
            deleted,
            saved.rosters,
        )


def write_commit(folder: Path, commit: Commit) -> None:
    """Replace the commit file, which makes the segments that are on disk already count."""
    named = [
        (segment.name, gone) for segment, gone in zip(commit.segments, commit.deleted, strict=True)
    ]
    for name, gone in named:
        if len(gone) and not (path := _deleted_path(folder, name, len(gone))).exists():
            storage.save(path, _DeletedFile(gone))
    _sync(folder)
    saved = _CommitFile(
        commit.choices,
        list(commit.schema),
        commit.analysis,
        commit.detected_language,
        commit.id_field,
        [(name, len(gone)) for name, gone in named],
        commit.rosters,
    )
    for pause in 0.01, 0.1, 1:
        # Windows will not replace the file in the instant that a reader has it mapped.
        with suppress(PermissionError):
            storage.save(folder / COMMIT_NAME, saved)
            break
        time.sleep(pause)
    else:
        storage.save(folder / COMMIT_NAME, saved)
    _sync(folder)
    _sync(folder.absolute().parent)


def sweep(folder: Path) -> None:
    """Delete our files that the commit does not name. Readers that have them open keep them."""
    path = folder / COMMIT_NAME
    saved = storage.load(path, _CommitFile) if path.exists() else _CommitFile()
    needed = {segment_path(folder, name) for name, _gone in saved.segments}
    needed |= {_deleted_path(folder, name, gone) for name, gone in saved.segments}
    needed |= {roster_path(folder, name) for name in saved.rosters.values()}
    for file in folder.iterdir():
        if _DATA_FILE.fullmatch(file.name) and file not in needed:
            # Windows will not delete a file that a reader has mapped. The next writer tries again.
            with suppress(OSError):
                try:
                    file.unlink()
                except PermissionError:
                    # The reader may be one of ours that is done, but not yet collected.
                    gc.collect()
                    file.unlink()


def remove_empty(folder: Path, with_folder: bool) -> None:
    """Leave no trace of an index whose first commit never came."""
    if any(folder.glob("*.segment")):
        # Segments that could not be swept would look like a lost index without a commit file.
        return
    with suppress(OSError):
        for name in COMMIT_NAME, LOCK_NAME:
            (folder / name).unlink(missing_ok=True)
        if with_folder:
            folder.rmdir()


def _sync(folder: Path) -> None:
    """Make the folder's new names durable, on the systems that let a folder be opened."""
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
