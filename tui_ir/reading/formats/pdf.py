"""PDF: the text of its pages, with a blank line between them."""

import threading
from contextlib import closing
from pathlib import Path

from tui_ir.engine.analysis import JOINT
from tui_ir.engine.index import Region
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

# PDFium leaves one of two marks where it joined a word that a hyphen had cut at the end of a line.
# The hyphen may be the author's own, so the joint is kept and the word's parts are indexed too.
_REPLACED = {"\r\n": "\n", "\x02": JOINT, "\ufffe": JOINT, "\N{SOFT HYPHEN}": ""}
# PDFium may be used by one thread at a time, even on different files.
_PDFIUM_LOCK = threading.Lock()


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) == ".pdf" or head.startswith("%PDF-")


def documents(file: SourceFile) -> list[Record]:
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]

    path = file.path
    data = files.read_bytes(path, files.MAX_DOCUMENT_BYTES)
    pages, size = [], 0
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            title = pdf.get_metadata_value("Title").strip()
            for page in pdf:
                # What is left for the collector to close would be closed outside the lock.
                with closing(page), closing(page.get_textpage()) as text_page:
                    pages.append(text_page.get_text_range().strip())
                size += len(pages[-1])
                if size > files.MAX_DOCUMENT_BYTES:
                    raise files.too_large(path)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        locks = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        if getattr(error, "err_code", None) in locks:
            raise files.NoText.at(path, None, _("an encrypted PDF")) from None
        raise SourceError.at(path, None, _("a damaged PDF: {why}", why=error)) from None
    if not any(pages):
        raise files.NoText.at(path, None, _("a PDF with no text, such as a scan; it needs OCR"))
    for old, new in _REPLACED.items():
        pages = [page.replace(old, new) for page in pages]
    regions, start = [], 0
    for number, page in enumerate(pages, 1):
        if page:
            # Joints are not stored, so they take no room in the text that is shown.
            end = start + len(page) - page.count(JOINT)
            regions.append(Region(start, end, "page", f"page={number}"))
            start = end + 2
    return file.one_document(title=title, text="\n\n".join(filter(None, pages)), regions=regions)
