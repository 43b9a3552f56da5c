"""Relevance judgments: `topic 0 document grade`, and the shapes that others give them."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.record import ID_NAMES, TOPIC_NAMES, conventional

Qrels = dict[str, dict[str, int]]
"""For each topic, the grade of each judged document."""

COLUMN_NAMES = (
    (*TOPIC_NAMES[:-1], "query", "consulta"),
    ("corpusid", "document", "documento", "doc", *ID_NAMES[1:], "id"),
    ("grade", "grado", "relevance", "relevancia", "rel", "label", "score", "rating", "judgment"),
)


def read_qrels(path: Path, notes: list[str]) -> Qrels:
    rows = list(columns.rows(path))
    order, rows = _without_heading(rows, path)
    if not rows:
        raise SourceError.at(path, None, _("it holds no judgments"))
    if len(order) == 2 if order else _lists_relevant_pairs(rows):
        notes.append(_("{name} gives no grades, so every row counts as relevant", name=path.name))
        rows = [(line, [*cells[:2], "1"]) for line, cells in rows]
        order = order and [*order, 2]
    width = len(rows[0][1])
    qrels: Qrels = {}
    wanted = itemgetter(*order or (0, -2, -1))
    grade_of: dict[str, int] = {}
    for line, cells in rows:
        if len(cells) <= max(order) if order else len(cells) != width or width not in (3, 4):
            cause = _("expected “topic 0 document grade”, not “{row}”", row=" ".join(cells)[:60])
            raise SourceError.at(path, line, cause)
        topic, document, text = wanted(cells)
        if not (topic and document):
            raise SourceError.at(path, line, _("this row lacks its topic or its document"))
        if text not in grade_of:
            grade_of[text] = whole_grade(text, path, line)
        grades = qrels.setdefault(topic, {})
        if document in grades:
            raise SourceError.at(path, line, twice(document, topic))
        grades[document] = grade_of[text]
    return qrels


def whole_grade(text: str, path: Path, line: int) -> int:
    grade = columns.number(text)
    if grade is None or grade % 1 or abs(grade) > 1000:
        raise SourceError.at(path, line, _("“{text}” is no whole-number grade", text=text))
    return int(grade)


def twice(document: str, topic: str) -> str:
    return _("document “{id}” appears twice in topic {topic}", id=document, topic=topic)


def _without_heading(rows: list[Row], path: Path) -> tuple[list[int] | None, list[Row]]:
    """The columns that a header names, if one does, and the rows below any title and header."""
    for start, (line, cells) in enumerate(rows[:5]):
        named = [conventional(cells, names) for names in COLUMN_NAMES]
        if all(named) or (len(cells) == 2 and all(named[:2])):
            return [cells.index(name) for name in named if name], rows[start + 1 :]
        if len(cells) == len(rows[-1][1]) == 2 and named[2]:
            raise SourceError.at(path, line, _("a column of topics or of documents is missing"))
    start = 0
    while start < min(len(rows) - 1, 5) and _is_prose(rows[start][1], rows[-1][1]):
        start += 1
    return None, rows[start:]


def _is_prose(cells: list[str], typical: list[str]) -> bool:
    numbers = [columns.number(cell) is not None for cell in cells]
    return not any(numbers) or (len(cells) != len(typical) and not any(numbers[:2]))


def _lists_relevant_pairs(rows: list[Row]) -> bool:
    """Rows of `topic document`, or of `topic document 0 0` as in CACM and CISI."""
    if all(len(cells) == 2 for _line, cells in rows):
        return True
    padded = all(
        len(cells) == 4 and columns.number(cells[2]) == 0 == columns.number(cells[3])
        for _line, cells in rows
    )
    return padded and any(cells[1] not in ("0", "Q0") for _line, cells in rows)


def qrels_lines(qrels: Qrels) -> Iterator[str]:
    for topic, grades in qrels.items():
        for document, grade in grades.items():
            yield f"{columns.escape_id(topic)} 0 {columns.escape_id(document)} {grade}"
