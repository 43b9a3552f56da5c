"""Finds which files of a source are its documents, its topics and its qrels."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing import extras, folders
from tui_ir.plumbing.wording import first_few
from tui_ir.reading import ignoring
from tui_ir.reading.formats import files
from tui_ir.reading.irds_library import IRDS
from tui_ir.reading.listing import Exclusion, Listing, in_natural_order, list_folder
from tui_ir.reading.manifest import JUDGED_FILES, MANIFEST_NAME, Manifest, read_manifest
from tui_ir.reading.named_files import within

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
_HIDDEN = re.compile(r"(^|/)\.[^/]")
_ABOUT = re.compile(
    r"([^/]*\.)?(readme|leeme|license|licence|common_words|stop_?words|info|run)(\.[^/]*)?"
)


@dataclass
class Layout:
    """The files of a source, by the part that each plays."""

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
    loose: set[Path] = field(default_factory=set)
    """The files that were merely met in a folder, and so need not hold documents."""
    subfolders: list[str] = field(default_factory=list)
    """The folders that the manifest names, each of which is the root of its web pages."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """What is left out on purpose, with the reason. The name of a folder ends in `/`."""
    unreadable: list[str] = field(default_factory=list)
    """The subfolders that could not be listed."""

    @property
    def is_collection(self) -> bool:
        """Whether it is a test collection, whose scores a missing document would falsify."""
        return bool(self.topics or self.qrels) and not self.manifest.judged

    @cached_property
    def names(self) -> dict[Path, str]:
        """The name of each file of documents."""
        return {path: self.name_of(path) for path in self.documents}

    @property
    def folder(self) -> Path:
        """The folder from which its files are named."""
        return self.path if self.path.is_dir() else self.path.parent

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
    is_excluded = _exclusion(layout)
    listing = list_folder(path, is_excluded)
    unignored = _ignored_parts(listing, layout, is_excluded)
    found = in_natural_order(listing.files + unignored) if unignored else listing.files
    _assign_parts([file for file in found if file not in layout.manifest.files], layout)
    listings = [listing]
    if layout.manifest.documents:
        listings = _take_stated_documents(layout, is_excluded)
    elif not layout.is_collection:
        layout.documents = _without(layout.documents, unignored)
        layout.loose = set(layout.documents)
    if (judged := layout.manifest.judged) and (path / judged).exists():
        layout.topics, layout.qrels = (path / judged / name for name in JUDGED_FILES[:2])
    _note_what_is_left_out(layout, listings)
    return layout


def _without(paths: list[Path], others: Iterable[Path | None]) -> list[Path]:
    apart = set(others)
    return [path for path in paths if path not in apart]


def _exclusion(layout: Layout) -> Exclusion:
    if not layout.manifest.exclude:
        return lambda path, is_folder: False
    excluded = ignoring.patterns(layout.manifest.exclude)
    return lambda path, is_folder: excluded.match_file(layout.name_of(path) + "/" * is_folder)


def _ignored_parts(listing: Listing, layout: Layout, is_excluded: Exclusion) -> list[Path]:
    """A test collection's own files count though git ignores them, as it often does large ones."""
    parts: list[Path] = []
    for path in listing.ignored:
        name = layout.name_of(path).lower() + "/" * path.is_dir()
        if any(known.fullmatch(name) for known in (_CORPUS, _TOPICS, _QRELS, _RATINGS)):
            parts += list_folder(path, is_excluded).files if path.is_dir() else [path]
    return parts


