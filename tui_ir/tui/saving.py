"""Writes what the explorer exports, in the format that the file's name asks for."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.render.export import save
from tui_ir.tui.bars import KeyBar
from tui_ir.tui.dialogs import Prompt

if TYPE_CHECKING:
    from tui_ir.tui.app import Explorer

_CONFIRMATION_SECONDS = 5


def save_new_file(
    explorer: "Explorer", suffixes: Collection[str], text_for: Callable[[str], str], name: str
) -> None:
    """Answers a prompt. No file is replaced. `text_for` is given the name's suffix."""
    path = Path(name.strip()).expanduser()
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise Error(_("end the name in one of {suffixes}", suffixes=" ".join(suffixes)))
    save(path, text_for(suffix), replace=False)
    under = next(s for s in reversed(explorer.screen_stack) if not isinstance(s, Prompt))
    bar = under.query_one(KeyBar)
    bar.say(_("saved {path}", path=path.resolve()))
    if bar is not explorer.key_bar:
        # The next key clears the explorer's own bar, but not a sheet's.
        bar.set_timer(_CONFIRMATION_SECONDS, partial(bar.say, ""))


def plot_name() -> str:
    return _("plot") + ".svg"


def ask_plot(explorer: "Explorer", svg: str) -> None:
    accept = partial(save_new_file, explorer, [".svg"], lambda _suffix: svg)
    hint = _("A picture for a report. No file is replaced.")
    explorer.push_screen(Prompt(_("Save as"), accept, plot_name(), hint=hint))
