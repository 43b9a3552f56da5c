"""Rows become records: finds the header under any titles, or does without one."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import median, mode

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import delimited, files
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.margins import without_margins
from tui_ir.reading.formats.record import (
    ID_NAMES,
    QUERY_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    TOPIC_NAMES,
    Record,
    new_record,
    plain_name,
)
from tui_ir.reading.formats.source_file import SourceFile

_KNOWN_NAMES = {*ID_NAMES, *TITLE_NAMES, *TEXT_NAMES, *TOPIC_NAMES, *QUERY_NAMES}
_TERM_NAMES = ("term", "terms", "termino", "terminos")
_ROWS_EXAMINED = 30
_NUMBER = re.compile(r"[-+]?\d[\d.,/:-]*")


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in (".csv", ".tsv", ".tab")


def documents(file: SourceFile) -> Iterator[Record]:
    file.declared.may_be_decimal_comma |= delimited.separator(file.head)[0] == ";"
    rows = records(file.path)
    first = list(islice(rows, 1))
    if first and (doubt := _doubt_of_header(first[0], file.head)):
        file.notes.remarks.append(str(SourceError.at(file.name, None, doubt)))
    return without_margins(chain(first, rows), file)


def _doubt_of_header(first: Record, head: str) -> str:
    """What only the user can tell, such as whether words above words are names or a record."""
    names, id = list(first.fields), first.fields.get("id", "")
    is_unnamed = all(re.fullmatch(r"column\d+", name) for name in names)
    counts = [first.fields.get(name, "") for name in names[1:]]
    if len(counts) > 1 and plain_name(names[0]) in _TERM_NAMES and all(map(str.isdecimal, counts)):
        return _("each row is taken as a document; --matrix reads a table of counts")
    is_over_numbers = any(_NUMBER.fullmatch(cell) for cell in first.fields.values())
    if not (is_unnamed or is_over_numbers or _has_known_name(names)):
        doubt = _("“{names}” is taken as the header; if it is a record, put names above it")
        return doubt.format(names=", ".join(names)[:60])
    cells = first.fields.values()
    if is_unnamed and not (is_over_numbers or any(map(_is_sentence, cells))):
        doubt = _("“{row}” is taken as a record; if it is the header, name a column “text”")
        return doubt.format(row=", ".join(cells)[:60])
    if len(id.split()) > 3 and head.startswith(id):
        return _("“{id}” is taken as an id; a header would name that column “id”", id=id[:60])
    return ""


def looks_tabbed(head: str) -> bool:
    """Whether a file that is named like plain text holds `id<TAB>text` or a wider table."""
    lines = [line for line in head.split("\n")[:_ROWS_EXAMINED] if line.strip()]
    rows = [line for line in lines if re.match(r"\S[^\t]{0,99}\t|\S+\t", line)]
    return bool(rows) and len(rows) >= len(lines) - (2 if len(rows) > 4 else 0)


def records(path: Path) -> Iterator[Record]:
    head = files.head(path)
    delimiter, _width = delimited.separator(head)
    if _is_spaced(head):
        delimiter = " "
    elif "\t" not in head and _is_one_column(head, delimiter):
        # The commas in a single column's cells separate nothing.
        delimiter = "\t"
    return table_records(delimited.rows(path, delimiter), path, delimiter)


def _is_spaced(head: str) -> bool:
    """Whether spaces part the cells. Phrases may be of one length too, so more must show it."""
    lines = [line.strip() for line in head.split("\n")[:_ROWS_EXAMINED] if line.strip()]
    if len(lines) < 2 or delimited.separator(lines[0])[1] > 1:
        return False
    header, *rows = csv.reader(lines, delimiter=" ", skipinitialspace=True)
    if len(header) < 2 or {len(cells) for cells in rows} != {len(header)}:
        return False
    has_numbers = any(
        not _NUMBER.fullmatch(name) and all(map(_NUMBER.fullmatch, cells))
        for name, *cells in zip(header, *rows, strict=True)
    )
    return has_numbers or all(' "' in f" {line}" for line in lines[1:])


def _is_one_column(head: str, delimiter: str) -> bool:
    rows = list(filter(None, csv.reader(head.split("\n"), delimiter=delimiter)))
    split = [cells for cells in rows if len(cells) > 1]
    if rows and len(rows[0]) == 1 and plain_name(rows[0][0]) in _KNOWN_NAMES:
        return True
    # The unsplit rows may also be titles above a short table, which then has a header.
    return 2 * len(split) < len(rows) and not any(map(_has_known_name, split[:1]))


def _has_known_name(cells: list[str]) -> bool:
    return not _KNOWN_NAMES.isdisjoint(map(plain_name, cells))


def table_records(rows: Iterable[Row], place: object, delimiter: str = "") -> Iterator[Record]:
    """A table's records. `delimiter` is empty for a workbook, whose cells are never split."""
    rows = iter(rows)
    sample = list(islice(rows, _ROWS_EXAMINED))
    if not sample:
        return
    start, names = _header(sample, delimiter)
    if not names:
        names = _unnamed_columns([cells for _line, cells in sample[start:]], delimiter)
    else:
        start += 1
    header = sample[start - 1][1] if start else None
    for line, cells in chain(sample[start:], rows):
        if cells == header:
            continue
        if len(cells) > len(names) and any(cells[len(names) :]):
            if not delimiter:
                names = _distinct(
                    [*names, *(f"column{n + 1}" for n in range(len(names), len(cells)))]
                )
            elif names not in (["id", "text"], ["text"]):
                cause = _(
                    "{found} cells, but the header has {wanted}; is a separator unquoted?",
                    found=len(cells),
                    wanted=len(names),
                )
                raise SourceError.at(place, line, cause)
            else:
                cells[len(names) - 1] = delimiter.join(cells[len(names) - 1 :])
        # With `strict`, even False, `zip` takes a slower path.
        fields = dict(zip(names, cells))  # noqa: B905
        if "" in cells:
            fields = {name: cell for name, cell in fields.items() if cell}
        yield new_record((None, fields, line))


