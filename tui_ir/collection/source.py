"""Opens whatever the user names, and indexes it if that has not been done."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from tui_ir.collection import commit as stored
from tui_ir.collection.cached import cache_for, cached_index
from tui_ir.collection.indexed import FilesRead, IndexedFiles
from tui_ir.engine.arrays import NOTHING
from tui_ir.engine.index import DAY_NUMBERS, Cache, CountTable, Document, Index, Schema, field_key
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.reading.choices import Choices
from tui_ir.reading.formats.record import TEXT_NAMES, TITLE_NAMES, conventional
from tui_ir.reading.layout import Layout, find_layout, locate

Openable = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]]


@dataclass(frozen=True)
class Source:
    """A source that has been opened: its files, its index, and how it was read."""

    layout: Layout
    index: Index
    notes: list[str] = field(default_factory=list)
    """What to tell the user now: every note if it was just indexed, and else the warnings."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    ids_are_places: bool = False
    analysis: dict[str, str] = field(default_factory=dict)
    """What a stored index or a `collection.toml` states of the analysis."""
    all_notes: list[str] = field(default_factory=list)
    sole_ids: dict[str, str] = field(default_factory=dict)
    """For each file that is one record with an id of its own, that id."""
    is_stored: bool = False
    is_fresh: bool = False
    """Whether it had to be indexed just now, being new or changed."""

    @property
    def location(self) -> str:
        """Where it is, as printable text; empty for a list."""
        if self.layout.dataset:
            return self.layout.name
        path = os.fsencode(self.layout.path.resolve())
        return path.decode("utf-8", "replace") if self.layout.documents else ""


def layout_of(source: Openable) -> Layout:
    if isinstance(source, str | os.PathLike):
        if stored.is_stored_index(path := locate(source)):
            raise SourceError.at(path, None, _("this is a stored index; add its sources instead"))
        return find_layout(path)
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return Layout(_("list"), Path())
    raise SourceError(_("a source is a path, or a list of strings or of dicts"))


def readable(source: Openable, layout: Layout, notes: list[str]) -> Openable:
    """The source itself or, if it has no files to read, its records."""
    if not layout.dataset:
        return source
    from tui_ir.reading import irds

    return irds.documents(layout.dataset, notes)


def open_source(source: Openable, choices: Choices) -> Source:
    if isinstance(source, str | os.PathLike) and stored.is_stored_index(path := locate(source)):
        if choices != Choices():
            raise SettingError(
                _("a stored index is read already; its fields are set by `tui-ir index`")
            )
        opened = stored_source(path, stored.read_commit(path))
        if not opened.index.size:
            raise SourceError.at(path, None, _("it holds no documents"))
        return opened
    layout = layout_of(source)
    choices = choices.over(Choices.of(layout.manifest))
    reader = partial(_read, source, layout, choices)
    if layout.dataset:
        from tui_ir.reading import irds

        version, paths = irds.documents_version(layout.dataset, layout.notes)
        named = {str(path): path for path in paths}
        index, indexed, is_fresh = cached_index(
            folders.cache_folder(), named, (*version, choices), reader
        )
    elif isinstance(source, str | os.PathLike):
        # A file is read another way in a test collection, or when the manifest names it.
        options = (choices, layout.is_collection, layout.manifest.documents)
        named = {name: path for path, name in layout.names.items()}
        if len(named) < len(layout.names):
            # Names that are not UTF-8 may read alike. Such files are told apart, and all reread.
            named = {ascii(path): path for path in layout.names}
        index, indexed, is_fresh = cached_index(layout.path, named, options, reader)
    else:
        whole, is_fresh = reader(None, {}), True
        indexed = IndexedFiles.of([], NOTHING, whole)
        index = Index([whole.segment], Cache())
    index.root = layout.folder
    assign_roles(index, indexed.id_field, choices)
    read = indexed.notes
    read.skipped[:0] = layout.skipped
    read.count_skipped()
    warnings = [*layout.notes, *read.warnings, *_unused_declarations(index, choices)]
    remarks = [*layout.remarks, *read.remarks]
    return Source(
        layout,
        index,
        (remarks + field_remarks(index.schema)) * is_fresh + warnings,
        [(name, why) for name, why in read.skipped],
        read.ids_are_places,
        layout.manifest.analysis,
        sole_ids=read.sole_ids,
        all_notes=remarks + warnings,
        is_fresh=is_fresh,
    )


