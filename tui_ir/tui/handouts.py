"""Saves the screen as a picture or as text, or a pane's data as a table."""

import io
from typing import Any

from rich.console import Console
from rich.segment import SegmentLines
from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.export import SUFFIXES, export
from tui_ir.render.figures import figure_file
from tui_ir.render.palette import STRONG
from tui_ir.render.text import Line, restyled, span, width_of
from tui_ir.tui.canvas import Canvas
from tui_ir.tui.dialogs import Overlay
from tui_ir.tui.look import THEMES, Look
from tui_ir.tui.pane import MOST_SAVED_ROWS, TextPane
from tui_ir.tui.requests import Request
from tui_ir.tui.saving import ask_to_save

_PICTURES, _DATA = (".svg", ".html", ".txt"), (".csv", ".dat", ".md", ".tex", ".pdf", ".png")
# Rich's own template fetches a font from the web whenever the picture is opened.
_SVG = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg"><style>
.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
font-size: {char_height}px; line-height: {line_height}px; }}
.{unique_id}-title {{ font-size: 18px; font-family: sans-serif; }}
{styles}</style><defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g></g></svg>
"""


def screen_lines(screen: Screen[Any]) -> list[Line]:
    """What a screen's own widgets paint, line by line."""
    lines: list[Line] = [[] for _y in range(screen.size.height)]
    painted = [widget for widget in screen.query("*") if widget.region and not widget.children]
    # A tab that has given up its room keeps its panes, out of sight.
    painted = [widget for widget in painted if screen.find_widget(widget).visible_region]
    for widget in sorted(painted, key=lambda widget: widget.region.x):
        x, top = widget.region.offset
        strips = widget.render_lines(widget.region.reset_offset)
        for line, strip in zip(lines[top:], strips, strict=False):
            line += [*span(" " * (x - width_of(line))), *strip]
    return lines


def _sheet_lines(pane: TextPane[Any]) -> list[Line]:
    """A sheet's title and all of its text, however little of it is in view."""
    text = pane.text(pane.size.width - 2)
    if len(text) > MOST_SAVED_ROWS:
        raise Error(_("a handout takes at most {n:,} rows", n=MOST_SAVED_ROWS))
    title = restyled(pane.title(), STRONG)
    return [title, [], *(text[number] for number in range(len(text)))]


def _picture(lines: list[Line], theme: Theme, suffix: str) -> str:
    console = Console(
        width=max(map(width_of, lines)),
        record=True,
        file=io.StringIO(),
        color_system="truecolor",
        legacy_windows=False,
    )
    console.print(SegmentLines(lines, new_lines=True))
    if suffix == ".txt":
        return "".join(f"{line.rstrip()}\n" for line in console.export_text().splitlines())
    paper, ink = (Color.parse(str(colour)).rgb for colour in (theme.background, theme.foreground))
    colours = TerminalTheme(paper, ink, [paper, *[ink] * 7])
    if suffix == ".html":
        return console.export_html(theme=colours, inline_styles=True)
    return console.export_svg(title="tui-ir", theme=colours, code_format=_SVG)


def _data(pane: Widget | None, suffix: str) -> str | bytes:
    tables = pane.exhibits() if isinstance(pane, Canvas) and pane.has_view else []
    if not tables:
        raise Error(_("this pane has no table or plot; Tab moves to another"))
    return (
        export(SUFFIXES[suffix], tables) if suffix in SUFFIXES else figure_file(suffix[1:], tables)
    )


def ask_handout(screen: Screen[object], look: Look) -> Request:
    # Both are read now, since the prompt is about to take the focus and dim the screen.
    pane = screen.focused
    # The keys on the last line are of no use on paper.
    shown = screen_lines(screen)[:-1]

    def text_for(suffix: str) -> str | bytes:
        if suffix in _DATA:
            return _data(pane, suffix)
        lines = shown
        if isinstance(screen, Overlay):
            lines = _sheet_lines(screen.pane)
            if look != Look():
                lines = [look.apply(line, Color(0, 0, 0)) for line in lines]
        return _picture(lines, THEMES[look.theme], suffix)

    hint = _(
        ".svg, .html or .txt saves the screen; .csv, .md, .tex or .dat, this pane's data; "
        ".pdf or .png, its chart as a figure. No file is replaced."
    )
    if any(active.binding.action == "save_plot" for active in screen.active_bindings.values()):
        hint += " " + _("For the plot alone, cancel and press S.")
    name = _("handout") + ".svg"
    return ask_to_save(_("Save a handout as"), name, hint, (*_PICTURES, *_DATA), text_for)
