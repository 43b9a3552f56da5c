"""Tables and paragraphs as LaTeX that needs no package, and stays on a page of an article."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from tui_ir.render.blocks import Content, Exhibit, as_table
from tui_ir.render.table import Cell, Column, Table
from tui_ir.render.text import Headline, harmless

_DOCUMENT = r"""\documentclass[11pt,a4paper]{article}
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

# Widths are in digits: a line of an article, and the gap between columns, in two sizes of type.
_LINE, _GAP = 66, 2.4
_SMALL_LINE, _SMALL_GAP = 85, 1.5
_SMALL = r"\scriptsize\setlength{\tabcolsep}{3pt}"
_LONGEST_CELL, _MOST_LINES = 36, 36


class _Piece(NamedTuple):
    """One line of a cell."""

    text: str = ""
    is_bold: bool = False

    @property
    def width(self) -> float:
        """Some letters are half as wide again as a digit, some a third less, and bold is wider."""
        wide = sum(letter.isupper() or letter in "@mw%+−<" for letter in self.text)
        narrow = sum(letter in " .,:()ijlt" for letter in self.text)
        return (len(self.text) + wide / 2 - narrow / 3) * (1.1 if self.is_bold else 1)

    def __str__(self) -> str:
        return rf"\textbf{{{_escape(self.text)}}}" if self.is_bold else _escape(self.text)


_Lines = list[tuple[_Piece, ...]]


def latex_document(content: Content) -> str:
    """A file that compiles as it is. Each top headline starts a page."""
    return _DOCUMENT % latex_text(content)


def latex_text(content: Content) -> str:
    return "\n".join(map(_part, content))


def _part(part: Exhibit | str) -> str:
    if isinstance(part, Headline):
        command = r"\clearpage\section*" if part.level == 1 else r"\subsubsection*"
        return f"{command}{{{_escape(part)}}}\n"
    return _escape(part) + "\n" if isinstance(part, str) else _table(as_table(part))


def _table(table: Table) -> str:
    """A wide table is set smaller. What no page would hold goes on in further tabulars."""
    columns, rows = table.cells()
    heading = _lines(columns, [Cell(column.title) for column in columns])
    body = [line for row in rows for line in _lines(columns, row)]
    widths = [max(piece.width for piece in pieces) for pieces in zip(*heading, *body, strict=True)]
    groups = list(_column_groups(widths))
    tabulars = [
        _tabular(columns, group, heading, body[first : first + _MOST_LINES])
        for first in range(0, len(body) or 1, _MOST_LINES)
        for group in groups
    ]
    text = "\n\n\\medskip\n".join(tabulars)
    if sum(widths) + _GAP * len(widths) > _LINE:
        text = f"{{{_SMALL}\n{text}\\par}}"
    if not table.title:
        return text + "\n"
    # A caption makes a table float, and a float cannot run over a page.
    if len(groups) * (len(heading) + len(body)) > _MOST_LINES:
        return f"{_escape(table.title)}\n\n{text}\n"
    caption = rf"\caption{{{_escape(table.title)}}}"
    return "\n".join([r"\begin{table}", r"\centering", text, caption, r"\end{table}", ""])


def _lines(columns: list[Column], row: list[Cell]) -> _Lines:
    """A row, on as many lines as its longest cell takes."""
    wrapped = [
        [_Piece(text, cell.is_bold) for text in textwrap.wrap(_text(column, cell), _LONGEST_CELL)]
        or [_Piece()]
        for column, cell in zip(columns, row, strict=True)
    ]
    return list(zip_longest(*wrapped, fillvalue=_Piece()))


def _text(column: Column, cell: Cell) -> str:
    """A number's sign is set as a minus, which is longer than a hyphen."""
    written = column.written(cell)
    return written if column.text else written.replace("-", "−")


def _column_groups(widths: list[float]) -> Iterator[list[int]]:
    """As many columns at a time as fit in small type, each time after the first column."""
    group = [0]
    for column in range(1, len(widths)):
        if group[1:] and sum(widths[n] + _SMALL_GAP for n in [*group, column]) > _SMALL_LINE:
            yield group
            group = [0]
        group.append(column)
    yield group


def _tabular(columns: list[Column], group: list[int], heading: _Lines, body: _Lines) -> str:
    def written(lines: _Lines) -> list[str]:
        return [" & ".join(str(line[n]) for n in group) + r" \\" for line in lines]

    alignment = "".join("l" if columns[n].text else "r" for n in group)
    opening, rule = rf"\noindent\begin{{tabular}}{{{alignment}}}", r"\hline"
    return "\n".join(
        [opening, rule, *written(heading), rule, *written(body), rule, r"\end{tabular}"]
    )


_ESCAPES = str.maketrans(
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


def _escape(text: str) -> str:
    return harmless(text).translate(_ESCAPES)
