"""Opens whatever the user names, and indexes it if that has not been done."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.schema import Field
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.storage import Tree
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.sources.cached import cached_tree
from tui_ir.sources.layout import Layout, find_layout, locate

if TYPE_CHECKING:
    from tui_ir.sources.documents import Document, Reading

Openable = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]]


@dataclass(frozen=True)
class Source:
    layout: Layout
    index: Index
    notes: list[str]
    skipped: list[tuple[str, str]]
    ids_are_places: bool

    @property
    def location(self) -> str:
        """Where it is, as printable text; empty for a list."""
        path = os.fsencode(self.layout.path.resolve())
        return path.decode("utf-8", "replace") if self.layout.documents else ""


def open_source(source: Openable) -> Source:
    if isinstance(source, str | os.PathLike):
        layout = find_layout(locate(source))
        tree, cache = cached_tree(
            layout.path,
            layout.documents,
            # Beside topics, a lone text file may be read as `id<TAB>text`.
            (layout.manifest.fields, bool(layout.topics)),
            lambda: _build(lambda reading: reading.of_files(layout), layout),
        )
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        layout = Layout(_("list"), Path())
        tree, cache = _build(lambda reading: reading.of_values(source), layout), Cache()
    else:
        raise SourceError(_("a source is a path, or a list of strings or of dicts"))
    notes = [*layout.notes, *tree["notes"]]
    if skipped := [(name, why) for name, why in tree["skipped"]]:
        notes.append(
            ngettext(
                "skipped {n} file; `tui-ir inspect --skipped` says why",
                "skipped {n} files; `tui-ir inspect --skipped` says why",
                len(skipped),
            )
        )
    index = Index([Segment(tree["segment"])], cache)
    return Source(layout, index, notes, skipped, tree["ids_are_places"])


def _build(read: Callable[["Reading"], Iterator["Document"]], layout: Layout) -> Tree:
    # A source that is in the cache opens without these.
    from tui_ir.engine.index.builder import build_segment
    from tui_ir.sources.documents import Reading

    reading = Reading()

    def field_named(name: str) -> Field:
        return Field(name, (reading.field_types | layout.manifest.fields).get(name, "text"))

    return {
        "segment": build_segment(read(reading), field_named),
        "notes": reading.notes,
        "skipped": reading.skipped,
        "ids_are_places": reading.ids_are_places,
    }
