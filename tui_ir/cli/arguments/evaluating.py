"""The commands that run topics and measure the results."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from tui_ir.cli.arguments.shared import (
    FORMATS,
    Commands,
    add_formats,
    add_json,
    add_log,
    add_model,
    add_runs,
    add_topics,
    add_topics_and_qrels,
)
from tui_ir.i18n import _
from tui_ir.plumbing import extras


def _add_judged_topics(command: ArgumentParser) -> None:
    add_topics_and_qrels(command)
    what = _("whose grades count (default: both, yours over the collection's)")
    command.add_argument("--grades", choices=("collection", "mine", "both"), help=what)
    add_log(command, judge=_("this judge's grades, instead of everyone's merged"))
    what = _("the lowest grade that is relevant (default: the data set's, or 1)")
    command.add_argument("--relevant-from", metavar="GRADE", type=int, help=what)


def _add_checks(command: ArgumentParser) -> None:
    checks = command.add_argument_group(_("checks of the last system, which exit with 3"))
    what = _("a bound on a mean, such as 'AP>=0.3'")
    checks.add_argument("--require", metavar="BOUND", action="append", default=[], help=what)
    what = _("the most that a topic may lose to the first system, on the first measure")
    checks.add_argument("--max-drop", metavar="AMOUNT", type=float, help=what)
    command.set_defaults(checked=())


def _add_exercises(command: ArgumentParser) -> None:
    exercises = command.add_argument_group(_("exercises"))
    what = _("an exercise: RNRRN, RNRRN/8 or 30210")
    exercises.add_argument("--pattern", metavar="RNRRN", action="append", default=[], help=what)
    for name, what in (
        ("--retrieved", _("how many documents were retrieved")),
        ("--hits", _("how many of those are relevant")),
        ("--relevant", _("how many documents are relevant in all")),
    ):
        exercises.add_argument(name, metavar="COUNT", type=int, help=what)


def _figure_name(name: str) -> str:
    """Refuses a plot's name at once, since a sweep may take minutes to reach the plot."""
    if name.lower().endswith((".pdf", ".png")):
        extras.require("figures")
    elif not name.lower().endswith(".svg"):
        raise ArgumentTypeError(_("end the name in one of {suffixes}", suffixes=".svg .pdf .png"))
    return name


def add_commands(commands: Commands) -> None:
    run = commands.add("run", "experimenting.run", _("write a TREC run of every topic"))
    add_topics(run)
    add_model(run)
    add_log(run)
    run.add_argument("-k", type=int, default=1000, help=_("the depth (default: 1000)"))

    summary = _("measure and compare systems, run files or a pattern")
    evaluate = commands.add("eval", "evaluating.evaluate", summary, nargs="?")
    # Models and runs share one list, because the first one named is the baseline.
    add_model(evaluate, action="append", dest="systems", default=[])
    add_runs(evaluate, type=Path, dest="systems", default=[])
    what = _("such as AP, P@5 or nDCG@10")
    evaluate.add_argument("--measure", metavar="NAME", action="append", help=what)
    _add_judged_topics(evaluate)
    evaluate.add_argument("--per-topic", action="store_true", help=_("also list each topic"))
    evaluate.add_argument("--explain", metavar="TOPIC", help=_("show the arithmetic for a topic"))
    add_json(evaluate)
    what = _("write the table in this format; pdf and png have the curves")
    evaluate.add_argument("--format", choices=(*FORMATS, "json"), help=what)
    _add_checks(evaluate)
    _add_exercises(evaluate)

    sweep = commands.add(
        "sweep", "experimenting.sweep", _("try the values of one or two parameters")
    )
    what = _("k1, k1=1,2 or k1=0.5:3:0.25")
    sweep.add_argument("ranges", metavar="PARAMETER", nargs="+", help=what)
    for command in evaluate, sweep:
        what = _("also save the plot, as a picture for a report")
        command.add_argument("--plot", metavar="FILE.svg|pdf|png", type=_figure_name, help=what)
    summary = _("say why topics fail, and what would mend them")
    diagnose = commands.add("diagnose", "experimenting.diagnose", summary)
    diagnose.add_argument("topic", metavar="TOPIC", nargs="?")
    what = _("how many of the worst topics (default: 5)")
    diagnose.add_argument("-k", type=int, default=5, help=what)
    summary = _("compare no analysis, stop words, stemming and both")
    for command in sweep, diagnose, commands.add("analyses", "experimenting.analyses", summary):
        add_model(command)
        command.add_argument("--measure", metavar="NAME")
        add_formats(command)
        _add_judged_topics(command)
