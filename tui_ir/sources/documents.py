"""Reads a source's documents, and gives each an id that no other has."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, KeysView, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir import progress
from tui_ir.engine.index.builder import Declarations
from tui_ir.engine.index.schema import field_key
from tui_ir.engine.index.stored import Fields, encode, fingerprint
from tui_ir.errors import SourceError
from tui_ir.formats import delimited, files, plain, tables
from tui_ir.formats.record import ID_NAMES, TEXT_NAMES, Record, as_id, conventional
from tui_ir.formats.registry import record_format
from tui_ir.i18n import _, ngettext
from tui_ir.sources.choices import Choices
from tui_ir.sources.layout import Layout
from tui_ir.sources.paragraphs import paragraphs

if TYPE_CHECKING:
    from tui_ir.sources.source import Openable

Document = tuple[str, Fields]

_SURELY_PROSE = ("title", "titulo")


class Reading:
    """One pass over a source. What it met on the way can be asked afterwards."""

    def __init__(self, choices: Choices, declared: Declarations) -> None:
        self._choices, self.declared = choices, declared
        self.id_field: str | None = None
        self.notes: list[str] = []
        self.skipped: list[tuple[str, str]] = []
        """Files that gave no document, each with the reason."""
        self.ids_are_places = False
        """Whether ids are line or list numbers, which an edit hands to other documents."""
        self._ids: set[str] = set()
        self._repeats: Counter[int] = Counter()

    def of(self, source: "Openable", layout: Layout) -> Iterator[Document]:
        if isinstance(source, str | os.PathLike):
            documents = self._of_files(layout)
        else:
            documents = self._of_values(source)
        self.ids_are_places |= self._choices.paragraphs
        return (
            paragraphs(documents, self._choices.text_field)
            if self._choices.paragraphs
            else documents
        )

    def _of_values(self, values: Iterable[object]) -> Iterator[Document]:
        def record(number: int, value: object) -> Record:
            if isinstance(value, str):
                value = {"text": value}
            if not isinstance(value, Mapping):
                kind = type(value).__name__
                cause = _("item {n} is {kind}, not a string or a dict", n=number, kind=kind)
                raise SourceError(cause)
            fields = {str(name): item for name, item in value.items()}
            named = self._id_field_of(fields)
            self.ids_are_places |= not named
            return Record(None if named else str(number), fields, None)

        yield from self._identified(map(record, range(2**63), values), _("the list"))
        self._require_documents(_("the list"))

    def _of_files(self, layout: Layout) -> Iterator[Document]:
        for count, path in enumerate(layout.documents):
            if count % 64 == 63:
                progress.report(
                    _("Indexing {name}", name=layout.name), count / len(layout.documents)
                )
            if path == layout.path:
                yield from self._identified(self._records_of_lone_file(path), path)
                continue
            name = os.fsencode(path.relative_to(layout.path).as_posix()).decode("utf-8", "replace")
            try:
                records = self._records_in_folder(path, name, layout)
            except SourceError as error:
                if len(layout.documents) == 1:
                    raise
                self.skipped.append((name, str(error).removeprefix(f"{path}: ")))
            else:
                yield from self._identified(records, path, name)
        self._require_documents(layout.path)

    def _records_of_lone_file(self, path: Path) -> Iterable[Record]:
        head = files.head(path)
        if (records := self._records(path, head, may_be_tabbed=True)) is not None:
            return records
        self.ids_are_places = True
        return plain.records(path)

    def _records_in_folder(self, path: Path, name: str, layout: Layout) -> Iterable[Record]:
        if not path.is_file():
            raise SourceError.at(path, None, _("not a regular file"))
        is_the_corpus = bool(layout.topics) and len(layout.documents) == 1
        records = self._records(path, files.head(path), may_be_tabbed=is_the_corpus)
        return [Record(name, plain.whole(path), None)] if records is None else records

    def _records(self, path: Path, head: str, may_be_tabbed: bool) -> Iterable[Record] | None:
        """The records of a file, or None if it is just text."""
        if known := record_format(path, head):
            self.declared.defaults |= getattr(known, "FIELD_TYPES", {})
            if known is tables and delimited.separator(head)[0] == ";":
                self.declared.may_be_decimal_comma = True
            return known.records(path)
        if "\0" in head:
            raise SourceError.at(path, None, _("not text"))
        return tables.records(path) if may_be_tabbed and tables.looks_tabbed(head) else None

    def _identified(
        self, records: Iterable[Record], place: object, name: str = ""
    ) -> Iterator[Document]:
        here: set[str] = set()
        id_field: str | None = None
        names: KeysView[str] = dict[str, None]().keys()
        renamed, stays = 0, False
        for document_id, fields, line in records:
            if not fields.keys() <= names:
                # New names are rare, and only they need a closer look.
                names = (dict.fromkeys(names) | fields).keys()
                self._declare_prose(fields)
            if document_id is None:
                if id_field not in fields:
                    id_field = self._id_field_of(fields)
                    self.id_field = self.id_field or id_field
                    if self._choices.id_field and not id_field:
                        cause = _("this record has no “{name}”, but {known}")
                        raise SourceError.at(
                            place,
                            line,
                            cause.format(name=self._choices.id_field, known=", ".join(fields)),
                        )
                    stays = bool(id_field and self._is_also_a_field(id_field))
                value = (fields[id_field] if stays else fields.pop(id_field)) if id_field else None
                document_id = as_id(value) or self._id_from_content(fields)
            if document_id in here:
                raise SourceError.at(place, line, _("the id “{id}” appears twice", id=document_id))
            here.add(document_id)
            if document_id in self._ids:
                document_id, renamed = f"{name}#{document_id}", renamed + 1
            yield document_id, fields
        if self._ids:
            self._ids |= here
        else:
            self._ids = here
        if renamed:
            self.notes.append(
                ngettext(
                    "{n} id of {name} is taken by another file, so it now begins with “{name}#”",
                    "{n} ids of {name} are taken by other files, so they now begin with “{name}#”",
                    renamed,
                    name=name,
                )
            )

    def _id_field_of(self, fields: Fields) -> str | None:
        if stated := self._choices.id_field:
            return next((name for name in fields if field_key(name) == field_key(stated)), None)
        return conventional(fields, ID_NAMES)

    def _is_also_a_field(self, id_field: str) -> bool:
        """A column that is chosen as the key, such as a title, stays searchable."""
        return not conventional([id_field], ID_NAMES) or bool(self.declared.schema.find(id_field))

    def _declare_prose(self, fields: Fields) -> None:
        """A title or a text is text, even if all its values are numbers: think of *1917*."""
        chosen = {
            field_key(name or "") for name in (self._choices.title_field, self._choices.text_field)
        }
        for name in fields:
            if conventional([name], (*_SURELY_PROSE, *TEXT_NAMES)) or field_key(name) in chosen - {
                ""
            }:
                self.declared.defaults.setdefault(name, "text")

    def _id_from_content(self, fields: Fields) -> str:
        """An id that stays with the document when the table is sorted."""
        short = fingerprint(encode(fields)) >> 24
        self._repeats[short] += 1
        return f"{short:010x}" + (f"-{self._repeats[short]}" if self._repeats[short] > 1 else "")

    def _require_documents(self, place: object) -> None:
        if not self._ids:
            reasons = "".join(f"; {name}: {why}" for name, why in self.skipped[:3])
            raise SourceError.at(place, None, _("it holds no documents") + reasons)
