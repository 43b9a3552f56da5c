"""Reads what a student's program wrote: for each topic or term, documents with their numbers."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.counts import NORM, SCORE
from tui_ir.reading.formats import columns, files, workbooks
from tui_ir.reading.formats.record import as_id, plain_name
from tui_ir.reading.formats.runs import load_run
from tui_ir.reading.formats.spreadsheet import restore

Lists = dict[str, dict[str, float | None]]
"""By topic or term, each document's number, or None where a document is only listed."""
_Entry = tuple[int | None, str, str, str]
"""A line, a topic or term, a document, and its number as written."""

NO_TOPIC = ""
"""The name of a ranking that does not say which topic it answers."""

_MAX_BYTES = 256 << 20
_MAX_PRINTED_BYTES = 4 << 20
"""Python's parser needs some hundreds of times a text's size in memory."""
_CORNERS = ("", "term", "terms", "word", "termino", "palabra", "doc", "document", "documento", "id")
_MARGINS = ("df", "idf", "cf", "total")
_ZEROS = ("-", "–", "—", "·")
# A name, perhaps with its df, and then a colon or an arrow.
_LIST = re.compile(
    r"""[\s{'"]*(?:(?i:query|topic|consulta|tema) )?([^\s,;:'"(\[]+)['"]?"""
    r"(?:[\s,(\[]+(?:df\s*[=:]?\s*)?\d+[)\]]?)?\s*(?::|→|-+>|=>)(.*)"
)
_HEADING = re.compile(r"\W*(?:query|topic|consulta|tema) +#?(\w*\d)\b", re.IGNORECASE)
_BARE_LIST = re.compile(r"\s*([^\s,;]+)[\s,;](.*)")
_ID, _NUMBER = r"""['"]?([\w./%-]*\w)['"]?""", r"(-?\d+(?:\.\d+)?(?:e-?\d+)?)"
# `(3, 2)`, `3:2`, `3×2`, `3(2)`, `3: [1, 7]` with positions, or a bare `3`.
_POSTING = re.compile(
    rf"\({_ID},\s*{_NUMBER}\)|{_ID}(?:\s*[:×=]\s*{_NUMBER}|\({_NUMBER}\)|:\s*[\[<⟨](.*?)[\]>⟩])?"
)


class ProgramOutput(NamedTuple):
    """A file's content, before it is known whether its names are topics or terms."""

    lists: Lists
    is_table: bool


def read_output(path: Path) -> ProgramOutput:
    head = files.head(path)
    is_sheet = workbooks.recognises(path, head)
    if not is_sheet and files.is_binary(head):
        raise SourceError.at(path, None, _("it is neither text nor a spreadsheet"))
    if not is_sheet and (whole := _as_data(path, head)):
        inner = whole.get("weights")
        nested = inner if isinstance(inner, dict) and "model" in whole else whole
        is_table = all(isinstance(row, dict) for row in nested.values())
        return ProgramOutput(_collected(_json_entries(nested.items(), path), path), is_table)
    lines = [line for line in head.split("\n")[:50] if line.strip()]
    if 0 < 2 * sum(bool(_HEADING.match(line)) for line in lines) < len(lines) and not is_sheet:
        return ProgramOutput(
            _collected(_table_entries([*_rows_under_headings(path)], path), path), True
        )
    are_lists = sum(bool(_LIST.match(line)) for line in lines) * 2 > len(lines)
    # Without a colon or an arrow, lists are told from a table by their many lengths.
    are_ragged = len({len(re.split(r"[\s,;]+", line.strip(" ,;\t"))) for line in lines[3:]}) > 3
    are_ragged = are_ragged and not re.search(r"[,;\t]{2}| Q0 ", head)
    if (are_lists or are_ragged) and not is_sheet and not columns.is_json(head):
        entries = _list_entries(path, _LIST if are_lists else _BARE_LIST)
        return ProgramOutput(_collected(entries, path), False)
    is_wide = any(len(cells) > 2 for _line, cells in islice(columns.all_rows(path), 50))
    if is_wide and (columns.table(path)[0] or " Q0 " in " ".join(head.split())):
        run = load_run(path, path.name)
        scored = {
            t: dict(zip(ids, run.scores[t].tolist(), strict=True)) for t, ids in run.results.items()
        }
        return ProgramOutput(scored, True)
    rows = _below_titles(list(columns.uncommented(columns.all_rows(path))))
    return ProgramOutput(_collected(_table_entries(rows, path), path), True)


