"""The formats that test collections publish their topics in: TREC's, SMART's, XML and CF's."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, smart, trec, xml_records
from tui_ir.reading.formats.record import Record

_TREC_PART = re.compile(r"<(?:[a-z]{2}-)?(num|title|query|desc|narr)(?:\s[^<>]*)?>([^<]*)", re.I)
_TREC_LABEL = re.compile(r"^\s*(number|topic|description|narrative)\s*:", re.I)
_CF_TOPIC = re.compile(r"^QN +(\d+)\s*^QU\b(.*?)(?=^(?:NR|RD|QN) |\Z)", re.M | re.S)


def records(path: Path, head: str) -> Iterator[Record] | None:
    """None if the file has none of these formats."""
    if re.search(r"<top\b[^>]*>\s*<", head, re.I):
        return _trec(path)
    if smart.recognises(path, head):
        return map(_smart_question, smart.records(path))
    if _CF_TOPIC.match(head.lstrip()):
        return _cystic_fibrosis(path)
    if xml_records.recognises(path, head) or re.match(r"\s*<\w[^<>]*>\s*<\w", head):
        return xml_records.records(path)
    return None


def _trec(path: Path) -> Iterator[Record]:
    for line, content in trec.elements(path, "top"):
        parts = {
            name.lower(): html.unescape(_TREC_LABEL.sub("", text)).strip()
            for name, text in _TREC_PART.findall(content)
        }
        if not parts.get("num"):
            raise SourceError.at(path, line, _("this <top> has no <num>"))
        need = " ".join(parts.get(name, "") for name in ("desc", "narr"))
        query = parts.get("query") or parts.get("title") or parts.get("desc", "")
        yield Record(parts["num"], {"query": query, "need": need}, line)


def _smart_question(record: Record) -> Record:
    """A SMART topic also says who asked, which is no part of the question."""
    asked = [record.fields.get(name, "") for name in ("title", "text", "author", "keywords")]
    return record._replace(fields={"query": " ".join(asked)})


def _cystic_fibrosis(path: Path) -> Iterator[Record]:
    """`QN` begins a topic and `QU` its question; the judgments follow."""
    for number, question in _CF_TOPIC.findall(files.read_text(path)):
        yield Record(number, {"query": question}, None)
