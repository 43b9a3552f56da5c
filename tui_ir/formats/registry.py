"""Tells which format a file of records has. A new one is a module, and its name in this list."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from tui_ir.formats import json_records, smart, tables, trec
from tui_ir.formats.record import Record


class RecordFormat(Protocol):
    def recognises(self, path: Path, head: str) -> bool: ...
    def records(self, path: Path) -> Iterator[Record]: ...


RECORD_FORMATS: tuple[RecordFormat, ...] = (smart, trec, json_records, tables)


def record_format(path: Path, head: str) -> RecordFormat | None:
    return next((known for known in RECORD_FORMATS if known.recognises(path, head)), None)
