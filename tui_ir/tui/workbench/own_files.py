"""What kind of source a collection is to its user, which decides how Search is laid out."""

from pathlib import Path

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.plumbing import folders
from tui_ir.reading.formats import files
from tui_ir.reading.formats.workbooks import is_workbook


def is_own(collection: Collection) -> bool:
    """Whether it is the user's files, and not a bundled corpus, a test collection or a server."""
    layout = collection.source.layout
    if not isinstance(collection, LocalCollection) or collection.index.count_table:
        return False
    is_bundled = layout.path in folders.bundled_corpora().values()
    return bool(layout.documents) and not (layout.is_collection or is_bundled)


def is_spreadsheet(collection: Collection) -> bool:
    """Whether its documents are the rows of tables, going by a sample of them."""
    index = collection.index
    if not collection.has_postings:
        return False
    sample = range(0, index.size, index.size // 20 + 1)
    paths = {Path(index.origin_of(doc).file) for doc in sample}
    return all(is_workbook(path) or files.suffix(path) in (".csv", ".tsv") for path in paths)
