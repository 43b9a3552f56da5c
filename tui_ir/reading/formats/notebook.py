"""Jupyter notebooks: the text of their cells, and what the cells printed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tui_ir.engine.index import Region
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files, json_text, markdown
from tui_ir.reading.formats.record import Record
from tui_ir.reading.formats.source_file import SourceFile

_PICTURE_OR_COLOUR = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+|\x1b\[[\d;]*m")
# What Python prints for a value that has no text, such as `<Figure size 640x480>`.
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")


def recognises(path: Path, head: str) -> bool:
    return files.suffix(path) == ".ipynb"


def documents(file: SourceFile) -> list[Record]:
    try:
        notebook = json_text.load(file.path)
        # Before version 4 of the format, cells were grouped in worksheets.
        cells = [
            cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]
        ]
        texts: list[str] = []
        regions: list[Region] = []
        size = 0
        for cell in cells:
            if cell.get("cell_type") == "markdown":
                regions += markdown.headings(_source(cell), size)
            texts += (own := list(filter(None, _texts(cell))))
            size += sum(len(text) + 2 for text in own)
        title = next(filter(None, map(_heading, cells)), "")
    except (AttributeError, KeyError, TypeError):
        raise SourceError.at(file.path, None, _("not a Jupyter notebook")) from None
    return file.one_document(title=title, text="\n\n".join(texts), regions=regions)


def _texts(cell: dict[str, Any]) -> Iterator[str]:
    yield _source(cell)
    for output in cell.get("outputs", ()):
        printed = _joined(output.get("text") or output.get("data", {}).get("text/plain", ""))
        if not _PLACEHOLDER.fullmatch(printed):
            yield printed


def _heading(cell: dict[str, Any]) -> str:
    if cell.get("cell_type") == "markdown":
        return markdown.first_heading(_source(cell))
    return _source(cell) if cell.get("cell_type") == "heading" else ""


def _source(cell: dict[str, Any]) -> str:
    return _joined(cell.get("source") or cell.get("input", ""))


def _joined(lines: str | list[str]) -> str:
    """A text is kept whole or as lines, which the oldest notebooks save without their ends."""
    lines = [lines] if isinstance(lines, str) else lines
    text = "\n".join(line.removesuffix("\n") for line in lines)
    return _PICTURE_OR_COLOUR.sub("", text).strip()
