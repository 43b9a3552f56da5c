"""The systems and grades saved in a `collection.toml`, in a source's folder or beside its file."""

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
from tui_ir.reading.manifest import JUDGED_FILES, MANIFEST_NAME, check_system_name, read_manifest
from tui_ir.reading.named_files import located, name_within, with_files, within

if TYPE_CHECKING:
    from tui_ir.judging.judgments import Judgments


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


def save_grades(layout: Layout, judgments: "Judgments") -> Path:
    """Lay the user's topics and grades over those in the manifest's `judged` folder."""
    path = _own_manifest(layout)
    if layout.is_collection or not layout.path.is_dir():
        cause = _("only a folder with no topics of its own takes them; use `judgments export`")
        raise SourceError.at(layout.name, None, cause)
    with _editing(path) as document:
        is_named = bool(document.get("judged"))
        folder = path.parent / (document["judged"] if is_named else "judged")
        targets = [folder / name for name in JUDGED_FILES]
        texts = _judged_texts(layout, judgments, *(targets if is_named else ()))
        with files.reading(folder):
            # A folder that the manifest does not name is somebody's documents.
            folder.mkdir(exist_ok=is_named)
        for target, text in zip(targets, texts, strict=True):
            save(target, text)
        if not is_named:
            document["judged"] = folder.name
    return folder


def _judged_texts(
    layout: Layout, judgments: "Judgments", topics: Path | None = None, qrels: Path | None = None
) -> tuple[str, str]:
    """The files are read now, since someone may have added to them since the source was opened."""
    from tui_ir.judging.exchange import topics_over
    from tui_ir.reading.formats.qrels import qrels_over, read_qrels

    judgments.refresh()
    earlier, grades = "", judgments.qrels()
    if qrels and qrels.exists():
        earlier = files.read_text(qrels)
        grades = judgments.over_saved(read_qrels(qrels, []).qrels, qrels.stat().st_mtime)
    if not any(grades.values()):
        raise SourceError.at(layout.name, None, _("it holds no judgments"))
    lines = qrels_over(earlier, grades)
    if topics and topics.exists():
        return topics_over(topics, judgments.own_topics.values(), judgments.dropped), lines
    return judgments.export("topics"), lines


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
