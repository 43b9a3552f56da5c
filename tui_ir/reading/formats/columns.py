"""What qrels and runs share: rows of short values, with ids that may hold no space."""

import re
from collections.abc import Iterator
from pathlib import Path

from tui_ir.reading.formats import delimited, files
from tui_ir.reading.formats.delimited import Row


def delimiter_of(head: str) -> str | None:
    """None for TREC's own spaces; otherwise what a spreadsheet saved the columns with."""
    delimiter, width = delimited.separator(head)
    lines = [line for line in head.split("\n")[:100] if line.strip() and not line.startswith("#")]
    # A third word would make the comma a decimal one, as in `1 a 2,0`.
    if width == 2 and all(delimiter in line and len(line.split()) <= 2 for line in lines):
        return delimiter
    separated = sum(line.count(delimiter) >= 2 for line in lines)
    spaced = delimiter == "\t" and re.search(r"^\S+ +(0|Q0)\s", head, re.M)
    return delimiter if width >= 3 and separated * 2 >= len(lines) and not spaced else None


def rows(path: Path) -> Iterator[Row]:
    """The rows that are neither empty nor comments."""
    if delimiter := delimiter_of(files.head(path)):
        every: Iterator[Row] = delimited.rows(path, delimiter)
    else:
        every = enumerate(map(str.split, files.lines(path)), 1)
    for line, cells in every:
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("#"):
            yield line, cells


def number(text: str) -> float | None:
    """A finite number, written with a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if value - value == 0 else None


def escape_id(text: str) -> str:
    """An id as one column: spaces and control characters are written as in a URL."""
    return re.sub(
        r"^#|[\s\x00-\x1f\x7f-\x9f]",
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        text,
    )
