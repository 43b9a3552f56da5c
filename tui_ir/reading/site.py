"""Web pages in a folder: where their links lead, and which files only serve the pages."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from tui_ir.errors import SourceError
from tui_ir.reading.formats import files, web_page

_FRONT_PAGES = ("index.html", "index.htm")
_ASSETS = (".js", ".mjs", ".css", ".map")
_MARKDOWN = (".md", ".markdown")
_SEPARATOR = re.compile(r" (?:[-–—|·•»/]|::|--) ")
_OTHER_SITE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_TITLES_SAMPLED = 40
# A front page, and a few odd ones, seldom end as the others do.
_SHARE_OF_TITLES = 0.8


def assets(names: Collection[str]) -> list[str]:
    """The files under a front page that are scripts, styles, or in a folder that begins with `_`.

    Site generators keep their copies and assets in such folders. Markdown is spared, since the
    source of a blog keeps its posts there.
    """
    roots = {folder for folder, file in map(posixpath.split, names) if file in _FRONT_PAGES}

    def is_asset(name: str) -> bool:
        folders = name.split("/")[:-1]
        depths = [n for n in range(len(folders) + 1) if "/".join(folders[:n]) in roots]
        ending = files.suffix(Path(name))
        is_apart = any(folder.startswith("_") for n in depths for folder in folders[n : n + 1])
        return bool(depths) and (ending in _ASSETS or (is_apart and ending not in _MARKDOWN))

    return list(filter(is_asset, names)) if roots else []


def _title(page: Path) -> str:
    # A page that cannot be read is reported when its turn comes.
    with suppress(SourceError, OSError):
        if page.is_file():
            return web_page.title_in(files.read_markup(page, files.MAX_DOCUMENT_BYTES))
    return ""


def shared_suffix(titles: list[str]) -> str:
    """The longest ending, from a separator on, that nearly all the titles have."""
    endings = Counter(t[found.start() :] for t in titles for found in _SEPARATOR.finditer(t))

    def is_shared(ending: str) -> bool:
        name = _SEPARATOR.sub("", ending, count=1)
        sharing = endings[ending] + sum(title in (name, "") for title in titles)
        return endings[ending] > 1 and sharing >= _SHARE_OF_TITLES * len(titles)

    return max(filter(is_shared, endings), key=len, default="")


class Site:
    """The web pages among a source's files."""

    def __init__(self, names: Collection[str], roots: Collection[str]) -> None:
        """`names` are those of all the files, and `roots` those of the folders that were named."""
        unzipped = {name.removesuffix(".gz"): name for name in names}
        self.pages = {
            k: name for k, name in unzipped.items() if k.lower().endswith(files.PAGE_SUFFIXES)
        }
        self._roots = roots
        # Pages of one folder share their menus.
        self._targets: dict[str, dict[str, str | None]] = {}

    def sampled_titles(self, paths: Mapping[str, Path], known: Mapping[str, str]) -> dict[str, str]:
        """The titles of enough pages to tell their `shared_suffix`. The `known` are not read."""
        sample = list(self.pages.values())[:: len(self.pages) // _TITLES_SAMPLED + 1]
        return {name: known[name] if name in known else _title(paths[name]) for name in sample}

    def linked_pages(self, name: str, links: list[str]) -> list[str]:
        """The ids of the pages that a page's links lead to, each once."""
        folder = posixpath.dirname(name)
        targets = self._targets.setdefault(folder, {})
        distinct = dict.fromkeys([link.partition("#")[0] for link in links])
        targets |= {link: self._target(folder, link) for link in distinct if link not in targets}
        return list(filter(None, dict.fromkeys(map(targets.get, distinct))))

    def _target(self, folder: str, link: str) -> str | None:
        # Browsers drop the tabs and line ends inside an address.
        link = re.sub("[\t\n\r]", "", link.strip()).replace("\\", "/").partition("?")[0]
        if not link or _OTHER_SITE.match(link):
            return None
        if link.startswith("/"):
            folder = next((r for r in self._roots if f"{folder}/".startswith(f"{r}/")), "")
        path = posixpath.join(folder, unquote(link).lstrip("/"))
        if page := self.pages.get(posixpath.normpath(path)):
            return page
        spellings = (*(posixpath.join(path, page) for page in _FRONT_PAGES), f"{path}.html")
        return next(filter(None, map(self.pages.get, map(posixpath.normpath, spellings))), None)
