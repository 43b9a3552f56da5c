"""Plain text: a file is one document or, when named alone, one document a line."""

from collections.abc import Iterator
from pathlib import Path

from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record


def whole(path: Path) -> dict[str, str]:
    return {"text": files.read_text(path, files.MAX_DOCUMENT_BYTES).strip()}


def records(path: Path) -> Iterator[Record]:
    for number, line in enumerate(files.lines(path), 1):
        if text := line.strip():
            yield Record(str(number), {"text": text}, number)
