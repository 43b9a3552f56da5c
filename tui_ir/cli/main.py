"""The `tui-ir` command."""

import io
import os
import sys
from importlib import import_module

from tui_ir.cli.arguments import build_parser
from tui_ir.errors import Error


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser, commands = build_parser()
    if not words or words[0] not in (*commands, "-h", "--help", "--version"):
        words = ["explore", *words]
    options = parser.parse_args(words)
    module, function = options.handler.split(".")

    from tui_ir.cli.output import note

    try:
        getattr(import_module(f"tui_ir.cli.{module}"), function)(options)
        sys.stdout.flush()
    except Error as error:
        note(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever was reading has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
