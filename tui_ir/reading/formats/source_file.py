"""What a format is given to read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_ir.reading.formats.record import Record
from tui_ir.reading.notes import Notes

if TYPE_CHECKING:
    from tui_ir.engine.index import Declarations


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
    declared: "Declarations"
    """Takes the types of fields that the format knows beforehand."""
    notes: Notes
    linked_pages: Callable[[str, list[str]], list[str]]
    """Given a page's name and its links, the ids of the source's pages that they lead to."""

    def one_document(self, **fields: Any) -> list[Record]:
        """The whole file as a document, without the fields that are empty but its text."""
        kept = {name: value for name, value in fields.items() if value != "" or name == "text"}
        return [Record(self.name, kept, None)]
