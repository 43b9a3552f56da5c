"""The commands that make and exchange judgments."""

from argparse import ArgumentParser

from tui_ir.cli.arguments.shared import Commands, add_json, add_log, add_model, add_runs, add_topics
from tui_ir.i18n import _


def _add_pooling(command: ArgumentParser) -> None:
    add_model(command, action="append")
    add_runs(command)
    add_topics(command)
    what = _("how many results of each system are pooled (default: 10)")
    command.add_argument("-k", type=int, default=10, help=what)
    command.add_argument("--seed", type=int, default=0, help=_("of the blind order"))


def add_commands(commands: Commands) -> None:
    judge = commands.add("judge", "explore.judge", _("judge a blind pool of results"))
    _add_pooling(judge)
    add_log(judge, judge=_("who is judging (default: your user name)"))
    judge.add_argument("--settle", action="store_true", help=_("go through the disagreements"))

    summary = _("import, export, compare and relink your judgments; reword and drop topics")
    judgments = Commands(commands.parsers.add_parser("judgments", help=summary))
    assign = judgments.add("assign", "judging.assign", _("divide a pool among judges, as sheets"))
    what = _("names between commas, or a file with one on each line")
    assign.add_argument("--judges", metavar="NAMES", required=True, help=what)
    assign.add_argument("--out", metavar="FOLDER", required=True, help=_("where the sheets go"))
    what = _("how many judges get each pair, such as 3 or 1.2 (default: 2)")
    assign.add_argument("--overlap", metavar="N", type=float, default=2, help=what)
    _add_pooling(assign)
    add_log(assign)
    importing = judgments.add("import", "judging.import_", _("add qrels or an exported CSV"))
    what = _("of several files, or a folder, each is a judge's who is named after it")
    importing.add_argument("files", metavar="FILE", nargs="+", help=what)
    add_topics(importing, _("the queries that its topic ids stand for"))
    add_log(importing, judge=_("whose judgments they are"))
    exporting = judgments.add("export", "judging.export", _("write qrels, a CSV or the topics"))
    exporting.add_argument("--format", choices=("qrels", "csv", "topics"), default="qrels")
    add_log(exporting, judge=_("this judge's grades, instead of everyone's merged"))
    save = judgments.add("save", "judging.save", _("keep topics and grades in the folder, for git"))
    what = _("also put back your grades that have been removed from the folder")
    save.add_argument("--restore", action="store_true", help=what)
    add_log(save)
    agreement = judgments.add(
        "agreement", "judging.agreement", _("alpha, kappa and the disagreements")
    )
    listing = judgments.add("list", "judging.list_", _("list the graded documents"))
    listing.add_argument("topic", metavar="TOPIC", nargs="?")
    topics = judgments.add("topics", "judging.topics", _("list the topics, dropped ones too"))
    relink = judgments.add("relink", "judging.relink", _("attach grades that were set aside"))
    what = _("the document that has the grades; leave it out to list those set aside")
    relink.add_argument("old", metavar="OLD", nargs="?", help=what)
    relink.add_argument("new", metavar="NEW", nargs="?", help=_("the id of the one to get them"))
    instead = relink.add_mutually_exclusive_group()
    what = _("attach each to the document that the list suggests")
    instead.add_argument("--suggested", action="store_true", help=what)
    what = _("withdraw the grades of OLD, or else all that are set aside")
    instead.add_argument("--discard", action="store_true", help=what)
    what = _("copy the topics and grades of the source that is or was at this path or URL")
    instead.add_argument("--from", dest="origin", metavar="PLACE", help=what)
    for command in agreement, listing, topics, relink:
        add_json(command)

    reword = judgments.add("reword", "judging.reword", _("correct the query, and keep its grades"))
    reword.add_argument("topic", metavar="TOPIC")
    reword.add_argument("query", metavar="QUERY")
    drop = judgments.add("drop", "judging.drop", _("leave topics and their grades out"))
    restore = judgments.add("restore", "judging.restore", _("bring dropped topics back"))
    for command in drop, restore:
        command.add_argument("ids", metavar="TOPIC", nargs="+")
    for command in agreement, listing, topics, relink, reword, drop, restore:
        add_log(command)
    for command in exporting, agreement, listing, topics, reword, drop, restore:
        add_topics(command)
