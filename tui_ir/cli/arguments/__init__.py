"""What the command line accepts. Each command names the function that runs it."""

from argparse import SUPPRESS, ArgumentParser

from tui_ir import __version__
from tui_ir.cli.arguments import evaluating, indexing, judging, searching, teaching
from tui_ir.cli.arguments.parser import Parser
from tui_ir.cli.arguments.shared import Commands
from tui_ir.i18n import N_, _

JOBS = {
    N_("Search, and see why"): "explore search explain similar",
    N_("Look into an index"): "inspect matrix pagerank hits",
    N_("Keep an index"): "index delete push",
    N_("Judge relevance"): "judge judgments",
    N_("Measure and tune"): "eval run diagnose sweep analyses",
    N_("Teach and mark"): "lesson steps exercise check",
    N_("Recommend items"): "recommend",
    N_("Set up a shell"): "completion",
}
"""The commands, by what they are for."""


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and the names of its commands."""
    examples = (
        _("my-notes/"),
        _('search classroom "storm wind" --model bm25:k1=1.5'),
        _("eval classroom --model bm25 --model tfidf:smart=lnc.ltc"),
        "lesson tfidf",
    )
    about = _("A search engine you can see through. With no command, it explores.")
    jobs = [f"  {_(job):<24}{', '.join(names.split())}" for job, names in JOBS.items()]
    parser = Parser(
        prog="tui-ir",
        usage="tui-ir [SOURCE] | tui-ir COMMAND [--help] ...",
        description="\n".join([about, "", *jobs]),
        epilog=_("examples:") + "".join(f"\n  tui-ir {words}" for words in examples),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"tui-ir {__version__}",
        help=_("show program's version number and exit"),
    )
    commands = Commands(parser, help=SUPPRESS, prog=parser.prog)
    for subject in searching, indexing, evaluating, judging, teaching:
        subject.add_commands(commands)
    summary = _("write the script that makes Tab complete commands in a shell")
    completion = commands.add_plain("completion", "completion.script", summary)
    completion.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))
    return parser, list(commands.parsers.choices)