def _header(sample: list[Row], delimiter: str) -> tuple[int, list[str] | None]:
    """Where the table begins, and the names of its columns if that row gives them."""
    filled = [sum(map(bool, cells)) for _line, cells in sample]
    widest = sorted(filled)[len(filled) * 3 // 4]
    # A title, a date or a note above the table fills far fewer cells than its rows do.
    candidates = [n for n, count in enumerate(filled) if count > widest / 2][:4]
    while len(candidates) > 1 and _is_preamble(sample, filled, *candidates[:2]):
        del candidates[0]
    above = candidates[0] - 1
    if above >= 0 and filled[above] > 1 and _is_short_header(sample[above], sample[above + 1]):
        candidates.insert(0, above)
    for start in candidates:
        cells = sample[start][1]
        names_enough = start == candidates[0] or filled[start] > filled[candidates[0]]
        if names_enough and _has_known_name(cells) and _may_be_names(cells, sample[start + 1 :]):
            return start, _distinct(cells)
    start = candidates[0]
    cells = sample[start][1]
    below = sample[start + 1 :]
    if (delimiter == "\t" and widest <= 2) or not _may_be_names(cells, below):
        return start, None
    return start, None if _reads_as_a_record(cells, below) else _distinct(cells)


def _is_label(cells: list[str]) -> bool:
    """Whether a row is a label and its value, as in `Teacher:,Smith`."""
    given = list(filter(None, cells))
    return given[0].endswith(":") and not all(cell.endswith(":") for cell in given)


def _is_short_header(row: Row, below: Row) -> bool:
    """Whether a row is the header though the rows under it have more cells, which is an error."""
    is_adjacent = row[0] + 1 == below[0] and all(row[1])
    return (
        is_adjacent
        and _has_known_name(row[1])
        and not (_has_known_name(below[1]) or _is_label(row[1]))
    )


def _is_preamble(sample: list[Row], filled: list[int], row: int, following: int) -> bool:
    """Whether a row that is wide enough for a header only stands above the real one."""
    (line, cells), (next_line, next_cells) = sample[row], sample[following]
    is_set_apart = (
        next_line > line + 1 and filled[following] > filled[row] and not _has_known_name(cells)
    )
    return (_is_label(cells) or is_set_apart) and (
        _is_label(next_cells) or _may_be_names(next_cells, sample[following + 1 :])
    )


def _reads_as_a_record(cells: list[str], below: list[Row]) -> bool:
    """Whether a row that stands over no numbers has a sentence, or is like the rows below."""
    if any(_NUMBER.fullmatch(cell) for _line, row in below[:3] for cell in row):
        return False
    # A survey's column of ticks repeats its name, but has blanks.
    columns = list(zip(cells, *(row for _line, row in below if row != cells), strict=False))
    return (
        any(cell in others and all(others) for cell, *others in columns)
        or any(map(_is_sentence, cells))
        or all(_is_phrase_like(cell, others) for cell, *others in columns)
    )


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 and cell.endswith((".", "!"))


def _is_phrase_like(cell: str, others: list[str]) -> bool:
    """Whether a cell is a phrase with the others' length and capitals, and names no role."""

    def capitals(text: str) -> tuple[bool, bool]:
        return text[:1].isupper(), text[1:].islower()

    words, usual = cell.split(), median([len(other.split()) for other in others] or [0])
    is_as_long = min(len(words), usual) >= 2 and usual / 2 < len(words) < 2 * usual
    is_written_alike = is_as_long and capitals(cell) == mode(map(capitals, others))
    return is_written_alike and not _has_known_name(words)


def _may_be_names(cells: list[str], below: list[Row]) -> bool:
    # `d1` above `d2` is the first key, not the name of the keys.
    prefix = re.fullmatch(r"(\S*?)\d+", cells[0])
    if prefix and below and re.fullmatch(rf"{re.escape(prefix[1])}\d+", below[0][1][0]):
        return False
    first = next(cell for cell in cells if cell)
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    # Years may name columns, but never the first one.
    if first in numbers or not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers):
        return False
    return all(len(cell) < 200 for cell in cells)


