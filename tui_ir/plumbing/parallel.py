"""Work in bounded pieces on all cores. Threads suffice where NumPy releases the lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Each piece in flight holds memory, and the Python between NumPy's calls runs on one core anyway.
WORKERS = min(CORES, 4)


def in_parallel(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """Like `map`, reading only a few pieces ahead of the results taken."""
    pieces = iter(pieces)
    first = deque(islice(pieces, 2))
    if len(first) < 2:
        # Starting threads would cost more than one piece gains.
        yield from map(work, first)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        running: deque[Future[Result]] = deque()
        while first:
            running.append(pool.submit(work, first.popleft()))
        for piece in pieces:
            running.append(pool.submit(work, piece))
            if len(running) > WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
