"""Plain text: a file is one document or, when named as the source, one document a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tui_ir.reading.formats import files, tables
from tui_ir.reading.formats.definitions import definitions
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile


def recognises(path: Path, head: str) -> bool:
    return not files.is_binary(head)


def documents(file: SourceFile) -> Iterable[Record]:
    if file.is_only and not file.is_loose and tables.looks_tabbed(file.head):
        return tables.records(file.path)
    if not file.is_source:
        return whole(file)
    file.notes.ids_are_places = True
    return _lines(file.path)


def whole(file: SourceFile) -> list[Record]:
    written = files.read_text(file.path, files.MAX_DOCUMENT_BYTES)
    text = written.strip()
    lines = [(0, first_line(written))]
    return file.one_document(text=text, lines=lines, regions=definitions(file.path, text))


def first_line(text: str) -> int:
    """The number of the first line that is not blank."""
    return text.count("\n", 0, len(text) - len(text.lstrip())) + 1


def _lines(path: Path) -> Iterator[Record]:
    for number, line in enumerate(files.lines(path), 1):
        if text := line.strip():
            yield Record(str(number), {"text": text}, number)
