"""JSON Lines, as in BEIR, and JSON files that list records."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, count, islice, repeat
from pathlib import Path
from typing import Any

import orjson

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, json_exports, json_text, settings
from tui_ir.reading.formats.record import TEXT_NAMES, Record, conventional, new_record
from tui_ir.reading.formats.source_file import SourceFile

_LINES_SUFFIXES = (".jsonl", ".ndjson")
# `mongoexport --pretty` and `jq` write indented objects one after another, with no commas.
_BETWEEN_OBJECTS = re.compile(r"\n(?<=\n\}\n)(?=\{)")


def recognises(path: Path, head: str) -> bool:
    if files.suffix(path) in (*_LINES_SUFFIXES, ".json"):
        return True
    return bool(re.match(r'\s*\{\s*"[^\n]*\}\s*(\n\s*\{|$)', head))


def documents(file: SourceFile) -> Iterable[Record]:
    if files.suffix(file.path) in _LINES_SUFFIXES:
        return records(file.path)
    return settings.unless_settings(file, records(file.path))


def records(path: Path) -> Iterator[Record]:
    found = _of_lines(path) if _is_a_record_a_line(path) else _of_whole_file(path)
    first = list(islice(found, 1))
    found = chain(first, found)
    return json_exports.unwrapped(first[0].fields, found, path) if first else found


def _is_a_record_a_line(path: Path) -> bool:
    if files.suffix(path) != ".json":
        return not files.head(path).lstrip().startswith("[")
    filled = (line.strip() for line in files.lines(path) if line.strip())
    first, second = next(filled, ""), next(filled, "")
    return not first or (first[0] + first[-1] == "{}" and second.startswith("{"))


def _of_whole_file(path: Path) -> Iterator[Record]:
    texts, line = _BETWEEN_OBJECTS.split(files.read_text(path)), 1
    for text in texts:
        value = _parse(text, path, line)
        if len(texts) == 1:
            yield from (_record(item, path, None) for item in _listed(value))
        else:
            yield _record(value, path, line)
        line += text.count("\n") + 1


def _of_lines(path: Path) -> Iterator[Record]:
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
    if set(map(type, values)) != {dict}:
        return None
    if {dict, list}.isdisjoint(map(type, chain.from_iterable(map(dict.values, values)))):
        return values
    may_have_mongo_types = b"$" in block and b'"$' in block  # One byte is the faster to seek.
    return None if may_have_mongo_types or json_text.any_too_deep(values) else values


def _parse(text: str, path: Path, line: int) -> object:
    value = json_text.parse(text, path, line)
    return json_exports.without_mongo_types(value) if '"$' in text else value


def _listed(value: object) -> list[Any]:
    """The records of a JSON text: its array, an envelope's one array, or its values by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if (rows := json_exports.rows_of(value)) is not None:
        return rows
    if len(value) > 1 and all(isinstance(item, dict) for item in value.values()):
        return [{"id": key} | item for key, item in value.items()]
    arrays = [
        item
        for item in value.values()
        if isinstance(item, list) and item and all(isinstance(row, dict) for row in item)
    ]
    return arrays[0] if len(arrays) == 1 and not conventional(value, TEXT_NAMES) else [value]


def _record(value: object, path: Path, line: int | None) -> Record:
    if isinstance(value, str):
        return Record(None, {"text": value}, line)
    if not isinstance(value, dict):
        raise SourceError.at(path, line, _("a record must be a JSON object or string"))
    return Record(None, value, line)
