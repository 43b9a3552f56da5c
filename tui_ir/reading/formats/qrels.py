"""Relevance judgments: `topic 0 document grade`, and the shapes that others give them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns
from tui_ir.reading.formats.columns import GRADE_COLUMNS, Cells, Header
from tui_ir.reading.formats.frames import Input

Qrels = dict[str, dict[str, int]]
"""For each topic, the grade of each judged document."""

COLUMN_NAMES = (
    (*columns.TOPIC_COLUMNS, *columns.QUERY_COLUMNS),
    columns.DOCUMENT_COLUMNS,
    GRADE_COLUMNS,
)
_TOPIC_ID = re.compile(r"[A-Za-z_-]*\d+")


class QrelsFile(NamedTuple):
    """What a file of judgments holds."""

    qrels: Qrels
    queries: dict[str, str]
    """Each topic's query, if the file states them. With no ids, a query is its own id."""


def read_qrels(path: Input, notes: list[str]) -> QrelsFile:
    header, body = columns.table(path)
    rows = list(body)
    if header is None:
        judged = _unnamed_columns(rows, path, notes)
    else:
        judged = _named_columns(header, rows, path, notes)
    qrels: Qrels = {}
    grade_of: dict[str, int] = {}
    for line, topic, document, text in judged:
        if not text:
            # Nobody has rated this row yet.
            continue
        if not (topic and document):
            raise SourceError.at(path, line, _("this row lacks its topic or its document"))
        if text not in grade_of:
            grade_of[text] = whole_grade(text, path, line)
        grades = qrels.setdefault(topic, {})
        if document in grades:
            raise SourceError.at(path, line, twice(document, topic))
        grades[document] = grade_of[text]
    if not qrels:
        raise SourceError.at(path, None, _("it holds no judgments"))
    if columns.have_points(chain.from_iterable(qrels.values())):
        qrels = {topic: columns.without_points(grades) for topic, grades in qrels.items()}
    queries = _queries(header, rows) if header else {}
    return QrelsFile(columns.without_points(qrels), columns.without_points(queries))


_Judged = Iterable[tuple[int | None, str, str, str]]
"""The line, topic, document and grade of each row."""


def _named_columns(header: Header, rows: list[Cells], path: Input, notes: list[str]) -> _Judged:
    topic, document, grade = header.topic, header.document, header.column(GRADE_COLUMNS)
    if len(header.names) == 2:
        notes.append(_no_grades(path))
        return ((line, cells[topic], cells[document], "1") for line, cells in rows)
    if grade is None:
        # An unknown name will do where TREC has the grade: last, and right after the document.
        if not topic < document == len(header.names) - 2:
            raise SourceError.at(path, None, _("no column holds the grades; name one “grade”"))
        grade = document + 1
    return ((line, cells[topic], cells[document], cells[grade]) for line, cells in rows)


def _unnamed_columns(rows: list[Cells], path: Input, notes: list[str]) -> _Judged:
    width = len(rows[0][1]) if rows else 0
    for line, cells in rows:
        if len(cells) != width or width not in (2, 3, 4):
            cause = _("expected “topic 0 document grade”, not “{row}”", row=" ".join(cells)[:60])
            raise SourceError.at(path, line, cause)
    if width == 2 or (width == 4 and _is_padded_with_zeros(rows)):
        notes.append(_no_grades(path))
        return ((line, cells[0], cells[1], "1") for line, cells in rows)
    return ((line, cells[0], cells[-2], cells[-1]) for line, cells in rows)


def _is_padded_with_zeros(rows: list[Cells]) -> bool:
    """CACM and CISI list what is relevant as `topic document 0 0`."""
    zeros = all(columns.number(row[2]) == 0 == columns.number(row[3]) for _line, row in rows)
    return zeros and any(cells[1] not in ("0", "Q0") for _line, cells in rows)


def _no_grades(path: Input) -> str:
    return _("{name} gives no grades, so every row counts as relevant", name=path.name)


def _queries(header: Header, rows: list[Cells]) -> dict[str, str]:
    if (column := header.column(columns.QUERY_COLUMNS)) is None:
        return {}
    queries = {row[header.topic]: row[column] for _line, row in rows if row[column]}
    # A column called `query` may hold nothing but ids, such as 1 or q1.
    return {} if all(map(_TOPIC_ID.fullmatch, queries.values())) else queries


def whole_grade(text: str, path: Input, line: int | None) -> int:
    grade = columns.number(text)
    if grade is None or grade % 1 or abs(grade) > 1000:
        raise SourceError.at(path, line, _("“{text}” is no whole-number grade", text=text))
    return int(grade)


def twice(document: str, topic: str) -> str:
    return _("document “{id}” appears twice in topic {topic}", id=document, topic=topic)


def qrels_over(text: str, qrels: Qrels) -> str:
    """The file of `qrels`, with the comments and the order of an earlier file's `text`."""

    def pair(line: str) -> tuple[str, ...]:
        return tuple(line.split()[::2])

    new = {pair(line): line for line in qrels_lines(qrels)}
    old = text.splitlines()
    kept = [line if line.strip()[:1] in "#" else new.pop(pair(line), None) for line in old]
    return "".join(f"{line}\n" for line in (*kept, *new.values()) if line is not None)


def qrels_lines(qrels: Qrels) -> Iterator[str]:
    for topic, grades in qrels.items():
        for document, grade in grades.items():
            yield f"{columns.escape_id(topic)} 0 {columns.escape_id(document)} {grade}"
