"""The `tui-ir` command."""

import errno
import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from tui_ir.cli.arguments import build_parser
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing.urls import refuse_password


def _note(text: str) -> None:
    from tui_ir.cli.output import note

    note(text)


def run() -> NoReturn:
    """As a process of its own."""
    # Importing makes many objects and no garbage; by default Python would look for some all along.
    gc.set_threshold(500_000)
    status = main()
    # And once more as it exits.
    gc.freeze()
    sys.exit(status)


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser, commands = build_parser()
    if "_ARGCOMPLETE" in os.environ:
        import_module("tui_ir.cli.completion").complete(parser)
    if not words or words[0] not in (*commands, "-h", "--help", "--version"):
        words = ["explore", *words]
    if "--sort" in words[:-1]:
        # argparse would take the `-year` of `--sort -year` for an option.
        at = words.index("--sort")
        words = [*words[:at], "=".join(words[at : at + 2]), *words[at + 2 :]]
    try:
        # Before parsing, whose complaints repeat the words at fault.
        for word in words:
            refuse_password(word)
        options = parser.parse_args(words)
        module, function = options.handler.split(".")
        getattr(import_module(f"tui_ir.cli.{module}"), function)(options)
        sys.stdout.flush()
    except Error as error:
        _note(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would try to flush the output again as it exits, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A closed pipe only means that whoever was reading has had enough.
        # Windows calls it an invalid argument.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            _note(f"{error.filename or _('the output')}: {error.strerror}")
            return 1
    return 0
