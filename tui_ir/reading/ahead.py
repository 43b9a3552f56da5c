"""Reads a folder's one-document files ahead of their turn, on all cores."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tui_ir.engine.index import Declarations
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.parallel import CORES
from tui_ir.plumbing.workers import in_processes
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.registry import ONE_DOCUMENT_FORMATS, format_of
from tui_ir.reading.formats.source_file import SourceFile
from tui_ir.reading.notes import Notes

# Files go to a worker several at a time, but a few large ones must still be shared out.
_MOST_FILES_A_PIECE, _FEWEST_PIECES = 8, 128
# One long PDF can take as long as dozens of others, which the other cores read meanwhile.
_PIECES_AHEAD = 32
# A folder that takes this long most often takes far longer, so its workers start early.
_SECONDS_ALONE = 0.02
_WORKERS = min(CORES, 16) - 1


class ListedFile(NamedTuple):
    """A file as the source's layout lists it. The fields are those of a `SourceFile`."""

    path: Path
    name: str
    is_source: bool
    is_loose: bool


class ReadAhead(NamedTuple):
    """A file's records or what is wrong with it, and the types that its format declared."""

    records: list[Record] | SourceError
    defaults: dict[str, str]


@dataclass(frozen=True)
class FileReader:
    """Opens the files of one source. It holds all that a worker needs to do the same."""

    is_only: bool
    linked_pages: Callable[[str, list[str]], list[str]]
    title_suffix: str

    def open(self, listed: ListedFile, declared: Declarations, notes: Notes) -> SourceFile:
        return SourceFile(
            **listed._asdict(),
            head=_head(listed.path),
            is_only=self.is_only,
            declared=declared,
            notes=notes,
            linked_pages=self.linked_pages,
            title_suffix=self.title_suffix,
        )

    def ahead(self, listed: Sequence[ListedFile]) -> Generator[ReadAhead | None, None, None]:
        """One for each file: None if it may hold many records, and so is streamed in its turn."""
        size = min(len(listed) // _FEWEST_PIECES + 1, _MOST_FILES_A_PIECE)
        pieces = [listed[start : start + size] for start in range(0, len(listed), size)]
        results = in_processes(
            self._read_all, pieces, _WORKERS, ahead=_PIECES_AHEAD, seconds_alone=_SECONDS_ALONE
        )
        with closing(results):
            for piece in results:
                yield from piece

    def _read_all(self, piece: Sequence[ListedFile]) -> list[ReadAhead | None]:
        return [None if self.is_only else self._read(listed) for listed in piece]

    def _read(self, listed: ListedFile) -> ReadAhead | None:
        declared = Declarations()
        try:
            file = self.open(listed, declared, Notes())
            if (format := format_of(file.path, file.head)) not in ONE_DOCUMENT_FORMATS:
                return None
            return ReadAhead(list(format.documents(file)), declared.defaults)
        except SourceError as error:
            return ReadAhead(error, declared.defaults)


def _head(path: Path) -> str:
    """The start of a file's text. Only a regular file is opened: a pipe could wait for ever."""
    with files.reading(path):
        if path.is_symlink() and not path.exists():
            raise files.NoText.at(path, None, _("a link that leads nowhere"))
        if not path.is_file():
            raise files.NoText.at(path, None, _("not a regular file"))
    return files.head(path)
