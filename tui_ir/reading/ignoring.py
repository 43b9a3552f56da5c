"""Which paths git ignores, by its own files of patterns. Git is never run."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.errors import SourceError
from tui_ir.reading.formats import files

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_EXCLUDES_FILE = re.compile(r'^\s*excludesfile\s*=\s*"?([^"\n]*?)"?\s*$', re.I | re.M)


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Lines as in `.gitignore`. Like git, this passes over one that is malformed."""
    from pathspec import GitIgnoreSpec

    sound: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):
            sound += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(sound)


@dataclass(frozen=True)
class GitRules:
    """The patterns in force in one folder of a repository."""

    folder: Path
    layers: tuple[tuple[Path, "GitIgnoreSpec"], ...] = ()
    """Each file of patterns with the folder that it speaks of, the strongest first."""
    in_repository: bool = False

    @classmethod
    def at(cls, folder: Path) -> "GitRules":
        """The rules of a folder that the user named. To name an ignored folder is to want it."""
        folder = folder.resolve()
        rules = cls(Path(folder.anchor))._with_own_files()
        for name in folder.parts[1:]:
            if rules.ignores(name, is_folder=True):
                rules = cls(rules.folder, in_repository=True)
            rules = rules.inside(name)
        return rules

    def inside(self, name: str) -> "GitRules":
        return GitRules(self.folder / name, self.layers, self.in_repository)._with_own_files()

    def ignores(self, name: str, is_folder: bool = False) -> bool:
        for base, spec in self.layers:
            path = "/".join((*self.folder.parts[len(base.parts) :], name)) + "/" * is_folder
            if (verdict := spec.check_file(path).include) is not None:
                return verdict
        return False

    def _with_own_files(self) -> "GitRules":
        folder, layers, sources = self.folder, self.layers, [self.folder / ".gitignore"]
        if os.path.lexists(folder / ".git"):
            layers, sources = (), [*sources, folder / ".git/info/exclude", _users_excludes()]
        elif not self.in_repository:
            return self
        own = ((folder, patterns(text.split("\n"))) for text in map(_text, sources) if text)
        return GitRules(folder, (*own, *layers), in_repository=True)


def _users_excludes() -> Path:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, since `Path.home` fails without a home.
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
    stated = _EXCLUDES_FILE.findall(_text(settings / "config") + "\n" + _text(home / ".gitconfig"))
    return home / stated[-1].removeprefix("~/") if stated else settings / "ignore"


def _text(path: Path) -> str:
    with suppress(OSError, SourceError):
        if path.is_file():
            return files.read_text(path)
    return ""
