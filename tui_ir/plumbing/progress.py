"""Long work reports its progress here, and whichever front end is watching shows it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[str, float], None]

_REPORT_SECONDS = 0.05

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(activity: str, fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(activity, fraction)


def with_progress(items: Sequence[Item], activity: str) -> Iterator[Item]:
    """The items, with a report every so often, since one may take a microsecond or a second."""
    reported = monotonic()
    for done, item in enumerate(items):
        if monotonic() > reported + _REPORT_SECONDS:
            report(activity, done / len(items))
            reported = monotonic()
        yield item


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send this thread's reports to `watcher`, which cancels the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
