"""Markdown: the text as written, and a title from its front matter or its first heading."""

import re
from pathlib import Path

from tui_ir.reading.formats import files

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=](?s:.*?))^(?:\1|\.\.\.)[ \t]*$", re.M
)
# YAML may continue a value on indented lines.
_STATED_TITLE = re.compile(r"^(?:title|t[ií]tulo) *[:=] *(?:[>|]-?)?(.*(?:\n +.+)*)\n", re.I | re.M)
_CODE_OR_HEADING = re.compile(
    r"^(?P<fence>```|~~~)(?s:.*?)(?:^(?P=fence)|\Z)"
    r"|^ {0,3}#{1,6}[ \t]+(?P<marked>\S.*)"
    r"|^(?P<underlined>\w.*)\n(?:=+|-{2,})[ \t]*$",
    re.M,
)


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in (".md", ".markdown")


def document(path: Path) -> dict[str, str]:
    text = files.read_text(path, files.MAX_DOCUMENT_BYTES).strip()
    title = details = ""
    if front := _FRONT_MATTER.match(text):
        text, details = text[front.end() :], front[2]
        if stated := _STATED_TITLE.search(details):
            title, details = _unquoted(" ".join(stated[1].split())), details.replace(stated[0], "")
    # Tags and authors stay searchable, at the end, where they do not stand in for the opening.
    return {"title": title or _first_heading(text), "text": f"{text}\n\n{details}".strip()}


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r"""(["'])(.*)\1(?: #.*)?""", value)
    return quoted[2] if quoted else value


def _first_heading(text: str) -> str:
    for found in _CODE_OR_HEADING.finditer(text):
        if heading := found["marked"] or found["underlined"]:
            heading = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", heading)
            return re.sub(r"`|\*\*| #+$", "", heading.strip()).strip()
    return ""
