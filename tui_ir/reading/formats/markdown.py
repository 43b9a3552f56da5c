"""Markdown: the text as written, and a title from its front matter or its first heading."""

import re
import tomllib
from contextlib import suppress
from functools import partial
from pathlib import Path

from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record, conventional
from tui_ir.reading.formats.source_file import SourceFile

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)[ \t]*\n((?s:.*?))^(?:---|\+\+\+|\.\.\.)[ \t]*$|(\{\".*\}$|\{\s+\"(?s:.*?)^\})",
    re.M,
)
_SHORT_FRONT_MATTER = 1000
_TITLE_KEYS = ("title", "titulo")
_TITLE_LINE = re.compile(r"^(?:title|t[ií]tulo) *[:=] *(.*(?:\n +.+)*)\n", re.I | re.M)
_CODE_OR_HEADING = re.compile(
    r"^(?P<fence>```|~~~)(?s:.*?)(?:^(?P=fence)|\Z)"
    r"|^ {0,3}#{1,6}[ \t]+(?P<marked>\S.*)"
    r"|^(?P<underlined>\w.*)\n(?:=+|-{2,})[ \t]*$",
    re.M,
)


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in (".md", ".markdown")


def documents(file: SourceFile) -> list[Record]:
    text = files.read_text(file.path, files.MAX_DOCUMENT_BYTES).strip()
    title = details = ""
    front = _FRONT_MATTER.match(text)
    # Between two rules of dashes may also stand mere prose, which has no keys.
    if front and re.search("[:=]", front[0]):
        text, details = text[front.end() :], front[1] or front[2] or ""
        title = " ".join(_stated_title(details, syntax=front[0][0]).split())
        details = _TITLE_LINE.sub("", details, count=1) if title else details
    # Tags and authors stay searchable, at the end, where they do not stand in for the opening.
    return file.one_document(
        title=title or first_heading(text), text=f"{text}\n\n{details}".strip()
    )


def _stated_title(front_matter: str, syntax: str) -> str:
    """`syntax` is the file's first character: `+` for TOML, else YAML, which includes JSON."""
    import yaml

    # A base loader builds only text, so the title 1984 or No stays as it was written. The one in C
    # is ten times as fast, but deep nesting would overflow its stack.
    is_fast = yaml.__with_libyaml__ and len(front_matter) < _SHORT_FRONT_MATTER
    load_yaml = partial(yaml.load, Loader=yaml.CBaseLoader if is_fast else yaml.BaseLoader)
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        stated = (tomllib.loads if syntax == "+" else load_yaml)(front_matter)
        if isinstance(stated, dict):
            title = stated.get(conventional(stated, _TITLE_KEYS) or "title", "")
            if isinstance(title, str):
                return title
    # People write `title: Dune: a review`, which is no YAML but is clear enough.
    line = _TITLE_LINE.search(front_matter)
    return line[1].strip("\"' ") if line else ""


def first_heading(text: str) -> str:
    for found in _CODE_OR_HEADING.finditer(text):
        if heading := found["marked"] or found["underlined"]:
            heading = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", heading)
            return re.sub(r"`|\*\*| #+$", "", heading.strip()).strip()
    return ""
