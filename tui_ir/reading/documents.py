"""Reads a source's documents, and gives each an id that no other has."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from tui_ir.engine.index import Declarations, Field, Fields, Schema, encode, field_key, fingerprint
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing import progress
from tui_ir.reading.choices import Choices
from tui_ir.reading.formats import files
from tui_ir.reading.formats.files import NoText
from tui_ir.reading.formats.record import ID_NAMES, TEXT_NAMES, Record, as_id, conventional
from tui_ir.reading.formats.registry import format_of
from tui_ir.reading.formats.source_file import SourceFile
from tui_ir.reading.layout import Layout
from tui_ir.reading.notes import Notes
from tui_ir.reading.paragraphs import paragraphs
from tui_ir.reading.site import Site

Document = tuple[str, Fields]

CONTENT_ID = re.compile(r"[0-9a-f]{10}(-\d+)?(#\d+)?")
"""What the id of a record that has none looks like."""
_SURELY_PROSE = ("title", "titulo")
# A file that breaks within this many records is skipped whole. Holding more would cost memory.
_RECORDS_HELD = 10_000
# A page has hundreds of words for each one of its title, which would otherwise count for nothing.
_PAGE_TITLE_BOOST = 20


class Reading:
    """One pass over a source. What it met on the way can be asked afterwards."""

    def __init__(self, choices: Choices, declared: Declarations) -> None:
        self._choices, self.declared = choices, declared
        self.id_field: str | None = None
        self.notes = Notes()
        self.file = ""
        """The name of the file that the latest document came from."""
        self.unread: set[str] = set()
        """The names of the files that could not be read to their end."""
        self._ids: set[str] = set()
        self._ids_of_last_file: set[str] = set()
        self._renamed: Counter[str] = Counter()
        self._repeats: Counter[int] = Counter()
        self._first_repeat = ""

    @property
    def ids_are_places(self) -> bool:
        return self.notes.ids_are_places

    @property
    def has_content_ids(self) -> bool:
        """Whether any record had no id, and got one from its content."""
        return bool(self._repeats)

    @property
    def file_with_taken_ids(self) -> str | None:
        return next(iter(self._renamed), None)

    def of(
        self, source: str | os.PathLike[str] | Iterable[object], layout: Layout
    ) -> Iterator[Document]:
        if isinstance(source, str | os.PathLike):
            documents: Iterator[Document] = chain.from_iterable(self._of_files(layout))
        else:
            documents = self._of_values(source)
        self.notes.ids_are_places |= self._choices.paragraphs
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
            self.notes.ids_are_places |= not named
            return Record(None if named else str(number), fields, None)

        yield from self._identified(map(record, range(2**63), values), _("the list"))
        self._require_documents(_("the list"))

    def _of_files(self, layout: Layout) -> Iterator[Iterable[Document]]:
        names = {path: layout.name_of(path) for path in layout.documents}
        site = Site(names.values(), layout.subfolders)
        self._note_site(site)
        self.notes.skipped += layout.skipped
        self.unread.update(layout.unreadable)

        def documents_of(path: Path) -> Iterator[Document]:
            file = SourceFile(
                path,
                names[path],
                _head(path),
                is_source=path == layout.path,
                is_only=len(names) == 1,
                is_loose=path in layout.loose,
                declared=self.declared,
                notes=self.notes,
                linked_pages=site.linked_pages,
            )
            return self._identified(format_of(path, file.head).documents(file), path, file.name)

        for count, (path, self.file) in enumerate(names.items()):
            if count % 16 == 15:
                progress.report(_("Indexing {name}", name=layout.name), count / len(names))
            if len(names) == 1:
                yield documents_of(path)
            else:
                is_needed = layout.is_collection or path not in layout.loose
                yield self._unless_skipped(documents_of, path, is_needed)
        self._note_ids()
        self._require_documents(layout.path)

    def _note_site(self, site: Site) -> None:
        declared, remarks = self.declared, self.notes.remarks
        if site.is_mostly_pages and declared.field_named("title") is None:
            declared.schema = Schema([*declared.schema, Field("title", boost=_PAGE_TITLE_BOOST)])
            remarks.append(_("a word in a page's title counts {n} times", n=_PAGE_TITLE_BOOST))
        if site.pages:
            remarks.append(_("web pages are indexed without what they mark as navigation"))

    def _unless_skipped(
        self, documents_of: Callable[[Path], Iterator[Document]], path: Path, is_needed: bool
    ) -> Iterator[Document]:
        """A file's documents. If it is broken, it is skipped with a note unless it `is_needed`."""
        name, kept = self.file, 0
        try:
            documents = documents_of(path)
            for document in chain(list(islice(documents, _RECORDS_HELD)), documents):
                kept += 1
                yield document
        except SourceError as error:
            if is_needed and not isinstance(error, NoText):
                raise
            reason = str(error).removeprefix(str(path)).lstrip(":, ")
            if kept:
                self._ids |= self._ids_of_last_file
                reason += _("; the {n} records before it are kept", n=f"{kept:,}")
            self.unread.add(name)
            self.notes.skip(name, reason, is_broken=not isinstance(error, NoText))
        else:
            if not kept:
                self.notes.skip(name, _("it holds no documents"), is_broken=False)

    def _identified(
        self, records: Iterable[Record], place: object, name: str = ""
    ) -> Iterator[Document]:
        here = self._ids_of_last_file = set()
        taken = self._ids
        id_field: str | None = None
        names: set[str] = set()
        renamed, stays = 0, False
        for document_id, fields, line in records:
            if not names.issuperset(fields):
                # New names are rare, and only they need a closer look.
                names.update(fields)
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
                document_id = as_id(value) or self._id_from_content(fields, name, line)
            if document_id in here:
                cause = _("the id “{id}” appears twice", id=document_id)
                if self._choices.id_field:
                    cause += "; " + _(
                        "choose a column whose values all differ, or add one named id"
                    )
                raise SourceError.at(place, line, cause)
            here.add(document_id)
            while document_id in taken:
                document_id, renamed = f"{name}#{document_id}", renamed + 1
                here.add(document_id)
            yield document_id, fields
        if self._ids:
            self._ids |= here
        else:
            self._ids = here
        if renamed:
            self._renamed[name] = renamed

    def _note_ids(self) -> None:
        if self._first_repeat:
            self.notes.remarks.append(
                ngettext(
                    "{n} record is a copy of an earlier one, and is indexed too: {place}",
                    "{n} records are copies of earlier ones, and are indexed too; first: {place}",
                    self._repeats.total() - len(self._repeats),
                    place=self._first_repeat,
                )
            )
        if self._renamed:
            self.notes.remarks.append(
                ngettext(
                    "{n} id is taken by another file, so it now begins with “{name}#”",
                    "{n} ids are taken by other files, so each now begins with its own: “{name}#”",
                    self._renamed.total(),
                    name=next(iter(self._renamed)),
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
        stated = (self._choices.title_field, self._choices.text_field)
        chosen = {field_key(name) for name in stated if name}
        for name in fields:
            if conventional([name], (*_SURELY_PROSE, *TEXT_NAMES)) or field_key(name) in chosen:
                self.declared.defaults.setdefault(name, "text")

    def _id_from_content(self, fields: Fields, name: str, line: int | None) -> str:
        """An id that stays with the document when the table is sorted."""
        short = fingerprint(encode(fields)) >> 24
        self._repeats[short] += 1
        if self._repeats[short] == 1:
            return f"{short:010x}"
        if not self._first_repeat:
            self._first_repeat = f"{name}, {_('line {n}', n=line)}" if line else name
        return f"{short:010x}-{self._repeats[short]}"

    def _require_documents(self, place: object) -> None:
        if not self._ids:
            reasons = "".join(f"; {name}: {why}" for name, why in self.notes.skipped[:3])
            raise SourceError.at(place, None, _("it holds no documents") + reasons)


def _head(path: Path) -> str:
    """The start of a file's text. Only a regular file is opened: a pipe could wait for ever."""
    with files.reading(path):
        if path.is_symlink() and not path.exists():
            raise NoText.at(path, None, _("a link that leads nowhere"))
        if not path.is_file():
            raise NoText.at(path, None, _("not a regular file"))
    return files.head(path)
