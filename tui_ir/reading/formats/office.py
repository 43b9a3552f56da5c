"""Word documents and PowerPoint presentations: every paragraph, wherever it stands."""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from tui_ir.i18n import N_, _
from tui_ir.reading.formats import archives, files
from tui_ir.reading.formats.outline import CLOSING, OPENING, regions_in, unmarked
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

# Office wraps a file that has a password in its older container, which begins with this.
_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_TITLE_STYLES = ("Title", "Heading 1")
_PARAGRAPHS_BEFORE_TITLE = 20
_SPACING = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_TABLE_PARTS = {"tbl": "table", "tr": "row", "tc": "cell"}
# A second copy for older programs, text that was moved away, ruby readings, and formatting.
_UNREAD = ("Fallback", "moveFrom", "rt", "pPr", "rPr")


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) in (".docx", ".pptx")


def documents(file: SourceFile) -> list[Record]:
    message = N_("not a readable Word or PowerPoint file: {why}")
    # Malformed XML is a `SyntaxError`; XML of an unexpected shape fails where it is first used.
    with archives.unpacking(file.path, message, SyntaxError, AttributeError, TypeError):
        data = archives.read(file.path)
        if data.getvalue().startswith(_ENCRYPTED):
            raise files.NoText.at(file.path, None, _("an encrypted or old-format Office file"))
        title, parts, styles = (_word if files.suffix(file.path) == ".docx" else _slides)(data)
        # The XML itself is read: the libraries pass over text boxes, groups and tracked insertions.
        outline: list[tuple[str, str]] = []
        marked = "".join(piece for part in parts for piece in _pieces(part, styles, outline))
    marked = marked.replace("\N{SOFT HYPHEN}", "")
    text = "\n\n".join(filter(None, map(str.strip, unmarked(marked).split("\0"))))
    if len(text) > files.MAX_DOCUMENT_BYTES:
        raise files.too_large(file.path)
    regions = regions_in(text, marked.replace("\0", ""), outline)
    return file.one_document(title=" ".join(title.split()), text=text, regions=regions)


def _word(data: BytesIO) -> tuple[str, list[Any], dict[str, str]]:
    """The title; the XML of the body, notes, comments, headers and footers; the heading styles."""
    import docx
    from docx.oxml.parser import parse_xml

    document = docx.Document(data)
    opening = islice((p for p in document.paragraphs if p.text.strip()), _PARAGRAPHS_BEFORE_TITLE)
    title = next((p.text for p in opening if p.style and p.style.name in _TITLE_STYLES), "")
    asides = [
        parse_xml(relation.target_part.blob)
        for kind in ("/footnotes", "/endnotes", "/comments", "/header", "/footer")
        for relation in document.part.rels.values()
        if relation.reltype.endswith(kind)
    ]
    # A style's id is in the author's language, but a built-in style's name is always in English.
    named = (
        (s.style_id, re.fullmatch(r"Title|Heading (\d)", s.name or "")) for s in document.styles
    )
    styles = {id: f"h{min(int(name[1] or 1), 6)}" for id, name in named if name}
    return title, [document.element, *asides], styles


def _slides(data: BytesIO) -> tuple[str, list[Any], dict[str, str]]:
    """The first slide's title, and the XML of each slide and of its speaker's notes."""
    import pptx

    slides = list(pptx.Presentation(data).slides)
    parts: list[Any] = []
    for slide in slides:
        parts.append(slide.element)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder):
            parts.append(notes.element)
    title = slides[0].shapes.title if slides else None
    return title.text if title else "", parts, {"title": "h2", "ctrTitle": "h1"}


def _pieces(
    element: Any, styles: Mapping[str, str], outline: list[tuple[str, str]]
) -> Iterator[str]:
    """The text under an element, with a zero, which XML cannot hold, around each paragraph."""
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name in _SPACING:
        yield _SPACING[name]
    elif name not in _UNREAD:
        edge = "\0" if name == "p" else ""
        kind = _TABLE_PARTS.get(name) or styles.get(_style(element, name))
        before, after = (OPENING, CLOSING) if kind else ("", "")
        outline += [(kind, "")] if kind else []
        yield edge + before
        for child in element:
            yield from _pieces(child, styles, outline)
        yield after + edge


def _style(element: Any, name: str) -> str:
    """The style of a paragraph of Word's, or the type of a placeholder on a slide."""
    path = {"p": "{*}pPr/{*}pStyle", "sp": "{*}nvSpPr/{*}nvPr/{*}ph"}.get(name)
    stated = element.find(path) if path else None
    attributes = {} if stated is None else stated.attrib
    return next((str(v) for key, v in attributes.items() if key.endswith(("}val", "type"))), "")
