"""The commands for lessons, step-throughs and the recommender."""

from argparse import ArgumentParser

from tui_ir.cli.arguments.shared import Commands, add_formats, add_model, add_topics
from tui_ir.i18n import _


def add_commands(commands: Commands) -> None:
    lesson = commands.add_plain("lesson", "teaching.lesson", _("play a lesson, or list them"))
    lesson.add_argument("name", metavar="NAME", nargs="?", help=_("a bundled lesson, or a file"))
    instead = lesson.add_mutually_exclusive_group().add_argument
    instead("--html", action="store_true", help=_("write it as one web page"))
    instead("--text", action="store_true", help=_("check it, and print its captions"))

    check = commands.add("check", "checking.check", _("check what students' programs wrote"))
    what = _("runs, tables of weights or posting lists, or a folder of them")
    check.add_argument("files", metavar="FILE", nargs="+", help=what)
    add_model(check)
    add_topics(check, _("the queries that its topic ids stand for"))
    what = _("your own output: it sets the analysis, and how much each file must have")
    check.add_argument("--solution", metavar="FILE", help=what)
    add_formats(check, csv=_("write a row for each file, for a spreadsheet"))

    steps = commands.add("steps", "walking.steps", _("print every step of a step-through"))
    steps.add_argument("name", metavar="NAME", help=_("such as merge, skips or phrase"))
    steps.add_argument("query", metavar="QUERY", nargs="?", default="")
    steps.add_argument("--knob", metavar="N", type=int, help=_("such as the skip distance"))
    add_formats(steps, json=False)

    summary = _("make an exercise to work by hand")
    _add_exercising(commands.add_plain("exercise", "exercising.exercise", summary))

    summary = _("predict ratings, and recommend items")
    _add_recommending(commands.add_plain("recommend", "recommending.recommend", summary))


def _add_exercising(parser: ArgumentParser) -> None:
    add = parser.add_argument
    kinds = (
        "index", "boolean", "merge", "compression", "edits", "tfidf", "bm25", "rocchio",
        "evaluation", "kappa", "pagerank", "recommend",
    )  # fmt: skip
    add("kind", metavar="KIND", choices=kinds, help=", ".join(kinds))
    what = _("the same seed makes the same exercises; default: 1")
    add("--seed", metavar="N", type=int, default=1, help=what)
    add("--variants", metavar="N", type=int, default=1, help=_("how many, all different"))
    add("--solutions", action="store_true", help=_("with the working and the answers"))
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help=_("write JSON"))
    what = _("write a whole file; gift is for Moodle")
    form("--format", choices=("markdown", "latex", "html", "gift"), help=what)


def _add_recommending(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ratings", metavar="RATINGS", help=_("a file of ratings, or a folder or corpus with one"))
    task = parser.add_mutually_exclusive_group().add_argument
    task("--user", metavar="ID", help=_("list the best items that this user has not rated"))
    task("--test", metavar="FILE", help=_("ratings to measure on; default: every fifth"))
    add("--item", metavar="ID", help=_("take this item's prediction for the user apart"))
    add("--items", metavar="SOURCE", help=_("the items' titles and texts"))
    what = _("baseline, user-knn, item-knn, content, votes, or a blend such as item-knn:k=20+votes")
    add("--model", metavar="SPEC", action="append", help=what)
    add("-k", type=int, default=10, help=_("how many items; default: 10"))
    what = _("how many users' top items are measured; default: all")
    add("--users", metavar="COUNT", type=int, help=what)
    add_formats(parser)
