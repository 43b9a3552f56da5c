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
from tui_ir.render.palette import textured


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

_FOR_PROJECTOR = {
    "desk": {},
    # Faint text, rules and the cursor's line.
    "dark": {"#8b93a1": "#d0d6e0", "#5b6270": "#9aa3b2", "#2c3a52": "#1a3158"},
    "light": {
        **{"#8b93a1": "#565f6c", "#5b6270": "#727c8c", "#2c3a52": "#dceaff"},
        # The inks of terms and systems.
        **{"#56b4e9": "#005fa3", "#e69f00": "#a34f00", "#2fc499": "#00704f", "#dd8fbb": "#a82d78"},
        **{"#d8cb3a": "#6b6400", "#f0703c": "#b8230f", "#8f9cf5": "#3f48c4"},
        # Keys, faults and operators.
        **{"#e6b450": "#6b2fa0", "#f0803c": "#b8230f", "#b9c2d0": "#2b323d"},
        # Headings and source code.
        **{"#b4a0e0": "#5b3fa8", "#9dbd94": "#356b2a", "#cfa982": "#80501c"},
    },
}
"""Panes draw in the desk's colours, which a projector washes out. These stand in for them."""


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
    def deepened(colour: RichColor | None) -> RichColor | None:
        other = colour and _FOR_PROJECTOR[theme].get(colour.get_truecolor().hex)
        return RichColor.parse(other) if other else colour

    return style + Style.from_color(deepened(style.color), deepened(style.bgcolor))
