"""What qrels and runs share: rows of a topic, a document and a value, in text, JSON or a sheet."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import delimited, files, json_records, json_text, workbooks
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.frames import InMemory, Input
from tui_ir.reading.formats.record import ID_NAMES, TOPIC_NAMES, as_id, conventional

Cells = tuple[int | None, list[str]]
"""The line of a row, unless it comes from nested JSON, and its cells."""
Each = TypeVar("Each")
AnyRow = TypeVar("AnyRow", bound=Cells)

TOPIC_COLUMNS = (*(name for name in TOPIC_NAMES if name != "id"), "querynumber")
QUERY_COLUMNS = ("query", "querytext", "consulta")
# In PyTerrier's tables `docid` is an internal number, and `docno` the document's id.
DOCUMENT_COLUMNS = (
    "corpusid", "docno", "document", "documento", "doc",
    *(name for name in ID_NAMES if name != "id"), "id",
)  # fmt: skip
GRADE_COLUMNS = (
    "grade", "grado", "relevance", "relevancia", "rel", "label", "rating", "judgment", "judgement",
    "juicio", "score",
)  # fmt: skip
HEADER_ROWS = 6
"""A header is one of the first so many rows; those above it are titles."""

# A topic and two more columns, or the four columns of qrels, or the six of a run.
_TREC_ROW = re.compile(r"\s*\S+\s+(\S+|Q?\d+\s+\S+|Q0(\s+\S+){3})\s+\S+\s*")
# The start of such a row of data: a topic, perhaps `0` or `Q0`, a document and a number.
_TREC_DATA = re.compile(r"\s*[^\s,;|]+\s+(Q?\d+\s+)?\S*[^\s,;|]\s+-?\d+([.,]\d+)?(\s|$)")


class Header(NamedTuple):
    """Which columns of a table hold the topic and the document."""

    names: list[str]
    topic: int
    """The column of topic ids or, if there is none, of queries."""
    document: int

    @classmethod
    def of(cls, cells: list[str]) -> "Header | None":
        topic = conventional(cells, (*TOPIC_COLUMNS, *QUERY_COLUMNS))
        document = conventional(cells, DOCUMENT_COLUMNS)
        return cls(cells, cells.index(topic), cells.index(document)) if topic and document else None

    def column(self, wanted: Iterable[str]) -> int | None:
        name = conventional(self.names, wanted)
        return None if name is None else self.names.index(name)


def table(path: Input) -> tuple[Header | None, Iterator[Cells]]:
    """The header, if a row names the columns, and the rows below it and below any title."""
    if isinstance(path, InMemory):
        return _table_in_memory(path)
    every = all_rows(path)
    top: list[Cells] = []
    for line, cells in islice(uncommented(every), HEADER_ROWS):
        if header := Header.of(cells):
            # A query may begin with `#`, and is then no comment.
            has_queries = header.column(QUERY_COLUMNS) == 0
            return header, _under(header, every if has_queries else uncommented(every), path)
        top.append((line, cells))
    for line, cells in top:
        if len(cells) == len(top[-1][1]) == 2 and conventional(cells, GRADE_COLUMNS):
            raise SourceError.at(path, line, _("a column of topics or of documents is missing"))
    while len(top) > 1 and _is_title(top[0][1], top[-1][1]):
        del top[0]
    return None, chain(top, uncommented(every))


def _table_in_memory(given: InMemory) -> tuple[Header, Iterator[Cells]]:
    """A frame, a list of dicts, or `{topic: {id: value}}`."""
    if not isinstance(given.data, Mapping):
        rows = given.rows()
    elif all(isinstance(values, Mapping) for values in given.data.values()):
        rows = [
            {"qid": topic, "docno": id, "score": value}
            for topic, values in given.data.items()
            for id, value in values.items()
        ]
    else:
        rows = []
    are_dicts = all(isinstance(row, Mapping) for row in rows)
    names = list({name: None for row in rows for name in row}) if are_dicts else []
    if not (header := Header.of(list(map(str, names)))):
        cause = _("expected {example}, or rows with the columns qid and docno")
        raise SourceError.at(given, None, cause.format(example='{"topic": {"document": 1}}'))
    cells = ((None, [as_id(row.get(name)) for name in names]) for row in rows)
    return header, _under(header, cells, given)


def uncommented(rows: Iterable[AnyRow]) -> Iterator[AnyRow]:
    return (row for row in rows if not is_comment(row[1][0]))


def is_comment(text: str) -> bool:
    """A spreadsheet's errors, such as #N/A, begin alike, but stand in rows of data."""
    return text.startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])(\W|$)", text)


def _is_title(cells: list[str], typical: list[str]) -> bool:
    """A row of data has a number, such as its grade, or is as wide as the rows under it."""
    numbers = [number(cell) is not None for cell in cells]
    if len(cells) != len(typical):
        return not any(numbers[:2]) and cells[1:2] != ["Q0"]
    return not any(numbers) and any(number(cell) is not None for cell in typical)


def _under(header: Header, rows: Iterable[Cells], path: Input) -> Iterator[Cells]:
    """The rows of data, each as wide as the header."""
    width, query = len(header.names), header.column(QUERY_COLUMNS)
    for line, cells in rows:
        check_width(line, cells, width, path)
        if cells != header.names:
            cells += [""] * (width - len(cells))
            if query is not None:
                cells[query] = " ".join(cells[query].split())
            yield line, cells


