"""Web pages in a folder: where their links lead, and which files only serve the pages."""

import posixpath
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tui_ir.reading.formats import files, web_page

_FRONT_PAGES = ("index.html", "index.htm")
_ASSETS = (".js", ".mjs", ".css", ".map")


class Site:
    def __init__(self, names: Collection[str]) -> None:
        """`names` are those of all the files, relative to the source."""
        pages = [
            name for name in names if name.lower().removesuffix(".gz").endswith(web_page.SUFFIXES)
        ]
        self._roots = {
            folder for folder, file in map(posixpath.split, pages) if file in _FRONT_PAGES
        }
        self._pages = {name.removesuffix(".gz"): name for name in pages if not self.serves(name)}
        others = sum(not self.serves(name) for name in names) - len(self._pages)
        self.is_mostly_pages = len(self._pages) > max(others, 1)
        # Pages of one folder share their menus.
        self._targets: dict[tuple[str, str], str | None] = {}

    def serves(self, name: str) -> bool:
        """Whether a file is under a front page, and is a script, a style or in a `_` folder.

        Site generators keep their copies and assets in such folders. Markdown is spared, since
        the source of a blog keeps its posts there.
        """
        folders = name.split("/")[:-1]
        depths = [n for n in range(len(folders) + 1) if "/".join(folders[:n]) in self._roots]
        if not depths:
            return False
        ending = files.suffix(Path(name))
        is_apart = any(folder.startswith("_") for n in depths for folder in folders[n : n + 1])
        return ending in _ASSETS or (is_apart and ending not in (".md", ".markdown"))

    def linked_pages(self, name: str, links: list[str]) -> list[str]:
        """The ids of the pages that a page's links lead to, each once."""
        folder, found = posixpath.dirname(name), []
        for link in dict.fromkeys(link.partition("#")[0] for link in links):
            if (folder, link) not in self._targets:
                self._targets[folder, link] = self._target(folder, link)
            found.append(self._targets[folder, link])
        return [page for page in dict.fromkeys(found) if page]

    def _target(self, folder: str, link: str) -> str | None:
        try:
            address = urlsplit(link.strip().replace("\\", "/"))
        except ValueError:
            return None
        if address.scheme or address.netloc or not address.path:
            return None
        path = posixpath.join(folder, unquote(address.path)).lstrip("/")
        spellings = (path, *(posixpath.join(path, page) for page in _FRONT_PAGES), f"{path}.html")
        return next(filter(None, map(self._pages.get, map(posixpath.normpath, spellings))), None)
