"""`judgments import`, `export`, `agreement` and `list`."""

import sys
from argparse import Namespace

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.i18n import _, ngettext
from tui_ir.judging.agreement import SETTLED, merged
from tui_ir.judging.judgments import Judgments
from tui_ir.render.judging import agreement_table, grades_table
from tui_ir.render.text import harmless, span


def _judgments(options: Namespace) -> Judgments:
    judgments = opened(options).judgments(path=options.judgments)
    output.note(*judgments.notes)
    if not judgments.verdicts:
        output.note(_("{path} has no judgments of this source", path=judgments.path))
    return judgments


def import_(options: Namespace) -> None:
    judgments = opened(options).judgments(options.judge, options.judgments)
    count, notes = judgments.import_file(options.file, options.judge)
    added = ngettext(
        "added {n} judgment to {path}", "added {n} judgments to {path}", count, path=judgments.path
    )
    output.note(*notes, *judgments.notes, added)


def export(options: Namespace) -> None:
    text = _judgments(options).export(options.format, options.judge)
    sys.stdout.write("\n".join(map(harmless, text.split("\n"))) if sys.stdout.isatty() else text)


def agreement(options: Namespace) -> None:
    judgments = _judgments(options)
    pairs, disputes = judgments.agreement(), judgments.disagreements()
    if not pairs:
        output.note(_("no two judges have graded the same document for the same topic"))
    if options.json:
        output.show_json(
            {
                "pairs": [{**pair._asdict(), "kappa": pair.kappa} for pair in pairs],
                "disagreements": [
                    {"topic": topic, "id": document, "grades": grades, "settled": SETTLED in grades}
                    for (topic, document), grades in disputes.items()
                ],
            }
        )
    elif pairs:
        lines = agreement_table(pairs, output.table_width())
        if unsettled := {pair: given for pair, given in disputes.items() if SETTLED not in given}:
            count = ngettext(
                "{n} disagreement; `tui-ir judge --settle` settles it",
                "{n} disagreements; `tui-ir judge --settle` settles them",
                len(unsettled),
            )
            lines += [[], span(count), *grades_table(unsettled, output.table_width())]
        output.show(lines)


def list_(options: Namespace) -> None:
    judgments = _judgments(options)
    grades = judgments.grades(options.topic and judgments.topic(options.topic).id)
    if options.json:
        listed = [
            {
                "topic": pair[0],
                "id": pair[1],
                "grade": merged(given),
                "grades": given,
                "flag": judgments.doubt(pair),
            }
            for pair, given in grades.items()
        ]
        output.show_json({"path": str(judgments.path), "judgments": listed})
    elif grades:
        output.note(_("the log is {path}", path=judgments.path))
        output.show(grades_table(grades, output.table_width()))
