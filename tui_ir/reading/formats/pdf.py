"""PDF: the text of its pages, with a blank line between them."""

from contextlib import closing
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

# What PDFium leaves where it joined a word that a hyphen had cut at the end of a line.
_JOINTS = dict.fromkeys(map(ord, "\x02\ufffe\N{SOFT HYPHEN}"))


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) == ".pdf" or head.startswith("%PDF-")


def document(path: Path) -> dict[str, str]:
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]

    pages, size = [], 0
    try:
        with closing(
            pypdfium2.PdfDocument(files.read_bytes(path, files.MAX_DOCUMENT_BYTES))
        ) as pdf:
            title = pdf.get_metadata_value("Title").strip()
            for page in pdf:
                with closing(page):
                    pages.append(page.get_textpage().get_text_range().strip())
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
    text = "\n\n".join(filter(None, pages)).replace("\r\n", "\n").translate(_JOINTS)
    return {"title": title, "text": text}
