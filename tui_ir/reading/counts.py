"""Reads an exercise's numbers: a term-by-document table of counts, or posting lists."""

import csv
import io
import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import Any

from tui_ir.engine.analysis import normalize
from tui_ir.engine.index import CountTable
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import delimited, files, workbooks
from tui_ir.reading.formats.frames import frame_rows, is_frame
from tui_ir.reading.formats.record import as_id, plain_name
from tui_ir.reading.formats.spreadsheet import restore

MAX_OCCURRENCES = 5_000_000
MAX_DOCUMENTS = 1_000_000
MAX_SIZE = 10**15
_MAX_BYTES = 64 << 20
NORM, SCORE = "|d|", "(score)"
"""The last rows of a matrix that we wrote, which are passed over when it is read back."""

_CORNERS = ("", "term", "terms", "word", "words", "tf", "termino", "terminos", "palabra")
_MARGINS = ("df", "idf", "cf", "total")
_ZEROS = ("", "-", "–", "—", "·")
_WHOLE = re.compile(r"([0-9]{1,18})(?:[.,]00?)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[,.\s][0-9]{3}){1,5}")
_SIZE = re.compile(r'^[ \t"]*N *= *([0-9]+(?:[,. ][0-9]{3})*)[ \t",;]*$', re.M)
_ASIDE = re.compile(r"^(?:#(?: .*)?|```.*|[-:|+= \t]+)$", re.M)
_LIST = re.compile(r"(.+?)\s*(?::|→|-+>|=>|\t)[\s\[<⟨({]*(.*?)[\s\]>⟩)}.]*")
_POSTING = re.compile(r"(\w+)(?:[×:]([1-9][0-9]{0,8}))?")


def read_counts(source: Any, are_postings: bool, size: int | None = None) -> CountTable:
    """From a file, a frame, or a dict from each term to its documents or to its count in each."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if workbooks.recognises(path, "") and not are_postings:
            with closing(workbooks.loaded_sheets(path)) as sheets:  # type: ignore[type-var]
                rows = next(filter(None, (list(workbooks.sheet_rows(s)) for s in sheets)), [])
            return _table(rows, size, path)
        return parse_counts(files.read_text(path, _MAX_BYTES), are_postings, size, path)
    place = _("the table")
    if is_frame(source) and not are_postings:
        has_terms_as_index = (
            getattr(source, "index", None) is not None and source.index.dtype.kind not in "iu"
        )
        records = list(frame_rows(source.rename_axis("term") if has_terms_as_index else source))
        cells = [*map(list, records[:1]), *(record.values() for record in records)]
        return _table(list(enumerate([list(map(as_id, row)) for row in cells], 1)), size, place)
    try:
        given = {
            str(term): row if isinstance(row, Mapping) else dict.fromkeys(row, 1)
            for term, row in source.items()
        }
    except (AttributeError, TypeError):
        cause = _("counts are a file, or a dict from each term to its documents")
        raise SourceError(cause) from None
    tf = {t: {as_id(id): _count(str(n), place) for id, n in r.items()} for t, r in given.items()}
    if are_postings:
        return _from_lists(tf, size, place)
    ids = list(dict.fromkeys(id for row in tf.values() for id in row))
    return _checked(ids, tf, {}, size, place)


def parse_counts(text: str, are_postings: bool, size: int | None, place: object) -> CountTable:
    """A line such as `N = 1000` states the collection's size, unless `size` does."""
    if size is None and (stated := _SIZE.search(text)):
        size = _count(stated[1], place, may_be_large=True)
    text = _ASIDE.sub("", _SIZE.sub("", text))
    if are_postings:
        return _lists(text, size, place)
    return _table(list(_rows(text, place)), size, place)


def with_count(counts: CountTable, term: str, doc: int, typed: str) -> CountTable:
    """The same counts but for one."""
    ids, place = counts.ids, _("the table")
    if not typed.strip():
        raise SourceError(_("type a count"))
    tf = {t: {ids[d]: n for d, n in row.items()} for t, row in counts.tf.items()}
    tf[term][ids[doc]] = _count(typed.strip(), place)
    return _checked(ids, tf, counts.df, counts.size, place, counts.are_postings)


def looks_like_postings(text: str) -> bool:
    """Whether typed text begins with a posting list, such as `sun: 3 17`."""
    return bool(re.match(r"\s*[^\"\n]+(:|→|->)", _ASIDE.sub("", _SIZE.sub("", text))))


