"""The commands that run topics and measure the results."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from tui_ir.cli.arguments.shared import (
    Commands,
    add_json,
    add_log,
    add_model,
    add_runs,
    add_topics,
    add_topics_and_qrels,
)
from tui_ir.i18n import _


def _add_judged_topics(command: ArgumentParser) -> None:
    add_topics_and_qrels(command)
    what = _("whose grades count (default: the collection's, or yours if it has none)")
    command.add_argument("--grades", choices=("collection", "mine", "both"), help=what)
    add_log(command, judge=_("this judge's grades, instead of everyone's merged"))
    what = _("the lowest grade that is relevant (default: the data set's, or 1)")
    command.add_argument("--relevant-from", metavar="GRADE", type=int, help=what)
    add_json(command)


def _svg_name(name: str) -> str:
    """Checked here too, since a sweep may take minutes to reach its plot."""
    if not name.lower().endswith(".svg"):
        raise ArgumentTypeError(_("end the name in one of {suffixes}", suffixes=".svg"))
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
    evaluate.add_argument("--format", choices=("markdown", "csv", "latex", "json"))
    evaluate.add_argument(
        "--pattern", metavar="RNRRN", help=_("an exercise: RNRRN, RNRRN/8 or 30210")
    )
    what = _("how many documents are relevant in all, with --pattern")
    evaluate.add_argument("--relevant", metavar="COUNT", type=int, help=what)

    sweep = commands.add(
        "sweep", "experimenting.sweep", _("try the values of one or two parameters")
    )
    what = _("k1, k1=1,2 or k1=0.5:3:0.25")
    sweep.add_argument("ranges", metavar="PARAMETER", nargs="+", help=what)
    for command in evaluate, sweep:
        what = _("also save the plot, as a picture for a report")
        command.add_argument("--plot", metavar="FILE.svg", type=_svg_name, help=what)
    summary = _("compare no analysis, stop words, stemming and both")
    for command in sweep, commands.add("analyses", "experimenting.analyses", summary):
        add_model(command)
        command.add_argument("--measure", metavar="NAME", default="AP")
        _add_judged_topics(command)
