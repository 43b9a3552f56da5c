"""Colours after Okabe and Ito, safe for colour-blind readers, and never the only signal."""

from collections.abc import Callable
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tui_ir.engine.scoring import spoken
from tui_ir.render.text import Line, span

FAINT = Style(color="#8b93a1")
RULE = Style(color="#5b6270")
STRONG = Style(bold=True)
KEY = Style(color="#e6b450", bold=True)
GOOD = Style(color="#2fc499", bold=True)
BAD = Style(color="#f0803c", bold=True)
FAULT = BAD + Style(underline=True)
"""The part of a typed line that is wrong."""
CURSOR = Style(bgcolor="#2c3a52")
CHOSEN = Style(bold=True, reverse=True)


class Ink(NamedTuple):
    """How one term or one system is drawn, wherever it appears."""

    style: Style
    swatch: str
    marker: str
    name: Callable[[], str] | None = None
    """Gives the word that is shown in place of a term's label."""
    number: int | None = None
    """Its place among the numbered inks, by which a file chooses colours that suit paper."""

    @property
    def is_grey(self) -> bool:
        return self.style.color == FAINT.color

    def word(self, text: str) -> Line:
        return span(text, self.style + _MARKED)

    def label(self, text: str) -> Line:
        # A label in brackets names a part of a score. Any other is a term, and is not translated.
        name = spoken(text) if text.startswith("(") else text
        return span(f"{self.swatch} {self.name() if self.name else name}", self.style)

    def series(self, text: str) -> Line:
        # The marker stands alone, so that `textured` does not take a square for a swatch.
        return span(self.marker, self.style) + span(f" {text}", self.style)


_MARKED = Style(bold=True, underline=True)
_COLOURS = ("#56b4e9", "#e69f00", "#2fc499", "#dd8fbb", "#d8cb3a", "#f0703c", "#8f9cf5")
_MARKERS = "●▲■◆×▼"
# Seven colours and six markers make 42 inks before a pair of them repeats.
_INKS = [
    Ink(Style(color=_COLOURS[n % len(_COLOURS)]), "■", _MARKERS[n % len(_MARKERS)], number=n)
    for n in range(len(_COLOURS) * len(_MARKERS))
]
GREY = Ink(FAINT, "■", "·")
ADDED = Ink(FAINT + Style(italic=True), "+", "+")
"""The ink of a term that feedback added to the query."""
_TEXTURES = {
    own.style.color: str.maketrans("█■", 2 * texture)
    for own, texture in zip([*_INKS[: len(_COLOURS)], GREY], "█▓▒▚▄▓▒░", strict=True)
}


def ink(number: int) -> Ink:
    return _INKS[number % len(_INKS)]


def textured(piece: Segment) -> Segment:
    """A bar or a swatch in a texture of its colour's own, for a terminal that shows no colour."""
    text, style = piece.text, piece.style
    # A bold bar shows progress, and stands for no term.
    if style and (text.startswith("■ ") or (text.startswith("█") and not style.bold)):
        return piece._replace(text=text.translate(_TEXTURES.get(style.color, {})))
    return piece


def own_grade_mark(grade: int | None, is_own: bool, in_doubt: bool = False) -> Line:
    """A grade with `*` if it is the user's, or `!` if its document has changed since."""
    return grade_mark(grade) + span("!" if in_doubt else "*" if is_own else " ", KEY)


def grade_mark(grade: int | None) -> Line:
    """A tick and the grade if relevant, a cross for grade 0, and a dot if unjudged."""
    if grade is None or grade < 0:
        return span("· ", RULE)
    return span(f"✓{grade}", GOOD) if grade > 0 else span("✗ ", FAINT)
