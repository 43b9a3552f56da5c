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
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, suppress
from copy import copy
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import IO, Any, Generic

from tui_ir import i18n
from tui_ir.plumbing.parallel import Piece, Result

SECONDS_ALONE = 0.15
"""Work that is over in this time starts no worker."""
SECONDS_IDLE = 1.0
"""A worker ends after this long without a piece, since a failed caller may never close it."""
PIECES_AHEAD = 4
# A worker holds its next piece, so that it need not wait for a busy parent to send one.
_PIECES_SENT = 2
_PIPE_BYTES = 1 << 20
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # Each piece reuses the memory of the last, which glibc would hand back and have cleared.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class _Job(Future[Result], Generic[Piece, Result]):
    """A piece, and its result once there is one. It is cancelled if its worker fails."""

    def __init__(self, piece: Piece) -> None:
        super().__init__()
        self.piece = piece


def in_processes(
    work: Callable[[Piece], Result],
    pieces: Iterable[Piece],
    count: int,
    *,
    ahead: int = PIECES_AHEAD,
    seconds_alone: float | None = None,
) -> Generator[Result, None, None]:
    """Like `map`, in this process and, if that proves long, in `count` workers too.

    Whichever process is free takes the next piece, up to `ahead` for each worker beyond the result
    that is due. Each has its own copy of `work`, which meets its pieces in their order.
    """
    unclaimed: SimpleQueue[_Job[Piece, Result]] = SimpleQueue()
    jobs: deque[_Job[Piece, Result]] = deque()

    def result_of(due: _Job[Piece, Result]) -> Result:
        with suppress(Empty):
            while not due.done():
                job = unclaimed.get_nowait()
                try:
                    job.set_result(work(job.piece))
                except Exception as error:  # It is raised in its turn.
                    job.set_exception(error)
        with suppress(CancelledError):
            return due.result()
        # The piece's worker failed. Doing it here raises the cause, with its own traceback.
        return copy(work)(due.piece)

    delay = SECONDS_ALONE if seconds_alone is None else seconds_alone
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(_Worker(work, unclaimed))) for _n in range(count)]
        for piece in pieces:
            jobs.append(_Job(piece))
            unclaimed.put(jobs[-1])
            # Work of one piece, as most is, starts not even a thread.
            for worker in workers if len(jobs) > 1 else ():
                worker.start_after(delay)
            if len(jobs) > ahead * count:
                yield result_of(jobs.popleft())
        while jobs:
            yield result_of(jobs.popleft())


class _Worker(Generic[Piece, Result]):
    """A process that applies one function to pieces, and the thread that claims them for it."""

    def __init__(
        self, work: Callable[[Piece], Result], unclaimed: SimpleQueue[_Job[Piece, Result]]
    ) -> None:
        self._first_message, self._unclaimed = (work, i18n.language()), unclaimed
        self._process: subprocess.Popen[bytes] | None = None
        self._is_started, self._closed, self._lock = False, Event(), Lock()

    def start_after(self, seconds: float) -> None:
        if not self._is_started:
            self._is_started = True
            Thread(target=self._run, args=[seconds], daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        if self._process:
            self._process.kill()
            self._process.wait()

    def _run(self, delay: float) -> None:
        self._closed.wait(delay)
        sent: deque[_Job[Piece, Result]] = deque()
        # Whatever stops a worker, the parent does its pieces, and meets any real error there.
        with suppress(Exception), ExitStack() as stack:
            with self._lock:
                if self._closed.is_set():
                    return
                self._process = process = stack.enter_context(_interpreter())
            assert process.stdin and process.stdout
            self._exchange(process.stdin, process.stdout, sent)
            self._is_started = False
        for job in sent:
            job.cancel()

    def _exchange(
        self, pieces: IO[bytes], results: IO[bytes], sent: deque[_Job[Piece, Result]]
    ) -> None:
        """Send pieces and take their results, from when the worker is ready until it is idle."""
        _send(self._first_message, pieces)
        pickle.load(results)
        while True:
            with suppress(Empty):
                while len(sent) < _PIECES_SENT:
                    sent.append(self._unclaimed.get(block=not sent, timeout=SECONDS_IDLE))
                    _send(sent[-1].piece, pieces)
            if not sent:
                return
            sent[0].set_result(pickle.load(results))
            sent.popleft()


def _interpreter() -> subprocess.Popen[bytes]:
    if hasattr(sys, "frozen"):
        raise OSError("in a frozen application, the executable is the user's program")
    # The current folder is left out: it may be a source, and no file of one is ever run.
    path = [*filter(os.path.isabs, sys.path), str(Path(i18n.__file__).parent.parent)]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, *path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT,
        pipesize=_PIPE_BYTES,
    )


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """A worker's whole life. Its pipes have a thread each, so that neither end ever waits."""
    output = os.fdopen(os.dup(1), "wb")
    # What a library prints must not end up among the results.
    os.dup2(2, 1)
    work, language = pickle.load(sys.stdin.buffer)
    i18n.speak(language)
    gc.freeze()
    gc.set_threshold(100_000)
    _send("ready", output)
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
