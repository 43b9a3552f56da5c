"""One message, as in an `.eml` file or a maildir."""

import codecs
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, web_page
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

if TYPE_CHECKING:
    from email.message import Message

FIELD_TYPES = dict.fromkeys(("subject", "from", "to", "cc"), "text")

_HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")


def recognises(path: Path, head: str) -> bool:
    if files.suffix(path) in (".eml", ".txt"):
        return files.suffix(path) == ".eml"
    # A maildir's file names tell nothing.
    headers = _HEADERS.match(head)
    names = set(re.findall(r"^[\w-]+", headers[0].lower(), re.M)) if headers else set()
    return "from" in names and not names.isdisjoint(("subject", "date", "message-id"))


def documents(file: SourceFile) -> list[Record]:
    file.declared.defaults |= FIELD_TYPES
    data = files.read_bytes(file.path, files.MAX_DOCUMENT_BYTES)
    return file.one_document(**message_fields(data, file.path, 1))


def message_fields(data: bytes, path: Path, line: int) -> dict[str, Any]:
    from email import message_from_bytes

    try:
        message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
        text = _body(message)
    except RecursionError:
        raise SourceError.at(path, line, _("this message is nested too deeply")) from None
    if not message.keys():
        raise SourceError.at(path, line, _("a message must begin with its headers"))
    fields: dict[str, Any] = {name: _header(message, name) for name in FIELD_TYPES}
    fields["date"] = iso_date(_header(message, "date"))
    names = filter(None, (part.get_filename() for part in message.walk()))
    fields["attachments"] = list(map(_decoded, names))
    return {name: value for name, value in fields.items() if value} | {"text": text}


def iso_date(text: str) -> str | None:
    """A date as mail and RSS write it, in ISO 8601. None if it is no such date."""
    from email.utils import parsedate_to_datetime

    try:
        return parsedate_to_datetime(text).isoformat()
    except (ValueError, OverflowError):
        return None


def _header(message: "Message", name: str) -> str:
    values = (value for key, value in message.raw_items() if key.lower() == name)
    return ", ".join(map(_decoded, values))


def _decoded(value: str) -> str:
    """Headers hold encoded words and, against the rules, raw bytes."""
    from email.policy import default

    text = " ".join(files.decode(value.encode("utf-8", "surrogateescape")).split())
    # Every header is parsed as a subject, since the parser of addresses drops malformed ones.
    return str(default.header_factory("subject", text)) if "=?" in text else text


def _body(part: "Message") -> str:
    if part.is_multipart():
        parts: Any = part.get_payload()
        if part.get_content_subtype() == "alternative":
            # Each alternative has the same text, and the plainest comes first.
            return next(filter(None, map(_body, parts)), "")
        return "\n\n".join(filter(None, map(_body, parts)))
    # A multipart whose boundary is missing has been left whole.
    is_text = part.get_content_maintype() in ("text", "multipart")
    data = part.get_payload(decode=True)
    if not (is_text and isinstance(data, bytes)) or part.get_content_disposition() == "attachment":
        return ""
    # Mailers write `us-ascii` when they know no better, so that label states nothing.
    text = files.decode(data, part.get_content_charset("").replace("us-ascii", ""))
    return web_page.visible_text(text) if part.get_content_subtype() == "html" else text.strip()
