"""What the command line accepts. Each command names the function that runs it."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from tui_ir import __version__
from tui_ir.i18n import _

_EXAMPLES = """\
examples:
  tui-ir                                   the explorer, on a bundled corpus
  tui-ir my-notes/                         the explorer, on a folder
  tui-ir search classroom "storm wind" --model bm25:k1=1.5
  tui-ir eval classroom --model bm25 --model tfidf:smart=lnc.ltc
"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from tui_ir.cli.output import note

        note(_("{why}; see `{command} --help`", why=message, command=self.prog))
        self.exit(2)


class _Commands:
    def __init__(self, parent: ArgumentParser) -> None:
        self.parsers = parent.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)

    def add(self, name: str, handler: str, summary: str, **source: Any) -> ArgumentParser:
        """A command that opens a SOURCE, run by `module.function` of this package."""
        command: ArgumentParser = self.parsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(handler=handler)
        what = _("a file, a folder or a bundled corpus")
        command.add_argument("source", metavar="SOURCE", help=what, **source)
        analysis = command.add_argument_group(_("analysis"))
        analysis.add_argument("--language", metavar="CODE", help=_("default: detected"))
        analysis.add_argument("--stemmer", choices=("snowball", "plural", "none"))
        analysis.add_argument("--stopwords", metavar="default|none|FILE")
        return command


def _model(command: ArgumentParser, **options: Any) -> None:
    what = _("a model and its settings, such as bm25:k1=1.5 or tfidf:smart=lnc.ltc")
    command.add_argument("--model", metavar="SPEC", help=what, **options)


def _json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help=_("write JSON"))


def _query(command: ArgumentParser) -> None:
    command.add_argument("query", metavar="QUERY")
    what = _("what words side by side mean")
    command.add_argument("--operator", type=str.lower, choices=("and", "or"), help=what)
    _model(command)


def _topics(command: ArgumentParser) -> None:
    command.add_argument("--topics", metavar="FILE", help=_("instead of the collection's own"))


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and the names of its commands."""
    parser = _Parser(
        prog="tui-ir",
        description=_("A search engine you can see through. With no command, it explores."),
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tui-ir {__version__}")
    commands = _Commands(parser)

    explore = commands.add("explore", "explore.explore", _("open the explorer"), nargs="?")
    _model(explore)

    search = commands.add("search", "searching.search", _("rank documents for a query"))
    _query(search)
    similar = commands.add("similar", "searching.similar", _("find documents like one"))
    similar.add_argument("document", metavar="DOC_ID")
    _model(similar)
    for command in search, similar:
        command.add_argument("-k", type=int, default=10, help=_("how many results (default: 10)"))
        _json(command)

    explain = commands.add("explain", "searching.explain", _("take one document's score apart"))
    _query(explain)
    explain.add_argument("document", metavar="DOC_ID")
    _json(explain)

    inspect = commands.add("inspect", "inspecting.inspect", _("show the index, or a posting list"))
    inspect.add_argument("word", metavar="WORD", nargs="?")
    inspect.add_argument("--skipped", action="store_true", help=_("list the files left out"))
    _json(inspect)

    run = commands.add("run", "evaluating.run", _("write a TREC run of every topic"))
    _topics(run)
    _model(run)
    run.add_argument("-k", type=int, default=1000, help=_("the depth (default: 1000)"))

    evaluate = commands.add("eval", "evaluating.evaluate", _("measure systems on judged topics"))
    _model(evaluate, action="append")
    evaluate.add_argument(
        "--measure", metavar="NAME", action="append", help=_("such as AP, P@5 or nDCG@10")
    )
    _topics(evaluate)
    evaluate.add_argument("--qrels", metavar="FILE", help=_("instead of the collection's own"))
    evaluate.add_argument("--per-topic", action="store_true", help=_("also list each topic"))
    _json(evaluate)
    return parser, list(commands.parsers.choices)
