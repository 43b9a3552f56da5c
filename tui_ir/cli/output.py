"""Styled lines on a terminal and plain text in a pipe. Notes and progress go to standard error."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.render.bars import progress_bar
from tui_ir.render.blocks import Block, draw, exhibits_in
from tui_ir.render.glyphs import in_ascii
from tui_ir.render.numbers import percent
from tui_ir.render.palette import textured
from tui_ir.render.text import Line, fit, harmless, json_text, plain, span

# Work that ends sooner is not worth a progress bar.
_PATIENCE_SECONDS = 0.3


def table_width() -> int | None:
    """The terminal's width, or None in a pipe, where nothing may be cut."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def text_width() -> int:
    return min(table_width() or 100, 140)


def show(blocks: Iterable[Block], form: str | None = None) -> None:
    """Draw the blocks or, given a `form` of file, write just their tables and charts in it."""
    if form in ("pdf", "png"):
        from tui_ir.render.figures import figure_file

        if sys.stdout.isatty():
            raise Error(_("send it to a file: add > figure.{form}", form=form))
        sys.stdout.buffer.write(figure_file(form, exhibits_in(blocks)))
        return
    if form:
        from tui_ir.render.export import export

        sys.stdout.write(export(form, exhibits_in(blocks)))
        return
    lines: Iterable[Line] = draw(blocks, table_width())
    if os.environ.get("TUI_IR_ASCII") or os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        lines = (list(map(textured, line)) for line in lines)
    if os.environ.get("TUI_IR_ASCII"):
        lines = ([piece._replace(text=in_ascii(piece.text)) for piece in line] for line in lines)
    if not sys.stdout.isatty():
        write(plain(line).rstrip() for line in lines)
        return
    from rich.console import Console
    from rich.segment import SegmentLines

    Console().print(SegmentLines(lines, new_lines=True), crop=False)


def write(lines: Iterable[str]) -> None:
    sys.stdout.writelines(line + "\n" for line in lines)


def show_json(value: object) -> None:
    write([json_text(value)])


def note(*texts: str) -> None:
    for text in texts:
        if sys.stderr.isatty():
            _overwrite("")
        print(f"tui-ir: {harmless(text)}", file=sys.stderr)


def _overwrite(text: str) -> None:
    """Replace the progress line. Spaces erase it, since old Windows consoles print escapes."""
    line = plain(fit(span(text), shutil.get_terminal_size().columns - 1))
    print(f"\r{line}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar on standard error while work runs, if anyone is there to see it."""
    due, drawn = time.monotonic() + _PATIENCE_SECONDS, False

    def draw(activity: str, fraction: float) -> None:
        nonlocal due, drawn
        if sys.stderr.isatty() and time.monotonic() > due:
            due, drawn = time.monotonic() + 0.05, True
            bar = plain(progress_bar(fraction, 20))
            _overwrite(f"{bar} {percent(fraction):>4} {activity}")

    try:
        with progress.watched_by(draw):
            yield
    finally:
        if drawn:
            _overwrite("")
