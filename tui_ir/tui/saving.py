"""Writes what the explorer exports, in the format that the file's name asks for."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.errors import Error
from tui_ir.formats import files
from tui_ir.i18n import _

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer


def save_new_file(
    explorer: "Explorer", suffixes: Collection[str], text_for: Callable[[str], str], name: str
) -> None:
    """No file is replaced. `text_for` is given the name's suffix."""
    path = Path(name.strip()).expanduser()
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise Error(_("end the name in one of {suffixes}", suffixes=" ".join(suffixes)))
    text = text_for(suffix)
    with files.reading(path), path.open("x", encoding="utf-8") as file:
        file.write(text)
    explorer.key_bar.say(_("saved {path}", path=path.resolve()))
