"""Waiting for a server: the screen's thread never does, and other threads tell how far they are."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import local
from time import monotonic
from typing import TypeVar

from tui_ir.plumbing import progress

Each = TypeVar("Each")

_REPORT_SECONDS = 0.05

# Not a context variable, which a task that is started meanwhile would inherit for good.
_thread = local()


class Pending(Exception):
    """Raised in place of waiting. Once another thread has called `fetch`, ask again."""

    def __init__(self, fetch: Callable[[], object]) -> None:
        self.fetch = fetch


def may_wait() -> bool:
    return getattr(_thread, "may_wait", True)


@contextmanager
def without_waiting() -> Iterator[None]:
    before, _thread.may_wait = may_wait(), False
    try:
        yield
    finally:
        _thread.may_wait = before


def with_progress(items: Sequence[Each], activity: str) -> Iterator[Each]:
    """Reports by the clock, since an item may take a microsecond or a second."""
    reported = monotonic()
    for number, item in enumerate(items):
        if monotonic() > reported + _REPORT_SECONDS:
            progress.report(activity, number / len(items))
            reported = monotonic()
        yield item
