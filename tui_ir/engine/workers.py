"""Work that holds Python's lock, such as parsing pages, is shared among worker processes.

A worker is a fresh interpreter that exchanges pickles over two pipes. `multiprocessing` would
either fork, which is unsafe beside threads, or run the user's unguarded script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, Generic

from tui_ir import i18n
from tui_ir.engine.parallel import CORES, Piece, Result, in_parallel

START_SECONDS = 0.4
"""About what starting a worker costs. One is started for each such span of the work left."""
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Pieces differ in cost, and the other workers must not run dry behind a slow one.
_PIECES_AHEAD = 4


def in_processes(
    work: Callable[[Piece], Result], pieces: Sequence[Piece]
) -> Generator[Result, None, None]:
    """Like `map`. It begins in this process, and starts workers if the rest promises to be long."""
    spent = 0.0
    for done, piece in enumerate(pieces):
        left = len(pieces) - done
        # The first piece pays for imports, so a very short trial says little.
        seconds_left = spent / done * left if spent > START_SECONDS / 4 else 0
        if (count := min(CORES, left, int(seconds_left / START_SECONDS))) > 1:
            yield from _on_workers(work, pieces[done:], count)
            return
        started = perf_counter()
        result = work(piece)
        spent += perf_counter() - started
        yield result


def _on_workers(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], count: int
) -> Generator[Result, None, None]:
    idle: SimpleQueue[_Worker[Piece, Result]] = SimpleQueue()

    def ask(piece: Piece) -> list[Result]:
        worker = idle.get()
        try:
            return worker.ask(piece)
        finally:
            idle.put(worker)

    answers = in_parallel(ask, pieces, count, count * _PIECES_AHEAD)
    # The workers are stopped first, since the threads cannot end while they wait for one.
    with closing(answers), ExitStack() as workers:
        for _number in range(count):
            idle.put(workers.enter_context(closing(_Worker(work))))
        for piece, answer in zip(pieces, answers, strict=True):
            # A piece on which a worker failed is done again here, and so raises its own error.
            yield answer[0] if answer else work(piece)


class _Worker(Generic[Piece, Result]):
    """A process that applies one function to each piece that it is sent."""

    def __init__(self, work: Callable[[Piece], Result]) -> None:
        self._unsent = pickle.dumps((work, i18n.language()))
        self._process: subprocess.Popen[bytes] | None = None
        # The current folder is left out: it may be a source, and no file of one is ever run.
        path = [*filter(os.path.isabs, sys.path), str(Path(i18n.__file__).parent.parent)]
        with suppress(OSError):
            # In a frozen application, the executable is the user's program.
            if sys.executable and not hasattr(sys, "frozen"):
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _PROGRAM, *path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                )

    def ask(self, piece: Piece) -> list[Result]:
        """The piece's result in a list, which is empty if the worker has failed."""
        if (process := self._process) and process.stdin and process.stdout:
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                process.stdin.write(self._unsent + pickle.dumps(piece))
                process.stdin.flush()
                self._unsent = b""
                return [pickle.load(process.stdout)]
            process.kill()
        return []

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def serve() -> None:
    """A worker's whole life."""
    results = os.fdopen(os.dup(1), "wb")
    # What a library prints must not end up among the results.
    os.dup2(2, 1)
    work, language = pickle.load(sys.stdin.buffer)
    i18n.speak(language)
    pieces: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                pieces.put(pickle.load(sys.stdin.buffer))
        finally:
            # The pipe closes however the parent ends, and the worker goes even in mid-piece.
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    try:
        while True:
            results.write(pickle.dumps(work(pieces.get())))
            results.flush()
    finally:
        os._exit(1)
