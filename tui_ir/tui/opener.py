"""Opens a passage in the user's editor, browser or viewer. No shell is ever involved."""

import os
import shlex
import shutil
import subprocess
import webbrowser
from pathlib import Path

from tui_ir.engine import Passage
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.reading.formats.workbooks import is_workbook

_USUAL_EDITORS = ("editor", "nano", "vi", "notepad")
# Most editors take `+LINE FILE`. These take `FILE:LINE`, after the options given here.
_LINE_AFTER_NAME = {"code": ["-g"], "codium": ["-g"], "cursor": ["-g"], "subl": [], "zed": []}


def editor_command(path: Path, line: int) -> list[str]:
    """The path is made absolute, so that no name is taken for an option or for a `+command`."""
    stated = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        editor = shlex.split(stated) or [name for name in _USUAL_EDITORS if shutil.which(name)][:1]
    except ValueError:
        editor = []
    if not editor:
        raise Error(_("set EDITOR to the command of your editor"))
    options = _LINE_AFTER_NAME.get(Path(editor[0]).stem)
    if options is None:
        return [*editor, f"+{line}", str(path.absolute())]
    return [*editor, *options, f"{path.absolute()}:{line}"]


def open_passage(passage: Passage) -> None:
    """A passage that has a line goes to the editor, and any other to the browser or viewer."""
    path, url = passage.path, passage.url
    if not (path and url and path.is_file()):
        raise Error(_("{path} is not a file that can be opened", path=path))
    if passage.line and not is_workbook(path):
        command = editor_command(path, passage.line)
        try:
            subprocess.run(command, check=False)
        except OSError as error:
            message = _("{editor} did not start: {why}", editor=command[0], why=error.strerror)
            raise Error(message) from None
    elif not webbrowser.open(url):
        raise Error(_("no browser was found; set BROWSER, or press y to copy the location"))


def stamp_of(path: Path) -> tuple[int, int] | None:
    """What changes when a file is saved. None if the file is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
