"""How the explorer looks: its themes, and the filter that fits every line to one."""

from dataclasses import dataclass
from functools import lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tui_ir.render.glyphs import in_ascii, thickened
from tui_ir.render.palette import CURSOR, FAINT, RULE, textured


def _theme(name: str, ink: str, paper: str, panel: str, focus: str, border: str) -> Theme:
    variables = {"border": focus, "border-blurred": border}
    return Theme(
        name,
        focus,
        foreground=ink,
        background=paper,
        surface=paper,
        panel=panel,
        dark=name != "light",
        variables=variables,
    )


THEMES = {
    theme.name: theme
    for theme in (
        _theme("desk", "#dfe3ea", "#14171d", "#222834", "#56b4e9", "#454c5a"),
        _theme("dark", "#ffffff", "#000000", "#1c2230", "#7fd0ff", "#9aa3b2"),
        _theme("light", "#000000", "#ffffff", "#e4e8ef", "#004f8f", "#596170"),
    )
}
"""`dark` and `light` are for a projector."""

_GREYS = {"dark": ("#d0d6e0", "#9aa3b2", "#24406b"), "light": ("#5c6573", "#7a8494", "#cfe2ff")}
"""The colours of faint text, of rules and of the cursor's line, on a projector."""


@dataclass(frozen=True)
class Look(LineFilter):
    """A theme and a choice of characters, which every painted line is passed through."""

    theme: str = "desk"
    ascii: bool = False
    colourless: bool = False
    enabled = True

    @property
    def projected(self) -> bool:
        return self.theme != "desk"

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        if self.ascii or self.colourless:
            segments = list(map(textured, segments))
        redraw = in_ascii if self.ascii else thickened if self.projected else str
        return [
            Segment(redraw(text), style and _contrasted(style, self.theme), control)
            for text, style, control in segments
        ]


@lru_cache(maxsize=4096)
def _contrasted(style: Style, theme: str) -> Style:
    """Panes draw in the desk's colours. A projector washes those out, so they are deepened here."""
    if theme not in _GREYS or style.color is None:
        return style
    faint, rule, cursor = map(RichColor.parse, _GREYS[theme])
    ink, paper = style.color, cursor if style.bgcolor == CURSOR.bgcolor else style.bgcolor
    colour = Color.from_rich_color(ink)
    is_on_colour = (
        paper is not None and paper is not cursor and Color.from_rich_color(paper).hsl.s > 0.45
    )
    if ink in (FAINT.color, RULE.color):
        ink = faint if ink == FAINT.color else rule
    elif (
        theme == "light"
        and colour.brightness > 0.42
        and not is_on_colour
        and colour.brightness < 0.95
    ):
        ink = colour.darken(colour.brightness - 0.36).rich_color
    return style + Style.from_color(ink, paper)
