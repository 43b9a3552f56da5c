"""Tables and charts as files. In every format, a user's text stays text."""

import re
from collections.abc import Callable, Iterator, Sequence

from tui_ir.reading.formats.spreadsheet import csv_text
from tui_ir.render.blocks import Exhibit
from tui_ir.render.html import html_page
from tui_ir.render.svg import svg_text
from tui_ir.render.table import Cell, CellValue, Column, Table
from tui_ir.render.text import Headline, harmless

Content = Sequence[Exhibit | str]
"""Exhibits, among paragraphs that only Markdown, LaTeX and HTML keep."""

SUFFIXES = {
    ".csv": "csv", ".dat": "dat", ".md": "markdown", ".tex": "latex", ".html": "html",
    ".svg": "svg",
}  # fmt: skip
_DOCUMENT = r"""\documentclass[11pt]{article}
\DeclareTextCommand{\guillemetleft}{OT1}{``}
\DeclareTextCommand{\guillemetright}{OT1}{''}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1.5ex}
\pagestyle{empty}
\raggedright
\begin{document}
%s\end{document}
"""


def export(form: str, content: Content) -> str:
    """`form` is one of the values of `SUFFIXES`. A chart is drawn in SVG and HTML, and is the
    table of its points in the other formats."""
    exhibits = [part for part in content if not isinstance(part, str)]
    if form == "svg":
        return svg_text(exhibits)
    if form == "html":
        return html_page(content)
    if form in ("csv", "dat"):
        return "\n".join((_csv if form == "csv" else _dat)(_table(one)) for one in exhibits)
    return "\n".join(map(_latex_part if form == "latex" else _markdown_part, content))


def latex_document(content: Content) -> str:
    """A file that compiles as it is. Each top headline starts a page."""
    return _DOCUMENT % export("latex", content)


def _markdown_part(part: Exhibit | str) -> str:
    if isinstance(part, Headline):
        return f"{'#' * part.level} {_escape_markdown(part)}\n"
    return _escape_markdown(part) + "\n" if isinstance(part, str) else _markdown(_table(part))


def _latex_part(part: Exhibit | str) -> str:
    if isinstance(part, Headline):
        command = r"\clearpage\section*" if part.level == 1 else r"\subsubsection*"
        return f"{command}{{{_escape_latex(part)}}}\n"
    return _escape_latex(part) + "\n" if isinstance(part, str) else _latex(_table(part))


def _table(exhibit: Exhibit) -> Table:
    return exhibit if isinstance(exhibit, Table) else exhibit.table()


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


def _marked_up(
    table: Table, escape: Callable[[str], str], bold: str
) -> tuple[list[Column], list[list[str]]]:
    """The columns, and the text of the titles and of each row. `bold` is a template."""

    def text(column: Column, cell: Cell) -> str:
        written = escape(column.written(cell).strip())
        return bold.format(written) if written and cell.style and cell.style.bold else written

    columns, rows = table.cells()
    titles = [escape(column.title) for column in columns]
    return columns, [titles, *(list(map(text, columns, row)) for row in rows)]


def _markdown(table: Table) -> str:
    columns, rows = _marked_up(table, _escape_markdown, "**{}**")
    rows.insert(1, [":--" if column.text else "--:" for column in columns])
    caption = f"\n{_escape_markdown(table.title)}\n" if table.title else ""
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + caption


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]|^#|^[-+](?= )", r"\\\g<0>", harmless(text))


def _latex(table: Table) -> str:
    columns, rows = _marked_up(table, _escape_latex, r"\textbf{{{}}}")
    heading, *body = (" & ".join(row) + r" \\" for row in rows)
    alignment = "".join("l" if column.text else "r" for column in columns)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", heading, r"\hline"]
    lines += [*body, r"\hline", r"\end{tabular}"]
    if table.title:
        # Only a table with a caption floats; any other stays by the paragraph that explains it.
        caption = rf"\caption{{{_escape_latex(table.title)}}}"
        lines = [r"\begin{table}", r"\centering", *lines, caption, r"\end{table}"]
    return "\n".join(lines) + "\n"


_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
        # pdfLaTeX stops at these symbols of our own headings and sentences.
        "↑": r"$^\uparrow$", "↓": r"$^\downarrow$",
        "Δ": r"$\Delta$", "Σ": r"$\Sigma$", "σ": r"$\sigma$", "−": "$-$",
        "≤": r"$\leq$", "≥": r"$\geq$", "≈": r"$\approx$", "√": r"$\surd$", "✓": r"$\surd$",
        "✗": r"$\times$", "↔": r"$\leftrightarrow$", "₀": "$_0$", "₁": "$_1$", "◉": r"$\odot$",
        "₂": "$_2$", "ᵀ": "$^T$", "\ufffd": "?",
    }
)  # fmt: skip


def _escape_latex(text: str) -> str:
    return harmless(text).translate(_LATEX)
