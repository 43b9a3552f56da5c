"""Adds, changes and deletes the documents and fields of a stored index."""

import dataclasses
import os
from collections.abc import Container, Iterable, Mapping, Sequence
from copy import deepcopy
from secrets import token_hex
from typing import Any

import numpy as np

from tui_ir.collection import commit as stored
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.source import Openable, field_remarks, layout_of, readable, stored_source
from tui_ir.collection.stored.deletion import docs_to_delete
from tui_ir.collection.stored.draft import Draft
from tui_ir.collection.stored.update import SourceUpdate
from tui_ir.engine.arrays import NOTHING, Array, union
from tui_ir.engine.index import (
    MEASURED_TYPES,
    Declarations,
    Document,
    Field,
    Fields,
    Index,
    Origin,
    Schema,
    Segment,
    build_segment,
    encode,
    field_key,
    parser_of,
    spelled,
)
from tui_ir.engine.query import QUOTES
from tui_ir.errors import Error, SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.reading.choices import Choices
from tui_ir.reading.documents import DocumentReader
from tui_ir.reading.paragraphs import paragraphs

# Documents added one by one wait in memory until there are this many.
_WAITING_DOCUMENTS = 100_000
_NO_FILES = layout_of([])


class Writer:
    """Changes a stored index. `tui_ir.write` gives one, and commits its work at the end."""

    def __init__(self, draft: Draft, choices: Choices) -> None:
        self._draft = draft
        self._declare(choices)
        self._waiting: dict[str, Document] = {}
        self._locations: set[str] = set()
        self.added = self.replaced = self.deleted = 0
        self.notes: list[str] = []
        self.skipped: list[tuple[str, str]] = []

    def add(self, document: str | Mapping[str, Any] | None = None, /, **fields: Any) -> str:
        """Add a document, in place of any with the same id, and return the id.

        A document that has none gets a new one.
        """
        self._require_open()
        if not isinstance(document, str | Mapping | None):
            raise SourceError(_("a document is a string or a dict; add_source takes many"))
        given = {"text": document} if isinstance(document, str) else dict(document or {})
        read = DocumentReader(
            dataclasses.replace(self._state.choices, paragraphs=False), self._values.declared
        )
        ((document_id, content, _origin),) = read.of([given | fields], _NO_FILES)
        self._values.ids.id_field = self._values.ids.id_field or read.ids.id_field
        if read.notes.ids_are_places:
            document_id = token_hex(8)
        self._enqueue(document_id, content, None)
        return document_id

    def update(
        self, document_id: str, changes: Mapping[str, Any] | None = None, /, **fields: Any
    ) -> None:
        """Give some fields of a document other values, and keep the rest."""
        self._require_open()
        state, document_id = self._state, str(document_id)
        if state.choices.paragraphs or not all(field.stored for field in state.schema):
            raise SettingError(_("this index does not keep its documents whole; add a new version"))
        if not (document := self._waiting.get(document_id)):
            index = self._draft.index()
            document = _to_index_again(index, index.doc_of(document_id))
        _id, content, origin = document
        names = {field_key(name): name for name in content}
        given = {names.get(field_key(n), n): v for n, v in {**(changes or {}), **fields}.items()}
        if any(field_key(name) == field_key(state.id_field or "id") for name in given):
            raise SettingError(_("an id cannot change; add the document anew, and delete the old"))
        if "text" in given and isinstance(origin, Origin):
            # The file's lines and headings say nothing of a new text.
            origin = Origin(origin.file)
        self._enqueue(document_id, content | given, origin)

    def _enqueue(self, document_id: str, content: Fields, origin: Sequence[Any] | None) -> None:
        # Encoding refuses a bad document now; at the flush, it would take the others with it.
        encode(content)
        self.replaced += self._waiting.pop(document_id, None) is not None
        self._waiting[document_id] = document_id, deepcopy(content), origin
        if len(self._waiting) >= _WAITING_DOCUMENTS:
            self.flush()

    def add_source(
        self, source: Openable, gone: str | None = None, *, replace: bool = False
    ) -> None:
        """Add every document of whatever `open` takes.

        `gone` says whether to `keep` or `delete` the documents that the source used to have.
        With `replace`, its documents take the place of any other source's that have their ids.
        """
        if gone not in (None, "keep", "delete"):
            raise SettingError(_("{key} is one of: {known}", key="gone", known="keep delete"))
        if not isinstance(source, str | os.PathLike):
            for document in source:
                self.add(document)
            return
        self.flush()
        layout = layout_of(source)
        choices = self._state.choices.over(Choices.of(layout.manifest))
        read = _reading(choices)
        update = SourceUpdate(self._draft, layout, read)
        documents = read.of(readable(source, layout, read.notes.remarks), layout)
        segment = self._build(update.documents(documents), read)
        update.compare(segment, self._locations)
        replaced = self._replaced_by(segment, choices.paragraphs)
        if not replace:
            update.refuse_clashes(replaced)
        if gone is None:
            update.refuse_edits()

        update.record(keeps_gone=gone != "delete")
        self._locations.add(update.location)
        self._state.analysis = layout.manifest.analysis | self._state.analysis
        replaced = np.union1d(replaced, update.superseded).astype(np.uint32)
        deleted = np.setdiff1d(update.gone if gone == "delete" else [], replaced).astype(np.uint32)
        self._append(segment, read, replaced, deleted)
        self.skipped += read.notes.skipped
        self.notes += [*layout.notes, *layout.remarks, *read.notes.warnings, *read.notes.remarks]
        self.notes += [*field_remarks(segment.schema), *update.notes(names_gone=gone is None)]

    def delete(self, document_id: str) -> bool:
        """Delete a document by its id, and say whether there was one."""
        self._require_open()
        was_waiting = self._waiting.pop(str(document_id), None) is not None
        index = self._draft.index()
        doc = index.find(str(document_id))
        docs = np.array([] if doc is None else [doc], np.uint32)
        if doc is None and self._state.choices.paragraphs:
            docs = _paragraphs_of({str(document_id)}, index)
        self._delete(docs)
        self.deleted += was_waiting and not len(docs)
        return was_waiting or bool(len(docs))

    def delete_matching(self, query: str, operator: str = "or") -> int:
        """Delete all that a search for `query` would find, and say how many."""
        self.flush()
        if not self._draft.index().size:
            return 0
        collection = LocalCollection(stored_source(self._draft.folder, self._state))
        searcher = collection.searcher(None, operator)
        docs = docs_to_delete(query, searcher)
        self._delete(docs)
        if not len(docs):
            # A search is more generous than a deletion, and may have found something.
            ranking = searcher.search(query, 1)
            self.notes += [] if ranking.total else ranking.notes
        return len(docs)

    def delete_term(self, field: str, value: object) -> int:
        """Delete the documents that have this word, phrase or whole value in this field."""
        text = str(value)
        if set(text) & set(QUOTES):
            raise SettingError(_("a value with quotes in it can only be deleted by id or pattern"))
        known = self._state.schema.find(field)
        return self.delete_matching(
            f'{field_key(field)}:{"=" * bool(known and known.values)}"{text}"'
        )

    def add_field(self, name: str, kind: str = "text", **options: Any) -> None:
        """Declare a field for the documents added from now on. Its name may be a glob."""
        self.flush()
        self._declare(Choices({name: {"type": kind, **options}}))

    def remove_field(self, name: str) -> None:
        """Take a field out of every document. This rewrites the index."""
        self.flush()
        state = self._state
        field = state.schema.find(name)
        if field is None:
            raise SettingError(_("the index has no field “{name}”", name=name))
        state.schema = Schema(other for other in state.schema if other is not field)

        def unless_removed(role: str | None) -> str | None:
            return None if role and field_key(role) == field_key(name) else role

        declared = {key: own for key, own in state.choices.declared.items() if unless_removed(key)}
        title, text = map(unless_removed, (state.choices.title_field, state.choices.text_field))
        state.choices = dataclasses.replace(
            state.choices, declared=declared, title_field=title, text_field=text
        )
        self._draft.merge()

    def optimise(self) -> None:
        """Merge all segments into one, which holds nothing of the deleted documents."""
        self.flush()
        if len(self._state.segments) > 1 or any(map(len, self._state.deleted)):
            self._draft.merge()

    def _delete(self, docs: Array) -> None:
        self._draft.mark_deleted(docs)
        self.deleted += len(docs)

    def _require_open(self) -> None:
        if not self._draft.is_open:
            raise Error(_("this writer's `with` block has ended"))

    @property
    def _state(self) -> stored.Commit:
        return self._draft.state

    def _declare(self, choices: Choices) -> None:
        """Add to the declarations. One that the indexed documents contradict is refused."""
        state, declared = self._state, []
        for stated in choices.schema:
            known = state.schema.find(stated.name)
            if known and self._is_fixed(known) and _as_indexed(known) != _as_indexed(stated):
                cause = _("“{name}” is indexed as {type} already; remove it to declare it anew")
                raise SettingError(cause.format(name=known.name, type=known.type))
            if "*" not in stated.name:
                declared.append(dataclasses.replace(stated, name=(known or stated).name))
        state.schema = Schema([*state.schema, *declared])
        state.choices = choices.over(state.choices)
        self._values = _reading(state.choices)

    def _is_fixed(self, field: Field) -> bool:
        """Whether an indexed document has given the field a value."""
        return not field.undecided and any(s.schema.find(field.name) for s in self._state.segments)

    def flush(self) -> None:
        """Index the documents that wait in memory. They count no sooner for it."""
        self._require_open()
        if self._waiting:
            choices = self._state.choices
            documents: Iterable[Document] = self._waiting.values()
            if choices.paragraphs:
                documents = paragraphs(documents, choices.text_field)
            segment = self._build(documents, self._values)
            self._append(segment, self._values, self._replaced_by(segment, choices.paragraphs))
            self._waiting = {}

    def _build(self, documents: Iterable[Document], read: DocumentReader) -> Segment:
        read.declared.indexed = self._state.schema
        segment = build_segment(documents, read.declared)
        if unread := next((field for field in segment.schema if field.doubt), None):
            raise SourceError(unread.why_unread())
        return segment

    def _replaced_by(self, segment: Segment, is_paragraphs: bool) -> Array:
        """The documents with the segment's ids, and any further paragraphs of the same wholes."""
        index = self._draft.index()
        if is_paragraphs and index.size:
            return _paragraphs_of({id.rpartition("#")[0] for id in segment.ids.tolist()}, index)
        return index.find_all(segment)

    def _append(
        self, segment: Segment, read: DocumentReader, replaced: Array, deleted: Array = NOTHING
    ) -> None:
        self._draft.append(segment)
        self._draft.mark_deleted(union([replaced, deleted]))
        self.added += max(len(segment) - len(replaced), 0)
        self.replaced += len(replaced)
        self.deleted += len(deleted)
        self._state.id_field = self._state.id_field or read.ids.id_field


def _reading(choices: Choices) -> DocumentReader:
    return DocumentReader(choices, Declarations(choices.schema))


def _as_indexed(field: Field) -> tuple[object, ...]:
    """What cannot change once documents are indexed. Boosts and analysis can."""
    return field.type, field.stored, field.values


def _to_index_again(index: Index, doc: int) -> Document:
    """A document as it was written, but for values that a later file's spelling would change."""
    content, typed = index.fields_of(doc), index.typed_fields(doc)
    for field in index.schema:
        if field.type in MEASURED_TYPES and typed[field.name] is not None:
            again = spelled(field, [content[field.name]])
            value = parser_of(again)(content[field.name]) if again and not again.doubt else None
            if value != index.measured(field.name)[doc]:
                content[field.name] = typed[field.name]
    origin = index.origin_of(doc)._replace(written_title=None)
    return index.id_of(doc), content, origin if origin.file else None


def _paragraphs_of(wholes: Container[str], index: Index) -> Array:
    """The documents `whole#1`, `whole#2` … of each of these ids."""
    cut = (id.rpartition("#") for id in index.ids)
    docs = [doc for doc, (whole, _mark, n) in enumerate(cut) if whole in wholes and n.isdigit()]
    return np.array(docs, np.uint32)
