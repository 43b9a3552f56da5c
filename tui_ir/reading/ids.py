"""Gives each record of a source an id that no other has."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from tui_ir.engine.index import Declarations, Document, Fields, encode, field_key, fingerprint
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.reading.choices import Choices
from tui_ir.reading.formats.record import ID_NAMES, ORIGIN, TEXT_NAMES, Record, as_id, conventional
from tui_ir.reading.id_set import IdSet

CONTENT_ID = re.compile(r"[0-9a-f]{10}(-\d+)?(#\d+)?")
"""What the id of a record that has none looks like."""
_SURELY_PROSE = ("title", "titulo", *TEXT_NAMES)
_RECORDS_AT_ONCE = 256


def is_content_id(id: str) -> bool:
    """Whether an id looks made from its record's content, and so tells a reader nothing."""
    return bool(re.fullmatch(r"[0-9a-f]{10}(-[0-9]+)?", id))


class _Named(NamedTuple):
    """Some consecutive records, since ids are looked for fastest many at a time."""

    ids: list[str]
    contents: list[Fields]
    lines: list[int | None]
    origins: list[Any]


class IdAssigner:
    """Turns the records of a source's files, one file after another, into documents.

    A record's id is its format's, or else its id field's, or else a fingerprint of its content.
    If an earlier file has that id, the name of the record's own file goes before it.
    """

    def __init__(self, choices: Choices, declared: Declarations) -> None:
        self._choices, self._declared = choices, declared
        self.id_field: str | None = None
        self.taken = IdSet()
        """The ids of the files that have been kept."""
        self.prefixed: Counter[str] = Counter()
        """For each file, how many of its ids an earlier file had."""
        self.content_ids: Counter[int] = Counter()
        """How many records without an id had each fingerprint."""
        self._of_this_file = IdSet()
        self._first_copy = ""

    def documents(
        self, records: Iterable[Record], place: object, name: str = ""
    ) -> Iterator[Document]:
        """The documents of one file. `place` is what errors call it, and `name` what ids do."""
        self._of_this_file, prefixed = IdSet(), 0
        for ids, contents, lines, origins in self._named(iter(records), place, name):
            distinct = ids[: self._of_this_file.add_until_repeat(ids)]
            if taken := self.taken.among(distinct):
                distinct = [self._prefixed(id, name) if id in taken else id for id in distinct]
                prefixed += len(taken)
            yield from zip(distinct, contents, origins, strict=False)
            if (repeat := len(distinct)) < len(ids):
                raise SourceError.at(place, lines[repeat], self._why_twice(ids[repeat]))
        self.keep_file()
        if prefixed:
            self.prefixed[name] = prefixed

    def _named(self, records: Iterator[Record], place: object, name: str) -> Iterator[_Named]:
        id_field: str | None = None
        known_fields: set[str] = set()
        is_searchable, is_over = False, False
        while not is_over:
            ids, contents, lines, origins = named = _Named([], [], [], [])
            try:
                for id, fields, line in islice(records, _RECORDS_AT_ONCE):
                    if not known_fields.issuperset(fields):
                        known_fields.update(fields)
                        self._declare_prose(fields)
                    if id is None:
                        if id_field not in fields:
                            id_field = self._required_id_field(fields, place, line)
                            is_searchable = bool(id_field and self._is_searchable(id_field))
                        value = id_field and (fields.get if is_searchable else fields.pop)(id_field)
                        id = as_id(value) or self._content_id(fields, name, line)
                    ids.append(id)
                    contents.append(fields)
                    lines.append(line)
                    origins.append(fields.pop(ORIGIN, (name, line) if name else None))
            except SourceError:
                # The records before a fault may be kept.
                yield named
                raise
            is_over = len(ids) < _RECORDS_AT_ONCE
            yield named

    def _prefixed(self, id: str, name: str) -> str:
        while self.taken.among([id]) or not self._of_this_file.add_until_repeat([id]):
            id = f"{name}#{id}"
        return id

    def keep_file(self) -> None:
        """Count the ids given in the latest file as taken."""
        self.taken.update(self._of_this_file)

    def forget(self) -> None:
        """Give back the memory that the ids hold, once there are no more to come."""
        self.taken = self._of_this_file = IdSet()

    def id_field_of(self, fields: Fields) -> str | None:
        if stated := self._choices.id_field:
            return next((name for name in fields if field_key(name) == field_key(stated)), None)
        return conventional(fields, ID_NAMES)

    def remarks(self) -> Iterator[str]:
        if self._first_copy:
            yield ngettext(
                "{n} record is a copy of an earlier one, and is indexed too: {place}",
                "{n} records are copies of earlier ones, and are indexed too; first: {place}",
                self.content_ids.total() - len(self.content_ids),
                place=self._first_copy,
            )
        if self.prefixed:
            yield ngettext(
                "{n} id is taken by another file, so it now begins with “{name}#”",
                "{n} ids are taken by other files, so each now begins with its own: “{name}#”",
                self.prefixed.total(),
                name=next(iter(self.prefixed)),
            )

    def _required_id_field(self, fields: Fields, place: object, line: int | None) -> str | None:
        id_field, stated = self.id_field_of(fields), self._choices.id_field
        if stated and not id_field:
            cause = _(
                "this record has no “{name}”, but {known}", name=stated, known=", ".join(fields)
            )
            raise SourceError.at(place, line, cause)
        self.id_field = self.id_field or id_field
        return id_field

    def _why_twice(self, id: str) -> str:
        cause = _("the id “{id}” appears twice", id=id)
        if self._choices.id_field:
            cause += "; " + _("choose a column whose values all differ, or add one named id")
        return cause

    def _is_searchable(self, id_field: str) -> bool:
        """A column that the user chose as the key, such as a title, stays a field too."""
        return not conventional([id_field], ID_NAMES) or bool(self._declared.schema.find(id_field))

    def _declare_prose(self, fields: Fields) -> None:
        """A title or a text is text, even if all its values are numbers: think of *1917*."""
        stated = (self._choices.title_field, self._choices.text_field)
        chosen = {field_key(name) for name in stated if name}
        for name in fields:
            if conventional([name], _SURELY_PROSE) or field_key(name) in chosen:
                self._declared.defaults.setdefault(name, "text")

    def _content_id(self, fields: Fields, name: str, line: int | None) -> str:
        """An id that stays with the document when the table is sorted."""
        short = fingerprint(encode(fields)) >> 24
        self.content_ids[short] += 1
        if self.content_ids[short] == 1:
            return f"{short:010x}"
        if not self._first_copy:
            at_line = _("line {n}", n=line)
            self._first_copy = f"{name}, {at_line}" if line else name
        return f"{short:010x}-{self.content_ids[short]}"
