"""`collection.toml` states what a collection's files cannot tell."""

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import xxhash

from tui_ir.engine import System
from tui_ir.engine.analysis import language_code
from tui_ir.engine.index import Declaration
from tui_ir.engine.models import MODELS
from tui_ir.errors import SettingError, SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats import files
from tui_ir.reading.formats.stop_list import read_stop_list
from tui_ir.reading.named_files import files_in, within

MANIFEST_NAME = "collection.toml"
JUDGED_FILES = ("topics.jsonl", "qrels.txt", "documents.jsonl")


@dataclass(frozen=True)
class Manifest:
    """The keys of a `collection.toml`, and the files that they were read from."""

    description: str = ""
    example: str = ""
    """The query that the explorer opens with."""
    documents: list[str] = field(default_factory=list)
    """Files, folders or glob patterns, relative to the manifest."""
    exclude: list[str] = field(default_factory=list)
    """Patterns, as in `.gitignore`, of what is no document."""
    topics: str = ""
    qrels: str = ""
    judged: str = ""
    """A folder of topics and qrels that were made for these documents, and change no reading."""
    ratings: str = ""
    language: str = ""
    stemmer: str = ""
    accents: str = ""
    stopwords: str | list[str] = ""
    """`default`, `none`, or the words. The words of a file are read along with the manifest."""
    model: str = ""
    systems: dict[str, str] = field(default_factory=dict)
    """The SPEC of each saved system. Its paths are relative to the manifest."""
    measures: list[str] = field(default_factory=list)
    require: list[str] = field(default_factory=list)
    max_drop: float | None = None
    """These three are the options of `eval` when it is given no system."""
    topic_ids: str = ""
    """`position` if the qrels count topics 1, 2, 3 … instead of using their ids."""
    grades: dict[str, int] = field(default_factory=dict)
    """What grades of the qrels stand for, on a scale where more is better and 0 is irrelevant."""
    fields: dict[str, Declaration] = field(default_factory=dict)
    """The type or the options of each field that should not be inferred."""
    id_field: str = ""
    title_field: str = ""
    text_field: str = ""
    paragraphs: bool = False
    files: tuple[Path, ...] = ()
    """The manifest and the files of its stop list, grades and systems, which are no documents."""

    @property
    def analysis(self) -> dict[str, str]:
        return stated_analysis(self.language, self.stemmer, self.accents, self.stopwords)


def stated_analysis(
    language: str | None,
    stemmer: str | None,
    accents: str | None,
    stopwords: PathLike | Iterable[str] | None,
) -> dict[str, str]:
    """Those of the four that are stated, in the form that a stored index keeps."""
    stated = {
        "language": language and language_code(language),
        "stemmer": stemmer,
        "accents": accents,
    }
    if isinstance(stopwords, str | os.PathLike):
        stated["stopwords"] = os.fspath(stopwords)
    elif stopwords is not None:
        stated |= {"stopwords": "given", "stop_list": " ".join(stopwords)}
    return {key: value for key, value in stated.items() if value}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(files.read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SourceError.at(path, None, str(error)) from None


def read_manifest(path: Path) -> Manifest:
    stated = read_toml(path)
    for key in ("documents", "exclude", "measures", "require"):
        if isinstance(stated.get(key), str):
            stated[key] = [stated[key]]
    known = [entry.name for entry in fields(Manifest) if entry.name != "files"]
    for key, value in stated.items():
        if key not in known:
            cause = _("unknown key “{key}”; use {known}", key=key, known=", ".join(known))
            raise SourceError.at(path, None, cause)
        # In TOML, a line that is added at the end of the file falls into its last table.
        if key == "systems" and isinstance(value, dict):
            for name in value.keys() & {"measures", "require", "max_drop"}:
                raise SourceError.at(path, None, _("move {key} above [systems]", key=name))
        if not _is_sound(key, value):
            cause = _("{key} cannot be {value}", key=key, value=repr(value))
            raise SourceError.at(path, None, cause)
    if "judged" in stated and stated.keys() & {"grades", "topic_ids"}:
        raise SourceError.at(path, None, _("grades and topic_ids go with qrels, not with judged"))
    manifest, folder = Manifest(**stated), path.parent
    try:
        language_code(manifest.language or "en")
        for name in manifest.systems:
            check_system_name(name)
        named = [
            file for spec in (manifest.model, *manifest.systems.values()) for file in files_in(spec)
        ]
        named += [f"{manifest.judged}/{name}" for name in JUDGED_FILES if manifest.judged]
        if isinstance(stop := manifest.stopwords, str) and stop not in ("", "default", "none"):
            manifest = replace(manifest, stopwords=read_stop_list(within(folder, stop)).split())
            named.append(stop)
        for name in (*manifest.documents, manifest.topics, manifest.qrels, manifest.ratings):
            within(folder, name)
        for key in stated.keys() & {"stemmer", "accents"}:
            System.parse(f"bm25:{key}={stated[key]}")
        return replace(manifest, files=(path, *(within(folder, name) for name in named)))
    except SettingError as error:
        raise SourceError.at(path, None, str(error)) from None


def check_system_name(name: str) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"[^\W\d][\w-]*", name)):
        cause = _("a system's name is a letter, then letters, digits and hyphens, not “{name}”")
        raise SettingError(cause.format(name=name))
    if name.lower() in (*MODELS, "run", "python"):
        raise SettingError(_("“{name}” is the name of a model; choose another", name=name))


def _is_sound(key: str, value: Any) -> bool:
    if key in ("exclude", "stopwords", "measures", "require") and isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    if key == "max_drop":
        return type(value) in (int, float)
    if not isinstance(value, type(getattr(Manifest(), key))):
        return False
    if key == "documents":
        return all(isinstance(pattern, str) and _is_relative_glob(pattern) for pattern in value)
    if key == "systems":
        return all(isinstance(spec, str) for spec in value.values())
    if key == "grades":
        return all(g.removeprefix("-").isdigit() and type(to) is int for g, to in value.items())
    return key != "topic_ids" or value == "position"


def _is_relative_glob(pattern: str) -> bool:
    path = Path(pattern)
    return bool(pattern) and not path.anchor and all(p == "**" or "**" not in p for p in path.parts)


CRANFIELD_GRADES = {"1": 4, "2": 3, "3": 2, "4": 1, "-1": 0}
# Files of public collections that mislead when taken as they are, by `checksum`.
_BUILT_IN = {
    "77bfe2ecdfe00ace": Manifest(topic_ids="position"),  # cran.qry
    "8d6b116c7384eda7": Manifest(grades=CRANFIELD_GRADES),  # cranqrel
}


def checksum(path: Path) -> str:
    """A hash of a file's words, since spacing and encoding differ between copies of it."""
    return xxhash.xxh3_64_hexdigest(" ".join(files.read_text(path).split()).encode())


def built_in_manifest(path: Path) -> Manifest:
    return _BUILT_IN.get(checksum(path), Manifest())
