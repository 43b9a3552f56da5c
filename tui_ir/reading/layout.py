"""Finds which files of a source are its documents, its topics and its qrels."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tui_ir.collection.stored.commit import is_stored_index
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing import extras, folders
from tui_ir.reading.formats import files
from tui_ir.reading.irds_library import IRDS
from tui_ir.reading.manifest import MANIFEST_NAME, Manifest, read_manifest

# Matched against a path relative to the folder, in lower case.
_DATA = r"(\.(txt|text|tsv|csv|jsonl?|trec|xml|xlsx?|ods|test|dev|train))*(\.gz)?"
_TOPICS = re.compile(rf"(queries|query|topics|consultas|temas)([-_.][\w-]+)?{_DATA}|[^/]*\.qry")
_QRELS = re.compile(
    rf"([^/]*qrels?[^/.]*(\.[\w-]+)?|judge?ments|juicios|qrels/[^/.]*){_DATA}|[^/]*\.rel"
)
_RATINGS = re.compile(r"(ratings|valoraciones)\.(csv|tsv|dat|xlsx?|ods)(\.gz)?")
_CORPUS = re.compile(
    r"(corpus|collection|coleccion|docs?|documents|documentos|doc-text)(/.*|\.[^/]*)"
    r"|[^/]*\.all(\.\d+)?(\.gz)?"
)
_ABOUT = re.compile(
    r"([^/]*\.)?(readme|leeme|license|licence|common_words|stop_?words|info|run)(\.[^/]*)?"
)
_INSTALLED = ("node_modules", "__pycache__", "__MACOSX")
# Python's environments, and the caches of build tools, say what they are with one of these.
_INSTALLED_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")


@dataclass
class Layout:
    name: str
    path: Path
    """The file or folder that was named."""
    documents: list[Path] = field(default_factory=list)
    topics: Path | None = None
    qrels: Path | None = None
    ratings: Path | None = None
    manifest: Manifest = field(default_factory=Manifest)
    notes: list[str] = field(default_factory=list)
    """What bears on the results, and so is said each time."""
    remarks: list[str] = field(default_factory=list)
    dataset: str = ""
    """Its name in ir_datasets, if it comes from there and so has no files."""

    @property
    def is_collection(self) -> bool:
        """Whether its documents were put there on purpose, so that each of them matters."""
        return bool(self.topics or self.qrels or self.manifest.documents)

    def name_of(self, file: Path) -> str:
        """A file's id as a document: its path within the source."""
        name = "/".join(file.parts[len(self.path.parts) :]) or file.name
        return os.fsencode(name).decode("utf-8", "replace")


def locate(source: str | os.PathLike[str]) -> Path:
    """The path that a source names. A file of the user's goes before a bundled corpus."""
    path = Path(source).expanduser()
    with files.reading(path):
        if str(source) and path.exists():
            return path.parent if path.name == MANIFEST_NAME else path
    if dataset_of(path) is not None:
        extras.require("datasets")
        return path
    bundled = folders.bundled_corpora()
    if source not in bundled:
        cause = _("no such file or folder; the bundled corpora are {all}", all=", ".join(bundled))
        raise SourceError.at(source, None, cause)
    return bundled[str(source)]


def dataset_of(path: Path) -> str | None:
    """The NAME of `irds:NAME`, unless a file is called that."""
    text = path.as_posix()
    return text.removeprefix(IRDS) if text.startswith(IRDS) and not path.exists() else None


def find_layout(path: Path) -> Layout:
    if (dataset := dataset_of(path)) is not None:
        from tui_ir.reading import irds

        layout = Layout(IRDS + dataset, Path(IRDS + dataset), dataset=dataset)
        layout.manifest = irds.manifest(dataset, layout.notes)
        return layout
    name = path.resolve().name
    if not path.is_dir():
        if not path.is_file():
            raise SourceError.at(path, None, _("not a regular file; save its content to one first"))
        return Layout(name, path, [path])
    layout = Layout(name, path)
    if (path / MANIFEST_NAME).is_file():
        layout.manifest = read_manifest(path / MANIFEST_NAME)
    found = {file: layout.name_of(file).lower() for file in _walk(path, layout)}
    found.pop(path / MANIFEST_NAME, None)

    def named(convention: re.Pattern[str]) -> list[Path]:
        return [file for file, relative in found.items() if convention.fullmatch(relative)]

    about, manifest = named(_ABOUT), layout.manifest
    layout.ratings = (
        path / manifest.ratings if manifest.ratings else _choose(named(_RATINGS), layout)
    )
    if layout.ratings:
        _set_ratings_apart(found, layout, {layout.ratings, *named(_RATINGS)}, about)
    qrels = [file for file in named(_QRELS) if file not in about]
    topics = [file for file in named(_TOPICS) if file not in about and file not in qrels]
    corpus = named(_CORPUS)
    # Among loose notes, a subfolder called `documents` is just another subfolder.
    stands_alone = not set(found) - {*corpus, *topics, *about}
    if not (qrels or any(stands_alone or file.parent == path for file in corpus)):
        topics = [file for file in topics if _surely_topics(file)]
    layout.topics = path / manifest.topics if manifest.topics else _choose(topics, layout)
    layout.documents = list(found)
    if layout.topics or manifest.qrels:
        layout.qrels = path / manifest.qrels if manifest.qrels else _choose(qrels, layout)
        apart = {*about, *topics, *qrels, layout.topics, layout.qrels}
        others = [file for file in found if file not in apart]
        layout.documents = [file for file in corpus if file not in apart] or others
        left = sorted(set(others) - set(layout.documents))
        if left and not manifest.documents:
            names = _first_few([file.name for file in left])
            layout.remarks.append(_("not part of the collection: {names}", names=names))
    if manifest.documents:
        layout.documents = _stated_documents(layout)
    return layout


