"""A mailbox in one file, where a `From ` line begins each message."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, mail
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

# A sentence that begins with "From", and that its writer failed to escape, has neither a time of
# day in it nor a mail header under it.
_ENVELOPE = (
    r"From \S+ .*\d:\d\d.*\d{4}|From(?: .*)?\n(?i:from|to|date|subject|received|return-path"
    r"|delivered-to|message-id|mime-version|content-type|status|x-[\w-]+):"
)
_BEGINS_MESSAGE = re.compile(_ENVELOPE.encode())
_ESCAPED = re.compile(rb"^>(>*From )", re.M)


def recognises(path: Path, head: str) -> bool:
    begins_as_one = re.match(_ENVELOPE, head) and re.match(r".*\n[\w-]+:", head)
    return files.suffix(path) == ".mbox" or bool(begins_as_one)


def documents(file: SourceFile) -> Iterator[Record]:
    file.declared.defaults |= mail.FIELD_TYPES
    file.notes.ids_are_places = True
    for number, (line, data) in enumerate(_messages(file.path), 1):
        fields = mail.message_fields(_ESCAPED.sub(rb"\1", data), file.path, line)
        yield Record(f"{file.name}#{number}", fields, line)


def _messages(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each message with its first line. It stays bytes, since it names its own encoding."""
    lines = (line for block in files.blocks(path) for line in block.splitlines(keepends=True))
    begun, message = 0, bytearray()
    for number, (line, following) in enumerate(pairwise(chain(lines, [b""])), 1):
        line = line.removeprefix(codecs.BOM_UTF8) if number == 1 else line
        if line.startswith(b"From") and _BEGINS_MESSAGE.match(
            line.rstrip(b"\r\n") + b"\n" + following
        ):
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
