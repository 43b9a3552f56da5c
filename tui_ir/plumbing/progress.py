"""Long work reports its progress here, and whichever front end is watching shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(activity: str, fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(activity, fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send this thread's reports to `watcher`, which cancels the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
