"""`completion`, and the answers that its script asks for when Tab is pressed."""

import re
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from argcomplete import autocomplete, shellcode
from argcomplete.completers import BaseCompleter

from tui_ir.plumbing import folders


def script(options: Namespace) -> None:
    print(shellcode(["tui-ir"], shell=options.shell))


def _names_for(metavar: object) -> list[str]:
    if metavar == "SPEC":
        from tui_ir.engine.models import MODELS

        return list(MODELS)
    return list(folders.bundled_corpora()) if metavar in ("SOURCE", "RATINGS") else []


def _paths(prefix: str) -> list[str]:
    """The entries of the folder typed so far. argcomplete would ask bash, which Windows lacks."""
    folder = prefix.removesuffix(re.split(r"[/\\]", prefix)[-1])
    entries = Path(folder).expanduser().glob("*")
    return [f"{folder}{path.name}{'/' * path.is_dir()}" for path in entries]


class _Values(BaseCompleter):
    def __call__(self, *, prefix: str, action: Action, **_others: Any) -> list[str]:
        is_path = action.metavar in ("SOURCE", "RATINGS", "FILE", "FOLDER")
        return _names_for(action.metavar) + (_paths(prefix) if is_path else [])


def complete(parser: ArgumentParser) -> None:
    """Answer the shell, and exit."""
    autocomplete(parser, default_completer=_Values(), always_complete_options=False)
