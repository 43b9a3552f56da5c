"""Reads what a student's program wrote: for each topic or term, documents with their numbers."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.counts import NORM, SCORE
from tui_ir.reading.formats import columns, files, workbooks
from tui_ir.reading.formats.record import as_id, plain_name
from tui_ir.reading.formats.runs import Run, load_run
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
# A name, perhaps with its df, and then a colon, an arrow or a list in brackets.
_LIST = re.compile(
    r"""[\s{'"]*(?:(?i:query|topic|consulta|tema) )?([^\s,;:'"(\[]+)['"]?"""
    r"(?:[\s,(\[]+(?:df\s*[=:]?\s*)?\d+[)\]]?)?\s*(?::|→|-+>|=>|(?<=\s)(?=\[))(.*)"
)
_OPENING = r"(?m)^[ \t]*(\{|\[\s*[(\[])"
_HEADING = re.compile(r"\W*(?:query|topic|consulta|tema) +#?([\w-]*\d\w*)", re.IGNORECASE)
# A row as a tuple, `('1', 'd3', 0.5)`, or with labels, `Query: 1, Document: d3, Score: 0.5`.
_PRINTED_ROW = re.compile(r"\(.*,.*\)\s*$|(?i:query|topic|consulta|tema) ?[:=].*[:=]")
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
    skipped: list[int]
    """The lines that are not shaped like the rest, as a program's messages are not."""
    first_rank: int | None = None
    """The number of the first rank, if the file numbers them."""


def read_output(path: Path) -> ProgramOutput:
    head, skipped = files.head(path), list[int]()
    is_sheet = workbooks.recognises(path, head)
    if not is_sheet and files.is_binary(head):
        raise SourceError.at(path, None, _("it is neither text nor a spreadsheet"))
    if not is_sheet and (whole := _as_data(path, head, skipped)):
        inner = whole.get("weights")
        nested = inner if isinstance(inner, dict) and "model" in whole else whole
        is_table = all(isinstance(row, dict) for row in nested.values())
        lists = _collected(_json_entries(nested.items(), path), path)
        return ProgramOutput(lists, is_table, skipped)
    lines = [line for line in head.split("\n")[:50] if line.strip()]
    if 0 < 2 * sum(bool(_HEADING.match(line)) for line in lines) < len(lines) and not is_sheet:
        return _of_rows(_rows_under_headings(path), path)
    if 2 * sum(bool(_PRINTED_ROW.match(line)) for line in lines) > len(lines) and not is_sheet:
        return _of_rows(_printed_rows(path), path)
    are_lists = sum(bool(_LIST.match(line)) for line in lines) * 2 > len(lines)
    # Without a colon or an arrow, lists are told from a table by their many lengths.
    widths = Counter(len(re.split(r"[\s,;]+", line.strip(" ,;\t"))) for line in lines[3:])
    are_ragged = len(widths) > 3 and 4 * max(widths.values()) < 3 * widths.total()
    are_ragged = are_ragged and not re.search(r"[,;\t]{2}| Q0 ", head)
    if (are_lists or are_ragged) and not is_sheet and not columns.is_json(head):
        entries = _list_entries(path, _LIST if are_lists else _BARE_LIST, skipped)
        return ProgramOutput(_collected(entries, path), False, skipped)
    top = [cells for _line, cells in islice(columns.all_rows(path), 50)]
    is_wide = any(len(cells) > 2 for cells in top)
    if is_wide and (columns.table(path)[0] or " Q0 " in " ".join(head.split())):
        # The reader of runs refuses a line that is no result, and the reader of rows skips it.
        with suppress(SourceError):
            return _of_run(load_run(path, path.name, as_written=True), top)
    return _of_rows(list(columns.uncommented(columns.all_rows(path))), path)


def _of_run(run: Run, top: list[list[str]]) -> ProgramOutput:
    scored = {
        t: dict(zip(ids, run.scores[t].tolist(), strict=True)) for t, ids in run.results.items()
    }
    return ProgramOutput(scored, True, [], _first_rank(top))


def _first_rank(top: list[list[str]]) -> int | None:
    rows = [cells for cells in top if any(map(_is_number, cells))]
    rank = _rank_column(rows) if len(rows) > 1 and rows[0][0] == rows[1][0] else None
    return None if rank is None else int(rows[0][rank])


def _of_rows(rows: list[columns.Cells], path: Path) -> ProgramOutput:
    kept = _without_strays(rows)
    lines = {line for line, _cells in kept}
    skipped = [
        line for line, cells in rows if line and line not in lines and not columns.Header.of(cells)
    ]
    kept = _below_titles(kept)
    lists = _collected(_table_entries(kept, path), path)
    return ProgramOutput(lists, True, skipped, _first_rank([cells for _line, cells in kept[:50]]))


def _without_strays(rows: list[columns.Cells]) -> list[columns.Cells]:
    """In a table with a row for each result, the rows that have their numbers where most do."""

    def shape(cells: list[str]) -> tuple[int, bool]:
        return len(cells), _is_number("".join(cells[-1:]))

    shapes = [shape([cell for cell in cells if cell]) for _line, cells in rows]
    usual = mode(shapes or [(0, False)])
    like = [row for row, own in zip(rows, shapes, strict=True) if own == usual]
    # A matrix has a header and empty cells, and names each row once.
    is_long = 2 <= usual[0] <= 6 and len({cells[0] for _line, cells in like}) < len(like)
    return like if is_long and 2 * len(like) > len(rows) else rows


def _as_data(path: Path, head: str, skipped: list[int]) -> dict[str, object] | None:
    """A JSON object, or a dict or a list of pairs as Python prints them, among any messages."""
    if columns.is_json(head) and (whole := columns.json_object(path)):
        return whole
    if not re.search(_OPENING, head):
        return None
    try:
        text = files.read_text(path, _MAX_PRINTED_BYTES)
        start = next(re.finditer(_OPENING, text)).start()
        stop = max(found.end() for found in re.finditer(r"(?m)[}\]]\s*$", text))
        printed = ast.literal_eval(text[start:stop].strip())
    except (SourceError, SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    around = text[:start] + "\n" * text.count("\n", start, stop) + text[stop:]
    is_ranking = isinstance(printed, list) and all(
        isinstance(hit, list | tuple) and len(hit) == 2 for hit in printed
    )
    if not (is_ranking or isinstance(printed, dict)):
        return None
    skipped += [n for n, line in enumerate(around.split("\n"), 1) if line.strip()]
    return {NO_TOPIC: printed} if is_ranking else {as_id(k): row for k, row in printed.items()}


def _below_titles(rows: list[columns.Cells]) -> list[columns.Cells]:
    """A table starts at its corner, or at the first row that is about as wide as most."""
    usual = mode([len(cells) for _line, cells in rows[:50]] or [0])
    for n, (_line, cells) in enumerate(rows[: columns.HEADER_ROWS]):
        is_wide = len(cells) in (usual, usual - 1) or plain_name(cells[0]) in _CORNERS
        is_wide = is_wide or any(map(_is_number, cells[:1]))
        if len(cells) > 1 and is_wide:
            return rows[n:]
    return rows


def _rows_under_headings(path: Path) -> list[columns.Cells]:
    """A printed report: `Query 1`, and under it lines such as `1. Doc 51 (score: 21.6)`."""
    topic, rows = None, []
    for line, text in enumerate(files.read_text(path, _MAX_BYTES).split("\n"), 1):
        if heading := _HEADING.match(text):
            topic = heading[1]
        elif topic and (cells := re.findall(r"-?[\w./-]*\d[\w./-]*(?<!\.)", text)):
            rows.append((line, [topic, *cells]))
    # The heading may only announce rows that name their topic themselves.
    is_repeated = 10 * sum(cells[0] == cells[1] for _line, cells in rows) > 9 * len(rows) > 9
    return [(line, cells[is_repeated:]) for line, cells in rows]


def _printed_rows(path: Path) -> list[columns.Cells]:
    """Each line's cells, without the labels, quotes and brackets around them."""
    bare = re.sub(r"\w+ ?[:=]", " ", files.read_text(path, _MAX_BYTES)).split("\n")
    rows = (re.findall(r"-?\w(?:[\w./%-]|,(?=\d))*", text) for text in bare)
    return [(line, cells) for line, cells in enumerate(rows, 1) if cells]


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


def _list_entries(path: Path, form: re.Pattern[str], skipped: list[int]) -> Iterator[_Entry]:
    for line, text in enumerate(files.read_text(path, _MAX_BYTES).split("\n"), 1):
        if found := form.match(text):
            for parts in _POSTING.findall(re.sub(r"-+>", " ", found[2])):
                paired, value, id, after, bracketed, positions = parts
                count = str(len(re.findall(r"\d+", positions))) if positions else ""
                yield line, found[1], paired or id, value or after or bracketed or count
        elif re.search(r"\w", text) and not columns.is_comment(text):
            skipped.append(line)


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
