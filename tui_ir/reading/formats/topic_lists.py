"""Topics as people keep their own: a query a line, a table, a sheet or JSON."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import columns, delimited, files, json_records, workbooks
from tui_ir.reading.formats.columns import HEADER_ROWS
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.record import QUERY_NAMES, Record, conventional

ID_FIELDS = (*columns.TOPIC_COLUMNS, "id")
QUERY_FIELDS = (*columns.QUERY_COLUMNS, "queries", "consultas", *QUERY_NAMES)

_NUMBERED = re.compile(
    r"(?P<id>(?P<letters>[A-Za-z_-]{0,8})(?P<number>\d{1,18})[\w-]*)"
    r"(?:\s*(?P<mark>[.,](?!\d)|[);|])|:|\s|$)\s*(?P<query>.*)"
)
_WHOLLY_QUOTED = re.compile(r'"[^",]*"')


def records(path: Path, head: str, keep_quotes: bool) -> Iterable[Record]:
    """With `keep_quotes`, a query in quotes after a tab is a phrase, as it is when typed."""
    if workbooks.recognises(path, head):
        return _table(_sheet_of_topics(path), path)
    if columns.is_json(head):
        return _json(path)
    numbered = enumerate(files.lines(path), 1)
    lines = {n: line for n, line in numbered if line.strip() and not columns.is_comment(line)}
    if all(re.fullmatch(r"\w*\d\t\s*", line) for line in lines.values()):
        return [Record(line.strip(), {"query": ""}, number) for number, line in lines.items()]
    delimiter = _delimiter(path, head, list(lines.values()))
    if delimiter is None:
        return _list({number: line.strip() for number, line in lines.items()}, path)
    rows = [row for row in delimited.rows(path, delimiter) if row[0] in lines]
    # A program that quotes the file's first cell quotes every cell.
    if keep_quotes and files.suffix(path) != ".csv" and not head.startswith('"'):
        rows = [(line, _with_quotes(cells, lines[line])) for line, cells in rows]
    return _table(rows, path)


def _json(path: Path) -> Iterable[Record]:
    whole = columns.json_object(path)
    is_by_id = all(isinstance(query, str) for query in whole.values())
    if whole and is_by_id and not conventional(whole, QUERY_FIELDS):
        return [Record(id, {"query": query}, None) for id, query in whole.items()]
    return json_records.records(path)


def _sheet_of_topics(path: Path) -> list[Row]:
    """The one sheet that has queries, since the others may hold notes or judgments."""
    sheets = {
        sheet.name: rows
        for sheet in workbooks.loaded_sheets(path)
        if (rows := list(workbooks.sheet_rows(sheet)))
    }
    for wanted in (*columns.QUERY_COLUMNS, "question", "pregunta"), ID_FIELDS:
        fitting = {
            name: rows
            for name, rows in sheets.items()
            if any(conventional(cells, wanted) for _line, cells in rows[:HEADER_ROWS])
        }
        sheets = fitting or sheets
    if len(sheets) > 1:
        cause = _("the topics could be in any of the sheets {names}", names=", ".join(sheets))
        raise SourceError.at(path, None, cause)
    return next(iter(sheets.values()), [])


def _delimiter(path: Path, head: str, lines: list[str]) -> str | None:
    """None for a list. A table has a header, or tabs, or is a CSV with rows of one width."""
    delimiter, width = delimited.separator(head)
    top = [line.split(delimiter) for line in lines[:HEADER_ROWS]]
    is_csv = files.suffix(path) == ".csv"
    # Below the first line of a list, a word such as `title` names a column only by chance.
    if any(len(cells) > 1 and _is_header(cells) for cells in (top if is_csv else top[:1])):
        return delimiter
    if any("\t" in line.strip() for line in lines):
        return "\t"
    if not is_csv and not all(re.match(r"\d+[,;][^\s\d]", s) for s in lines):
        return None
    if width == 1 or _is_header(top[0]):
        # In a single column, commas separate nothing.
        return "\t"
    widths = {len(cells) for _line, cells in delimited.rows(path, delimiter)}
    return delimiter if len(widths) == 1 else None


def _with_quotes(cells: list[str], line: str) -> list[str]:
    """Spreadsheets quote a cell only for its commas or quotes, so other quotes were typed."""
    typed = set(filter(_WHOLLY_QUOTED.fullmatch, map(str.strip, line.split("\t")[1:])))
    return [f'"{cell}"' if cell and f'"{cell}"' in typed else cell for cell in cells]


def _is_header(cells: list[str]) -> bool:
    """Whether the row names a column of queries, or one of ids beside another."""
    if any(re.search(r"\d$", cell) for cell in cells[:1]):
        return False
    has_ids = sum(map(bool, cells)) > 1 and conventional(cells, ID_FIELDS)
    return bool(has_ids or conventional(cells, QUERY_FIELDS))


def _table(rows: list[Row], path: Path) -> Iterator[Record]:
    for _line, cells in rows:
        while not cells[-1]:
            cells.pop()
    width = max((len(cells) for _line, cells in rows), default=0)
    headers = [n for n, (_line, cells) in enumerate(rows[:HEADER_ROWS]) if _is_header(cells)]
    # Titles are narrower than the table, so a row under rows as wide as itself is data.
    headers = [n for n in headers if all(len(row) < len(rows[n][1]) for _line, row in rows[:n])]
    start = next((n for n in headers if len(rows[n][1]) > 1 or (n, width) == (0, 1)), None)
    if start is not None:
        names, rows = rows[start][1], rows[start + 1 :]
    elif width <= 1:
        names = ["query"]
    elif width > 2 or all(cells[-1].isdigit() and not cells[0].isdigit() for _line, cells in rows):
        raise SourceError.at(path, None, _("name its columns in a first row, such as: id, query"))
    else:
        names = ["id", "query"]
    for line, cells in rows:
        columns.check_width(line, cells, len(names), path)
        if cells != names:
            padded = [*cells, *[""] * len(names)]
            yield Record(None, {n: cell for n, cell in zip(names, padded, strict=False) if n}, line)


def _list(lines: dict[int, str], path: Path) -> Iterable[Record]:
    """A query a line, after its id if every line has one."""
    first, text = next(iter(lines.items()), (0, ""))
    names = text.split()
    wanted = (ID_FIELDS, QUERY_FIELDS)[-len(names) :]
    has_header = len(names) == len(wanted) and all(
        conventional([name], known) for name, known in zip(names, wanted, strict=True)
    )
    if has_header:
        del lines[first]
    if has_header and len(names) == 2:
        return _table(
            [(first, names), *((n, line.split(None, 1)) for n, line in lines.items())], path
        )
    found = {
        number: match for number, line in lines.items() if (match := _NUMBERED.fullmatch(line))
    }
    if has_header or len(found) < len(lines) or not _are_ids(found, path):
        return [Record(None, {"query": line}, number) for number, line in lines.items()]
    return [Record(match["id"], {"query": match["query"]}, n) for n, match in found.items()]


def _are_ids(lines: dict[int, re.Match[str]], path: Path) -> bool:
    """Numbers that begin the lines are ids if a mark follows each, or if they count the lines."""
    matches = list(lines.values())
    if not any(match["query"] for match in matches):
        return False
    numbers = [int(match["number"]) for match in matches]
    is_series = len({match["letters"] for match in matches}) == 1
    if all(match["mark"] for match in matches) or (is_series and min(numbers) <= 1):
        return True
    if not is_series or len(matches) == 1:
        return False
    # Years and models, such as ps4 and ps5, also run on, so those settle nothing.
    runs_on = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if (runs_on and 10 < numbers[0] < 1000) or all(m["number"][0] == "0" for m in matches):
        return True
    cause = _(
        "“{text}” could be an id or a word of the query; "
        "put a tab after each id, or begin the file with the line “query”",
        text=matches[0]["id"],
    )
    raise SourceError.at(path, next(iter(lines)), cause)
