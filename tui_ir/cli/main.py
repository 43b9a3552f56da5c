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
from tui_ir.i18n import LANGUAGES, _, for_programs, speak
from tui_ir.plumbing import preferences
from tui_ir.plumbing.urls import refuse_password


def run() -> NoReturn:
    """The entry point. The process is the command's own, so this alone may tune it."""
    # Importing makes many objects and no garbage, so the collector need not keep looking for any.
    gc.set_threshold(500_000)
    # A build's threads need the lock for a moment between NumPy's calls, and should not wait long.
    sys.setswitchinterval(0.0002)
    # glibc hands large freed blocks back to the system, which must then clear new ones page by
    # page. But it keeps blocks as large as any it has seen freed, up to 32 MB: see mallopt(3).
    bytes(31 << 20)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if (chosen := preferences.recall().get("language", "")) in LANGUAGES:
        speak(chosen)
    status = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Python would flush the failed output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Frozen objects are spared the collection that Python makes as it exits.
    gc.freeze()
    sys.exit(status)


def main(words: list[str]) -> int:
    """Run a command, and give its exit status."""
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
        # Passwords are refused before parsing, since its complaints repeat the words at fault.
        for word in words:
            refuse_password(word)
        options = parser.parse_args(words)
        module, function = options.handler.split(".")
        given = vars(options)
        with for_programs(bool(given.get("json")) or given.get("format") in ("csv", "dat")):
            getattr(import_module(f"tui_ir.cli.{module}"), function)(options)
        sys.stdout.flush()
    except Error as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # A closed pipe, which Windows calls an invalid argument, means the reader has had enough.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            place = error.filename or _("the output")
            return _fail(f"{place}: {error.strerror}")
    return 0


def _fail(cause: str) -> int:
    # Imported late, so that `--help` and completion load neither Rich nor NumPy.
    from tui_ir.cli.output import note

    note(cause)
    return 1
