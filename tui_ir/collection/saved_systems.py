"""The systems and grades saved in a `collection.toml`, in a source's folder or beside its file."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.engine import System
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.plumbing.saving import save
from tui_ir.reading.formats import files
from tui_ir.reading.layout import Layout
from tui_ir.reading.manifest import MANIFEST_NAME, check_system_name, read_manifest
from tui_ir.reading.named_files import located, name_within, with_files, within

if TYPE_CHECKING:
    from tui_ir.judging.judgments import Judgments
    from tui_ir.judging.saved import SavedChanges


def _manifest_of(layout: Layout) -> Path | None:
    if layout.dataset or not layout.documents:
        return None
    return (layout.path if layout.path.is_dir() else layout.path.parent) / MANIFEST_NAME


def manifest_spec(spec: str, folder: Path) -> str:
    """A SPEC of the manifest in `folder`, as it is written from the working folder."""
    return located(spec, partial(within, folder))


def saved_systems(layout: Layout) -> dict[str, str]:
    path = _manifest_of(layout)
    if path is None or not path.is_file():
        return {}
    return dict(_read_systems(path, files.version(path)))


@lru_cache(maxsize=8)
def _read_systems(path: Path, _version: object) -> dict[str, str]:
    systems = read_manifest(path).systems
    return {name: manifest_spec(spec, path.parent) for name, spec in systems.items()}


def save_system(layout: Layout, name: str, system: System) -> Path:
    """Add a system to the manifest, or replace the one of that name. All else stays as written."""
    path = _own_manifest(layout)
    check_system_name(name)
    spec = with_files(str(system), partial(name_within, path.parent))
    with _editing(path) as document:
        document.setdefault("systems", {})[name] = spec
    return path


def save_grades(layout: Layout, judgments: "Judgments", restore: bool) -> "SavedChanges":
    """Write what the user has changed since the last save into the manifest's `judged` folder."""
    from tui_ir.judging.saved import SavedGrades
    from tui_ir.reading.benchmark import Benchmark

    path = _own_manifest(layout)
    if layout.is_collection or not layout.path.is_dir():
        cause = _("only a folder with no topics of its own takes them; use `judgments export`")
        raise SourceError.at(layout.name, None, cause)
    with _editing(path) as document:
        folder = path.parent / (document.get("judged") or "judged")
        if not document.get("judged"):
            # A folder that the manifest does not name is somebody's documents.
            if folder.exists():
                raise SourceError.at(folder, None, os.strerror(errno.EEXIST))
            document["judged"] = folder.name
        # The topics are read now, since someone may have added some since the source was opened.
        topics = SavedGrades(folder, judgments.snapshot).topics
        return judgments.on(Benchmark(topics, saved_in=folder)).save(restore)


def _own_manifest(layout: Layout) -> Path:
    path = _manifest_of(layout)
    if path is None or layout.path in folders.bundled_corpora().values():
        raise SourceError.at(layout.name, None, _("a system is saved in a folder of your own"))
    return path


@contextmanager
def _editing(path: Path) -> Iterator[dict[str, Any]]:
    import tomlkit

    if path.exists():
        # A faulty manifest is refused here, and left as it is.
        read_manifest(path)
    document = tomlkit.parse(files.read_text(path) if path.exists() else "")
    yield document
    save(path, tomlkit.dumps(document))
