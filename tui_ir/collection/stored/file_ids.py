"""The ids of files in a stored index. A file's bare name could be another source's too."""

import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path, PurePosixPath

from tui_ir.collection.stored.roster import RosterFile
from tui_ir.plumbing import folders
from tui_ir.reading.layout import Layout


def label_of(layout: Layout, index_folder: Path) -> str:
    """The source's path from the nearest folder that holds both it and the index."""
    if layout.dataset or layout.path in folders.bundled_corpora().values():
        return layout.name
    path, index_folder = layout.path, index_folder.resolve()
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    shared = next((up for up in (path, *path.parents) if index_folder.is_relative_to(up)), None)
    parts = path.parts[len(shared.parts) :] if shared else path.as_posix().split("/")
    return os.fsencode("/".join(parts)).decode("utf-8", "replace")


def is_named_after(id: str, file_id: str) -> bool:
    """Whether the id is the file's own, or that of a line, message or paragraph in the file."""
    return id == file_id or id.startswith(f"{file_id}#")


def file_of_format_1(
    id: str, names: Container[str], folder_names: Iterable[str]
) -> RosterFile | None:
    """The file after which format 1 named a document, if it did.

    There, a file's id was its name within the source, or else the path by which it was typed.
    `folder_names` are what the folder that holds the files may have been called in that path.
    """
    typed_as = {"", "..", *folder_names}
    for file_id in wholes_of(id):
        steps = file_id.split("/")
        for cut in range(len(steps)):
            name = "/".join(steps[cut:])
            if name in names and PurePosixPath(*steps[:cut]).name in typed_as:
                return RosterFile(name, file_id)
    return None


def wholes_of(id: str) -> Iterator[str]:
    """The id and all that it may be a piece of: `a#1#2`, `a#1` and `a`."""
    while id:
        yield id
        id = id.rpartition("#")[0]
