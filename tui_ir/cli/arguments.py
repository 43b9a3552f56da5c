"""What the command line accepts. Each command names the function that runs it."""

import argparse
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from tui_ir import __version__
from tui_ir.cli import recommending
from tui_ir.i18n import _

# Its own words, such as "usage:", are looked up through this name.
vars(argparse)["_"] = _

_EXAMPLES = """\
  tui-ir
  tui-ir my-notes/
  tui-ir search classroom "storm wind" --model bm25:k1=1.5
  tui-ir eval classroom --model bm25 --model tfidf:smart=lnc.ltc
  tui-ir lesson tfidf
"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from tui_ir.cli.output import note

        note(_("{why}; see `{command} --help`", why=message, command=self.prog))
        self.exit(2)


class _Commands:
    def __init__(self, parent: ArgumentParser) -> None:
        self.parsers = parent.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)

    def add_plain(self, name: str, handler: str, summary: str) -> ArgumentParser:
        """A command, run by `module.function` of this package."""
        command: ArgumentParser = self.parsers.add_parser(name, help=summary, description=summary)
        command.set_defaults(handler=handler)
        return command

    def add(self, name: str, handler: str, summary: str, **source: Any) -> ArgumentParser:
        """A command that opens a SOURCE."""
        command = self.add_plain(name, handler, summary)
        what = _("a file, a folder, a stored index, a bundled corpus or an OpenSearch index's URL")
        command.add_argument("source", metavar="SOURCE", **{"help": what, **source})
        analysis = command.add_argument_group(_("analysis"))
        analysis.add_argument("--language", metavar="CODE", help=_("default: detected"))
        analysis.add_argument("--stemmer", choices=("snowball", "plural", "none"))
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
    what = _("which a plain word searches, such as title^2,text")
    command.add_argument("--fields", metavar="NAMES", help=what)
    for name in "relevant", "irrelevant":
        command.add_argument(
            f"--{name}", metavar="ID", action="append", default=[], help=_("for feedback")
        )
    command.add_argument("--filter", metavar="QUERY", help=_("keep only these; no score changes"))
    command.add_argument("--mask", metavar="QUERY", help=_("leave these out; no score changes"))
    command.add_argument("--sort", metavar="FIELD", help=_("year, or --sort=-year for falling"))
    _model(command)


def _topics(command: ArgumentParser) -> None:
    command.add_argument("--topics", metavar="FILE", help=_("instead of the collection's own"))


def _log(command: ArgumentParser, judge: str | None = None) -> None:
    command.add_argument("--judgments", metavar="FILE", help=_("another judgment log"))
    if judge:
        command.add_argument("--judge", metavar="NAME", help=judge)


def _runs(command: ArgumentParser) -> None:
    command.add_argument(
        "--run", metavar="FILE", action="extend", nargs="+", help=_("TREC run files")
    )


def _topics_and_qrels(command: ArgumentParser) -> None:
    _topics(command)
    command.add_argument("--qrels", metavar="FILE", help=_("instead of the collection's own"))


def _judged_topics(command: ArgumentParser) -> None:
    _topics_and_qrels(command)
    what = _("whose grades count (default: the collection's, or yours if it has none)")
    command.add_argument("--grades", choices=("collection", "mine", "both"), help=what)
    _log(command, judge=_("this judge's grades, instead of everyone's merged"))
    what = _("the lowest grade that is relevant (default: 1)")
    command.add_argument("--relevant-from", metavar="GRADE", type=int, default=1, help=what)
    _json(command)


def _evaluation_commands(commands: _Commands) -> None:
    run = commands.add("run", "experimenting.run", _("write a TREC run of every topic"))
    _topics(run)
    _model(run)
    _log(run)
    run.add_argument("-k", type=int, default=1000, help=_("the depth (default: 1000)"))

    summary = _("measure and compare systems, run files or a pattern")
    evaluate = commands.add("eval", "evaluating.evaluate", summary, nargs="?")
    _model(evaluate, action="append")
    _runs(evaluate)
    what = _("such as AP, P@5 or nDCG@10")
    evaluate.add_argument("--measure", metavar="NAME", action="append", help=what)
    _judged_topics(evaluate)
    evaluate.add_argument("--per-topic", action="store_true", help=_("also list each topic"))
    evaluate.add_argument("--explain", metavar="TOPIC", help=_("show the arithmetic for a topic"))
    evaluate.add_argument("--format", choices=("markdown", "csv", "latex", "json"))
    evaluate.add_argument("--pattern", metavar="RNRRN", help=_("an exercise's ranking"))
    what = _("how many documents are relevant in all, with --pattern")
    evaluate.add_argument("--relevant", metavar="COUNT", type=int, help=what)

    sweep = commands.add(
        "sweep", "experimenting.sweep", _("try the values of one or two parameters")
    )
    what = _("k1, k1=1,2 or k1=0.5:3:0.25")
    sweep.add_argument("ranges", metavar="PARAMETER", nargs="+", help=what)
    summary = _("compare no analysis, stop words, stemming and both")
    for command in sweep, commands.add("analyses", "experimenting.analyses", summary):
        _model(command)
        command.add_argument("--measure", metavar="NAME", default="AP")
        _judged_topics(command)


def _judging_commands(commands: _Commands) -> None:
    judge = commands.add("judge", "explore.judge", _("judge a blind pool of results"))
    _model(judge, action="append")
    _runs(judge)
    _topics(judge)
    _log(judge, judge=_("who is judging (default: your user name)"))
    what = _("how many results of each system are pooled (default: 10)")
    judge.add_argument("-k", "--depth", type=int, default=10, help=what)
    judge.add_argument("--seed", type=int, default=0, help=_("of the blind order"))
    judge.add_argument("--settle", action="store_true", help=_("go through the disagreements"))

    summary = _("import, export and compare your judgments")
    judgments = _Commands(commands.parsers.add_parser("judgments", help=summary))
    importing = judgments.add("import", "judging.import_", _("add qrels or an exported CSV"))
    importing.add_argument("file", metavar="FILE")
    _log(importing, judge=_("whose judgments they are"))
    exporting = judgments.add("export", "judging.export", _("write qrels, a CSV or the topics"))
    exporting.add_argument("--format", choices=("trec", "csv", "topics"), default="trec")
    _log(exporting, judge=_("this judge's grades, instead of everyone's merged"))
    agreement = judgments.add("agreement", "judging.agreement", _("kappa, and the disagreements"))
    listing = judgments.add("list", "judging.list_", _("list the graded documents"))
    listing.add_argument("topic", metavar="TOPIC", nargs="?")
    for command in agreement, listing:
        _log(command)
        _json(command)


def _teaching_commands(commands: _Commands) -> None:
    lesson = commands.add_plain("lesson", "teaching.lesson", _("play a lesson, or list them"))
    lesson.add_argument("name", metavar="NAME", nargs="?", help=_("a bundled lesson, or a file"))
    lesson.add_argument("--text", action="store_true", help=_("check it, and print its captions"))

    steps = commands.add("steps", "walking.steps", _("print every step of a step-through"))
    steps.add_argument("name", metavar="NAME", help=_("such as merge, skips or phrase"))
    steps.add_argument("query", metavar="QUERY", nargs="?", default="")
    steps.add_argument("--knob", metavar="N", type=int, help=_("such as the skip distance"))

    summary = _("predict ratings, and recommend items")
    recommending.add_arguments(commands.add_plain("recommend", "recommending.recommend", summary))


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and the names of its commands."""
    parser = _Parser(
        prog="tui-ir",
        description=_("A search engine you can see through. With no command, it explores."),
        epilog=_("examples:") + "\n" + _EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"tui-ir {__version__}",
        help=_("show program's version number and exit"),
    )
    commands = _Commands(parser)

    explore = commands.add("explore", "explore.explore", _("open the explorer"), nargs="?")
    _model(explore)
    _runs(explore)
    _topics_and_qrels(explore)
    _log(explore, judge=_("who is grading (default: your user name)"))

    search = commands.add("search", "searching.search", _("rank documents for a query"))
    _query(search)
    search.add_argument("--beside", metavar="SPEC", help=_("another model, side by side"))
    search.add_argument("--details", action="store_true", help=_("show the model at work"))
    what = _("count a field's values among the matches")
    search.add_argument("--counts", metavar="FIELD", action="append", default=[], help=what)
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

    summary = _("add documents to a stored index, in place of any with the same ids")
    what = _("a file, a folder or a bundled corpus")
    index = commands.add("index", "indexing.index", summary, nargs="*", help=what)
    index.add_argument("--into", metavar="FOLDER", required=True, help=_("the index; new or not"))
    index.add_argument("--optimise", action="store_true", help=_("merge its segments into one"))
    summary = _("delete from a stored index all that a query finds")
    delete = commands.add_plain("delete", "indexing.delete", summary)
    delete.add_argument("folder", metavar="FOLDER")
    delete.add_argument("query", metavar="QUERY")
    delete.add_argument("--operator", type=str.lower, choices=("and", "or"), default="or")

    summary = _("load a source into a new OpenSearch index")
    what = _("a file, a folder, a stored index or a bundled corpus")
    push = commands.add("push", "pushing.push", summary, help=what)
    push.add_argument("url", metavar="URL", help=_("such as http://localhost:9200/notes"))
    what = _("take the place of the index that is there, once every document is in")
    push.add_argument("--replace", action="store_true", help=what)
    push.add_argument("--shards", metavar="N", type=int, help=_("default: the server's"))

    summary = _("rank pages by their links; SOURCE may be a from,to table")
    pagerank = commands.add("pagerank", "linking.pagerank", summary)
    pagerank.add_argument("--damping", default="0.85", help=_("default: 0.85"))
    pagerank.add_argument("--start", choices=("uniform", "first", "random"), default="uniform")
    pagerank.add_argument("-k", type=int, default=10, help=_("how many pages (default: 10)"))
    pagerank.add_argument("--votes", metavar="ID", help=_("show the votes that a page gets"))
    pagerank.add_argument("--iterations", action="store_true", help=_("show each iteration"))
    _json(pagerank)

    _evaluation_commands(commands)
    _judging_commands(commands)
    _teaching_commands(commands)
    return parser, list(commands.parsers.choices)
