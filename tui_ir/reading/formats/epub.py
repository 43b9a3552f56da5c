"""EPUB: a book is the pages of its spine, in order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote

from tui_ir.engine.index import Region
from tui_ir.i18n import N_, _
from tui_ir.reading.formats import archives, files, web_page, xml_tree
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

_ENCRYPTION = "META-INF/encryption.xml"


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) == ".epub"


def documents(file: SourceFile) -> list[Record]:
    from zipfile import ZipFile

    def xml(name: str) -> xml_tree.Element:
        return xml_tree.parse(files.decode_markup(book.read(name)), f"{file.path}: {name}")

    with (
        archives.unpacking(file.path, N_("not a readable EPUB: {why}"), IndexError),
        ZipFile(archives.read(file.path)) as book,
    ):
        package_name = xml("META-INF/container.xml").all("rootfile")[0].attributes["full-path"]
        package = xml(package_name)
        pages = _spine(package, posixpath.dirname(package_name))
        locked = xml(_ENCRYPTION).all("CipherReference") if _ENCRYPTION in book.namelist() else []
        if {unquote(member.attributes["URI"]) for member in locked}.intersection(pages):
            raise files.NoText.at(file.path, None, _("an encrypted book"))
        if sum(book.getinfo(page).file_size for page in pages) > files.MAX_DOCUMENT_BYTES:
            raise files.too_large(file.path)
        read = [web_page.text_and_regions(files.decode_markup(book.read(page))) for page in pages]
    regions, start = [], 0
    for text, own in read:
        regions += [Region(start + region.start, start + region.end, region.kind) for region in own]
        start += len(text) + 2 if text else 0
    titles, authors = ([e.text.strip() for e in package.all(tag)] for tag in ("title", "creator"))
    return file.one_document(
        title=titles[0] if titles else "",
        author=", ".join(authors),
        text="\n\n".join(text for text, _regions in read if text),
        regions=regions,
    )


def _spine(package: xml_tree.Element, folder: str) -> list[str]:
    """The names, in the archive, of the book's pages."""
    items = {item.attributes["id"]: item.attributes for item in package.all("item")}
    listed = (items[entry.attributes["idref"]] for entry in package.all("itemref"))
    return [
        posixpath.normpath(posixpath.join(folder, unquote(item["href"].partition("#")[0])))
        for item in listed
        if item["media-type"].endswith(("ml", "/x-oeb1-document"))
    ]