def _set_ratings_apart(
    found: dict[Path, str], layout: Layout, ratings: set[Path], about: list[Path]
) -> None:
    """Beside ratings, the documents are the items that they rate."""
    # MovieLens has further tables about its movies, whose rows are not movies.
    is_movielens = "movies.csv" in found.values()
    tables = ("links.csv", "tags.csv", "genome-scores.csv", "genome-tags.csv") * is_movielens
    others = [file for file, name in found.items() if name in tables or file in about]
    for file in (*ratings, *others):
        found.pop(file, None)
    if others and not layout.manifest.documents:
        names = ", ".join(file.name for file in others)
        layout.remarks.append(_("not part of the collection: {names}", names=names))


def _walk(folder: Path, layout: Layout) -> list[Path]:
    def unreadable(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise SourceError.at(folder, None, str(error.strerror))
        layout.notes.append(_("skipped {name}: {why}", name=error.filename, why=error.strerror))

    ours = (folders.cache_folder().absolute(), folders.data_folder().absolute())
    found, left_out = [], []
    for parent, children, names in os.walk(folder, onerror=unreadable):
        visible = [Path(parent, child) for child in sorted(children) if not child.startswith(".")]
        children.clear()
        for child in visible:
            if why := _why_not_entered(child):
                left_out.append(f"{child.relative_to(folder).as_posix()} ({why})")
            elif child.absolute() not in ours:
                children.append(child.name)
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    if left_out:
        layout.remarks.append(
            ngettext(
                "left out {n} folder: {names}",
                "left out {n} folders: {names}",
                len(left_out),
                names=_first_few(left_out),
            )
        )
    return sorted(found, key=lambda file: _natural_order(file.as_posix()))


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + "…" * (len(names) > 5)


def _why_not_entered(folder: Path) -> str | None:
    with suppress(OSError):  # Entering it will tell why.
        if folder.is_symlink():
            # It could lead in a circle, or to a whole disk.
            return _("a link")
        is_marked = any((folder / mark).exists() for mark in _INSTALLED_MARKS)
        if folder.name in _INSTALLED or is_marked or is_stored_index(folder):
            return _("made by a tool")
    return None


def _natural_order(text: str) -> list[str]:
    """Puts `2.txt` before `10.txt`."""
    return [piece.rjust(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", text)]


def _surely_topics(path: Path) -> bool:
    """Among loose notes, a `topics.txt` is just another note unless it is laid out as topics."""
    try:
        head = files.head(path) if path.is_file() else ""
    except (SourceError, OSError):
        # Taken for a document, it is skipped with its reason.
        return False
    return files.suffix(path) == ".qry" or bool(
        re.match(r"\s*(\.I |<top|\{|[\w-]+[\t;,])", head, re.I)
        and (path.stem.lower().startswith(("quer", "consultas")) or "\t" in head)
    )


def _choose(candidates: list[Path], layout: Layout) -> Path | None:
    """The test split, if there are several."""
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    chosen = next((file for file in candidates if "test" in file.name.lower()), candidates[0])
    names = [file.relative_to(layout.path).as_posix() for file in (chosen, *candidates)]
    others = ", ".join(name for name in names if name != names[0])
    layout.notes.append(_("using {chosen}, not {others}", chosen=names[0], others=others))
    return chosen


def _stated_documents(layout: Layout) -> list[Path]:
    documents: list[Path] = []
    for pattern in layout.manifest.documents:
        matches = sorted(layout.path.glob(pattern)) if Path(pattern).parts else [layout.path]
        if not matches:
            cause = _("no file matches “{pattern}”", pattern=pattern)
            raise SourceError.at(layout.path / MANIFEST_NAME, None, cause)
        for match in matches:
            documents += _walk(match, layout) if match.is_dir() else [match]
    apart = (layout.topics, layout.qrels, layout.ratings, layout.path / MANIFEST_NAME)
    return [file for file in dict.fromkeys(documents) if file not in apart]
