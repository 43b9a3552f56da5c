"""Work in bounded pieces on all cores. Threads suffice, because NumPy releases the lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# Each piece in flight holds memory, and the Python between NumPy's calls runs on one core anyway.
WORKERS = min(os.cpu_count() or 1, 4)


def _reuse_memory() -> None:
    """Have one piece's arrays take the place of the last one's, which saves a fifth of the time.

    glibc hands large freed blocks back to the system, which must then clear new ones page by
    page. But it keeps blocks as large as any it has seen freed, up to 32 MB: see mallopt(3).
    """
    np.empty(31 << 20, np.uint8)


def in_parallel(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """Like `map`, reading only a few pieces ahead of the results taken."""
    _reuse_memory()
    with ThreadPoolExecutor(WORKERS) as pool:
        running: deque[Future[Result]] = deque()
        for piece in pieces:
            running.append(pool.submit(work, piece))
            if len(running) > WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
