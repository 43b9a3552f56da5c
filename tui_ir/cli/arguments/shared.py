"""Arguments that several commands take."""

from argparse import ArgumentParser
from typing import Any

from tui_ir.i18n import _
from tui_ir.plumbing.specs import TypedSpec

FORMATS = ("csv", "markdown", "latex", "html", "svg", "pdf", "png")


class Commands:
    """The commands of a parser, each with the function that runs it."""

    def __init__(self, parent: ArgumentParser, **options: Any) -> None:
        self.parsers = parent.add_subparsers(metavar="COMMAND", required=True, **options)

    def add_plain(self, name: str, handler: str, summary: str) -> ArgumentParser:
        """A command, run by `module.function` of this package."""
        command: ArgumentParser = self.parsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(handler=handler)
        return command

    def add(
        self, name: str, handler: str, summary: str, needs_texts: bool = False, **source: Any
    ) -> ArgumentParser:
        """A command that opens a SOURCE, which may be mere counts unless it `needs_texts`."""
        command = self.add_plain(name, handler, summary)
        what = _("a file, a folder, a stored index, a bundled corpus or an OpenSearch index's URL")
        command.add_argument("source", metavar="SOURCE", **{"help": what, **source})
        analysis = command.add_argument_group(_("analysis"))
        analysis.add_argument("--language", metavar="CODE", help=_("default: detected"))
        analysis.add_argument("--stemmer", choices=("snowball", "porter", "plural", "none"))
        analysis.add_argument("--accents", choices=("fold", "keep"))
        analysis.add_argument("--stopwords", metavar="default|none|FILE")
        reading = command.add_argument_group(_("reading"))
        reading.add_argument("--schema", metavar="FILE", help=_("the types of fields, in TOML"))
        reading.add_argument("--links", metavar="FILE", help=_("a from,to table, for PageRank"))
        for role in "id", "title", "text":
            reading.add_argument(
                f"--{role}-field", metavar="NAME", help=_("default: found by its name")
            )
        reading.add_argument(
            "--paragraphs", action="store_true", help=_("index each paragraph apart")
        )
        if not needs_texts:
            what = _("SOURCE is a table of counts: a term a row, a document a column")
            reading.add_argument("--matrix", action="store_true", help=what)
            what = _("SOURCE has lines such as “sun: 3 17 4000”")
            reading.add_argument("--postings", action="store_true", help=what)
            what = _("how many documents the collection has")
            reading.add_argument("--size", metavar="N", type=int, help=what)
        return command


def add_model(command: ArgumentParser, **options: Any) -> None:
    what = _("a model and its settings, such as bm25:k1=1.5 or tfidf:smart=lnc.ltc")
    command.add_argument("--model", metavar="SPEC", type=TypedSpec, help=what, **options)


def add_json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help=_("write JSON"))


def add_formats(command: ArgumentParser, json: bool = True, csv: str | None = None) -> None:
    """`--format` and its alternatives: `--json`, and `--csv` if `csv` gives its help."""
    add = command.add_mutually_exclusive_group().add_argument
    if json:
        add("--json", action="store_true", help=_("write JSON"))
    add("--format", choices=FORMATS, help=_("write the tables and charts in this format"))
    if csv:
        add("--csv", dest="format", action="store_const", const="csv", help=csv)


def add_topics(command: ArgumentParser, what: str = "") -> None:
    what = what or _("just these topics, each with the grades of its query")
    command.add_argument("--topics", metavar="FILE", help=what)
    what = _("plain words, or queries as in search (default: queries, for your own list or table)")
    command.add_argument("--topics-as", choices=("words", "queries"), help=what)


def add_log(command: ArgumentParser, judge: str | None = None) -> None:
    command.add_argument("--judgments", metavar="FILE", help=_("another judgment log"))
    if judge:
        command.add_argument("--judge", metavar="NAME", help=judge)


def add_runs(command: ArgumentParser, **options: Any) -> None:
    command.add_argument(
        "--run", metavar="FILE", action="extend", nargs="+", help=_("TREC run files"), **options
    )


def add_topics_and_qrels(command: ArgumentParser) -> None:
    add_topics(command)
    command.add_argument("--qrels", metavar="FILE", help=_("instead of the collection's own"))
