"""XML records: the element that repeats is a record, and what it holds are its fields."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tui_ir.i18n import _
from tui_ir.reading.formats import feeds, files, plain, settings, xml_tree
from tui_ir.reading.formats.record import TEXT_NAMES, Record, plain_name
from tui_ir.reading.formats.source_file import SourceFile
from tui_ir.reading.formats.xml_tree import Element

_SUFFIXES = (".xml", ".rss", ".atom")
# Solr and database dumps name a field in an attribute: `<field name="title">`.
_NAMED_BY_ATTRIBUTE = (
    "field", "column", "str", "int", "long", "float", "double", "bool", "date", "arr",
)  # fmt: skip
# Less text than this around the records is a heading, like a title above a table.
_HEADING_CHARACTERS = 200


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in _SUFFIXES or bool(re.match(r"\s*<\?xml\s", head))


def documents(file: SourceFile) -> Iterable[Record]:
    if file.is_loose and not file.is_only and files.suffix(file.path) not in _SUFFIXES:
        # Programs keep XML of their own under endings of their own.
        return plain.whole(file)
    notes: list[str] = []
    found = settings.unless_settings(file, records(file.path, notes), one_is_enough=True)
    if isinstance(found, Iterator):  # Otherwise the file is one document, and nothing is left out.
        file.notes.warnings += notes
    return found


def records(path: Path, notes: list[str] | None = None) -> Iterator[Record]:
    root = xml_tree.parse(files.read_markup(path), path)
    if (entries := feeds.entries(root)) is not None:
        return (Record(None, feeds.fields(entry), entry.line) for entry in entries)
    if root.name == "response" and (results := root.all("result")) and results[0].all("doc"):
        # A saved response of Solr's.
        return (Record(None, fields_of(doc), doc.line) for doc in results[0].all("doc"))
    found = _repeated(root)
    inside = sum(map(_size, found))
    outside = _size(root) - inside
    if not found or outside > max(inside, _HEADING_CHARACTERS):
        found = [_unwrapped(root)] if root.children or root.has_own_text else []
    elif outside > _HEADING_CHARACTERS and notes is not None:
        note = _("each <{element}> of {name} is a document; {n} characters outside them are not")
        notes.append(note.format(element=found[0].name, name=path.name, n=outside))
    return (Record(None, fields_of(element), element.line) for element in found)


def _size(element: Element) -> int:
    content = (len(p.strip()) if isinstance(p, str) else _size(p) for p in element.content)
    return sum(content) + sum(map(len, element.attributes.values()))


def _has_fields(element: Element) -> bool:
    return not element.has_own_text and bool(element.attributes or element.children)


def _names(element: Element) -> set[str]:
    return {*element.attributes, *(child.name for child in element.children)}


def _repeated(parent: Element, is_root: bool = True) -> list[Element]:
    """The outermost elements that repeat, with any others of their kind beside them."""
    children = parent.children
    if parent.has_own_text:
        return []
    counts = Counter(child.name for child in children)
    if is_root and len(counts) == 1 and len(children) > 1 and not any(map(_has_fields, children)):
        # A list of texts, unless they are the fields of one record.
        return [] if all(map(_stated_name, children)) else children
    alike = {
        child
        for child in children
        if counts[child.name] > 1 and _has_fields(child) and not _is_group(child)
    }
    if not alike and not _may_wrap(parent):
        return []
    kinds = {child.name for child in alike}
    names = set().union(*map(_names, alike))
    found = []
    for child in children:
        if child.name in kinds or (_has_fields(child) and len(names & _names(child)) > 1):
            found += [child] if child.content or child.attributes else []
        elif counts[child.name] > 1 and _is_group(child):
            found += child.children
        else:
            found += _repeated(child, is_root and len(children) == 1)
    rest = set(children).difference(found)
    # With a text of its own, the parent is the record, and what repeats are its authors or tags.
    return [] if any(map(_is_main_text, rest)) else found


def _may_wrap(element: Element) -> bool:
    return any(child.children for child in element.children)


def _is_main_text(element: Element) -> bool:
    name = plain_name(element.name)
    is_text = name in TEXT_NAMES and not name.startswith("descrip")
    return is_text and not any(map(_has_fields, element.children))


def _is_group(element: Element) -> bool:
    """Whether an element holds nothing but records of one kind, as a shelf holds books."""
    children = element.children
    is_uniform = len({child.name for child in children}) == 1
    return is_uniform and all(_has_fields(c) and len(c.children) > 1 for c in children)


def _unwrapped(element: Element) -> Element:
    """The one record of a file in which nothing repeats, without the elements that wrap it."""
    while not element.has_own_text and len(children := element.children) == 1:
        if not (len(_names(children[0])) > 1 or children[0].children) or _is_main_text(children[0]):
            break
        element = children[0]
    return element


def _stated_name(element: Element) -> str | None:
    return element.attributes.get("name") if element.name in _NAMED_BY_ATTRIBUTE else None


def fields_of(element: Element) -> dict[str, Any]:
    if element.has_own_text:
        return {**element.attributes, "text": element.text.strip()}
    return _fields(element)


def _fields(element: Element) -> dict[str, Any]:
    values: dict[str, list[Any]] = {name: [value] for name, value in element.attributes.items()}
    for child in element.children:
        name = _stated_name(child) or child.name
        if child.name == "arr" and _stated_name(child):
            values.setdefault(name, []).extend(item.text.strip() for item in child.children)
            continue
        if _has_fields(child) and not _stated_name(child) and not _is_main_text(child):
            inner = _fields(child)
            # `<tags>` around `<tag>`s is only their list.
            values.setdefault(name, []).append(inner.popitem()[1] if len(inner) == 1 else inner)
            continue
        values.setdefault(name, []).append(child.text.strip())
        if not _stated_name(child):
            for attribute, value in child.attributes.items():
                values.setdefault(f"{name}_{attribute}", []).append(value)
    filled = {name: kept for name, items in values.items() if (kept := list(filter(None, items)))}
    return {name: items[0] if len(items) == 1 else items for name, items in filled.items()}
