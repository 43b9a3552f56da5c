"""Saves the screen as a picture or as text, a pane's data as a table, or the view as a step."""

import io
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.segment import SegmentLines
from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.content import Content
from textual.screen import Screen
from textual.theme import Theme
from textual.widget import Widget

from tui_ir.collection.local import with_postings
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.reading.formats import files
from tui_ir.render.export import SUFFIXES, export
from tui_ir.render.palette import STRONG
from tui_ir.render.text import Line, span, width_of
from tui_ir.teaching.lessons.script import read_lesson, step_text
from tui_ir.teaching.lessons.views import settings_of
from tui_ir.tui.dialogs import Overlay, Prompt
from tui_ir.tui.display import Look
from tui_ir.tui.pane import MOST_SAVED_ROWS, Canvas, TextPane
from tui_ir.tui.saving import save_new_file

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer

_PICTURES, _DATA = (".svg", ".html", ".txt"), (".csv", ".dat", ".md", ".tex")
# Rich's own template fetches a font from the web whenever the picture is opened.
_SVG = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg"><style>
.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
font-size: {char_height}px; line-height: {line_height}px; }}
.{unique_id}-title {{ font-size: 18px; font-family: sans-serif; }}
{styles}</style><defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g></g></svg>
"""


def _screen_lines(screen: Screen[object]) -> list[Line]:
    """All but the last, whose keys are of no use on paper."""
    return [list(strip) for strip in screen._compositor.render_strips()][:-1]


def _sheet_lines(pane: TextPane) -> list[Line]:
    """Its title and all of its text, however little of it is in view."""
    text = pane.text(pane.size.width - 2)
    if len(text) > MOST_SAVED_ROWS:
        raise Error(_("a handout takes at most {n:,} rows", n=MOST_SAVED_ROWS))
    title = span(Content.from_markup(pane.border_title or "").plain, STRONG)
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


def _data(pane: Widget | None, suffix: str) -> str:
    tables = pane.exhibits() if isinstance(pane, Canvas) else []
    if not tables:
        raise Error(_("this pane has no table or plot; Tab moves to another"))
    return export(SUFFIXES[suffix], tables)


def ask_handout(explorer: "Explorer") -> None:
    screen, pane = explorer.screen, explorer.focused
    # The prompt is about to take the focus and dim the screen.
    shown = _screen_lines(screen)

    def text_for(suffix: str) -> str:
        if suffix in _DATA:
            return _data(pane, suffix)
        lines = shown
        if isinstance(screen, Overlay):
            look, paper = explorer.look, Color(0, 0, 0)
            lines = _sheet_lines(screen.pane)
            lines = lines if look == Look() else [look.apply(line, paper) for line in lines]
        return _picture(lines, explorer.current_theme, suffix)

    accept = partial(save_new_file, explorer, (*_PICTURES, *_DATA), text_for)
    hint = _(
        ".svg, .html or .txt saves the screen; .csv or .dat, this pane's data. No file is replaced."
    )
    if any(active.binding.action == "save_plot" for active in screen.active_bindings.values()):
        hint += " " + _("For the plot alone, cancel and press e.")
    explorer.push_screen(Prompt(_("Save a handout as"), accept, _("handout") + ".svg", hint=hint))


def recorded_step(explorer: "Explorer", title: str, caption: str, folder: Path) -> str:
    """The present view as a step of a lesson kept in `folder`."""
    collection = with_postings(explorer.workbench.collection, _("lessons"))
    source = Path(collection.source.location)
    if not collection.source.location:
        raise Error(_("a lesson needs a source that is a file or a folder"))
    if source in (path.resolve() for path in folders.bundled_corpora().values()):
        source = Path(collection.name)
    elif source.is_relative_to(folder.resolve()):
        source = source.relative_to(folder.resolve())
    view = explorer.view
    # The analysis that the source was opened with must travel with the step.
    system = view.state.system
    for name, value, usual in (
        ("stemmer", collection.stemmer, "snowball"),
        ("stopwords", collection.stopwords, "default"),
    ):
        system = (
            system if value in (usual, "given") or system.stated(name) else system.set(name, value)
        )
    settings = {
        "source": source.as_posix(),
        **settings_of(view, explorer.workbench),
        "model": str(system),
    }
    return step_text(title, settings, caption)


def ask_step(explorer: "Explorer") -> None:
    with_postings(explorer.workbench.collection, _("lessons"))

    def choose(name: str) -> None:
        path = Path(name.strip()).expanduser()
        # Reading it first makes sure that a step is only ever added to a lesson.
        count = len(read_lesson(path).steps) if path.exists() else 0
        explorer.recording = name.strip()

        def add(caption: str) -> None:
            step = recorded_step(explorer, _("Step {n}", n=count + 1), caption, path.parent)
            before = files.read_text(path) if count else f"# {path.stem}\n"
            with files.reading(path):
                # Written anew, since the lecturer's editor may have saved it in another encoding.
                draft = path.with_name(f".{path.name}.partial")
                draft.write_text(f"{before.rstrip()}\n\n{step}", "utf-8")
                draft.replace(path)
            explorer.key_bar.say(_("step {n} is in {path}", n=count + 1, path=path.resolve()))

        hint = _("Figures such as {matches}, {score} or {AP} are filled in when it plays.")
        explorer.push_screen(Prompt(_("The step's caption"), add, hint=hint))

    hint = _("A new file, or a lesson to add the step to.")
    explorer.push_screen(
        Prompt(_("Record this view in the lesson"), choose, explorer.recording, hint=hint)
    )
