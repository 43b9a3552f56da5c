"""`tui-ir [SOURCE]`."""

import gc
import os
import sys
from argparse import Namespace

from tui_ir import collection
from tui_ir.cli.opening import source_options
from tui_ir.cli.output import note, showing_progress
from tui_ir.collection import Spec
from tui_ir.engine.system import System
from tui_ir.errors import Error
from tui_ir.formats.runs import Run
from tui_ir.i18n import _
from tui_ir.run_files import read_runs
from tui_ir.workbench.judging import Pooling
from tui_ir.workbench.workbench import Workbench


def explore(options: Namespace) -> None:
    with showing_progress():
        workbench = _workbench(options, options.model)
        workbench.results(workbench.state)
    _run(workbench, "search")


def judge(options: Namespace) -> None:
    if options.depth < 1:
        raise Error(_("the depth must be 1 or more"))
    models = [System.parse(spec) for spec in options.model or ()]
    with showing_progress():
        workbench = _workbench(options, models[0] if models else None, options.topics)
    runs = [system for system in workbench.state.compared if isinstance(system, Run)]
    workbench.pooling = Pooling(options.depth, options.seed)
    workbench.change(pooled=(*models, *runs) or workbench.state.pooled, settling=options.settle)
    if len(models) > 1:
        workbench.change(compared=(*models, *runs))
    _run(workbench, "judge")


def _workbench(options: Namespace, model: Spec, topics: str | None = None) -> Workbench:
    opened = collection.open(options.source or _first_corpus(), **source_options(options))
    if topics:
        opened.benchmark = opened.load_benchmark(topics)
    workbench = Workbench(opened, model, options.judge, options.judgments)
    for run in read_runs(options.run or ()):
        workbench.compare(run)
    return workbench


def _run(workbench: Workbench, tab: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Error(_("the explorer needs a terminal; in a pipe, use `tui-ir search`"))
    # Textual reads this as it is imported. Waiting for the next frame is most of a key's delay.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    gc.disable()
    from tui_ir.tui.app import Explorer

    # Otherwise each full collection of garbage walks all that was imported, and stalls a key.
    gc.freeze()
    gc.enable()
    gc.set_threshold(30_000, 20, 50)
    explorer = Explorer(workbench, tab)
    explorer.run()
    if explorer.workbench.grader.has_graded:
        note(_("your judgments are in {path}", path=explorer.workbench.judgments.path))


def _first_corpus() -> str:
    spoken = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LANG"))), "")
    return "aula" if spoken.startswith("es") else "classroom"
