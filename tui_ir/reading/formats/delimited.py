"""Text cut into rows and cells, whichever separator it was saved with."""

import csv
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from operator import add
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

Row = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""

_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_FENCE = re.compile(r"```\w*")
_ROWS_AT_ONCE = 1000
_CELL_LIMIT_LOCK = threading.Lock()
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def separator(head: str) -> tuple[str, int]:
    """The separator that gives most rows one same width, and that width: 1 if none does."""
    hint = _EXCEL_HINT.match(head)
    sample = [line for line in head.splitlines(keepends=True) if not line.startswith("#")]

    def regularity(candidate: str) -> tuple[int, int]:
        rows = islice(filter(None, csv.reader(sample, delimiter=candidate)), 100)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if candidate == "\t" and widths:
            # Prose has no tabs, so even an irregular number of them separates.
            return widths.total(), widths.most_common(1)[0][0]
        return max(((count, width) for width, count in widths.items()), default=(0, 1))

    scores = {candidate: regularity(candidate) for candidate in (hint[1] if hint else _SEPARATORS)}
    best = max(scores, key=lambda candidate: scores[candidate][0])
    return best, scores[best][1]


def rows(path: Path, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed."""
    by_line = delimiter == "\t" and _quotes_mean_nothing(path)
    for line, cells in _split_lines(path) if by_line else _parse(path, delimiter):
        cells = list(map(str.strip, cells))
        is_mark = (line == 1 or len(cells) == 1) and _is_mark(line, cells)
        if any(cells) and not is_mark:
            yield line, cells


def _is_mark(line: int, cells: list[str]) -> bool:
    """Whether the row is Excel's hint, or what Markdown puts around a pasted table."""
    is_hint = line == 1 and any(cells) and cells[0].startswith("sep=")
    return is_hint or (len(cells) == 1 and bool(_FENCE.fullmatch(cells[0])))


def _quotes_mean_nothing(path: Path) -> bool:
    """Whether each line is a whole row. Then a lone quote must not swallow the next lines."""
    tabs = (line.count("\t") for line in files.lines(path) if line.strip())
    first = next(tabs, 0)
    return all(count >= first > 0 for count in tabs)


def _split_lines(path: Path) -> Iterator[Row]:
    for number, line in enumerate(files.lines(path), 1):
        cells = line.split("\t")
        if '"' in line:
            cells = [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(c)) else c for c in cells]
        yield number, cells


def _parse(path: Path, delimiter: str) -> Iterator[Row]:
    lines = map(add, files.lines(path), repeat("\n"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    begun = 1
    while True:
        parsed = []
        try:
            with _long_cells():
                for cells in islice(reader, _ROWS_AT_ONCE):
                    parsed.append((begun, cells))
                    begun = reader.line_num + 1
        except csv.Error as error:
            yield from parsed
            cause = _("a quote is out of place: {why}", why=error)
            raise SourceError.at(path, begun, cause) from None
        if not parsed:
            return
        yield from parsed


@contextmanager
def _long_cells() -> Iterator[None]:
    """The `csv` module's limit on a cell is the whole process's, so it is raised only briefly."""
    with _CELL_LIMIT_LOCK:
        usual = csv.field_size_limit(files.MAX_DOCUMENT_BYTES)
        try:
            yield
        finally:
            csv.field_size_limit(usual)
