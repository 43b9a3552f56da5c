"""The files of a folder and its subfolders, and what is left out of them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.reading import site
from tui_ir.reading.ignoring import GitRules

_TOOL_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
# Python's environments, the caches of build tools and stored indexes each hold one of these.
_TOOL_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "tui-ir.commit", "tui-ir.lock")

Exclusion = Callable[[Path, bool], bool]
"""Given a path and whether it is a folder, whether the user has excluded it."""


@dataclass
class Listing:
    """What a walk through a folder found. A folder that is left out stands for all it holds."""

    files: list[Path] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)
    """The files and folders that git ignores."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """The other files and folders that are left out on purpose, each with the reason."""
    not_entered: dict[Path, str] = field(default_factory=dict)
    """Links to folders, and folders that tools made."""
    unreadable: dict[Path, str] = field(default_factory=dict)


def list_folder(folder: Path, is_excluded: Exclusion) -> Listing:
    listing = Listing()

    def unreadable(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise SourceError.at(folder, None, str(error.strerror))
        listing.unreadable[Path(error.filename)] = str(error.strerror)

    def is_kept(path: Path, is_folder: bool) -> bool:
        if is_folder and (why := _why_not_entered(path)):
            listing.not_entered[path] = why
        elif is_excluded(path, is_folder):
            listing.skipped[path] = _("collection.toml excludes it")
        elif rules.ignores(path.name, is_folder):
            listing.ignored.append(path)
        else:
            return not (is_folder and path.absolute() in ours)
        return False

    ours = (folders.cache_folder().absolute(), folders.data_folder().absolute())
    rules_of = {folder: GitRules.at(folder)}
    for place, children, names in os.walk(folder, onerror=unreadable):
        parent = Path(place)
        rules = rules_of.pop(parent)
        children[:] = [c for c in sorted(children) if c[0] != "." and is_kept(parent / c, True)]
        rules_of |= {parent / child: rules.inside(child) for child in children}
        visible = (parent / name for name in sorted(names) if not name.startswith((".", "~$")))
        listing.files += [file for file in visible if is_kept(file, False)]
    by_name = {"/".join(file.parts[len(folder.parts) :]): file for file in listing.files}
    for name in site.assets(by_name):
        listing.skipped[by_name.pop(name)] = _("it serves the web site, and is not a page of it")
    listing.files = in_natural_order(list(by_name.values()))
    return listing


def in_natural_order(paths: list[Path]) -> list[Path]:
    """Sorted so that `2.txt` comes before `10.txt`."""

    def key(path: Path) -> list[str]:
        pieces = re.split(r"(\d+)", path.as_posix())
        return [piece.rjust(20) if piece.isdigit() else piece for piece in pieces]

    return sorted(paths, key=key)


def _why_not_entered(folder: Path) -> str | None:
    with suppress(OSError):  # Entering the folder will give the error again, to be noted.
        if folder.is_symlink():
            # A link could lead in a circle, or to a whole disk.
            return _("a link")
        if folder.name in _TOOL_FOLDERS or any((folder / mark).exists() for mark in _TOOL_MARKS):
            return _("made by a tool")
    return None
