"""Which ids each source gave a stored index, so as to tell what has gone from it since."""

import os
from collections.abc import Container
from pathlib import Path
from secrets import token_hex

import numpy as np

from tui_ir.collection.stored import commit as stored
from tui_ir.collection.stored.draft import Draft
from tui_ir.engine.arrays import NOTHING, Array, union
from tui_ir.engine.index import storage
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import text_of
from tui_ir.engine.index.segment import Segment
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.reading.documents import CONTENT_ID
from tui_ir.reading.formats.files import reading
from tui_ir.reading.formats.record import TITLE_NAMES, conventional
from tui_ir.reading.layout import Layout

_NAMED = 3


class Roster:
    """A source that has just been read, beside its earlier versions. Ids are held as hashes."""

    def __init__(
        self,
        draft: Draft,
        layout: Layout,
        segment: Segment,
        ids_are_content: bool,
        added_with: Container[str],
    ) -> None:
        """The sources that it is `added_with`, by one writer, are no versions of it."""
        self._draft, self._name, self._ids_are_content = draft, layout.name, ids_are_content
        self.location = layout.dataset or os.fspath(layout.path.resolve())
        self._ids = segment.tree["id_hashes"]
        self._others = {place: self._load(name) for place, name in draft.state.rosters.items()}
        self._versions = {
            place: self._others.pop(place) for place in self._earlier_places(added_with)
        }
        # A file that has moved to another source of the index is that one's now.
        claimed = np.concatenate([self._ids, *self._others.values()])
        before = np.concatenate([self._ids[:0], *self._versions.values()])
        self._gone = np.setdiff1d(before, claimed) if len(before) else before

    def _load(self, name: str) -> Array:
        with reading(path := stored.roster_path(self._draft.folder, name)):
            return storage.load(path)["id_hashes"]

    def _earlier_places(self, added_with: Container[str]) -> list[str]:
        """Where it was read from before: it may have moved, or been saved under another name."""
        if self.location in self._others:
            return [self.location]
        return [
            place
            for place, ids in self._others.items()
            if place not in added_with
            and (self._ids_are_content or not Path(place).exists())
            and 2 * np.isin(ids, self._ids).sum() >= len(ids)
        ]

    def refuse_edits(self) -> None:
        """With no id, an edited row is a new one and one that is gone: only the user can tell."""
        is_edited = self._ids_are_content and any(
            not np.isin(self._ids, old).all() for old in self._versions.values()
        )
        index = self._draft.index()
        rows = self._departed()[0].tolist() if is_edited else []
        if departed := [row for row in rows if CONTENT_ID.fullmatch(index.id_of(row))]:
            cause = ngettext(
                "it has no id column, and {n} row is edited or gone ({names})",
                "it has no id column, and {n} rows are edited or gone ({names})",
                len(departed),
                names=self._names(departed),
            )
            fix = _("`--gone delete` drops the old versions, and `--gone keep` keeps them too")
            raise SourceError.at(self._name, None, f"{cause}; {fix}")

    def record(self, keeping: bool) -> Array:
        """Put the source's ids on file, and give the documents that it no longer has."""
        state, name = self._draft.state, token_hex(8)
        if keeping and self.location not in self._versions:
            # Then the table that it resembles is another source.
            self._others, self._gone = self._others | self._versions, self._gone[:0]
        departed, ids = self._departed()
        with reading(path := stored.roster_path(self._draft.folder, name)):
            # These stay on its list, so that they can still be deleted another day.
            storage.save(path, {"id_hashes": np.sort(np.concatenate([self._ids, ids]))})
        state.rosters = {place: state.rosters[place] for place in self._others}
        state.rosters[self.location] = name
        return departed

    def notes(self) -> list[str]:
        if len(departed := self._departed()[0]):
            note = ngettext(
                "{n} document has gone from {source} but stays in the index: {names}",
                "{n} documents have gone from {source} but stay in the index: {names}",
                len(departed),
                source=self._name,
                names=self._names(departed.tolist()),
            )
            return [note + "; " + _("`--gone delete` drops what has gone")]
        if self._ids_are_content and not self._versions:
            note = _("{name} has no id column; with one, an edited row replaces its old version")
            return [note.format(name=self._name)]
        return []

    def _departed(self) -> tuple[Array, Array]:
        """The live documents whose ids have gone, and those ids."""
        numbers, ids = [NOTHING], [self._gone[:0]]
        for part in self._draft.index().parts if len(self._gone) else ():
            hashes, order = part.segment.tree["id_hashes"], part.segment.tree["id_order"]
            chosen = np.isin(hashes, self._gone)
            found, live = part.renumber(order[chosen], hashes[chosen])
            numbers.append(np.sort(found))
            ids.append(live)
        return union(numbers), np.concatenate(ids)

    def _names(self, documents: list[int]) -> str:
        index = self._draft.index()
        names = [self._name_of(index, number) for number in documents[:_NAMED]]
        return ", ".join(names) + "…" * (len(documents) > _NAMED)

    def _name_of(self, index: Index, number: int) -> str:
        fields, is_row = index.fields_of(number), CONTENT_ID.fullmatch(index.id_of(number))
        title = conventional(fields, TITLE_NAMES) if is_row else None
        return text_of(fields[title])[:40] if title else index.id_of(number)
