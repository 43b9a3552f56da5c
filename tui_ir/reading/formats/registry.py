"""Tells which format a file has. A new one is a module, and its name in one of these lists."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import (
    epub,
    files,
    json_records,
    mail,
    markdown,
    mbox,
    notebook,
    office,
    pdf,
    plain,
    sgml,
    smart,
    tables,
    trec,
    web_page,
    workbooks,
    xml_records,
)
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile


class Format(Protocol):
    """A module that knows a kind of file by its name or its start, and reads its documents."""

    def recognises(self, path: Path, head: str) -> bool: ...
    def documents(self, file: SourceFile) -> Iterable[Record]: ...


BINARY_FORMATS: tuple[Format, ...] = (pdf, office, epub, workbooks)
# The first to recognise a file reads it: a web page may be XML too, and a notebook is JSON.
TEXT_FORMATS: tuple[Format, ...] = (
    markdown, web_page, mail, notebook, smart, trec, sgml, json_records, tables, xml_records, mbox,
)  # fmt: skip
ONE_DOCUMENT_FORMATS: tuple[Format, ...] = (pdf, office, epub, markdown, web_page, notebook, plain)
"""In a folder, these read a file whole and leave no notes, so any process may do it."""
_DRAWINGS = (".svg", ".svgz", ".eps", ".ps")


def format_of(path: Path, head: str) -> Format:
    """Text that no format recognises is plain text."""
    if files.suffix(path) in _DRAWINGS:
        raise files.NoText.at(path, None, _("an image"))
    formats = (*BINARY_FORMATS, *TEXT_FORMATS)
    known = next((format for format in formats if format.recognises(path, head)), None)
    if known is None and (files.is_binary(head) or "\0" in head):
        raise files.NoText.at(path, None, _("not text"))
    if known in TEXT_FORMATS and files.is_binary(head):
        raise SourceError.at(path, None, _("not text"))
    return known or plain
