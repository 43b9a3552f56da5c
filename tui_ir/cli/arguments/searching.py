"""The commands that search a source and look into its index."""

from argparse import ArgumentParser

from tui_ir.cli.arguments.shared import (
    Commands,
    add_formats,
    add_log,
    add_model,
    add_runs,
    add_topics_and_qrels,
)
from tui_ir.i18n import _
from tui_ir.plumbing.specs import TypedSpec


def _add_query(command: ArgumentParser) -> None:
    command.add_argument("query", metavar="QUERY")
    what = _("what words side by side mean")
    command.add_argument("--operator", type=str.lower, choices=("and", "or"), help=what)
    what = _("which a plain word searches, such as title^2,text")
    command.add_argument("--fields", metavar="NAMES", help=what)
    for name in "relevant", "irrelevant":
        command.add_argument(
            f"--{name}", metavar="ID", action="append", default=[], help=_("for feedback")
        )
    command.add_argument("--filter", metavar="QUERY", help=_("keep only these; no score changes"))
    command.add_argument("--mask", metavar="QUERY", help=_("leave these out; no score changes"))
    command.add_argument("--sort", metavar="FIELD", help=_("year, or -year for falling"))
    add_model(command)


def add_commands(commands: Commands) -> None:
    explore = commands.add("explore", "explore.explore", _("open the explorer"), nargs="?")
    add_model(explore)
    add_runs(explore)
    add_topics_and_qrels(explore)
    add_log(explore, judge=_("who is grading (default: your user name)"))

    search = commands.add("search", "searching.search", _("rank documents for a query"))
    _add_query(search)
    search.add_argument(
        "--beside", metavar="SPEC", type=TypedSpec, help=_("another model, side by side")
    )
    search.add_argument("--details", action="store_true", help=_("show the model at work"))
    what = _("count a field's values among the matches")
    search.add_argument("--counts", metavar="FIELD", action="append", default=[], help=what)
    add_formats(search, csv=_("write the hits with their fields, for a spreadsheet"))
    what = _("write path:line:text, for an editor's quickfix list")
    search.add_argument("--quickfix", action="store_true", help=what)
    search.add_argument("-k", type=int, help=_("how many results (default: 10, or all in CSV)"))
    similar = commands.add("similar", "searching.similar", _("find documents like one"))
    similar.add_argument("document", metavar="DOC_ID")
    add_model(similar)
    similar.add_argument("-k", type=int, default=10, help=_("how many results (default: 10)"))
    add_formats(similar)

    explain = commands.add("explain", "explaining.explain", _("take one document's score apart"))
    _add_query(explain)
    explain.add_argument("document", metavar="DOC_ID")
    what = _("a second document, to see why one beats the other")
    explain.add_argument("other", metavar="OTHER_ID", nargs="?", help=what)
    add_formats(explain)

    inspect = commands.add("inspect", "inspecting.inspect", _("show the index, or a posting list"))
    inspect.add_argument("word", metavar="WORD", nargs="?")
    inspect.add_argument("--skipped", action="store_true", help=_("list the files left out"))
    add_formats(inspect)

    summary = _("show the term-document matrix: the counts, or a model's weights")
    matrix = commands.add("matrix", "matrix.matrix", summary)
    matrix.add_argument("query", metavar="QUERY", nargs="?", default="", help=_("adds its scores"))
    add_model(matrix)
    matrix.add_argument("--terms", metavar="WORDS", help=_("only these rows"))
    matrix.add_argument("--filter", metavar="QUERY", help=_("only these documents"))
    add_formats(matrix)

    summary = _("rank pages by their links; SOURCE may be a from,to table")
    pagerank = commands.add("pagerank", "linking.pagerank", summary)
    pagerank.add_argument("--damping", default="0.85", help=_("default: 0.85"))
    pagerank.add_argument("--votes", metavar="ID", help=_("show the votes that a page gets"))
    summary = _("score pages as authorities and hubs; SOURCE may be a from,to table")
    hits = commands.add("hits", "linking.hits", summary)
    for command in pagerank, hits:
        command.add_argument("-k", type=int, default=10, help=_("how many pages (default: 10)"))
        command.add_argument("--iterations", action="store_true", help=_("show each iteration"))
        add_formats(command)
