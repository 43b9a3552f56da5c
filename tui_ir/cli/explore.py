"""`tui-ir [SOURCE]`."""

import json
import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tui_ir.cli.opening import source_options
from tui_ir.cli.output import note, showing_progress
from tui_ir.collection import opening
from tui_ir.collection.base import Spec
from tui_ir.errors import Error
from tui_ir.evaluation.run_files import read_runs
from tui_ir.i18n import _
from tui_ir.plumbing.urls import is_url
from tui_ir.reading.formats.runs import Run
from tui_ir.teaching.lessons.views import FIRST_CORPUS
from tui_ir.tui.workbench.judging import Pooling
from tui_ir.tui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tui_ir.teaching.lessons.staging import Staged

_RESUMPTION = "TUI_IR_RESUMPTION"


def explore(options: Namespace) -> None:
    with showing_progress():
        workbench = _workbench(options, options.model, options.qrels)
        workbench.results(workbench.state)
    run_explorer(workbench, "search")


def judge(options: Namespace) -> None:
    if options.depth < 1:
        raise Error(_("the depth must be 1 or more"))
    with showing_progress():
        workbench = _workbench(options, options.model[0] if options.model else None)
    models = [workbench.collection.searcher(spec).system for spec in options.model or ()]
    runs = [system for system in workbench.state.compared if isinstance(system, Run)]
    workbench.pooling = Pooling(options.depth, options.seed)
    workbench.change(pooled=(*models, *runs) or workbench.state.pooled, settling=options.settle)
    if len(models) > 1:
        workbench.change(compared=(*models, *runs))
    run_explorer(workbench, "judge")


def _workbench(options: Namespace, model: Spec, qrels: str | None = None) -> Workbench:
    opened = opening.open(options.source or FIRST_CORPUS, **source_options(options))
    if options.topics or qrels or options.topics_as:
        opened.benchmark = opened.load_benchmark(options.topics, qrels, options.topics_as)
    workbench = Workbench(opened, model, options.judge, options.judgments)
    for run in read_runs(options.run or ()):
        workbench.compare(run)
    return workbench


def run_explorer(workbench: Workbench, tab: str, lesson: "Staged | None" = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Error(_("the explorer needs a terminal; in a pipe, use `tui-ir search`"))
    # Textual reads this as it is imported. Waiting for the next frame is most of a key's delay.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from tui_ir.tui.app import Explorer

    place = 0
    if resumed := os.environ.pop(_RESUMPTION, None):
        step, path, place = json.loads(resumed)
        if not is_url(step):
            lesson, place = _resume(workbench, step, path, place)
        elif step != workbench.collection.source.location:
            judgments = workbench.judgments
            workbench = Workbench(opening.open(step), None, judgments.judge, judgments.path)
    explorer = Explorer(workbench, tab, lesson, place)
    if resumption := explorer.run():
        step, path, place = resumption
        os.environ[_RESUMPTION] = json.dumps([step, path and str(path), place])
        command = [sys.executable, "-m", "tui_ir", *sys.argv[1:]]
        if os.name == "posix":
            os.execv(sys.executable, command)
        raise SystemExit(subprocess.call(command))
    if explorer.workbench.grader.has_graded:
        note(_("your judgments are in {path}", path=explorer.workbench.judgments.path))


def _resume(workbench: Workbench, step: str, path: str | None, place: int) -> tuple["Staged", int]:
    """The view or the lesson that was open before the language changed."""
    from tui_ir.teaching.lessons.catalogue import in_this_language
    from tui_ir.teaching.lessons.script import parse_lesson
    from tui_ir.teaching.lessons.staging import stage

    lesson = in_this_language(Path(path)) if path else parse_lesson(step, Path("view"))
    staged = stage(lesson, workbench)
    return staged, min(place, len(staged.beats) - 1)