def _distinct(cells: list[str]) -> list[str]:
    """Names for the columns, none empty or repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"column{number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _unnamed_columns(rows: list[list[str]], delimiter: str) -> list[str]:
    widths = [max(n for n, cell in enumerate(cells, 1) if cell) for cells in rows]
    width = sorted(widths)[len(widths) // 2]
    if max(widths) == 1:
        return ["text"]
    if max(widths) == 2 and _is_prose(rows, 0) and not _is_prose(rows, 1):
        # After a text may come its key, or a label that other texts share.
        second = [cells[1] for cells in rows if len(cells) > 1]
        if _are_keys(second):
            return ["text", "id"]
        if len(set(second)) < len(second):
            return ["text", "column2"]
    if delimiter == "\t" and width <= 2:
        return ["id", "text"]
    names = [f"column{number}" for number in range(1, max(widths) + 1)]
    # In a wide table, `17.99` is a measurement, which a later row may well repeat.
    is_measured = max(widths) > 2 and any(re.fullmatch(r"-?\d+\.\d+", cells[0]) for cells in rows)
    if not is_measured and _are_keys([cells[0] for cells in rows]):
        return ["id", "text"] if max(widths) == 2 else ["id", *names[1:]]
    return names


def _are_keys(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and all(re.fullmatch(r"\S*\d\S*", key) for key in cells)


def _is_prose(rows: list[list[str]], column: int) -> bool:
    return 2 * sum(" " in cells[column] for cells in rows if len(cells) > column) > len(rows)