def _assign_parts(found: list[Path], layout: Layout) -> None:
    """Tell the ratings, topics, qrels and documents by their names, unless the manifest does."""
    path, manifest = layout.path, layout.manifest
    names = {file: layout.name_of(file).lower() for file in found}

    def named(convention: re.Pattern[str]) -> list[Path]:
        return [file for file, name in names.items() if convention.fullmatch(name)]

    about = named(_ABOUT)
    layout.ratings = (
        path / manifest.ratings if manifest.ratings else _choose(named(_RATINGS), layout)
    )
    if layout.ratings:
        _set_ratings_apart(names, layout, {layout.ratings, *named(_RATINGS)}, about)
    qrels = _without(named(_QRELS), about)
    topics = _without(named(_TOPICS), about + qrels)
    corpus = named(_CORPUS)
    # Among loose notes, a subfolder called `documents` is just another subfolder.
    stands_alone = not set(names) - {*corpus, *topics, *about}
    if not (qrels or any(stands_alone or file.parent == path for file in corpus)):
        topics = [file for file in topics if _surely_topics(file)]
    layout.topics = path / manifest.topics if manifest.topics else _choose(topics, layout)
    layout.documents = list(names)
    if layout.topics or manifest.qrels:
        layout.qrels = path / manifest.qrels if manifest.qrels else _choose(qrels, layout)
        others = _without(layout.documents, [*about, *topics, *qrels, layout.topics, layout.qrels])
        layout.documents = _without(others, _without(others, corpus)) or others
        _note_other_files(_without(others, layout.documents), layout)


def _set_ratings_apart(
    names: dict[Path, str], layout: Layout, ratings: set[Path], about: list[Path]
) -> None:
    """Beside ratings, the documents are the items that they rate."""
    # MovieLens has further tables about its movies, whose rows are not movies.
    is_movielens = "movies.csv" in names.values()
    tables = ("links.csv", "tags.csv", "genome-scores.csv", "genome-tags.csv") * is_movielens
    others = [file for file, name in names.items() if name in tables or file in about]
    for file in (*ratings, *others):
        names.pop(file, None)
    _note_other_files(others, layout)


def _note_other_files(others: list[Path], layout: Layout) -> None:
    if others and not layout.manifest.documents:
        names = first_few([file.name for file in others])
        layout.remarks.append(_("not part of the collection: {names}", names=names))


def _note_what_is_left_out(layout: Layout, listings: list[Listing]) -> None:
    def name_of(path: Path) -> str:
        return layout.name_of(path) + "/" * path.is_dir()

    taken = {layout.topics, layout.qrels, layout.ratings, *layout.documents}
    not_entered: list[str] = []
    if any(listing.ignored for listing in listings):
        taken |= {file.parent for file in taken if file}
    for listing in listings:
        left_out = dict.fromkeys(listing.ignored, _("git ignores it")) | listing.skipped
        layout.skipped += [(name_of(p), why) for p, why in left_out.items() if p not in taken]
        not_entered += [f"{layout.name_of(p)} ({why})" for p, why in listing.not_entered.items()]
        for folder, why in listing.unreadable.items():
            layout.unreadable.append(layout.name_of(folder) + "/")
            layout.notes.append(_("skipped {name}: {why}", name=folder, why=why))
    layout.skipped.sort()
    if not_entered:
        layout.remarks.append(
            ngettext(
                "left out {n} folder: {names}",
                "left out {n} folders: {names}",
                len(not_entered),
                names=first_few(not_entered),
            )
        )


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


def _take_stated_documents(layout: Layout, is_excluded: Exclusion) -> list[Listing]:
    """Make the documents those that the manifest names. A folder reads as it does alone."""
    listings = []
    for pattern in layout.manifest.documents:
        matches = sorted(layout.path.glob(pattern)) if Path(pattern).parts else [layout.path]
        names = (match.relative_to(layout.path).as_posix() for match in matches)
        matches = [within(layout.path, name) for name in names if not _HIDDEN.search(name)]
        if not matches:
            cause = _("no file matches “{pattern}”", pattern=pattern)
            raise SourceError.at(layout.path / MANIFEST_NAME, None, cause)
        for match in matches:
            if is_excluded(match, match.is_dir()):
                listings.append(Listing(skipped={match: _("collection.toml excludes it")}))
            elif match.is_dir():
                listings.append(list_folder(match, is_excluded))
                layout.loose.update(listings[-1].files)
                layout.subfolders.append(layout.name_of(match))
            else:
                listings.append(Listing([match]))
    stated = dict.fromkeys(file for listing in listings for file in listing.files)
    apart = [layout.topics, layout.qrels, layout.ratings, *layout.manifest.files]
    layout.documents = _without(list(stated), apart)
    return listings
