"""Each subject has a process, so that its crash, memory or chatter reaches no other."""

import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.report import Table
from benchmarks.workload import Bench

LOG_LINES = 60


def measured(subject: str, bench: Bench) -> Iterator[Table | str]:
    """The subject's results as they come. If it fails, the error has the end of its output."""
    context, log = get_context("spawn"), bench.scratch / f"{subject}.log"
    results, sender = context.Pipe(duplex=False)
    process = context.Process(target=_measure, args=(subject, bench, sender, log))
    process.start()
    sender.close()
    with suppress(EOFError):
        while True:
            yield results.recv()
    process.join()
    if process.exitcode:
        last = log.read_text("utf-8", "replace").splitlines()[-LOG_LINES:]
        raise ChildProcessError("\n".join([*last, f"exit status {process.exitcode}"]))


def _measure(subject: str, bench: Bench, results: Connection, log: Path) -> None:
    with log.open("wb") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    for result in import_module(f"benchmarks.{subject}").measure(bench):
        results.send(result)
