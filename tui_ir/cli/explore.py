"""`tui-ir [SOURCE]`."""

import gc
import os
import signal
import sys
import time
from argparse import Namespace
from importlib import import_module
from threading import Thread
from typing import get_args

from tui_ir.cli.opening import source_options
from tui_ir.cli.output import note, showing_progress
from tui_ir.collection import opening
from tui_ir.collection.pooling import Pooling
from tui_ir.collection.systems import Spec
from tui_ir.errors import Error
from tui_ir.evaluation.run_files import read_runs
from tui_ir.evaluation.run_system import RunSystem
from tui_ir.i18n import _
from tui_ir.reading.formats.runs import Run
from tui_ir.teaching.lessons.catalogue import first_corpus
from tui_ir.tui.lesson.staging import StagedLesson
from tui_ir.tui.workbench.state import TabName
from tui_ir.tui.workbench.workbench import Workbench


def explore(options: Namespace) -> None:
    with showing_progress():
        workbench = _workbench(options, options.model, options.qrels)
        workbench.results(workbench.state)
    run_explorer(workbench, "search")


def judge(options: Namespace) -> None:
    if options.k < 1:
        raise Error(_("the depth must be 1 or more"))
    with showing_progress():
        workbench = _workbench(options, options.model[0] if options.model else None)
    models = [workbench.collection.searcher(spec).system for spec in options.model or ()]
    runs = [system for system in workbench.state.compared if isinstance(system, Run | RunSystem)]
    workbench.change(pooling=Pooling(options.k, options.seed))
    workbench.change(pooled=(*models, *runs), settling=options.settle)
    if len(models) > 1:
        workbench.change(compared=(*models, *runs))
    run_explorer(workbench, "judge")


def _workbench(options: Namespace, model: Spec, qrels: str | None = None) -> Workbench:
    opened = opening.open(options.source or first_corpus(), **source_options(options))
    if options.topics or qrels or options.topics_as:
        opened.benchmark = opened.load_benchmark(options.topics, qrels, options.topics_as)
    workbench = Workbench(opened, model, options.judge, options.judgments)
    # As in `eval`, qrels that are named count alone.
    workbench.change(own_grades=not qrels or bool(options.judgments))
    for run in read_runs(options.run or ()):
        workbench.compare(run)
    return workbench


def run_explorer(workbench: Workbench, tab: TabName, lesson: StagedLesson | None = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Error(_("the explorer needs a terminal; in a pipe, use `tui-ir search`"))
    # Textual reads this as it is imported. Waiting for the next frame is most of a key's delay.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # A key passes through three threads, each of which waits this long for a busy fourth.
    sys.setswitchinterval(0.0005)
    from tui_ir.tui.app import Explorer

    Thread(target=_end_with_the_terminal, daemon=True).start()
    # Not a daemon, since Python may abort if it exits halfway through loading an extension.
    explorer = Explorer(workbench, tab, lesson, once_settled=Thread(target=_warm_up).start)
    explorer.run()
    if explorer.workbench.grader.has_graded:
        note(_("your judgments are in {path}", path=explorer.workbench.judgments.path))


def _end_with_the_terminal() -> None:
    """A parent such as `make` may pass on no hang-up, and Textual would read nothing for ever."""
    while os.isatty(0):
        time.sleep(1)
    signal.raise_signal(signal.SIGTERM)


def _warm_up() -> None:
    """Import what the first screen did without, while the user reads that screen."""
    from tui_ir.tui.tabs import tab_class

    # Suggesting a spelling needs the first library, and comparing two systems the second.
    import_module("rapidfuzz.distance")
    for name in get_args(TabName):
        tab_class(name)
    import_module("scipy.special")
    # From here on, garbage is collected in doses too small to stall a key, and what was imported
    # is never looked through again.
    gc.freeze()
    gc.set_threshold(2000, 10, 100)
