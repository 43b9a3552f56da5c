"""Colours after Okabe and Ito, safe for colour-blind readers, and never the only signal."""

from typing import NamedTuple

from rich.style import Style

from tui_ir.render.names import spoken
from tui_ir.render.text import Line, span

FAINT = Style(color="#8b93a1")
RULE = Style(color="#5b6270")
STRONG = Style(bold=True)
KEY = Style(color="#e6b450", bold=True)
GOOD = Style(color="#2fc499", bold=True)
BAD = Style(color="#f0803c", bold=True)
CURSOR = Style(bgcolor="#2c3a52")
CHOSEN = Style(bold=True, reverse=True)


class Ink(NamedTuple):
    """How one term or one system is drawn, wherever it appears."""

    style: Style
    shade: str
    marker: str

    def word(self, text: str) -> Line:
        return span(text, self.style + _MARKED)

    def label(self, text: str) -> Line:
        # A label in brackets names a part of a score. Any other is a term, and is not translated.
        name = spoken(text) if text.startswith("(") else text
        return span(f"{self.shade} {name}", self.style)

    def series(self, text: str) -> Line:
        return span(f"{self.marker} {text}", self.style)


_MARKED = Style(bold=True, underline=True)
_COLOURS = ("#56b4e9", "#e69f00", "#2fc499", "#dd8fbb", "#d8cb3a", "#f0703c", "#8f9cf5")
_SHADES = "█▓▒▚▄░"
_MARKERS = "●▲■◆×▼"
# Seven colours and six shades make 42 inks before a pair of them repeats.
_INKS = [
    Ink(
        Style(color=_COLOURS[n % len(_COLOURS)]),
        _SHADES[n % len(_SHADES)],
        _MARKERS[n % len(_MARKERS)],
    )
    for n in range(len(_COLOURS) * len(_SHADES))
]


def ink(number: int) -> Ink:
    return _INKS[number % len(_INKS)]


def own_grade_mark(grade: int | None, is_own: bool, in_doubt: bool = False) -> Line:
    """A grade with `*` if it is the user's, or `!` if its document has changed since."""
    return grade_mark(grade) + span("!" if in_doubt else "*" if is_own else " ", KEY)


def grade_mark(grade: int | None) -> Line:
    """A tick and the grade if relevant, a cross for grade 0, and a dot if unjudged."""
    if grade is None or grade < 0:
        return span("· ", RULE)
    return span(f"✓{grade}", GOOD) if grade > 0 else span("✗ ", FAINT)
