"""Tells which collection of the log a source is, after it has been moved, copied or edited."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tui_ir.i18n import _
from tui_ir.judging.log import Sighting
from tui_ir.judging.snapshot import Snapshot

_OVERLAP_OF_A_MOVE = 0.5


class Recognition(NamedTuple):
    """The sighting from which a source continues, or else why the log's grades are not its."""

    last: Sighting | None = None
    is_new_copy: bool = False
    note: str = ""


def last_sightings(sightings: list[Sighting]) -> list[Sighting]:
    """The last sighting of each copy of each collection, newest first."""
    last: dict[tuple[str, str], Sighting] = {}
    for seen in reversed(sightings):
        last.setdefault((seen.collection, copy_of(seen)), seen)
    return list(last.values())


def copy_of(seen: Sighting) -> str:
    # Formats 1 and 2 tell copies apart by their locations alone.
    return seen.copy or seen.location


def _has_left(seen: Sighting) -> bool:
    """Whether nothing is where a source was seen. A list in Python was never anywhere."""
    return not os.access(seen.location, os.F_OK)


def recognise(
    now: Snapshot,
    sightings: list[Sighting],
    has_its_documents: Callable[[Sighting], bool],
    has_its_topics: Callable[[Sighting], bool],
    is_unchanged: Callable[[Sighting], bool],
) -> Recognition:
    """Whether the source has stayed where it was, is an unchanged copy, or has been moved."""
    last = last_sightings(sightings)
    here = sorted(filter(now.is_at, last), key=now.overlap, reverse=True)
    stayed = next((seen for seen in here if now.overlap(seen) or has_its_documents(seen)), None)
    if stayed and now.overlap(stayed) >= _OVERLAP_OF_A_MOVE:
        return Recognition(stayed)

    def is_like(seen: Sighting) -> bool:
        is_namesake = bool(now.location) and Path(seen.location).name == Path(now.location).name
        has_enough = now.overlap(seen) >= _OVERLAP_OF_A_MOVE
        return (has_enough or (is_namesake and has_its_documents(seen))) and has_its_topics(seen)

    elsewhere = [seen for seen in last if not now.is_at(seen) and is_like(seen)]
    left = list(filter(_has_left, elsewhere))
    # What is here may be another source that was moved over the one that was here.
    for seen in left if stayed else [*left, *elsewhere, *reversed(sightings)]:
        may_be_same = seen.sample == now.sighting.sample or seen.reader != now.reader
        if may_be_same and is_like(seen) and is_unchanged(seen):
            return Recognition(seen, is_new_copy=seen not in left)
    if stayed:
        return Recognition(stayed)
    if len({seen.collection for seen in left}) == 1:
        return Recognition(left[0])
    if elsewhere:
        note = _(
            "this has most documents of {other}, whose grades are set aside; "
            "`tui-ir judgments relink SOURCE --from {other}` attaches them"
        )
        return Recognition(note=note.format(other=elsewhere[0].location or "''"))
    note = _(
        "other documents were graded at this place, and their grades are set aside until they "
        "return; `tui-ir judgments relink SOURCE --from SOURCE` brings the grades here"
    )
    return Recognition(note=note if here else "")
