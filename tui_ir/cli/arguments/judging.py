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

    summary = _("import, export, compare and relink your judgments; reword and drop topics")
    judgments = Commands(commands.parsers.add_parser("judgments", help=summary))
    importing = judgments.add("import", "judging.import_", _("add qrels or an exported CSV"))
    importing.add_argument("file", metavar="FILE")
    add_topics(importing, _("the queries that its topic ids stand for"))
    add_log(importing, judge=_("whose judgments they are"))
    exporting = judgments.add("export", "judging.export", _("write qrels, a CSV or the topics"))
    exporting.add_argument("--format", choices=("qrels", "csv", "topics"), default="qrels")
    add_log(exporting, judge=_("this judge's grades, instead of everyone's merged"))
    agreement = judgments.add("agreement", "judging.agreement", _("kappa, and the disagreements"))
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
