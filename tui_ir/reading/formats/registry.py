"""Tells which format a file has. A new one is a module, and its name in one of these lists."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from tui_ir.reading.formats import (
    json_records,
    mail,
    markdown,
    mbox,
    pdf,
    smart,
    tables,
    trec,
    web_page,
    workbooks,
    xml_records,
)
from tui_ir.reading.formats.record import Record


class RecordFormat(Protocol):
    def recognises(self, path: Path, head: str) -> bool: ...
    def records(self, path: Path) -> Iterator[Record]: ...


class DocumentFormat(Protocol):
    def recognises(self, path: Path, head: str) -> bool: ...
    def document(self, path: Path) -> dict[str, Any]: ...


RECORD_FORMATS: tuple[RecordFormat, ...] = (
    workbooks, smart, trec, json_records, tables, xml_records, mbox,
)  # fmt: skip
DOCUMENT_FORMATS: tuple[DocumentFormat, ...] = (pdf, markdown, web_page, mail)


def record_format(path: Path, head: str) -> RecordFormat | None:
    return next((known for known in RECORD_FORMATS if known.recognises(path, head)), None)


def document_format(path: Path, head: str) -> DocumentFormat | None:
    """The format of a file that is one document. Ask this first: a page may be XML too."""
    return next((known for known in DOCUMENT_FORMATS if known.recognises(path, head)), None)