def _as_data(path: Path, head: str) -> dict[str, object] | None:
    """A JSON object, or a dict or a list of pairs as Python prints them."""
    if columns.is_json(head) and (whole := columns.json_object(path)):
        return whole
    if not re.match(r"\s*(\{|\[\s*[(\[])", head):
        return None
    try:
        printed = ast.literal_eval(files.read_text(path, _MAX_PRINTED_BYTES).strip())
    except (SourceError, SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    if isinstance(printed, dict):
        return {as_id(name): row for name, row in printed.items()}
    is_ranking = isinstance(printed, list) and all(
        isinstance(hit, list | tuple) and len(hit) == 2 for hit in printed
    )
    return {NO_TOPIC: printed} if is_ranking else None


def _below_titles(rows: list[columns.Cells]) -> list[columns.Cells]:
    """A table starts at its corner, or at the first row that is about as wide as most."""
    usual = mode([len(cells) for _line, cells in rows[:50]] or [0])
    for n, (_line, cells) in enumerate(rows[: columns.HEADER_ROWS]):
        is_wide = len(cells) in (usual, usual - 1) or plain_name(cells[0]) in _CORNERS
        is_wide = is_wide or any(map(_is_number, cells[:1]))
        if len(cells) > 1 and is_wide:
            return rows[n:]
    return rows


def _rows_under_headings(path: Path) -> Iterator[columns.Cells]:
    """A printed report: `Query 1`, and under it lines such as `1. Doc 51 (score: 21.6)`."""
    topic = None
    for line, text in enumerate(files.read_text(path, _MAX_BYTES).split("\n"), 1):
        if heading := _HEADING.match(text):
            topic = heading[1]
        elif topic and (cells := re.findall(r"-?[\w./-]*\d[\w./-]*(?<!\.)", text)):
            yield line, [topic, *cells]


def _collected(entries: Iterable[_Entry], path: Path) -> Lists:
    lists: Lists = {}
    for line, name, id, text in entries:
        value = 0.0 if text in _ZEROS else columns.number(text)
        if text and value is None:
            raise SourceError.at(path, line, _("“{text}” is not a number", text=text[:40]))
        if id in lists.setdefault(name, {}):
            both = f"{name} {id}"
            raise SourceError.at(path, line, _("“{name}” is given twice", name=both))
        lists[name][id] = value
    if not lists:
        raise SourceError.at(path, None, _("it holds no results"))
    return lists


def _json_entries(rows: Iterable[tuple[str, object]], path: Path) -> Iterator[_Entry]:
    """Each row is `{id: number}`, `{id: positions}`, `[id]` or `[[id, number]]`."""
    for name, row in rows:
        if not isinstance(row, dict | list | set):
            raise unknown_shape(path, None)
        for item in row.items() if isinstance(row, dict) else row:
            parts = list(item.values()) if isinstance(item, dict) else item
            id, value = (
                (*parts, None, None)[:2] if isinstance(parts, list | tuple) else (parts, None)
            )
            yield None, name, as_id(id), as_id(len(value) if isinstance(value, list) else value)


def _list_entries(path: Path, form: re.Pattern[str]) -> Iterator[_Entry]:
    has_begun = False
    for line, text in enumerate(files.read_text(path, _MAX_BYTES).split("\n"), 1):
        if found := form.match(text):
            has_begun = True
            for parts in _POSTING.findall(re.sub(r"-+>", " ", found[2])):
                paired, value, id, after, bracketed, positions = parts
                count = str(len(re.findall(r"\d+", positions))) if positions else ""
                yield line, found[1], paired or id, value or after or bracketed or count
        elif has_begun and re.search(r"\w", text) and not columns.is_comment(text):
            raise SourceError.at(path, line, _("write a posting list as “sun: 3 17 4000”"))


def _table_entries(rows: list[columns.Cells], path: Path) -> Iterator[_Entry]:
    """A matrix either way round, or a row for each document of each topic or term."""
    used = {n for _line, cells in rows for n, cell in enumerate(cells) if cell}
    rows = [(line, [restore(c) for n, c in enumerate(cells) if n in used]) for line, cells in rows]
    if not rows:
        return
    top, body = rows[0][1], rows[1:]
    if body and len(body[0][1]) == len(top) + 1 and not _is_long([c for _n, c in body], top):
        # pandas prints no corner.
        top = ["", *top]
    has_header = plain_name(top[0]) in _CORNERS or not _is_number(top[-1])
    if has_header and body and not _is_long([cells for _line, cells in body], top):
        for line, cells in body:
            columns.check_width(line, cells, len(top), path)
            for id, text in zip(top[1:], cells[1:], strict=False):
                if (
                    id
                    and cells[0] not in (NORM, SCORE, "Total", "TOTAL")
                    and plain_name(id) not in _MARGINS
                ):
                    yield line, cells[0], id, text or "0"
        return
    rows = body if not any(re.search(r"\d", cell) for cell in top) else rows
    rank = _rank_column([cells for _line, cells in rows])
    for line, cells in rows:
        kept = [cell for n, cell in enumerate(cells) if n != rank and cell != "Q0"]
        if len(cells) != len(rows[0][1]) or len(kept) < 2 or not all(kept[:3]):
            raise unknown_shape(path, line)
        yield line, kept[0], kept[1], kept[2] if len(kept) > 2 else ""


def _is_number(text: str) -> bool:
    return columns.number(text) is not None


def _is_long(body: list[list[str]], top: list[str]) -> bool:
    """Whether a row holds one number. A matrix names each row once, and has only numbers."""
    is_named = plain_name(top[1]) in (*_CORNERS, *columns.DOCUMENT_COLUMNS) if top[1:] else True
    is_named |= len(top) == 2 and plain_name(top[0]) in columns.DOCUMENT_COLUMNS
    return len(top) <= 6 and (is_named or len({cells[0] for cells in body}) < len(body))


def _rank_column(rows: list[list[str]]) -> int | None:
    """The column, if any, that counts each topic's rows from 0 or 1."""
    first = [cells for cells in rows[:50] if cells[0] == rows[0][0]]
    for n in reversed(range(1, len(rows[0]) if rows and len(rows[0]) > 2 else 0)):
        steps = {(columns.number("".join(c[n : n + 1])) or 0) - at for at, c in enumerate(first)}
        if steps in ({0}, {1}) and rows[0][n].isdecimal() and (n > 1 or len(rows[0]) > 3):
            return n
    return None


def unknown_shape(path: Path, line: int | None) -> SourceError:
    return SourceError.at(path, line, _("this is no run, table of weights or posting list"))
