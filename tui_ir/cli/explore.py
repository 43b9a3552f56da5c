"""`tui-ir [SOURCE]`."""

import os
import sys
from argparse import Namespace

from tui_ir import collection
from tui_ir.cli.opening import analysis_options
from tui_ir.cli.output import showing_progress
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.workbench.workbench import Workbench


def explore(options: Namespace) -> None:
    with showing_progress():
        opened = collection.open(options.source or _first_corpus(), **analysis_options(options))
        workbench = Workbench(opened, options.model)
        workbench.results(workbench.state)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Error(_("the explorer needs a terminal; in a pipe, use `tui-ir search`"))
    # Textual reads this as it is imported. Waiting for the next frame is most of a key's delay.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from tui_ir.tui.app import Explorer

    Explorer(workbench).run()


def _first_corpus() -> str:
    spoken = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LANG"))), "")
    return "aula" if spoken.startswith("es") else "classroom"
