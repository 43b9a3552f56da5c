"""`exercise`."""

import sys
from argparse import Namespace

from tui_ir.cli import output
from tui_ir.render.blocks import prose_blocks
from tui_ir.render.export import export
from tui_ir.teaching.exercises import worksheet
from tui_ir.teaching.exercises.question import Question


def exercise(options: Namespace) -> None:
    sheet = worksheet.exercise(options.kind, options.seed, options.variants)
    if options.json:
        exercises = [
            {
                "statement": one.statement,
                "questions": [_as_json(question, options.solutions) for question in one.questions],
            }
            for one in sheet.exercises
        ]
        output.show_json({"kind": options.kind, "seed": options.seed, "exercises": exercises})
    elif options.format:
        sys.stdout.write(sheet.export(options.format, options.solutions))
    else:
        output.show(prose_blocks(sheet.content(options.solutions), min(output.text_width(), 80)))


def _as_json(question: Question, with_working: bool) -> dict[str, object]:
    working = {"working": [export("markdown", step) for step in question.working]}
    return {
        "text": question.text,
        "answer": question.answer,
        "tolerance": question.tolerance,
        "slips": question.slips,
        **(working if with_working else {}),
    }
