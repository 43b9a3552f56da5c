"""The files that a class hands in."""

import os
from collections.abc import Iterable
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats.files import reading


def handed_in(named: PathLike | Iterable[PathLike]) -> list[Path]:
    """Each named file, and all that is not hidden in each named folder, at any depth."""
    paths = []
    for name in [named] if isinstance(named, str | os.PathLike) else named:
        path = Path(name).expanduser()
        with reading(path):
            path.stat()
        inside = [
            file
            for file in sorted(path.rglob("*") if path.is_dir() else ())
            if file.is_file()
            and not any(part.startswith((".", "__", "~$")) for part in file.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise SourceError.at(path, None, _("this folder has no files"))
        paths += inside or [path]
    return list(dict.fromkeys(paths))
