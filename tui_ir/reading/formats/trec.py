"""TREC's SGML: `<DOC>` and `<top>` elements with no root, and often with no end tags inside."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record, as_id
from tui_ir.reading.formats.source_file import SourceFile

_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--[^<>]*-->")
_TITLES = re.compile(r"<(title|headline|head|hl|ti)>(.*?)</\1>", re.I | re.S)
_DOCNO = re.compile(r"<docno>\s*([^<]*?)\s*</docno>", re.I)
_NOT_TEXT = re.compile(r"<(docid|docoldno|dochdr)>.*?</\1>", re.I | re.S)


def recognises(path: Path, head: str) -> bool:
    return bool(re.match(r"\s*<doc(\s[^<>]*)?>", head, re.I) and re.search("<docno>", head, re.I))


def elements(path: Path, tag: str) -> Iterator[tuple[int, str]]:
    """The content of each element of that name, with the line on which it begins."""
    boundary = re.compile(rf"<(/?){tag}(?:\s[^<>]*)?>", re.I)
    begun, content = None, []
    for number, line in enumerate(files.lines(path), 1):
        text, *rest = boundary.split(line)
        content.append(text)
        for slash, text in zip(rest[::2], rest[1::2], strict=True):
            if bool(slash) != bool(begun):
                raise SourceError.at(path, begun or number, _("unbalanced <{tag}>", tag=tag))
            if begun:
                yield begun, "\n".join(content)
            begun, content = None if slash else number, [text]
    if begun:
        raise SourceError.at(path, begun, _("unbalanced <{tag}>", tag=tag))


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub(" ", markup)).strip()


def documents(file: SourceFile) -> Iterator[Record]:
    path = file.path
    for line, content in elements(path, "DOC"):
        docno = _DOCNO.search(content)
        if not docno or not docno[1]:
            raise SourceError.at(path, line, _("this <DOC> has no <DOCNO>"))
        content = _NOT_TEXT.sub("", content.replace(docno[0], "", 1))
        fields = {}
        if title := _TITLES.search(content):
            fields["title"] = _text(title[2])
            content = content.replace(title[0], "", 1)
        yield Record(as_id(docno[1]), fields | {"text": _text(content)}, line)
