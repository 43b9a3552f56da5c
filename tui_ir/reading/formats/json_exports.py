"""The JSON that other tools write: Elasticsearch and OpenSearch, Solr, MongoDB and pandas."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats.record import (
    ID_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    Record,
    as_id,
    conventional,
)

Object = dict[str, Any]

_BULK_ACTIONS = ("index", "create", "update", "delete")
_SOLR_INTERNALS = ("_version_", "_root_")
_MOST_COLUMNS = 50
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def rows_of(value: Object) -> list[Any] | None:
    """The records of a saved response or of a data frame. None if the object is neither."""
    rows = _response_rows(value)
    return _frame_rows(value) if rows is None else rows


def unwrapped(first: Object, records: Iterator[Record], path: Path) -> Iterator[Record]:
    """The documents that records stand for, if the first is an action, a response or a hit."""
    if _bulk_action(first):
        return _after_bulk_actions(records, path)
    if _response_rows(first) is None and _source_of(first) is first:
        return records
    return chain.from_iterable(map(_hits, records))


def _hits(record: Record) -> list[Record]:
    """The one hit that a line of a dump is, or the many of a response."""
    rows = _response_rows(record.fields)
    rows = [record.fields] if rows is None else rows
    return [record._replace(fields=_source_of(row)) for row in rows]


def _response_rows(value: Object) -> list[Object] | None:
    """Elasticsearch lists its hits under `hits.hits`, and Solr under `response.docs`."""
    match value:
        case {"hits": {"hits": list(rows)}} | {"response": {"docs": list(rows)}}:
            return [
                {name: item for name, item in row.items() if name not in _SOLR_INTERNALS}
                for row in rows
                if isinstance(row, dict)
            ]
    return None


def _source_of(hit: Object) -> Object:
    """An Elasticsearch hit's id and own fields. Any other record is returned as it is."""
    match hit:
        case {"_source": dict(source)} | {"_index": _, "fields": dict(source)}:
            return {"_id": hit["_id"]} | source if "_id" in hit else source
    return hit


def _bulk_action(line: Object) -> tuple[str, Object] | None:
    match list(line.items()):
        case [(action, dict(target))] if action in _BULK_ACTIONS:
            return action, target
    return None


def _after_bulk_actions(lines: Iterator[Record], path: Path) -> Iterator[Record]:
    """The documents that an empty index would hold once it had been sent these lines."""
    held: dict[tuple[str, str | int], Record] = {}
    for number, (_id, line_fields, line) in enumerate(lines):
        if not (found := _bulk_action(line_fields)):
            cause = _("a bulk file needs an action here: index, create, update or delete")
            raise SourceError.at(path, line, cause)
        action, target = found
        id = as_id(target.get("_id"))
        key = (str(target.get("_index", "")), id or number)
        if action == "delete":
            held.pop(key, None)
            continue
        if (below := next(lines, None)) is None:
            raise SourceError.at(path, line, _("this action has no record under it"))
        fields = below.fields
        if action == "update":
            changes = fields["doc"] if isinstance(fields.get("doc"), dict) else {}
            fields = held[key].fields | changes if key in held else changes
        if fields and not (action == "create" and key in held):
            held[key] = below._replace(fields={"_id": id} | fields if id else fields)
    yield from held.values()


def _frame_rows(frame: Object) -> list[Object] | None:
    """pandas writes a frame column by column or, with `orient="split"`, as a grid."""
    match frame:
        case {"columns": list(names), "data": [list(), *_] as grid} if _is_grid(grid, len(names)):
            return [dict(zip(map(str, names), cells, strict=True)) for cells in grid]
    if not _is_by_column(frame):
        return None
    rows: dict[str, Object] = {}
    for name, column in frame.items():
        for label, cell in column.items():
            rows.setdefault(label, {})[name] = cell
    if conventional(frame, ID_NAMES):
        return list(rows.values())
    return [{"id": label} | row for label, row in rows.items()]


def _is_grid(rows: list[Any], width: int) -> bool:
    return all(isinstance(cells, list) and len(cells) == width for cells in rows)


def _is_by_column(frame: Object) -> bool:
    """Whether the inner keys label rows: they are numbers, or only the outer ones name fields."""
    if not frame or not all(isinstance(column, dict) for column in frame.values()):
        return False
    labels = next(iter(frame.values())).keys()
    if labels and all(map(str.isdigit, labels)):
        return all(not labels.isdisjoint(column) for column in frame.values())
    # Among many records by id, such as a dictionary's, one may well have the id `title`.
    names = (*ID_NAMES, *TITLE_NAMES, *TEXT_NAMES)
    is_named = 1 < len(frame) <= _MOST_COLUMNS and conventional(frame, names)
    cells = chain.from_iterable(map(dict.values, frame.values()))
    return bool(is_named) and not conventional(labels, names) and dict not in map(type, cells)


def without_mongo_types(value: Any) -> Any:
    """Plain values for MongoDB's Extended JSON, such as `{"$oid": "5f…"}` and `{"$date": 0}`."""
    if isinstance(value, list):
        return list(map(without_mongo_types, value))
    if not isinstance(value, dict):
        return value
    value = dict(zip(value, map(without_mongo_types, value.values()), strict=True))
    with suppress(ValueError, OverflowError):
        match value:
            case {"$oid": str(text)} | {"$uuid": str(text)} | {"$date": str(text)}:
                return text
            case {"$date": int(milliseconds)}:
                return (_EPOCH + timedelta(milliseconds=milliseconds)).isoformat()
            case {"$numberInt": str(text)} | {"$numberLong": str(text)} if len(text) <= 20:
                return int(text) if abs(int(text)) < 2**63 else text
            case {"$numberDouble": str(text)} | {"$numberDecimal": str(text)}:
                return float(text) if text[-1:].isdigit() else None
            case {"$binary": {"base64": str(text), "subType": "03" | "04"}}:
                return text  # These subtypes are UUIDs, which serve as ids.
            case {"$binary": _}:
                return None
    return value
