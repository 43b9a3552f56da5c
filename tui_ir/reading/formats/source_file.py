"""What a format is given to read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui_ir.engine.index import Declarations, Origin, Region
from tui_ir.reading.formats import files
from tui_ir.reading.formats.record import ORIGIN, Record
from tui_ir.reading.notes import Notes


@dataclass(frozen=True)
class SourceFile:
    """One file of a source: how it came to be read, and where its format reports."""

    path: Path
    name: str
    """The file's path within the source, which is its id if it is one document."""
    head: str
    """The start of its text."""
    is_source: bool
    """Whether the user named this file, and not a folder, as the source."""
    is_only: bool
    """Whether the source's documents are all in this file."""
    is_loose: bool
    """Whether the file was merely met in a folder, and so may be anything."""
    declared: Declarations
    """Takes the types of fields that the format knows beforehand."""
    notes: Notes
    linked_pages: Callable[[str, list[str]], list[str]]
    """Given a page's name and its links, the ids of the source's pages that they lead to."""
    title_suffix: str
    """What the titles of the source's web pages all end with, such as the site's name."""

    def one_document(
        self,
        *,
        lines: Sequence[tuple[int, int]] = (),
        regions: Sequence[Region] = (),
        **fields: Any,
    ) -> list[Record]:
        """The whole file as a document, without the fields that are empty but its text.

        `lines` and `regions` are as in an `Origin`. A file with no title has its name for one,
        unless it is a `.txt`, whose name is often a mere number.
        """
        written = title = fields.get("title", "")
        if title:
            title = title.removesuffix(self.title_suffix) or title
        elif "subject" not in fields and files.suffix(self.path) != ".txt":
            title = self.name.rpartition("/")[2]
        named = {"title": ""} | fields | {"title": title}
        kept = {name: value for name, value in named.items() if value != "" or name == "text"}
        origin = Origin(self.name, None, lines, regions, None if title == written else written)
        return [Record(self.name, kept | {ORIGIN: origin}, None)]
