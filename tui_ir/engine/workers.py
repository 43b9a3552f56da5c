"""Work that holds Python's lock, such as parsing pages, is shared among worker processes.

A worker is a fresh interpreter that exchanges pickles over two pipes. `multiprocessing` would
either fork, which is unsafe beside threads, or run the user's unguarded script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain, cycle
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, Generic

from tui_ir import i18n
from tui_ir.engine.parallel import Piece, Result

SECONDS_ALONE = 0.15
"""Work that is over in this time starts no worker."""
SECONDS_TO_START = 0.2
_PIECES_AHEAD = 4
_PIPE_BYTES = 1 << 20
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # Each piece reuses the memory of the last, which glibc would hand back and have cleared.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


def in_processes(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], count: int
) -> Generator[Result, None, None]:
    """Like `map`. It begins in this process, and goes on in `count` workers if it proves long.

    Each worker has a copy of `work`, and gets its pieces in their order.
    """
    pieces, spent = iter(pieces), 0.0
    workers: list[_Worker[Piece, Result]] = []
    with ExitStack() as stack:
        for piece in pieces:
            if spent > SECONDS_ALONE and not workers:
                workers = [stack.enter_context(closing(_Worker(work))) for _n in range(count)]
            if workers and spent > SECONDS_ALONE + SECONDS_TO_START:
                yield from _shared_out(chain([piece], pieces), workers)
                return
            started = perf_counter()
            result = work(piece)
            spent += perf_counter() - started
            yield result


def _shared_out(
    pieces: Iterator[Piece], workers: "list[_Worker[Piece, Result]]"
) -> Iterator[Result]:
    waiting: deque[tuple[_Worker[Piece, Result], Piece]] = deque()
    for worker, piece in zip(cycle(workers), pieces):
        worker.send(piece)
        waiting.append((worker, piece))
        if len(waiting) > _PIECES_AHEAD * len(workers):
            yield _Worker.result_of(*waiting.popleft())
    while waiting:
        yield _Worker.result_of(*waiting.popleft())


class _Worker(Generic[Piece, Result]):
    """A process that applies one function to each piece that it is sent."""

    def __init__(self, work: Callable[[Piece], Result]) -> None:
        self._work = work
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
                    env=os.environ | _ENVIRONMENT,
                    pipesize=_PIPE_BYTES,
                )
        self.send((work, i18n.language()))

    def send(self, message: object) -> None:
        if self._process and self._process.stdin:
            try:
                self._process.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
                self._process.stdin.flush()
            except (OSError, pickle.PicklingError, AttributeError, TypeError):
                self.close()

    def result_of(self, piece: Piece) -> Result:
        """The oldest piece's result. If the worker failed, it is done here, and raises here."""
        if self._process and self._process.stdout:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                result: Result = pickle.load(self._process.stdout)
                return result
        self.close()
        return self._work(piece)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """A worker's whole life. Its pipes have a thread each, so that neither end ever waits."""
    output = os.fdopen(os.dup(1), "wb")
    # What a library prints must not end up among the results.
    os.dup2(2, 1)
    work, language = pickle.load(sys.stdin.buffer)
    i18n.speak(language)
    gc.freeze()
    pieces: SimpleQueue[Any] = SimpleQueue()
    results: SimpleQueue[bytes] = SimpleQueue()

    def write() -> None:
        output.write(results.get())
        output.flush()

    def forever(step: Callable[[], object]) -> None:
        try:
            while True:
                step()
        finally:
            # The input closes however the parent ends, and the worker goes even in mid-piece.
            os._exit(1)

    Thread(target=forever, args=[lambda: pieces.put(pickle.load(sys.stdin.buffer))]).start()
    Thread(target=forever, args=[write]).start()
    forever(lambda: results.put(pickle.dumps(work(pieces.get()), pickle.HIGHEST_PROTOCOL)))
