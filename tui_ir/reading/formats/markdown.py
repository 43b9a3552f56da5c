"""Markdown: the text as written, and a title from its front matter or its first heading."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from tui_ir.engine.index import Region
from tui_ir.reading.formats import files
from tui_ir.reading.formats.plain import first_line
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
    r"|^ {0,3}(?P<hashes>#{1,6})[ \t]+(?P<marked>\S.*)"
    r"|^(?P<underlined>\w.*)\n(?P<rule>=+|-{2,})[ \t]*$"
    r"|^(?P<term>\S.*)(?=\n\n? {0,2}:[ \t]+\S)",
    re.M,
)


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in (".md", ".markdown")


def documents(file: SourceFile) -> list[Record]:
    written = files.read_text(file.path, files.MAX_DOCUMENT_BYTES)
    text, top = written.strip(), first_line(written)
    line = top
    title = details = ""
    front = _FRONT_MATTER.match(text)
    # Between two rules of dashes may also stand mere prose, which has no keys.
    if front and re.search("[:=]", front[0]):
        text, details = text[front.end() :], front[1] or front[2] or ""
        line += front[0].count("\n") + first_line(text) - 1
        title = " ".join(_stated_title(details, syntax=front[0][0]).split())
        details = _TITLE_LINE.sub("", details, count=1) if title else details
    # Tags and authors stay searchable, at the end, where they do not stand in for the opening.
    body = text.strip()
    return file.one_document(
        title=title or first_heading(text),
        text=f"{text}\n\n{details}".strip(),
        lines=[(0, line), (len(body) + 2, top + 1)] if details else [(0, line)],
        regions=list(headings(body)),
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


def headings(text: str, offset: int = 0) -> Iterator[Region]:
    """The headings and defined terms of Markdown that stands at `offset` in a document's text."""
    for found in _CODE_OR_HEADING.finditer(text):
        if part := next(filter(found.group, ("marked", "underlined", "term")), None):
            level = len(found["hashes"] or "") or (1 if "=" in (found["rule"] or "") else 2)
            start, end = found.span(part)
            yield Region(offset + start, offset + end, "term" if part == "term" else f"h{level}")


def first_heading(text: str) -> str:
    for start, end, kind, _anchor in headings(text):
        if kind != "term":
            heading = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text[start:end])
            return re.sub(r"`|\*\*| #+$", "", heading.strip()).strip()
    return ""