def check_width(line: int | None, cells: list[str], width: int, path: Input) -> None:
    if any(cells[width:]):
        cause = _(
            "{found} cells, but the header has {wanted}; is a separator unquoted?",
            found=len(cells),
            wanted=width,
        )
        raise SourceError.at(path, line, cause)


def all_rows(path: Path) -> Iterator[Cells]:
    head = files.head(path)
    if workbooks.recognises(path, head):
        sheets = [list(workbooks.sheet_rows(sheet)) for sheet in workbooks.loaded_sheets(path)]
        headed = [s for s in sheets if any(Header.of(cells) for _line, cells in s[:HEADER_ROWS])]
        if len(chosen := headed or list(filter(None, sheets))) > 1:
            raise SourceError.at(path, None, _("several of its sheets could be meant; keep one"))
        return _trimmed(row for sheet in chosen for row in sheet)
    return _json_rows(path) if is_json(head) else text_rows(path)


def is_json(head: str) -> bool:
    """Whether JSON begins the file or its second line, as it does under a comment or a fence."""
    return bool(re.match(r'([^\t\n]*\n)?\s*(\{\s*["}]|\[\s*(\{|"[^"]*"\s*[,\]]))', head))


def json_object(path: Path) -> dict[str, object]:
    """The one object that the file holds; empty for an array or for JSON Lines."""
    with suppress(SourceError):
        if isinstance(whole := json_text.load(path), dict):
            return whole
    return {}


def _json_rows(path: Path) -> Iterator[Cells]:
    whole, topic_name = json_object(path), "qid"
    queries = whole.get("queries")
    if isinstance(queries, list) and all(isinstance(q, dict) and "ratings" in q for q in queries):
        # Quepid's export lists each query with its ratings.
        whole, topic_name = {as_id(q.get("query")): q["ratings"] for q in queries}, "query"
    nested = {topic: values for topic, values in whole.items() if isinstance(values, dict)}
    if nested and len(nested) == len(whole) and not Header.of(list(whole)):
        yield None, [topic_name, "docno", "score"]
        for topic, values in nested.items():
            yield from ((None, [topic, id, as_id(value)]) for id, value in values.items())
        return
    records = list(json_records.records(path))
    names = list({name: None for record in records for name in record.fields})
    if not Header.of(names):
        cause = _("expected JSON such as {example}", example='{"topic": {"document": 1}}')
        raise SourceError.at(path, None, cause)
    yield None, names
    for record in records:
        yield record.line, [as_id(record.fields.get(name)) for name in names]


def delimiter_of(head: str) -> str | None:
    """What a spreadsheet saved the columns with; None for TREC's runs of spaces and tabs."""
    delimiter, width = delimited.separator(head)
    lines = [line for line in head.split("\n")[:100] if line.strip() and not line.startswith("#")]
    if delimiter == "\t" and _is_padded(lines):
        return None
    if any(Header.of(line.split(delimiter)) for line in lines[:HEADER_ROWS]):
        return delimiter
    # An id or a run's tag may hold any number of commas.
    spaced = sum(bool(_TREC_DATA.match(line) and _TREC_ROW.fullmatch(line)) for line in lines)
    if delimiter != "\t" and spaced * 2 > len(lines):
        return None
    # A third word would make the comma a decimal one, as in `1 a 2,0`.
    if width == 2 and all(delimiter in line and len(line.split()) <= 2 for line in lines):
        return delimiter
    separated = sum(line.count(delimiter) >= 2 for line in lines)
    return delimiter if width >= 3 and separated * 2 >= len(lines) else None


def _is_padded(lines: list[str]) -> bool:
    """Whether the rows have TREC's columns, with spaces as well as tabs between them."""
    rows = lines[1:] or lines
    widths = {len(line.split()) for line in rows}
    is_regular = len(widths) == 1 and all(map(_TREC_ROW.fullmatch, rows))
    header = Header.of(lines[0].split("\t")) if lines else None
    is_named_otherwise = header is not None and {len(header.names)} != widths
    is_mixed = any(re.search(r" |\t\t", line.strip()) for line in rows)
    return is_regular and is_mixed and not is_named_otherwise


def text_rows(path: Path) -> Iterator[Row]:
    if delimiter := delimiter_of(files.head(path)):
        return _trimmed(delimited.rows(path, delimiter))
    return _trimmed(enumerate(map(str.split, files.lines(path)), 1))


def _trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything, without the empty cells at their ends."""
    for line, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def number(text: str) -> float | None:
    """A finite number, written with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if value - value == 0 else None


def have_points(ids: Iterable[str]) -> bool:
    """Whether every id is written like `12.0`, as pandas writes a column that once had a gap."""
    return all(re.fullmatch(r"\d+\.0", id) for id in ids)


def without_points(by_id: dict[str, Each]) -> dict[str, Each]:
    return {id[:-2]: each for id, each in by_id.items()} if have_points(by_id) else by_id


def escape_id(text: str) -> str:
    """An id as one column: spaces and control characters are written as in a URL."""
    return re.sub(
        r"^#|[\s\x00-\x1f\x7f-\x9f]",
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        text,
    )
