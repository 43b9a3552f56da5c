"""SGML records with no root, as in Reuters-21578: each outermost element is a document."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, xml_records
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile
from tui_ir.reading.formats.xml_tree import Element

_FIRST_ELEMENT = re.compile(r"\s*(<![^<>]*>\s*)*<([a-z][\w.-]*)[\s>]", re.I)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*+)((?:\s[^<>]*?)?)(/?)>|<[!?][^<>]*>")
_ATTRIBUTE = re.compile(r"""(?<![\w.-])([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")


def recognises(path: Path, head: str) -> bool:
    """Whether a file that looks like SGML repeats its first element, as XML cannot."""
    first, ending = _FIRST_ELEMENT.match(head), files.suffix(path)
    if not first or ending in (".sgm", ".xml"):
        return bool(first) and ending == ".sgm"
    doctype, name = first.groups()
    is_sgml = doctype or ending == ".sgml" or name.isupper() or name == "doc"
    return bool(is_sgml and re.search(rf"</{re.escape(name)}>\s*<{re.escape(name)}[\s>]", head))


def documents(file: SourceFile) -> Iterator[Record]:
    for element in _outermost(file.path):
        _lift_title(element)
        # Reuters has both `TOPICS="YES"` and `<TOPICS>`, and calls a story's id `NEWID`.
        renamed = {child.name: f"{element.name}_{child.name}" for child in element.children}
        renamed["newid"] = "id"
        element.attributes = {renamed.get(k, k): value for k, value in element.attributes.items()}
        yield Record(None, xml_records.fields_of(element), element.line)


def _lift_title(record: Element) -> None:
    """A title that stands inside the text becomes a field of its own."""
    for text in record.all("text"):
        titles = [part for part in text.children if part.name == "title"]
        text.content = [part for part in text.content if part not in titles]
        record.content[:0] = titles


def _outermost(path: Path) -> Iterator[Element]:
    """The records. An end tag also closes what was left open inside it, as SGML allows."""
    markup, line, position = files.read_markup(path), 1, 0
    open_elements: list[Element] = []
    open_names: Counter[str] = Counter()
    for tag in _TAG.finditer(markup + "<!>"):
        text, position = markup[position : tag.start()], tag.end()
        line += text.count("\n")
        if open_elements:
            open_elements[-1].content += filter(None, [html.unescape(text)])
        elif text.strip("\x1a \t\n"):
            yield Element("", {}, line, [html.unescape(text)])
        is_end, name, attributes, is_empty = tag.groups("")
        name = name.lower()
        if name and not is_end:
            values = {
                m[0].lower(): html.unescape("".join(m[1:])) for m in _ATTRIBUTE.findall(attributes)
            }
            element = Element(name, values, line, [])
            if open_elements:
                open_elements[-1].content.append(element)
            open_elements.append(element)
            open_names[name] += 1
            if len(open_elements) > files.MAX_DEPTH:
                raise files.too_deep(path, line)
        if (is_end or is_empty) and open_names[name]:
            while (closed := open_elements.pop()).name != name:
                open_names[closed.name] -= 1
            open_names[name] -= 1
            if not open_elements:
                yield closed
        line += tag[0].count("\n")
    if open_elements:
        record = open_elements[0]
        raise SourceError.at(path, record.line, _("unbalanced <{tag}>", tag=record.name))