def as_text(counts: CountTable) -> str:
    """What `parse_counts` reads back as the same counts."""
    ids = counts.ids
    if counts.are_postings:
        listed = {doc for row in counts.tf.values() for doc in row}
        lines = [f"N = {counts.size}"] * (counts.size > len(listed))
        for term, row in counts.tf.items():
            postings = (ids[doc] + f"×{tf}" * (tf > 1) for doc, tf in row.items())
            lines.append(f"{term}: {' '.join(postings)}")
        return "\n".join(lines)

    def quoted(name: str) -> str:
        return name if re.fullmatch(r"\w+", name) else '"' + name.replace('"', '""') + '"'

    rows = [["term", *["df"] * bool(counts.df), *map(quoted, ids)]]
    for term, row in counts.tf.items():
        df = [str(counts.df[term])] if counts.df else []
        rows.append([quoted(term), *df, *(str(row.get(doc, 0)) for doc in range(len(ids)))])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
    return "\n".join([f"N = {counts.size}"] * (counts.size > len(ids)) + lines)


def _rows(text: str, place: object) -> Iterator[delimited.Row]:
    """Cells are set apart as in a spreadsheet's file or in Markdown, or else by spaces."""
    text = re.sub(r"^ *\|(.*)\| *$", r"\1", text, flags=re.M)
    # Neither a quoted name nor a number such as 18,165 says how the cells are set apart.
    bare = re.sub(r'"[^"\n]*"|(?<= )\d{1,3}(?:,\d{3})+(?=\s|$)', "0", text[:65536])
    delimiter, width = delimited.separator(bare)
    if width == 1:
        text, delimiter = re.sub(r"^ +| +$", "", text.replace("\xa0", " "), flags=re.M), " "
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [restore(cell.strip()) for cell in cells]
    except csv.Error as error:
        raise SourceError.at(place, reader.line_num, str(error)) from None


def _count(cell: str, place: object, line: int | None = None, may_be_large: bool = False) -> int:
    """Only where numbers `may_be_large` is 1.500 surely not one and a half."""
    if cell in _ZEROS:
        return 0
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    if may_be_large and _THOUSANDS.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    cause = _("“{text}” is not a count; write a whole number, in digits alone", text=cell[:40])
    raise SourceError.at(place, line, cause)


def _trimmed(rows: list[delimited.Row]) -> list[delimited.Row]:
    """Without a title above the table, or rows and columns that are empty."""
    filled = {line: [n for n, cell in enumerate(cells) if cell] for line, cells in rows}
    rows = [(line, cells) for line, cells in rows if filled[line]]
    # A title reaches no further right than the terms do.
    rows = list(dropwhile(lambda row: filled[row[0]][-1] <= filled[rows[-1][0]][0], rows))
    used = sorted({n for line, _cells in rows for n in filled[line]})
    return [(line, [cells[n] for n in used if n < len(cells)]) for line, cells in rows]


def _table(rows: list[delimited.Row], size: int | None, place: object) -> CountTable:
    if len(rows := _trimmed(rows)) < 2:
        cause = _("a table has the documents' names in its first row, and a row for each term")
        raise SourceError.at(place, None, cause)
    (line, header), *body = rows
    if all(len(cells) == len(header) + 1 and cells[-1] for _line, cells in body):
        header = ["", *header]
    corner, names = plain_name(header[0]), filter(None, header[1:])
    if corner == "df" or (corner not in _CORNERS and all(map(_WHOLE.fullmatch, names))):
        cause = _("the first row must name the documents; if these are names, begin it with “term”")
        raise SourceError.at(place, line, cause)
    roles = [plain_name(name).removesuffix("t") for name in header]
    documents = [n for n in range(1, len(header)) if roles[n] not in _MARGINS]
    if body[-1][1][0] == SCORE:
        # The column after our idf is then the query's.
        del documents[:1]
    tf: dict[str, dict[str, int]] = {}
    df: dict[str, int] = {}
    idf: dict[str, str] = {}
    for line, cells in body:
        term = " ".join(cells[0].split())
        if len(cells) < len(header) or any(cells[len(header) :]):
            cause = _("this row has {n} cells, and the first has {m}", n=len(cells), m=len(header))
            raise SourceError.at(place, line, cause)
        if term in (NORM, SCORE):
            continue
        if term in tf:
            raise SourceError.at(place, line, _("“{name}” is given twice", name=term))
        row = {header[n]: _count(cells[n], place, line) for n in documents}
        if term.lower() == "total" and all(
            n == sum(counts[id] for counts in tf.values()) for id, n in row.items()
        ):
            continue
        tf[term] = row
        if "df" in roles[1:]:
            df[term] = _count(cells[roles.index("df", 1)], place, line, may_be_large=True)
        elif "idf" in roles[1:]:
            idf[term] = cells[roles.index("idf", 1)]
    counts = _checked([header[n] for n in documents], tf, df, size, place)
    if not any(_gives_idf(counts, idf, base) for base in (10, 2, math.e)):
        cause = _(
            "its idf is not that of these documents; give a column “df” and a line “N = 1000”, "
            "from which each model computes its own"
        )
        raise SourceError.at(place, None, cause)
    return counts


