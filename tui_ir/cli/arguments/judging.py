"""The commands that make and exchange judgments."""

from tui_ir.cli.arguments.shared import Commands, add_json, add_log, add_model, add_runs, add_topics
from tui_ir.i18n import _


def add_commands(commands: Commands) -> None:
    judge = commands.add("judge", "explore.judge", _("judge a blind pool of results"))
    add_model(judge, action="append")
    add_runs(judge)
    add_topics(judge)
    add_log(judge, judge=_("who is judging (default: your user name)"))
    what = _("how many results of each system are pooled (default: 10)")
    judge.add_argument("-k", "--depth", type=int, default=10, help=what)
    judge.add_argument("--seed", type=int, default=0, help=_("of the blind order"))
    judge.add_argument("--settle", action="store_true", help=_("go through the disagreements"))

    summary = _("import, export and compare your judgments")
    judgments = Commands(commands.parsers.add_parser("judgments", help=summary))
    importing = judgments.add("import", "judging.import_", _("add qrels or an exported CSV"))
    importing.add_argument("file", metavar="FILE")
    add_log(importing, judge=_("whose judgments they are"))
    exporting = judgments.add("export", "judging.export", _("write qrels, a CSV or the topics"))
    exporting.add_argument("--format", choices=("trec", "csv", "topics"), default="trec")
    add_log(exporting, judge=_("this judge's grades, instead of everyone's merged"))
    agreement = judgments.add("agreement", "judging.agreement", _("kappa, and the disagreements"))
    listing = judgments.add("list", "judging.list_", _("list the graded documents"))
    listing.add_argument("topic", metavar="TOPIC", nargs="?")
    for command in agreement, listing:
        add_log(command)
        add_json(command)
