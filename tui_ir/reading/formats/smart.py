"""SMART's format, as in Cranfield and CACM: `.I 1` begins a record and `.W` a field."""

import re
from collections.abc import Iterator
from pathlib import Path

from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record, as_id
from tui_ir.reading.formats.source_file import SourceFile

_NAMES = {
    "T": "title", "W": "text", "A": "author", "K": "keywords",
    "B": "source", "N": "entry", "C": "categories", "X": "references",
}  # fmt: skip
# Who typed the record in, and rows of numbers: searching them would only mislead.
_FIELD_TYPES = dict.fromkeys(("entry", "categories", "references"), "stored")

_MARKER = re.compile(r"\.(?:I[ \t]+(?P<id>\S+)|(?P<field>[A-HJ-Z]))\s*")
_INLINE_MARKER = re.compile(r"\.[A-HJ-Z][ \t]+\S")


def recognises(path: Path, head: str) -> bool:
    return bool(re.match(r"\s*\.I[ \t]+\S+\s*\n\.[A-Z]\s", head))


def documents(file: SourceFile) -> Iterator[Record]:
    file.declared.defaults |= _FIELD_TYPES
    return records(file.path)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines, with each field's marker on a line of its own."""
    # Unless the first field is typed that way, a line such as ".A study of" is only text.
    inline = re.match(r"\s*\.I[^\n]*\s*\.[A-Z][ \t]+\S", files.head(path))
    for number, line in enumerate(files.lines(path), 1):
        if inline and _INLINE_MARKER.match(line):
            yield number, line[:2]
            line = line[3:]
        yield number, line


def records(path: Path) -> Iterator[Record]:
    begun: tuple[str, int] | None = None
    fields: dict[str, list[str]] = {}
    current: list[str] = []

    def finished() -> Iterator[Record]:
        if begun:
            texts = {name: "\n".join(lines).strip() for name, lines in fields.items()}
            yield Record(begun[0], texts, begun[1])

    for number, line in _lines(path):
        marker = _MARKER.fullmatch(line)
        if not marker:
            current.append(line.rstrip())
        elif marker["id"]:
            yield from finished()
            begun, fields = (as_id(marker["id"]), number), {}
            current = []
        elif (name := _NAMES.get(marker["field"], marker["field"])) not in fields:
            current = fields[name] = []
        elif current is not fields[name]:
            # A field's marker met again is a stray one, in the middle of the text.
            current = fields.setdefault("text", current)
    yield from finished()
