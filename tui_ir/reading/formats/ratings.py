"""Ratings, as `user, item, rating` rows or as a users-by-items table with blanks."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.reading.formats import columns, delimited, files, workbooks
from tui_ir.reading.formats.delimited import Row
from tui_ir.reading.formats.record import plain_name


def _with_ids(*nouns: str) -> tuple[str, ...]:
    return (*(f"{noun}id" for noun in nouns), *(f"id{noun}" for noun in nouns), *nouns)


_USER_NAMES = _with_ids("user", "users", "usuario", "usuarios", "customer", "cliente", "reviewer")
ITEM_KEYS = _with_ids(
    "item", "movie", "film", "book", "product", "pelicula", "libro", "producto", "articulo", "isbn"
)
_ITEM_NAMES = (*ITEM_KEYS, "items", "movies", "films", "peliculas", "title", "titulo")
_RATING_NAMES = (
    "rating", "ratings", "bookrating", "stars", "score", "valoracion", "puntuacion",
    "calificacion", "nota", "estrellas",
)  # fmt: skip
_SUMMARIES = {"total", "totals", "sum", "suma", "mean", "average", "media", "promedio"}
_BLANKS = {"", "-", "–", "—", ".", "·", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_ROWS_EXAMINED = 200
# Larger numbers are timestamps or ids in the wrong column.
_LARGEST_RATING = 1_000_000


@dataclass
class RatingRows:
    """The ratings of a file. Users and items are numbered as they appear; a pair may repeat."""

    users: dict[str, int] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)
    user: "array[int]" = field(default_factory=lambda: array("i"))
    item: "array[int]" = field(default_factory=lambda: array("i"))
    value: "array[float]" = field(default_factory=lambda: array("d"))
    notes: list[str] = field(default_factory=list)

    def add(self, user: str, item: str, value: float) -> None:
        self.user.append(self.users.setdefault(user, len(self.users)))
        self.item.append(self.items.setdefault(item, len(self.items)))
        self.value.append(value)


def read_ratings(path: Path) -> RatingRows:
    found = RatingRows()
    rows = _rows(path, found.notes)
    sample = list(islice(rows, _ROWS_EXAMINED))
    sample = sample[_start(sample) :]
    if sample:
        header, below = sample[0][1], chain(sample[1:], rows)
        if _names_all(header):
            _read_rows(below, _positions(header), header, path, found)
        elif _is_matrix(sample):
            _read_matrix(sample[0], below, path, found)
        elif len(header) > 2 and all(columns.number(cell) is None for cell in header[:3]):
            names = ", ".join(header[position] for position in _positions(header))
            note = _("the columns {names} are taken as user, item and rating", names=names)
            found.notes.append(note)
            _read_rows(below, _positions(header), header, path, found)
        else:
            _read_rows(chain(sample, rows), [0, 1, 2], header, path, found)
    if not found.value:
        raise SourceError.at(path, None, _("it holds no ratings"))
    found.users, found.user = _tidied(found.users, found.user, found.notes)
    found.items, found.item = _tidied(found.items, found.item, found.notes)
    return found


def _rows(path: Path, notes: list[str]) -> Iterator[Row]:
    head = files.head(path)
    if workbooks.recognises(path, head):
        sheets = [(s.name, list(workbooks.sheet_rows(s))) for s in workbooks.loaded_sheets(path)]
        name, rows = max(sheets, key=lambda sheet: len(sheet[1]), default=("", []))
        if sum(bool(rows) for _name, rows in sheets) > 1:
            notes.append(_("the ratings are read from the longest sheet, “{name}”", name=name))
        return iter(rows)
    if files.is_binary(head):
        raise SourceError.at(path, None, _("not text"))
    if head.partition("\n")[0].count("::") >= 2:
        lines = enumerate(map(str.strip, files.lines(path)), 1)
        return ((number, line.split("::")) for number, line in lines if line)
    if delimiter := columns.delimiter_of(head):
        return delimited.rows(path, delimiter)
    return columns.uncommented(columns.text_rows(path))


def _start(sample: list[Row]) -> int:
    """Where the table begins, under any titles."""
    for number, (_line, cells) in enumerate(sample):
        if _names_all(cells):
            return number
    # A matrix's header is its fullest row but for the corner, which may be blank.
    filled = [sum(map(bool, cells[1:])) for _line, cells in sample]
    return next((n for n, count in enumerate(filled) if count > max(filled) / 2), 0)


def _named_positions(cells: list[str]) -> list[int | None]:
    names = list(map(plain_name, cells))
    return [
        next((names.index(name) for name in wanted if name in names), None)
        for wanted in (_USER_NAMES, _ITEM_NAMES, _RATING_NAMES)
    ]


def _names_all(cells: list[str]) -> bool:
    return None not in _named_positions(cells)


def _positions(header: list[str]) -> list[int]:
    """Of the user, the item and the rating: by name, and the unnamed ones in that order."""
    named = _named_positions(header)
    free = (position for position in range(len(header)) if position not in named)
    return [next(free) if position is None else position for position in named]


def _is_matrix(sample: list[Row]) -> bool:
    header, body = sample[0][1], [cells for _line, cells in sample[1:]]
    if columns.number(header[0]) is not None or not body:
        return False
    names = set(map(plain_name, header[1:]))
    if not names.isdisjoint((*_USER_NAMES, *_ITEM_NAMES, *_RATING_NAMES)):
        return False
    if len(header) > 4 or not header[0]:
        return True
    # As narrow as rows of ratings, which repeat their users or name their items.
    seconds = [cells[1] for cells in body if len(cells) > 1 and cells[1].lower() not in _BLANKS]
    if sum(columns.number(cell) is None for cell in seconds) > len(seconds) / 2:
        return False
    has_corner = plain_name(header[0]) in (*_USER_NAMES, *_ITEM_NAMES)
    is_header = has_corner or columns.number(header[-1]) is None
    return is_header and len({cells[0] for cells in body}) == len(body)


def _rating(cell: str, path: Path, line: int) -> float:
    value = columns.number(cell)
    if value is None:
        raise SourceError.at(path, line, _("the rating “{text}” is not a number", text=cell))
    if abs(value) > _LARGEST_RATING:
        raise SourceError.at(path, line, _("{text} is too large to be a rating", text=cell))
    return value


def _read_rows(
    rows: Iterable[Row], positions: list[int], header: list[str], path: Path, found: RatingRows
) -> None:
    at_user, at_item, at_rating = positions
    last, width, is_named = max(positions), len(header), _names_all(header)
    values: dict[str, float] = {}
    for line, cells in rows:
        if len(cells) <= last or not (cells[at_user] and cells[at_item] and cells[at_rating]):
            raise SourceError.at(path, line, _("a row needs a user, an item and a rating"))
        if len(cells) > width:
            columns.check_width(line, cells, width, path)
        text = cells[at_rating]
        if text not in values:
            if is_named and cells == header:
                continue
            values[text] = _rating(text, path, line)
        found.add(str(cells[at_user]), str(cells[at_item]), values[text])


def _read_matrix(heading: Row, rows: Iterable[Row], path: Path, found: RatingRows) -> None:
    first_line, header = heading
    across: dict[int, str] = {}
    # Sums and means stand in the last columns and rows. Elsewhere, Media or Sum is a name.
    body, names, summaries = list(rows), header[1:], list[str]()
    while names and (not names[-1] or names[-1].lower() in _SUMMARIES):
        summaries[:0] = filter(None, [names.pop()])
    while body and body[-1][1][0].lower() in _SUMMARIES:
        summaries.append(body.pop()[1][0])
    for position, name in enumerate(names, 1):
        if name:
            _register(found.items, name, path, first_line)
            across[position] = str(name)
    for line, cells in body:
        if cells == header:
            continue
        columns.check_width(line, cells, len(header), path)
        if not cells[0] or any(cell and not name for cell, name in zip(cells[1:], header[1:])):  # noqa: B905
            raise SourceError.at(path, line, _("a rating's row or column has no name"))
        _register(found.users, cells[0], path, line)
        for position, cell in enumerate(cells):
            if position in across and cell.lower() not in _BLANKS:
                found.add(cells[0], across[position], _rating(cell, path, line))
    if plain_name(header[0]) in _ITEM_NAMES:
        found.users, found.items = found.items, found.users
        found.user, found.item = found.item, found.user
    elif plain_name(header[0]) not in _USER_NAMES:
        found.notes.append(_("each row is taken as a user, and each column as an item"))
    if summaries:
        found.notes.append(_("left out as sums or means: {names}", names=", ".join(summaries)))
    if zeros := found.value.count(0):
        found.notes.append(
            ngettext(
                "{n} cell holds 0, which counts as a rating; leave an unrated cell blank",
                "{n} cells hold 0, which counts as a rating; leave unrated cells blank",
                zeros,
            )
        )


def _tidied(
    numbers: dict[str, int], entries: "array[int]", notes: list[str]
) -> tuple[dict[str, int], "array[int]"]:
    """Join the ids that differ in nothing visible, and point out those that nearly do."""
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in numbers]
    if all(re.fullmatch(r"\d+([.,]0+)?", name) for name in names):
        # pandas writes 12 as 12.0 in a column that has had a missing value.
        names = [re.split("[.,]", name)[0] for name in names]
    tidy: dict[str, int] = {}
    renumbered = [tidy.setdefault(name, len(tidy)) for name in names]
    alike: dict[str, str] = {}
    for name in tidy:
        letters = re.sub(r"\W", "", unicodedata.normalize("NFKC", name).casefold())
        if letters and (first := alike.setdefault(letters, name)) != name:
            note = _("“{one}” and “{other}” look alike, but are kept apart", one=first, other=name)
            notes.append(note)
            break
    if len(tidy) < len(numbers):
        entries = array("i", map(renumbered.__getitem__, entries))
    return tidy, entries


def _register(numbers: dict[str, int], name: str, path: Path, line: int) -> None:
    if name in numbers:
        raise SourceError.at(path, line, _("the id “{id}” appears twice", id=name))
    numbers[str(name)] = len(numbers)
