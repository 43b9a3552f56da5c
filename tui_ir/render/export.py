"""Tables and charts as files. In every format, a user's text stays text."""

import re
from collections.abc import Iterator

from tui_ir.reading.formats.spreadsheet import csv_text
from tui_ir.render.blocks import Content, Exhibit, as_table
from tui_ir.render.html import html_page
from tui_ir.render.latex import latex_text
from tui_ir.render.svg import svg_text
from tui_ir.render.table import Cell, CellValue, Column, Table
from tui_ir.render.text import Headline, harmless

SUFFIXES = {
    ".csv": "csv", ".dat": "dat", ".md": "markdown", ".tex": "latex", ".html": "html",
    ".svg": "svg",
}  # fmt: skip


def export(form: str, content: Content) -> str:
    """`form` is one of the values of `SUFFIXES`. A chart is drawn in SVG and HTML, and is the
    table of its points in the other formats."""
    exhibits = [part for part in content if not isinstance(part, str)]
    if form == "svg":
        return svg_text(exhibits)
    if form == "html":
        return html_page(content)
    if form in ("csv", "dat"):
        return "\n".join((_csv if form == "csv" else _dat)(as_table(one)) for one in exhibits)
    return latex_text(content) if form == "latex" else "\n".join(map(_markdown_part, content))


def _markdown_part(part: Exhibit | str) -> str:
    if isinstance(part, Headline):
        return f"{'#' * part.level} {_escape_markdown(part)}\n"
    return _escape_markdown(part) + "\n" if isinstance(part, str) else _markdown(as_table(part))


def _values(table: Table) -> Iterator[list[CellValue]]:
    """The table's values as they are, but for characters that would act on a terminal."""
    return ([harmless(v) if isinstance(v, str) else v for v in row] for row in table.values())


def _csv(table: Table) -> str:
    return csv_text(_values(table))


def _dat(table: Table) -> str:
    """For pgfplots: columns between spaces, and text with nothing in it that TeX would act on."""

    def word(value: CellValue) -> str:
        if isinstance(value, str):
            return re.sub(r"[^\w.:=@+-]+|_", "-", value).strip("-") or "nan"
        return "nan" if value is None else f"{value:.10g}"

    return "".join(" ".join(map(word, row)) + "\n" for row in _values(table))


def _markdown(table: Table) -> str:
    def text(column: Column, cell: Cell) -> str:
        written = _escape_markdown(column.written(cell).strip())
        return f"**{written}**" if written and cell.is_bold else written

    columns, cells = table.cells()
    rows = [[_escape_markdown(column.title) for column in columns]]
    rows += [list(map(text, columns, row)) for row in cells]
    rows.insert(1, [":--" if column.text else "--:" for column in columns])
    caption = f"\n{_escape_markdown(table.title)}\n" if table.title else ""
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + caption


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|^#|^[-+](?= )", r"\\\g<0>", harmless(text))
