"""What adding one source does to a stored index: what it replaces, and what has gone from it."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tui_ir.collection.stored.draft import Draft
from tui_ir.collection.stored.file_ids import file_of_format_1, is_named_after, label_of, wholes_of
from tui_ir.collection.stored.roster import NONE, Roster, RosterFile, docs_of, hashes_of, owners_of
from tui_ir.engine.arrays import Array, find
from tui_ir.engine.index import Document, Origin, Segment, text_of
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.reading.documents import DocumentReader
from tui_ir.reading.formats.record import TITLE_NAMES, conventional
from tui_ir.reading.ids import CONTENT_ID
from tui_ir.reading.layout import Layout

_NAMED = 3
_FIRST_NUMBER = re.compile(r"\D*0*[01](#\d+)?")


@dataclass(frozen=True)
class _Missing:
    """A document of the source's earlier version that this reading did not give."""

    doc: int
    id: str
    file: RosterFile | None


class SourceUpdate:
    """One reading of a source, set against the index as it stood before.

    `documents` gives what is to be indexed, `compare` takes the segment that was made of it, and
    `record` leaves the source's new roster. Only the last changes anything.
    """

    def __init__(self, draft: Draft, layout: Layout, read: DocumentReader) -> None:
        self._draft, self._layout, self._read = draft, layout, read
        self._index, self._rosters = draft.index(), list(draft.rosters.values())
        self.location = layout.dataset or os.fspath(layout.path.resolve())
        self._label, self._is_folder = label_of(layout, draft.folder), layout.path.is_dir()
        self._names = set(map(layout.name_of, layout.documents)) or {layout.name}
        known = draft.rosters.get(self.location)
        self._earlier = known and self._own_part(known)
        # A file keeps the id that it has, even one that format 1 gave it.
        kept = self._earlier.files if self._earlier else []
        self._kept_ids = {file.name: file.id for file in reversed(kept)}
        self._files: list[RosterFile] = []
        self._origins: list[int] = []
        self._overwritten: Counter[str] = Counter()
        self.superseded: list[int] = []
        """Documents of a file that is now cut into other pieces, or has moved with its source."""
        self._gone: list[_Missing] = []
        self._unread: list[_Missing] = []

    @property
    def gone(self) -> list[int]:
        return [missing.doc for missing in self._gone]

    def _file_id(self, name: str) -> str:
        if name in self._kept_ids:
            return self._kept_ids[name]
        return f"{self._label}/{name}".removeprefix("/") if self._is_folder else self._label

    def documents(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents with their ids in the index: a record keeps its own, a file its path."""
        read, folder = self._read, self._way_to_files()
        for id, fields, origin in documents:
            name = read.file or self._layout.name
            if not self._files or self._files[-1].name != name:
                self._files.append(RosterFile(name, self._file_id(name)))
            self._origins.append(len(self._files) - 1)
            if is_named_after(id, name):
                id = self._files[-1].id + id.removeprefix(name)
            elif (
                read.notes.ids_are_places and not self._is_folder and id.partition("#")[0].isdigit()
            ):
                id = f"{self._files[-1].id}#{id}"
            if isinstance(origin, Origin):
                origin = origin._replace(file=f"{folder}/{name}")
            elif origin:
                origin = f"{folder}/{name}", origin[1]
            yield id, fields, origin
        if shared := next(iter(read.ids.prefixed), None):
            cause = _(
                "it repeats ids of another file in the folder; an index needs one id a document"
            )
            raise SourceError.at(shared, None, cause)

    def _way_to_files(self) -> str:
        """The source's folder from the index's, so that the two can be moved together."""
        folder = self._layout.folder.resolve()
        with suppress(ValueError):  # Windows has no way from one drive to another.
            folder = Path(os.path.relpath(folder, self._draft.folder.resolve()))
        return os.fsencode(folder.as_posix()).decode("utf-8", "replace")

    def compare(self, segment: Segment, added_with: Container[str]) -> None:
        """Find what is missing since the earlier version, which no source it is `added_with` is."""
        self._segment, self._added_with = segment, added_with
        self._hashes = segment.id_hashes
        if len(twice := (np.diff(self._hashes) == 0).nonzero()[0]):
            id = segment.ids[int(segment.id_order[twice[0]])]
            raise self._refusal(_("the id “{id}” appears twice", id=id))
        if not self._earlier and (moved := next(filter(self._has_moved, self._rosters), None)):
            self._earlier = self._own_part(moved)
        if self._earlier:
            self._sort_out_missing(self._earlier)

    def _sort_out_missing(self, earlier: Roster) -> None:
        others = [roster for roster in self._rosters if roster.location != earlier.location]
        hashes = earlier.id_hashes[~find(self._hashes, earlier.id_hashes)[1]]
        docs, is_shared = docs_of(hashes, self._index), owners_of(hashes, others) != NONE
        shared, names_read = set(docs[is_shared].tolist()), {file.name for file in self._files}
        for doc in np.sort(docs[docs != NONE]).tolist():
            id = self._index.id_of(doc)
            file = earlier.file_of(id)
            if self._is_unread(file):
                self._unread.append(_Missing(doc, id, file))
            elif file and file.name in names_read and is_named_after(id, file.id):
                self.superseded.append(doc)
            elif file and self._is_blank(file):
                self._unread.append(_Missing(doc, id, file))
            elif doc not in shared:
                self._gone.append(_Missing(doc, id, file))

    def _own_part(self, roster: Roster) -> Roster:
        """The roster without the documents that later sources have replaced."""
        is_own = owners_of(roster.id_hashes, self._rosters) == self._rosters.index(roster)
        own = replace(roster, id_hashes=roster.id_hashes[is_own], origins=roster.origins[is_own])
        return self._with_files(own) if roster.label is None else own

    def _with_files(self, roster: Roster) -> Roster:
        """A roster of format 1, with the files that its ids reveal."""
        paths = (self._layout.path, Path(roster.location))
        folder_names = [(path if self._is_folder else path.parent).name for path in paths]
        numbers: dict[RosterFile, int] = {}
        origins = roster.origins.copy()
        for place, doc in enumerate(docs_of(roster.id_hashes, self._index).tolist()):
            id = "" if doc == NONE else self._index.id_of(doc)
            if file := file_of_format_1(id, self._names, folder_names):
                origins[place] = numbers.setdefault(file, len(numbers))
        return replace(roster, origins=origins, files=list(numbers))

    def _has_moved(self, roster: Roster) -> bool:
        """Whether this source is that one at a new place, which takes two of three signs."""
        if roster.location in self._added_with:
            return False
        has_left = not _is_there(roster.location)
        has_same_label = roster.label == self._label
        if has_left and has_same_label:
            return True
        if roster.label is None:
            has_same_label = Path(roster.location).name == Path(self.location).name
        return (has_left or has_same_label) and self._has_most_of(roster)

    def _has_most_of(self, roster: Roster) -> bool:
        """Whether most of that source's documents are in this one, unchanged."""
        docs = docs_of(roster.id_hashes, self._index)
        before = self._index.fingerprints[docs[docs != NONE]] if self._index.size else docs[:0]
        return bool(2 * np.isin(before, self._segment.fingerprints).sum() > len(before))

    def _is_unread(self, file: RosterFile | None) -> bool:
        """Whether the file is there but could not be read. An unknown file may be any of those."""
        unreadable = self._read.unread
        if file is None:
            return self._read.notes.has_lost_text or bool(self._layout.unreadable)
        folders = (f"{folder.as_posix()}/" for folder in Path(file.name).parents)
        return file.name in unreadable or not unreadable.isdisjoint(folders)

    def _is_blank(self, file: RosterFile) -> bool:
        """Whether the file has no bytes, which is what a failed export or copy leaves."""
        path = self._layout.folder / file.name
        return file.name in self._names and path.is_file() and not path.stat().st_size

    def refuse_clashes(self, replaced: Array) -> None:
        """Refuse to replace another source's document by one that is no new version of it."""
        ours = {self.location, self._earlier.location if self._earlier else self.location}
        if not len(replaced) or all(roster.location in ours for roster in self._rosters):
            return
        docs, segment = docs_of(self._hashes, self._index), self._segment
        same = self._index.fingerprints[docs] == segment.fingerprints[segment.id_order]
        changed = np.setdiff1d(replaced, docs[same])
        hashes = hashes_of(map(self._index.id_of, changed.tolist()))
        order = hashes.argsort()
        owners = owners_of(hashes[order], self._rosters)
        for owner in np.unique(owners[owners != NONE]).tolist():
            if (other := self._rosters[owner]).location not in ours:
                self._check_clashes(np.sort(changed[order][owners == owner]).tolist(), other)

    def _check_clashes(self, docs: list[int], other: Roster) -> None:
        """Check `docs`, which belong to another source and would be replaced."""
        index, segment = self._index, self._segment
        here, there = Path(self.location), Path(other.location)
        is_nested = here.is_relative_to(there) or there.is_relative_to(here)
        lacking = {field.name for field in index.schema if not segment.schema.find(field.name)}
        file_ids = {file.id for file in self._files}
        # Any two tables that count from 1 share ids, so there only the records can show a kinship.
        both_count = any(_FIRST_NUMBER.fullmatch(index.id_of(doc)) for doc in docs)
        is_unrelated = both_count and not self._has_most_of(other)
        for doc in docs:
            id = index.id_of(doc)
            if is_nested and self._path_of(id) == _path_in(there, other.file_of(id)):
                continue
            if (
                other.location in self._added_with
                or is_unrelated
                or not file_ids.isdisjoint(wholes_of(id))
                or (lacking and not lacking.isdisjoint(index.fields_of(doc)))
            ):
                cause = _(
                    "the id “{id}” belongs to another document, of {other}; "
                    "give them ids that differ, or say `--replace`",
                    id=id,
                    other=other.location,
                )
                raise self._refusal(cause)
            self._overwritten[other.label or other.location] += 1

    def _path_of(self, id: str) -> Path:
        doc = self._segment.find(id)
        file = None if doc is None else self._files[self._origins[doc]]
        return _path_in(Path(self.location), file)

    def refuse_edits(self) -> None:
        """With no id, an edited row is a new one and one that is gone: only the user can tell."""
        if not self._read.ids.content_ids:
            return
        if not self._earlier:
            self._refuse_copies()
            return
        rows = [missing for missing in self._gone if CONTENT_ID.fullmatch(missing.id)]
        if rows and not find(self._earlier.id_hashes, self._hashes)[1].all():
            cause = ngettext(
                "it has no id column, and {n} row is edited or gone ({names})",
                "it has no id column, and {n} rows are edited or gone ({names})",
                len(rows),
                names=self._listed(rows),
            )
            fix = _("`--gone delete` drops the old versions, and `--gone keep` keeps them too")
            raise self._refusal(f"{cause}; {fix}")

    def _refuse_copies(self) -> None:
        """A table that was edited and saved under another name would double its edited rows."""
        for other in self._rosters:
            if other.location in self._added_with or find(self._hashes, other.id_hashes)[1].all():
                continue
            if self._has_most_of(other):
                cause = _(
                    "it has no id column, and most rows of {other}; if it is a new version, "
                    "remove that file first, and otherwise say `--gone keep`",
                    other=other.location,
                )
                raise self._refusal(cause)

    def _refusal(self, cause: str) -> SourceError:
        return SourceError.at(self._layout.name, None, cause)

    def record(self, keeps_gone: bool) -> None:
        """Leave the new roster. What stays in the index stays on it, to be deleted another day."""
        staying = self._unread + (self._gone if keeps_gone else [])
        numbers = {file: number for number, file in enumerate(self._files)}
        origins = [
            *np.take(self._origins, self._segment.id_order).tolist(),
            *(numbers.setdefault(m.file, len(numbers)) if m.file else NONE for m in staying),
        ]
        hashes = np.concatenate([self._hashes, hashes_of(missing.id for missing in staying)])
        order = hashes.argsort()
        in_order = hashes[order], np.array(origins, np.int32)[order]
        roster = Roster(*in_order, list(numbers), self.location, self._label)
        self._draft.put_roster(roster, self._earlier.location if self._earlier else self.location)

    def notes(self, names_gone: bool) -> Iterator[str]:
        source = self._layout.name
        for other, count in self._overwritten.items():
            yield ngettext(
                "{source} replaced {n} record of {other} that had the same id",
                "{source} replaced {n} records of {other} that had the same ids",
                count,
                source=source,
                other=other,
            )
        if self._unread:
            yield ngettext(
                "{n} document stays as it was, since a file could not be read: {names}",
                "{n} documents stay as they were, since a file could not be read: {names}",
                len(self._unread),
                names=self._listed(self._unread),
            )
        if names_gone and self._gone:
            note = ngettext(
                "{n} document has gone from {source} but stays in the index: {names}",
                "{n} documents have gone from {source} but stay in the index: {names}",
                len(self._gone),
                source=source,
                names=self._listed(self._gone),
            )
            yield note + "; " + _("`--gone delete` drops what has gone")
        if names_gone and self._read.ids.content_ids and not self._earlier:
            note = _("{name} has no id column; with one, an edited row replaces its old version")
            yield note.format(name=source)

    def _listed(self, documents: list[_Missing]) -> str:
        return ", ".join(map(self._title, documents[:_NAMED])) + "…" * (len(documents) > _NAMED)

    def _title(self, missing: _Missing) -> str:
        """An id that was made of a row's content means nothing to the user; its title does."""
        fields = self._index.fields_of(missing.doc)
        title = conventional(fields, TITLE_NAMES) if CONTENT_ID.fullmatch(missing.id) else None
        return text_of(fields[title])[:40] if title else missing.id


def _is_there(location: str) -> bool:
    """A place that may not be looked at is taken to be there."""
    try:
        return Path(location).exists()
    except OSError:
        return True


def _path_in(source: Path, file: RosterFile | None) -> Path:
    """Where a source's file is. A source that is one file is that file."""
    return source / file.name if file and source.is_dir() else source