def _gives_idf(counts: CountTable, idf: dict[str, str], base: float) -> bool:
    """Whether log(N/df) is each idf, to the digits that are written."""
    for term, cell in idf.items():
        if written := re.fullmatch(r"(\d+)[.,]?(\d{0,9})\d*", cell):
            own = math.log(counts.size / max(len(counts.tf[term]), 1), base)
            if abs(own - float(f"{written[1]}.{written[2]}")) > 10 ** -max(len(written[2]), 1):
                return False
    return True


def _lists(text: str, size: int | None, place: object) -> CountTable:
    tf: dict[str, dict[str, int]] = {}
    for line, written in enumerate(map(str.strip, text.split("\n")), 1):
        if not written:
            continue
        parts = _LIST.fullmatch(written)
        items = filter(None, re.split(r"(?:[\s,;|→]|-+>)+", parts[2])) if parts else ()
        postings = list(map(_POSTING.fullmatch, items))
        if not (parts and all(postings)):
            raise SourceError.at(place, line, _("write a posting list as “sun: 3 17 4000”"))
        term, ids = " ".join(parts[1].split()), [found[1] for found in postings if found]
        if term in tf:
            raise SourceError.at(place, line, _("“{name}” is given twice", name=term))
        # This also catches a mark for thousands, which would make two documents of 4,000.
        for before, after in pairwise(ids):
            if before == after or (after.isdecimal() and _in_order(after) <= _in_order(before)):
                cause = _("a posting list rises, but {b} follows {a}", a=before, b=after)
                raise SourceError.at(place, line, cause)
        tf[term] = {found[1]: int(found[2] or 1) for found in postings if found}
    return _from_lists(tf, size, place)


def _in_order(id: str) -> list[str]:
    """Sorts d2 before d10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", id)]


def _from_lists(tf: dict[str, dict[str, int]], size: int | None, place: object) -> CountTable:
    """Numbered documents run up to `size`, so that NOT finds those that no list has."""
    ids = sorted({id for row in tf.values() for id in row}, key=_in_order)
    if isinstance(size, int) and ids and all(re.fullmatch("0|[1-9][0-9]*", id) for id in ids):
        first = int(ids[0] != "0")
        if _in_order(ids[-1]) >= _in_order(str(first + size)):
            cause = _("document {id} is not among {n:,}", id=ids[-1], n=size)
            raise SourceError.at(place, None, cause)
        if size > MAX_DOCUMENTS:
            cause = _("posting lists may have at most {n:,} documents", n=MAX_DOCUMENTS)
            raise SourceError.at(place, None, cause)
        ids = list(map(str, range(first, first + size)))
    return _checked(ids, tf, {}, size, place, are_postings=True)


def _checked(
    ids: list[str],
    tf: dict[str, dict[str, int]],
    df: dict[str, int],
    size: int | None,
    place: object,
    are_postings: bool = False,
) -> CountTable:
    def refusal(cause: str) -> SourceError:
        return SourceError.at(place, None, cause)

    for names in ids, list(map(normalize, tf)):
        if not all(names) or not "".join(names).isprintable():
            raise refusal(_("every term and every document needs a name that can be printed"))
        if len(set(names)) < len(names):
            twice = next(a for a, b in pairwise(sorted(names)) if a == b)
            raise refusal(_("“{name}” is given twice", name=twice))
    if not 0 < sum(sum(row.values()) for row in tf.values()) <= MAX_OCCURRENCES:
        raise refusal(_("the counts must add up to between 1 and {n:,}", n=MAX_OCCURRENCES))
    size = len(ids) if size is None else size
    if not (isinstance(size, int) and len(ids) <= size <= MAX_SIZE):
        raise refusal(_("N is {size}, but {n:,} documents are given", size=size, n=len(ids)))
    docs = dict(zip(ids, range(len(ids)), strict=True))
    rows = {t: dict(sorted((docs[id], n) for id, n in row.items() if n)) for t, row in tf.items()}
    for term, stated in df.items():
        if stated < len(rows[term]):
            cause = _("the df of “{term}” is {df:,}, but {n:,} of these documents have it")
            raise refusal(cause.format(term=term, df=stated, n=len(rows[term])))
        if stated > size:
            cause = _("the df of “{term}” is {df:,}; state N, with --size or a line “N = 1000”")
            raise refusal(cause.format(term=term, df=stated))
    counts_others = any(stated > len(rows[term]) for term, stated in df.items())
    return CountTable(ids, rows, size, df if counts_others else {}, are_postings)
