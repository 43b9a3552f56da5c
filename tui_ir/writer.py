"""Changes a stored index. Nothing counts until the `with` block ends without an error."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from typing import Any

import filelock
import numpy as np

from tui_ir.collection.base import PathLike
from tui_ir.collection.local import LocalCollection
from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.languages import detect_language, language_code
from tui_ir.engine.arrays import NOTHING, Array, union
from tui_ir.engine.index import storage
from tui_ir.engine.index.builder import Declarations, build_segment
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.merge import due_for_merging, merge
from tui_ir.engine.index.schema import Field, Schema, field_key
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.stored import encode
from tui_ir.engine.query.lexer import QUOTES
from tui_ir.errors import Error, SettingError, SourceError
from tui_ir.formats.files import reading
from tui_ir.formats.stop_list import read_stop_list
from tui_ir.i18n import _
from tui_ir.sources import stored
from tui_ir.sources.choices import Choices, stated_fields
from tui_ir.sources.documents import Document, Reading
from tui_ir.sources.layout import Layout
from tui_ir.sources.paragraphs import paragraphs
from tui_ir.sources.source import Openable, layout_of, readable, stored_source

# Documents added one by one wait in memory until there are this many.
_WAITING_DOCUMENTS = 100_000
_NO_FILES = layout_of([])


@contextmanager
def write(
    folder: PathLike,
    *,
    language: str | None = None,
    stemmer: str | None = None,
    stopwords: PathLike | Iterable[str] | None = None,
    schema: PathLike | Mapping[str, Any] | None = None,
    id_field: str | None = None,
    title_field: str | None = None,
    text_field: str | None = None,
    paragraphs: bool = False,
) -> Iterator["Writer"]:
    """Create or change the index in `folder`. The keywords are those of `open`, and are kept."""
    path = Path(folder).expanduser()
    analysis = _analysis(language, stemmer, stopwords)
    chosen = Choices(stated_fields(schema), id_field, title_field, text_field, paragraphs)
    stored.check_writable(path)
    is_new = not path.exists()
    with ExitStack() as stack:
        with reading(path):
            path.mkdir(parents=True, exist_ok=True)
            try:
                # The system holds the lock, so it goes when the process does, however that ends.
                stack.enter_context(filelock.FileLock(path / stored.LOCK_NAME, blocking=False))
            except filelock.Timeout:
                raise SourceError.at(path, None, _("another writer has this index open")) from None
        is_first = not (path / stored.COMMIT_NAME).exists() and not any(path.glob("*.segment"))
        writer = None
        try:
            writer = Writer(path, analysis, chosen)
            yield writer
            writer._commit()
            is_first = False
        finally:
            if writer:
                writer._is_open = False
                with suppress(OSError, SourceError):
                    stored.sweep(path)
            if is_first:
                stored.remove_empty(path, with_folder=is_new)


def _analysis(
    language: str | None, stemmer: str | None, stopwords: PathLike | Iterable[str] | None
) -> dict[str, str]:
    stated = {"language": language and language_code(language), "stemmer": stemmer}
    Analyzer(stated["language"] or "en", stemmer or "none", "")
    if stopwords is None or stopwords in ("default", "none"):
        stated["stopwords"] = None if stopwords is None else str(stopwords)
    else:
        # The words themselves are kept, since the index must outlive their file.
        text = (
            read_stop_list(Path(stopwords))
            if isinstance(stopwords, str | os.PathLike)
            else " ".join(stopwords)
        )
        stated |= {"stopwords": "given", "stop_list": text}
    return {name: value for name, value in stated.items() if value is not None}


class Writer:
    def __init__(self, folder: Path, analysis: dict[str, str], choices: Choices) -> None:
        self._folder = folder
        self._state = stored.Commit()
        if (folder / stored.COMMIT_NAME).exists() or any(folder.glob("*.segment")):
            self._state = stored.read_commit(folder)
        else:
            # From here on, segments without a commit file can only mean that it was lost.
            with reading(folder):
                stored.write_commit(folder, self._state)
        with reading(folder):
            stored.sweep(folder)
        self._state.analysis |= analysis
        self._adopt(choices)
        self._waiting: dict[str, dict[str, Any]] = {}
        self._file_names: set[str] = set()
        self._is_open = True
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
        # What cannot be stored is refused now, not when other documents would go with it.
        encode(content)
        self.replaced += self._waiting.pop(document_id, None) is not None
        self._waiting[document_id] = deepcopy(content)
        if len(self._waiting) >= _WAITING_DOCUMENTS:
            self._flush()
        return document_id

    def add_source(self, source: Openable) -> None:
        """Add every document of whatever `open` takes."""
        if not isinstance(source, str | os.PathLike):
            for document in source:
                self.add(document)
            return
        self._flush()
        layout = layout_of(source)
        choices = self._state.choices.over(layout.manifest)
        if layout.manifest.language:
            self._state.analysis.setdefault("language", language_code(layout.manifest.language))
        read = self._reading(choices)

        had_documents = bool(self._index().size)
        self._add_segment(self._named_apart(source, layout, read), read)
        if had_documents and read.has_content_ids:
            note = _(
                "{name} has no id column, so an edited row is added beside its old version; "
                "see --id-field"
            )
            self.notes.append(note.format(name=layout.name))
        self.skipped += read.skipped
        self.notes += [*layout.notes, *read.notes]

    def _named_apart(self, source: PathLike, layout: Layout, read: Reading) -> Iterator[Document]:
        """A record's id may replace another's, but a mere file name or line number must not."""
        names = set(map(layout.name_of, layout.documents))
        # Another source's `README.md` is another document.
        prefix = f"{(layout.path if layout.path.is_dir() else layout.path.parent).as_posix()}/"
        clashes = not names.isdisjoint(self._file_names)
        self._file_names |= names
        for document_id, fields in read.of(readable(source, layout, read.notes), layout):
            if (
                read.ids_are_places
                and document_id.partition("#")[0].isdigit()
                and not layout.path.is_dir()
            ):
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
        index = self._index()
        number = index.find(str(document_id))
        numbers = np.array([] if number is None else [number], np.uint32)
        if number is None and self._state.choices.paragraphs:
            numbers = _other_pieces([f"{document_id}#1"], index)
        self._mark_deleted(numbers)
        self.deleted += len(numbers) or was_waiting
        return was_waiting or bool(len(numbers))

    def delete_matching(self, query: str, operator: str = "or") -> int:
        """Delete all that a search for `query` would find, and say how many."""
        self._flush()
        if not self._index().size:
            return 0
        searcher = LocalCollection(stored_source(self._folder, self._state)).searcher(
            None, operator
        )
        # Half a query searches what it can, but must delete nothing.
        clause = searcher.selected(query, _("nothing was deleted"))
        self._mark_deleted(clause.documents)
        self.deleted += len(clause.documents)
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
        self._flush()
        self._adopt(Choices({name: {"type": kind, **options}}))

    def remove_field(self, name: str) -> None:
        """Take a field out of every document. This rewrites the index."""
        self._flush()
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
        self._merge(0)

    def optimise(self) -> None:
        """Merge all segments into one, which holds nothing of the deleted documents."""
        self._flush()
        if len(self._state.segments) > 1 or any(map(len, self._state.deleted)):
            self._merge(0)

    def _require_open(self) -> None:
        if not self._is_open:
            raise Error(_("this writer's `with` block has ended"))

    def _index(self) -> Index:
        return self._state.index(Cache())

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

    def _flush(self) -> None:
        self._require_open()
        if self._waiting:
            documents: Iterable[Document] = self._waiting.items()
            if self._state.choices.paragraphs:
                documents = paragraphs(documents, self._state.choices.text_field)
            self._add_segment(documents, self._values)
            self._waiting = {}

    def _add_segment(self, documents: Iterable[Document], read: Reading) -> None:
        state = self._state
        read.declared.indexed = state.schema
        tree = build_segment(documents, read.declared)
        fields = Segment(tree).schema
        if unread := next((field for field in fields if field.doubt), None):
            raise SourceError(unread.why_unread())
        segment, index = self._saved(tree), self._index()
        replaced = index.find_all(segment)
        if index.size and (state.choices.paragraphs or read.ids_are_places):
            replaced = union([replaced, _other_pieces(segment.ids.tolist(), index)])
        self._mark_deleted(replaced)
        self.replaced += len(replaced)
        self.added += max(len(segment) - len(replaced), 0)
        state.schema = Schema([*state.schema, *fields])
        state.id_field = state.id_field or read.id_field
        state.segments.append(segment)
        state.deleted.append(NOTHING)

    def _saved(self, tree: Tree) -> Segment:
        path = stored.segment_path(self._folder, tree["name"])
        with reading(path):
            storage.save(path, tree)
            return Segment(storage.load(path))

    def _mark_deleted(self, numbers: Array) -> None:
        for place, part in enumerate(self._index().parts):
            own = numbers[(numbers >= part.first) & (numbers < part.first + len(part))]
            if len(own):
                local = part.is_live.nonzero()[0][own - part.first]
                self._state.deleted[place] = np.union1d(part.deleted, local).astype(np.uint32)

    def _merge(self, start: int) -> None:
        state = self._state
        for segment in state.segments[start:]:
            # Damage would otherwise be copied into a new file, under a sound checksum.
            with reading(path := stored.segment_path(self._folder, segment.name)):
                storage.load(path, thoroughly=True)
        index = state.index(Cache(), start)
        merged = [self._saved(merge(index))] if index.size else []
        state.segments[start:], state.deleted[start:] = merged, [NOTHING] * len(merged)

    def _commit(self) -> None:
        self._flush()
        state = self._state
        live = [part for part in self._index().parts if len(part)]
        state.segments, state.deleted = [p.segment for p in live], [p.deleted for p in live]
        if count := due_for_merging(list(map(len, live))):
            self._merge(len(live) - count)
        if "language" not in state.analysis:
            state.detected_language = detect_language(self._index().occurrences)
        with reading(self._folder):
            stored.write_commit(self._folder, state)


def _as_indexed(field: Field) -> tuple[object, ...]:
    """What cannot change once documents are indexed. Boosts and analysis can."""
    return field.type, field.stored, field.values


def _other_pieces(ids: list[str], index: Index) -> Array:
    """All the paragraphs or lines, `whole#n`, of the wholes that these ids are pieces of."""
    wholes = {id.rpartition("#")[0] for id in ids} - {""}
    pieces = (id.rpartition("#") for id in index.ids)
    found = [
        n for n, (whole, _mark, piece) in enumerate(pieces) if whole in wholes and piece.isdigit()
    ]
    return np.array(found, np.uint32)
