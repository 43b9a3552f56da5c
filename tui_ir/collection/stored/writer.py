"""Adds, changes and deletes the documents and fields of a stored index."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from secrets import token_hex
from typing import Any

import numpy as np

from tui_ir.collection.base import PathLike
from tui_ir.collection.local import LocalCollection
from tui_ir.collection.source import Openable, field_remarks, layout_of, readable, stored_source
from tui_ir.collection.stored import commit as stored
from tui_ir.collection.stored.draft import Draft
from tui_ir.collection.stored.roster import Roster
from tui_ir.engine.analysis.languages import language_code
from tui_ir.engine.arrays import Array, union
from tui_ir.engine.index.builder import Declarations, build_segment
from tui_ir.engine.index.columns import parser_of, spelled
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import MEASURED_TYPES, Field, Schema, field_key
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.stored import Fields, encode
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.engine.query.query import TypedQuery
from tui_ir.errors import Error, SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.reading.choices import Choices
from tui_ir.reading.documents import Document, Reading
from tui_ir.reading.layout import Layout
from tui_ir.reading.paragraphs import paragraphs

# Documents added one by one wait in memory until there are this many.
_WAITING_DOCUMENTS = 100_000
_NO_FILES = layout_of([])


class Writer:
    def __init__(self, draft: Draft, choices: Choices) -> None:
        self._draft = draft
        self._adopt(choices)
        self._waiting: dict[str, dict[str, Any]] = {}
        self._file_names: set[str] = set()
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
        read = Reading(replace(self._state.choices, paragraphs=False), self._values.declared)
        ((document_id, content),) = read.of([given | fields], _NO_FILES)
        self._values.id_field = self._values.id_field or read.id_field
        if read.ids_are_places:
            document_id = token_hex(8)
        self._hold(document_id, content)
        return document_id

    def update(
        self, document_id: str, changes: Mapping[str, Any] | None = None, /, **fields: Any
    ) -> None:
        """Give some fields of a document other values, and keep the rest."""
        self._require_open()
        state, document_id = self._state, str(document_id)
        if state.choices.paragraphs or not all(field.stored for field in state.schema):
            raise SettingError(_("this index does not keep its documents whole; add a new version"))
        content = self._waiting.get(document_id)
        if content is None:
            index = self._draft.index()
            content = _to_index_again(index, index.number_of(document_id))
        names = {field_key(name): name for name in content}
        given = {names.get(field_key(n), n): v for n, v in {**(changes or {}), **fields}.items()}
        if any(field_key(name) == field_key(state.id_field or "id") for name in given):
            raise SettingError(_("an id cannot change; add the document anew, and delete the old"))
        self._hold(document_id, content | given)

    def _hold(self, document_id: str, content: Fields) -> None:
        # What cannot be stored is refused now, not when other documents would go with it.
        encode(content)
        self.replaced += self._waiting.pop(document_id, None) is not None
        self._waiting[document_id] = deepcopy(content)
        if len(self._waiting) >= _WAITING_DOCUMENTS:
            self.flush()

    def add_source(self, source: Openable, gone: str | None = None) -> None:
        """Add every document of whatever `open` takes.

        `gone` says whether to `keep` or `delete` the documents that the source used to have.
        """
        if gone not in (None, "keep", "delete"):
            raise SettingError(_("{key} is one of: {known}", key="gone", known="keep delete"))
        if not isinstance(source, str | os.PathLike):
            for document in source:
                self.add(document)
            return
        self.flush()
        layout = layout_of(source)
        choices = self._state.choices.over(layout.manifest)
        if layout.manifest.language:
            self._state.analysis.setdefault("language", language_code(layout.manifest.language))
        read = self._reading(choices)
        segment = self._built(self._named_apart(source, layout, read), read)
        roster = Roster(self._draft, layout, segment, read.has_content_ids, self._locations)
        self._locations.add(roster.location)
        if gone is None:
            roster.refuse_edits()
        self._add_segment(segment, read)
        departed = roster.record(keeping=gone == "keep")
        if gone == "delete":
            self._delete(departed)
        self.skipped += read.notes.skipped
        self.notes += [*layout.notes, *layout.remarks, *read.notes.warnings, *read.notes.remarks]
        self.notes += field_remarks(segment.schema) + (roster.notes() if gone is None else [])

    def _named_apart(self, source: PathLike, layout: Layout, read: Reading) -> Iterator[Document]:
        """A record's id may replace another's, but a mere file name or line number must not."""
        names = set(map(layout.name_of, layout.documents))
        # Another source's `README.md` is another document.
        is_folder = layout.path.is_dir()
        prefix = f"{(layout.path if is_folder else layout.path.parent).as_posix()}/"
        clashes = not names.isdisjoint(self._file_names)
        self._file_names |= names
        for document_id, fields in read.of(readable(source, layout, read.notes.remarks), layout):
            if read.ids_are_places and not is_folder and document_id.partition("#")[0].isdigit():
                document_id = f"{layout.name}#{document_id}"
            is_a_name = clashes and (
                document_id in names or document_id.rpartition("#")[0] in names
            )
            yield prefix * is_a_name + document_id, fields
        if shared := read.file_with_taken_ids:
            cause = _(
                "it repeats ids of another file in the folder; an index needs one id a document"
            )
            raise SourceError.at(shared, None, cause)

    def delete(self, document_id: str) -> bool:
        """Delete a document by its id, and say whether there was one."""
        self._require_open()
        was_waiting = self._waiting.pop(str(document_id), None) is not None
        index = self._draft.index()
        number = index.find(str(document_id))
        numbers = np.array([] if number is None else [number], np.uint32)
        if number is None and self._state.choices.paragraphs:
            numbers = _other_pieces([f"{document_id}#1"], index)
        self._delete(numbers)
        self.deleted += was_waiting and not len(numbers)
        return was_waiting or bool(len(numbers))

    def delete_matching(self, query: str, operator: str = "or") -> int:
        """Delete all that a search for `query` would find, and say how many."""
        self.flush()
        if not self._draft.index().size:
            return 0
        collection = LocalCollection(stored_source(self._draft.folder, self._state))
        searcher = collection.searcher(None, operator)
        # Half a query searches what it can, but must delete nothing.
        clause = searcher.selected(query, _("nothing was deleted"), is_final=True)
        # Once the last `Fiction` has gone, the same query would go on to `Non-Fiction`.
        if len(clause.documents) and (
            parts := TypedQuery(query, searcher.context).binder.parts_of_labels
        ):
            cause = _("{clause} is only part of a label; name whole ones", clause=parts[0])
            raise SettingError(f"{_('nothing was deleted')}: {cause}")
        self._delete(clause.documents)
        if not len(clause.documents):
            self.notes += searcher.search(query, 1).notes
        return len(clause.documents)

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
        self._adopt(Choices({name: {"type": kind, **options}}))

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

        fields = {key: value for key, value in state.choices.fields.items() if unless_removed(key)}
        title, text = map(unless_removed, (state.choices.title_field, state.choices.text_field))
        state.choices = replace(state.choices, fields=fields, title_field=title, text_field=text)
        self._draft.merge()

    def optimise(self) -> None:
        """Merge all segments into one, which holds nothing of the deleted documents."""
        self.flush()
        if len(self._state.segments) > 1 or any(map(len, self._state.deleted)):
            self._draft.merge()

    def _delete(self, numbers: Array) -> None:
        self._draft.mark_deleted(numbers)
        self.deleted += len(numbers)

    def _require_open(self) -> None:
        if not self._draft.is_open:
            raise Error(_("this writer's `with` block has ended"))

    @property
    def _state(self) -> stored.Commit:
        return self._draft.state

    def _adopt(self, choices: Choices) -> None:
        """Take on more declarations. One that the indexed documents contradict is refused."""
        state = self._state
        for stated in choices.schema:
            known = state.schema.find(stated.name)
            is_used = known and any(segment.schema.find(known.name) for segment in state.segments)
            if (
                known
                and is_used
                and not known.undecided
                and _as_indexed(known) != _as_indexed(stated)
            ):
                cause = _("“{name}” is indexed as {type} already; remove it to declare it anew")
                raise SettingError(cause.format(name=known.name, type=known.type))
            if "*" not in stated.name:
                state.schema = Schema([*state.schema, replace(stated, name=(known or stated).name)])
        state.choices = choices.over(state.choices)
        self._values = self._reading(state.choices)

    def _reading(self, choices: Choices) -> Reading:
        return Reading(choices, Declarations(choices.schema))

    def flush(self) -> None:
        """Index the documents that wait in memory. They count no sooner for it."""
        self._require_open()
        if self._waiting:
            documents: Iterable[Document] = self._waiting.items()
            if self._state.choices.paragraphs:
                documents = paragraphs(documents, self._state.choices.text_field)
            self._add_segment(self._built(documents, self._values), self._values)
            self._waiting = {}

    def _built(self, documents: Iterable[Document], read: Reading) -> Segment:
        read.declared.indexed = self._state.schema
        segment = Segment(build_segment(documents, read.declared))
        if unread := next((field for field in segment.schema if field.doubt), None):
            raise SourceError(unread.why_unread())
        return segment

    def _add_segment(self, segment: Segment, read: Reading) -> None:
        state, index = self._state, self._draft.index()
        replaced = index.find_all(segment)
        if index.size and (state.choices.paragraphs or read.ids_are_places):
            replaced = union([replaced, _other_pieces(segment.ids.tolist(), index)])
        self._draft.append(segment.tree)
        self._draft.mark_deleted(replaced)
        self.replaced += len(replaced)
        self.added += max(len(segment) - len(replaced), 0)
        state.id_field = state.id_field or read.id_field


def _as_indexed(field: Field) -> tuple[object, ...]:
    """What cannot change once documents are indexed. Boosts and analysis can."""
    return field.type, field.stored, field.values


def _to_index_again(index: Index, number: int) -> Fields:
    """A document as it was written, but for values that a later file's spelling would change."""
    content, typed = index.fields_of(number), index.typed_fields(number)
    for field in index.schema:
        if field.type in MEASURED_TYPES and typed[field.name] is not None:
            again = spelled(field, [content[field.name]])
            value = parser_of(again)(content[field.name]) if again and not again.doubt else None
            if value != index.measured(field.name)[number]:
                content[field.name] = typed[field.name]
    return content


def _other_pieces(ids: list[str], index: Index) -> Array:
    """All the paragraphs or lines, `whole#n`, of the wholes that these ids are pieces of."""
    wholes = {id.rpartition("#")[0] for id in ids} - {""}
    pieces = (id.rpartition("#") for id in index.ids)
    found = [
        n for n, (whole, _mark, piece) in enumerate(pieces) if whole in wholes and piece.isdigit()
    ]
    return np.array(found, np.uint32)
