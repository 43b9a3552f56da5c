"""What one file of a source holds: many records, one document, or nothing to read."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from tui_ir.engine.index.builder import Declarations
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.index.stored import PageLinks
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import (
    delimited,
    files,
    json_records,
    mbox,
    pdf,
    plain,
    tables,
    workbooks,
    xml_records,
)
from tui_ir.reading.formats.record import ID_NAMES, TEXT_NAMES, Record, conventional
from tui_ir.reading.formats.registry import RecordFormat, document_format, record_format
from tui_ir.reading.layout import Layout
from tui_ir.reading.margins import without_margins
from tui_ir.reading.notes import Notes
from tui_ir.reading.site import Site

_DRAWINGS = (".svg", ".svgz", ".eps", ".ps")
# Settings have a `name` and a `description` too, so those prove nothing.
_DOCUMENT_NAMES = ("title", "titulo", *(n for n in TEXT_NAMES if not n.startswith("descrip")))
_RECORDS_EXAMINED = 20
# A page has hundreds of words for each one of its title, which would otherwise count for nothing.
_PAGE_TITLE_BOOST = 20


class Contents:
    def __init__(self, layout: Layout, declared: Declarations, notes: Notes) -> None:
        self._layout, self._declared, self._notes = layout, declared, notes
        self.names = {path: layout.name_of(path) for path in layout.documents}
        self.ids_are_places = False
        self._site = Site(self.names.values())
        self.has_pages = False
        if self._site.is_mostly_pages:
            self._favour_titles()

    def of(self, path: Path) -> Iterable[Record]:
        name, layout = self.names[path], self._layout
        self._require_readable(path)
        head = files.head(path)
        whole, known = document_format(path, head), record_format(path, head)
        is_packed = whole is pdf or known is workbooks
        if not is_packed and (files.is_binary(head) or ("\0" in head and not (whole or known))):
            # What is named like a table may be a damaged one.
            raise (SourceError if known else files.NoText).at(path, None, _("not text"))
        if whole:
            self._declared.defaults |= getattr(whole, "FIELD_TYPES", {})
            fields = whole.document(path)
            if "links" in fields:
                fields["links"] = PageLinks(self._site.linked_pages(name, fields["links"]))
                self.has_pages = True
            if fields.get("title") == "":
                del fields["title"]
            return [Record(name, fields, None)]
        if known:
            return self._records(known, path, head)
        is_the_corpus = path == layout.path or (layout.topics and len(self.names) == 1)
        if is_the_corpus and tables.looks_tabbed(head):
            return tables.records(path)
        if path != layout.path:
            return [Record(name, plain.whole(path), None)]
        self.ids_are_places = True
        return plain.records(path)

    def _favour_titles(self) -> None:
        declared = self._declared
        if declared.field_named("title") is None:
            declared.schema = Schema([*declared.schema, Field("title", boost=_PAGE_TITLE_BOOST)])
            self._notes.remarks.append(
                _("a word in a page's title counts {n} times", n=_PAGE_TITLE_BOOST)
            )

    def _require_readable(self, path: Path) -> None:
        if not self._layout.manifest.documents and self._site.serves(self.names[path]):
            raise files.NoText.at(path, None, _("it serves the web site, and is not a page of it"))
        if files.suffix(path) in _DRAWINGS:
            raise files.NoText.at(path, None, _("an image"))
        with files.reading(path):
            if path.is_symlink() and not path.exists():
                raise files.NoText.at(path, None, _("a link that leads nowhere"))
            if not path.is_file():
                raise files.NoText.at(path, None, _("not a regular file"))

    def _records(self, known: RecordFormat, path: Path, head: str) -> Iterable[Record]:
        name = self.names[path]
        self._declared.defaults |= getattr(known, "FIELD_TYPES", {})
        if known is tables:
            self._declared.may_be_decimal_comma |= delimited.separator(head)[0] == ";"
            return self._rows(name, tables.records(path))
        if known is workbooks:
            return workbooks.records(path, partial(self._rows, name))
        notes: list[str] = []
        records = xml_records.records(path, notes) if known is xml_records else known.records(path)
        if known is mbox:
            self.ids_are_places = True
            return (record._replace(id=f"{name}#{n}") for n, record in enumerate(records, 1))
        is_data = self._layout.is_collection or files.suffix(path) in (".jsonl", ".ndjson")
        if known in (json_records, xml_records) and len(self.names) > 1 and not is_data:
            sample = list(islice(records, _RECORDS_EXAMINED))
            # Programs keep XML of their own under endings of their own.
            is_foreign = known is xml_records and files.suffix(path) not in xml_records.SUFFIXES
            if is_foreign or not _are_documents(sample):
                # Settings and the like: their keys would each become a field of the index.
                return [Record(name, plain.whole(path), None)]
            if len(sample) == 1 and not conventional(sample[0].fields, ID_NAMES):
                sample = [sample[0]._replace(id=name)]
            records = chain(sample, records)
        self._notes.warnings += notes
        return records

    def _rows(self, name: str, table: Iterable[Record]) -> Iterator[Record]:
        def left_out(row: Record, what: str) -> None:
            cause = _("left out as a row of {what}", what=what)
            self._notes.remarks.append(str(SourceError.at(name, row.line, cause)))

        lines = self._declared.lines if len(self.names) == 1 else []
        for row in without_margins(table, left_out):
            lines.append(row.line or 0)
            yield row


def _are_documents(sample: list[Record]) -> bool:
    """Whether records have a title or a text or, being several, share prose or ids."""
    if 2 * sum(bool(conventional(r.fields, _DOCUMENT_NAMES)) for r in sample) > len(sample):
        return True
    shared = [
        name for r in sample[:1] for name in r.fields if all(name in s.fields for s in sample)
    ]
    values = (record.fields[name] for record in sample for name in shared)
    has_prose = any(isinstance(value, str) and " " in value for value in values)
    has_ids = bool(conventional(shared, ID_NAMES))
    return len(sample) > 1 and (has_prose or (has_ids and len(shared) > 1))
