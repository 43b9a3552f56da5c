"""Word documents and PowerPoint presentations: every paragraph, wherever it stands."""

from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from tui_ir.i18n import N_, _
from tui_ir.reading.formats import archives, files
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

# Office wraps a file that has a password in its older container, which begins with this.
_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_TITLE_STYLES = ("Title", "Heading 1")
_PARAGRAPHS_BEFORE_TITLE = 20
_SPACING = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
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
        title, parts = (_word if files.suffix(file.path) == ".docx" else _slides)(data)
        text = "\n\n".join(paragraph for part in parts for paragraph in _paragraphs(part))
    if len(text) > files.MAX_DOCUMENT_BYTES:
        raise files.too_large(file.path)
    return file.one_document(title=" ".join(title.split()), text=text)


def _word(data: BytesIO) -> tuple[str, list[Any]]:
    """A document's title, and the XML of its body, notes, comments, headers and footers."""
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
    return title, [document.element, *asides]


def _slides(data: BytesIO) -> tuple[str, list[Any]]:
    """The first slide's title, and the XML of each slide and of its speaker's notes."""
    import pptx

    slides = list(pptx.Presentation(data).slides)
    parts: list[Any] = []
    for slide in slides:
        parts.append(slide.element)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder):
            parts.append(notes.element)
    title = slides[0].shapes.title if slides else None
    return title.text if title else "", parts


def _paragraphs(part: Any) -> Iterator[str]:
    """From the XML itself: the libraries pass over text boxes, groups and tracked insertions."""
    text = "".join(_pieces(part)).replace("\N{SOFT HYPHEN}", "")
    return filter(None, map(str.strip, text.split("\0")))


def _pieces(element: Any) -> Iterator[str]:
    """The text under an element, with a zero, which XML cannot hold, around each paragraph."""
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name in _SPACING:
        yield _SPACING[name]
    elif name not in _UNREAD:
        edge = "\0" if name == "p" else ""
        yield edge
        for child in element:
            yield from _pieces(child)
        yield edge
