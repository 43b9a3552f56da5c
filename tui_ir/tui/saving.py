"""Asks for a file's name, and writes in the format that its suffix asks for."""

from collections.abc import Callable, Collection
from pathlib import Path

from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing.saving import save
from tui_ir.render.blocks import Exhibit
from tui_ir.render.figures import FIGURE_SUFFIXES, figure_file
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.requests import OpenDialog, Request, Say


def ask_to_save(
    title: str,
    name: str,
    hint: str,
    suffixes: Collection[str],
    text_for: Callable[[str], str | bytes],
) -> Request:
    """No file is replaced. `text_for` is given the suffix, and runs in the background."""

    def path_of(name: str) -> Path:
        return Path(name.strip()).expanduser()

    def write(name: str) -> None:
        path = path_of(name)
        if (suffix := path.suffix.lower()) not in suffixes:
            raise Error(_("end the name in one of {suffixes}", suffixes=" ".join(suffixes)))
        save(path, text_for(suffix), replace=False)

    def confirm(name: str) -> Request:
        return Say(_("saved {path}", path=path_of(name).resolve()))

    return OpenDialog(Prompt(title, confirm, name, hint=hint, check=write))


def plot_name() -> str:
    return _("plot") + ".svg"


def ask_to_save_plot(plot: Exhibit) -> Request:
    hint = _("A figure for a report: .svg, .pdf or .png. No file is replaced.")
    return ask_to_save(
        _("Save as"),
        plot_name(),
        hint,
        FIGURE_SUFFIXES,
        lambda suffix: figure_file(suffix[1:], [plot]),
    )