def counted_source(counts: CountTable, name: str, path: Path | None = None) -> Source:
    """A table of counts, or posting lists. They are indexed too quickly to be worth caching."""
    index = Index([counts.segment()], Cache())
    index.count_table = counts
    assign_roles(index, None, Choices())
    analysis = {"stemmer": "none", "stopwords": "none", "accents": "keep"}
    return Source(Layout(name, path or Path(), [path] if path else []), index, analysis=analysis)


def _unused_declarations(index: Index, choices: Choices) -> list[str]:
    return [
        _("the schema's “{name}” is in no document", name=field.name)
        for field in choices.schema
        if "*" not in field.name
        and not index.schema.find(field.name)
        and field_key(field.name) not in index.id_names
    ]


def field_remarks(schema: Schema) -> list[str]:
    """A short note on each field whose type is in doubt. A query on it gets the whole reason."""
    return [
        _("“{name}” cannot be compared or sorted; `tui-ir inspect SOURCE` says why", name=f.name)
        for f in schema
        if f.doubt or f.stray
    ] + [
        _("the numbers of “{name}” were read as dates, as a spreadsheet counts days", name=f.name)
        for f in schema
        if f.order == DAY_NUMBERS
    ]


def stored_source(folder: Path, commit: stored.Commit) -> Source:
    index = commit.index(cache_for(folder, "stored"))
    index.root = folder
    assign_roles(index, commit.id_field, commit.choices)
    layout = Layout(folder.resolve().name, folder, [folder / stored.COMMIT_NAME])
    analysis = {"language": commit.detected_language} | commit.analysis
    return Source(layout, index, analysis=analysis, is_stored=True)


def assign_roles(index: Index, id_field: str | None, choices: Choices) -> None:
    """Tell the index which fields hold its documents' ids, titles and text."""

    def role(stated: str | None, names: list[str], usual: tuple[str, ...]) -> str | None:
        return conventional(names, usual) if stated is None else index.schema.named(stated).name

    texts = [field.name for field in index.schema.text_fields]
    text = role(choices.text_field, texts, TEXT_NAMES)
    title = role(choices.title_field, [name for name in texts if name != text], TITLE_NAMES)
    index.roles = {"id": id_field, "title": title, "text": text}
    others = (conventional(texts, [name]) for name in TITLE_NAMES)
    index.titles = [name for name in (title, *others) if name and name != text]


def _read(
    source: Openable,
    layout: Layout,
    choices: Choices,
    only: Container[str] | None,
    titles: dict[str, str],
) -> FilesRead:
    # These are imported here, since a source that is in the cache opens sooner without them.
    from tui_ir.engine.index import Declarations, build_segment
    from tui_ir.reading.documents import DocumentReader

    reader = DocumentReader(choices, Declarations(choices.schema))
    reader.only, reader.titles = only, titles
    documents = reader.of(readable(source, layout, reader.notes.remarks), layout)
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Document]:
        # A source of one file is read whole or not at all, so its documents need no counting.
        if len(layout.documents) > 1:
            for document in documents:
                counts[reader.file] += 1
                yield document
        else:
            yield from documents
        # Joining the positions needs the memory that the ids hold.
        reader.ids.forget()

    segment = build_segment(counted(), reader.declared)
    # What the layout leaves out can change while the cached index stays good.
    del reader.notes.skipped[: len(layout.skipped)]
    ids, suffix = reader.ids, reader.title_suffix
    return FilesRead(
        segment, counts, reader.notes, ids.id_field, reader.titles, suffix, any(ids.remarks())
    )
