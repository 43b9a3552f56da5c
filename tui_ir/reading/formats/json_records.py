"""JSON Lines, as in BEIR, and JSON arrays of records."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import count, repeat
from pathlib import Path
from typing import Any

import orjson

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import TEXT_NAMES, Record, conventional, new_record


def recognises(path: Path, head: str) -> bool:
    if files.suffix(path) in (".jsonl", ".ndjson", ".json"):
        return True
    return bool(re.match(r'\s*\{\s*"[^\n]*\}\s*(\n\s*\{|$)', head))


def _is_a_record_a_line(path: Path) -> bool:
    if files.suffix(path) != ".json":
        return not files.head(path).lstrip().startswith("[")
    filled = (line.strip() for line in files.lines(path) if line.strip())
    first, second = next(filled, ""), next(filled, "")
    return not first or (first[0] + first[-1] == "{}" and second.startswith("{"))


def records(path: Path) -> Iterator[Record]:
    if not _is_a_record_a_line(path):
        for value in _listed(_parse(files.read_text(path), path, 1)):
            yield _record(value, path, None)
        return
    first = 1
    for block in files.decodable_blocks(path):
        if objects := _plain_objects(block):
            yield from map(new_record, zip(repeat(None), objects, count(first)))
            first += len(objects)
            continue
        lines = files.lines_of(files.decode(block))
        for number, line in enumerate(lines, first):
            if line.strip():
                yield _record(_parse(line, path, number), path, number)
        first += len(lines)


def _plain_objects(block: bytes) -> list[Any] | None:
    """The usual case, with no Python step a line: UTF-8, and a strict JSON object on each."""
    try:
        values = list(map(orjson.loads, BytesIO(block)))
    except orjson.JSONDecodeError:
        return None
    return values if set(map(type, values)) == {dict} else None


def _parse(text: str, path: Path, first_line: int) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        fault = error
    # Python's own writer puts out NaN and half surrogates, which only its own reader accepts.
    import json

    try:
        value = json.loads(text, parse_constant=lambda name: None)
        return orjson.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        cause = _("not valid JSON: {why}", why=fault.msg)
        raise SourceError.at(path, first_line + fault.lineno - 1, cause) from None


def _listed(value: object) -> list[object]:
    """The records of a JSON text: its array, or the one array that an envelope holds."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and value:
        if all(isinstance(item, dict) for item in value.values()) and len(value) > 1:
            return [{"id": key} | item for key, item in value.items()]
        arrays = [
            item
            for item in value.values()
            if isinstance(item, list) and item and all(isinstance(row, dict) for row in item)
        ]
        if len(arrays) == 1 and not conventional(value, TEXT_NAMES):
            return arrays[0]
    return [value]


def _record(value: object, path: Path, line: int | None) -> Record:
    if isinstance(value, str):
        return Record(None, {"text": value}, line)
    if not isinstance(value, dict):
        raise SourceError.at(path, line, _("a record must be a JSON object or string"))
    return Record(None, value, line)
