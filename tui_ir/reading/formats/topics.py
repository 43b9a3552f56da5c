"""Topics: the queries of a test collection."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, smart, tables, trec, workbooks
from tui_ir.reading.formats.record import (
    QUERY_NAMES,
    TOPIC_NAMES,
    Record,
    as_id,
    conventional,
    plain_name,
)
from tui_ir.reading.formats.registry import record_format

SYNTAX = "tui-ir"
"""In a topic's `syntax` field, which our export writes: the query is more than plain words."""

_NEED_NAMES = ("need", "necesidad", "description", "descripcion", "narrative")
_NUMBERED_LINE = re.compile(r"\s*([A-Za-z_-]{0,8}\d[\w-]*)(?:\s*[.):;,|]\s*|\s+)(\S.*)")


@dataclass(frozen=True)
class Topic:
    id: str
    query: str
    need: str = ""
    """What the searcher wants, in full: it guides the judge and is never searched."""
    typed: bool = False
    """Whether the query is in the query language. Otherwise it is plain words."""


def same_queries(topics: Iterable[Topic], known: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each of these topics, the one of the `known` ids and queries that asks the same.

    An id decides only between topics that share a query, and each known one is used once.
    """
    asking: dict[str, list[str]] = {}
    for id, query in known:
        asking.setdefault(query, []).append(id)
    found: dict[str, str] = {}
    used: set[str] = set()
    for topic in sorted(topics, key=lambda topic: topic.id not in asking.get(topic.query, ())):
        if free := [id for id in asking.get(topic.query, ()) if id not in used]:
            found[topic.id] = topic.id if topic.id in free else free[0]
            used.add(found[topic.id])
    return found


def read_topics(path: Path) -> dict[str, Topic]:
    topics: dict[str, Topic] = {}
    for position, (own_id, fields, line) in enumerate(_records(path), 1):
        query_name = conventional(fields, QUERY_NAMES)
        id_name = conventional(fields, TOPIC_NAMES)
        if query_name is None:
            if id_name and len(fields) == 2:
                query_name = next(name for name in fields if name != id_name)
            else:
                raise SourceError.at(path, line, _("this topic has no query or text"))
        topic_id = own_id or as_id(fields[id_name] if id_name else position)
        if not topic_id:
            raise SourceError.at(path, line, _("this topic has no id"))
        if topic_id in topics:
            raise SourceError.at(path, line, _("topic “{id}” appears twice", id=topic_id))
        need = fields.get(conventional(fields, _NEED_NAMES) or "", "")
        query, need = (" ".join(str(text or "").split()) for text in (fields[query_name], need))
        topics[topic_id] = Topic(topic_id, query, need, typed=fields.get("syntax") == SYNTAX)
    if not topics:
        raise SourceError.at(path, None, _("it holds no topics"))
    return topics


def _records(path: Path) -> Iterator[Record]:
    head = files.head(path)
    if trec.holds_topics(head):
        return trec.topics(path)
    known = record_format(path, head)
    if known is workbooks:
        return iter(_sheet_of_topics(path))
    if known is smart:
        return map(_asked_words, smart.records(path))
    if known is tables and not re.search("[\t;,|]", head):
        known = None
    if known:
        return known.records(path)
    return tables.records(path) if tables.looks_tabbed(head) else _lines(path)


def _sheet_of_topics(path: Path) -> list[Record]:
    """The one sheet that has queries, since the others may hold notes or judgments."""
    sheets = workbooks.sheets(path)
    for names in (QUERY_NAMES[:4], TOPIC_NAMES):
        fitting = {
            name: rows for name, rows in sheets.items() if conventional(rows[0].fields, names)
        }
        sheets = fitting or sheets
    if len(sheets) > 1:
        cause = _("the topics could be in any of the sheets {names}", names=", ".join(sheets))
        raise SourceError.at(path, None, cause)
    return next(iter(sheets.values()), [])


def _asked_words(record: Record) -> Record:
    """A SMART topic also says who asked, which is no part of the question."""
    asked = [record.fields.get(name, "") for name in ("title", "text", "author", "keywords")]
    return record._replace(fields={"query": " ".join(asked)})


def _is_header(line: str) -> bool:
    names = [plain_name(name) for name in re.findall(r"[^\s;,|]+", line)]
    return 0 < len(names) <= 2 and names[-1] in QUERY_NAMES and set(names[:-1]) <= set(TOPIC_NAMES)


def _lines(path: Path) -> Iterator[Record]:
    """A query a line, each after its id if they all have one."""
    lines = [(n, line) for n, line in enumerate(files.lines(path), 1) if line.strip()]
    lines = [(number, line) for number, line in lines if not line.startswith("#")]
    if lines and _is_header(lines[0][1]):
        # Counted as a topic, it would shift every later one away from its judgments.
        del lines[0]
    matches = [_NUMBERED_LINE.fullmatch(line) for _number, line in lines]
    for (number, line), match in zip(lines, matches, strict=True):
        if match and all(matches):
            yield Record(match[1], {"query": match[2]}, number)
        else:
            yield Record(None, {"query": line}, number)
