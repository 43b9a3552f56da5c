"""A mailbox in one file, where a `From ` line begins each message."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, mail
from tui_ir.reading.formats.record import Record

FIELD_TYPES = mail.FIELD_TYPES

# Asking for the time of day tells it from a sentence that its writer failed to escape.
_ENVELOPE = r"From \S+ .*\d:\d\d.*\d{4}"
_BEGINS_MESSAGE = re.compile(_ENVELOPE.encode())
_ESCAPED = re.compile(rb"^>(>*From )", re.M)


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) == ".mbox" or bool(re.match(rf"{_ENVELOPE}.*\n[\w-]+:", head))


def records(path: Path) -> Iterator[Record]:
    for line, data in _messages(path):
        yield Record(None, mail.message_fields(_ESCAPED.sub(rb"\1", data), path, line), line)


def _messages(path: Path) -> Iterator[tuple[int, bytes]]:
    """As bytes, since each message names its own encoding."""
    lines = (line for block in files.blocks(path) for line in block.splitlines(keepends=True))
    begun, message = 0, bytearray()
    for number, line in enumerate(lines, 1):
        if _BEGINS_MESSAGE.match(line.removeprefix(codecs.BOM_UTF8)):
            if begun:
                yield begun, bytes(message)
            begun, message = number, bytearray()
        elif not begun and line.strip():
            raise SourceError.at(path, number, _("a mailbox must begin with a “From ” line"))
        else:
            message += line
            if len(message) > files.MAX_DOCUMENT_BYTES:
                raise files.too_large(path, begun)
    if begun:
        yield begun, bytes(message)
