"""Reads a source's documents: each file through its format, or the items of a list."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path

from tui_ir.engine.index import HEADINGS, Declarations, Document, Field, Origin, Schema
from tui_ir.errors import SourceError
from tui_ir.i18n import _, localized
from tui_ir.plumbing import progress
from tui_ir.reading.ahead import FileReader, ListedFile, ReadAhead
from tui_ir.reading.choices import Choices
from tui_ir.reading.formats.files import NoText
from tui_ir.reading.formats.frames import frame_rows, is_frame
from tui_ir.reading.formats.record import ORIGIN, Record
from tui_ir.reading.formats.registry import format_of
from tui_ir.reading.ids import IdAssigner
from tui_ir.reading.layout import Layout
from tui_ir.reading.notes import Notes
from tui_ir.reading.paragraphs import paragraphs
from tui_ir.reading.site import Site, shared_suffix

# A file that breaks within this many records is skipped whole. Holding more would cost memory.
_RECORDS_HELD = 10_000
# A file has hundreds of words for each one of its title, which would otherwise count for nothing.
_TITLE_BOOST = 20
# More would help a query that names a section, at the cost of one that recalls a sentence.
_HEADINGS_BOOST = 5


class DocumentReader:
    """Makes one pass over a source, and keeps what it met on the way."""

    def __init__(self, choices: Choices, declared: Declarations) -> None:
        self._choices, self.declared = choices, declared
        self.ids = IdAssigner(choices, declared)
        self.notes = Notes()
        self.file = ""
        """The name of the file that the latest document came from."""
        self.only: Container[str] | None = None
        """The names of the files to read, if the others have been read before."""
        self.titles: dict[str, str] = {}
        """The titles of a sample of the source's pages. Those given beforehand are not read."""
        self.title_suffix = ""
        """What those titles end with, such as the site's name."""
        self.unread: set[str] = set()
        """The files that could not be read to their end, and the folders not listed."""

    def of(
        self, source: str | os.PathLike[str] | Iterable[object], layout: Layout
    ) -> Iterator[Document]:
        if isinstance(source, str | os.PathLike):
            documents: Iterator[Document] = chain.from_iterable(self._of_files(layout))
        else:
            documents = self._of_values(frame_rows(source) if is_frame(source) else source)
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
            named = self.ids.id_field_of(fields)
            self.notes.ids_are_places |= not named
            return Record(None if named else str(number), fields, None)

        yield from self.ids.documents(map(record, range(2**63), values), _("the list"))
        self._require_documents(_("the list"))

    def _of_files(self, layout: Layout) -> Iterator[Iterable[Document]]:
        names = layout.names
        site = Site(names.values(), layout.subfolders)
        self.titles = site.sampled_titles({name: path for path, name in names.items()}, self.titles)
        self.title_suffix = shared_suffix(list(self.titles.values()))
        self.notes.skipped += layout.skipped
        self.unread.update(layout.unreadable)

        reader = FileReader(len(names) == 1, site.linked_pages, self.title_suffix)
        wanted = [
            ListedFile(path, name, path == layout.path, path in layout.loose)
            for path, name in names.items()
            if self.only is None or name in self.only
        ]
        with closing(reader.ahead(wanted)) as read_ahead:
            for count, (listed, read) in enumerate(zip(wanted, read_ahead, strict=True)):
                self.file = listed.name
                if count % 16 == 15:
                    progress.report(_("Indexing {name}", name=layout.name), count / len(wanted))
                documents_of = partial(self._of_file, reader, listed, read)
                if reader.is_only:
                    yield documents_of()
                else:
                    is_needed = layout.is_collection or not listed.is_loose
                    yield self._unless_skipped(documents_of, listed.path, is_needed)
        if self.notes.is_mostly_titled:
            self._boost("title", _TITLE_BOOST)
        self.notes.remarks += self.ids.remarks()
        if self.only is None:
            self._require_documents(layout.path)

    def _of_file(
        self, reader: FileReader, listed: ListedFile, read: ReadAhead | None
    ) -> Iterator[Document]:
        if read is None:
            file = reader.open(listed, self.declared, self.notes)
            records = format_of(file.path, file.head).documents(file)
        else:
            self.declared.defaults |= read.defaults
            if isinstance(read.records, SourceError):
                raise read.records
            records = read.records
        if isinstance(records, list) and len(records) == 1:
            self._weigh(records[0])
        return self.ids.documents(records, listed.path, listed.name)

    def _weigh(self, record: Record) -> None:
        """Take note of the title and the headings of a record that is a whole file."""
        if isinstance(origin := record.fields.get(ORIGIN), Origin):
            self.notes.titled += [self.file] * ("title" in record.fields)
            if any(region.is_heading for region in origin.regions):
                self._boost(HEADINGS, _HEADINGS_BOOST)

    def _boost(self, name: str, boost: float) -> None:
        """Boost a field, unless the user or the index that it joins has said what it is."""
        declared = self.declared
        if not (declared.schema.covering(name) or declared.indexed.find(name)):
            declared.schema = Schema([*declared.schema, Field(name, boost=boost)])

    def _unless_skipped(
        self, documents_of: Callable[[], Iterator[Document]], path: Path, is_needed: bool
    ) -> Iterator[Document]:
        """A file's documents. If it is broken, it is skipped with a note unless it `is_needed`."""
        name, kept = self.file, 0
        try:
            documents = documents_of()
            for document in chain(list(islice(documents, _RECORDS_HELD)), documents):
                kept += 1
                yield document
        except SourceError as error:
            if is_needed and not isinstance(error, NoText):
                raise
            reason = str(error).removeprefix(str(path)).lstrip(":, ")
            if kept:
                self.ids.keep_file()
                reason += _("; the {n} records before it are kept", n=localized(f"{kept:,}"))
            self.unread.add(name)
            self.notes.skip(name, reason, is_broken=not isinstance(error, NoText))
        else:
            if not kept:
                self.notes.skip(name, _("it holds no documents"), is_broken=False)
            elif kept == 1 and document[0] != name:
                self.notes.sole_ids[name] = document[0]
        self.notes.record_counts[name] = kept

    def _require_documents(self, place: object) -> None:
        if not self.ids.taken:
            reasons = "".join(f"; {name}: {why}" for name, why in self.notes.skipped[-3:])
            raise SourceError.at(place, None, _("it holds no documents") + reasons)
