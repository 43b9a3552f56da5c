"""The next commit of a stored index, while its segments are added, thinned out and merged."""

from functools import cached_property
from pathlib import Path
from secrets import token_hex

import numpy as np

from tui_ir.collection import commit as stored
from tui_ir.collection.stored.roster import Roster
from tui_ir.engine.arrays import NOTHING, Array
from tui_ir.engine.index import Cache, Index, Schema, Segment, due_for_merging, merge, storage
from tui_ir.reading.formats.files import reading


class Draft:
    """A writer's changes so far. Their files are on disk, but count only once committed."""

    def __init__(self, folder: Path) -> None:
        """The caller holds the folder's lock."""
        self.folder = folder
        self.is_open = True
        self.state = stored.Commit()
        with reading(folder):
            if stored.has_history(folder):
                self.state = stored.read_commit(folder)
            else:
                # From here on, segments without a commit file can only mean that it was lost.
                stored.write_commit(folder, self.state)
            stored.sweep(folder)
        if any(segment.format < storage.FORMAT_VERSION for segment in self.state.segments):
            # A merge stores the old segments upgraded, which spares every later writer that work.
            self.merge()

    def index(self) -> Index:
        return self.state.index(Cache())

    @cached_property
    def rosters(self) -> dict[str, Roster]:
        """By their sources' locations, in the order of writing."""
        return {
            location: Roster.load(stored.roster_path(self.folder, name), location)
            for location, name in self.state.rosters.items()
        }

    def put_roster(self, roster: Roster, earlier_location: str) -> None:
        """Put a source's roster last, and drop its earlier one."""
        with reading(path := stored.roster_path(self.folder, name := token_hex(8))):
            storage.save(path, roster)
        self.rosters.pop(earlier_location, None)
        self.state.rosters.pop(earlier_location, None)
        self.rosters[roster.location], self.state.rosters[roster.location] = roster, name

    def append(self, segment: Segment) -> None:
        segment = self._saved(segment)
        self.state.schema = Schema([*self.state.schema, *segment.schema])
        self.state.segments.append(segment)
        self.state.deleted.append(NOTHING)

    def mark_deleted(self, docs: Array) -> None:
        for place, part in enumerate(self.index().readers):
            own = docs[(docs >= part.first) & (docs < part.first + len(part))]
            if len(own):
                local = part.is_live.nonzero()[0][own - part.first]
                self.state.deleted[place] = np.union1d(part.deleted, local).astype(np.uint32)

    def merge(self, start: int = 0) -> None:
        """Make one segment of those from `start` on."""
        state = self.state
        for segment in state.segments[start:]:
            # Damage would otherwise be copied into a new file, under a sound checksum.
            with reading(path := stored.segment_path(self.folder, segment.name)):
                storage.load(path, Segment, thoroughly=True)
        index = state.index(Cache(), start)
        merged = [self._saved(merge(index))] if index.size else []
        state.segments[start:], state.deleted[start:] = merged, [NOTHING] * len(merged)

    def commit(self) -> None:
        state = self.state
        live = [part for part in self.index().readers if len(part)]
        state.segments, state.deleted = [p.segment for p in live], [p.deleted for p in live]
        if count := due_for_merging(list(map(len, live))):
            self.merge(len(live) - count)
        if "language" not in state.analysis:
            state.detected_language = self.index().language
        with reading(self.folder):
            stored.write_commit(self.folder, state)

    def close(self) -> None:
        """Let go of the mapped files, which Windows would not let the next sweep delete."""
        self.is_open, self.state = False, stored.Commit()
        self.rosters = {}

    def _saved(self, segment: Segment) -> Segment:
        path = stored.segment_path(self.folder, segment.name)
        with reading(path):
            storage.save(path, segment)
            return storage.load(path, Segment)
