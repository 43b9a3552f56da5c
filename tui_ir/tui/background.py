"""Runs work off the screen's thread, and delivers only the result that was asked for last."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from typing import Any

from tui_ir.errors import Error
from tui_ir.plumbing import progress

# Work that ends within this is shown in the same frame as the key that caused it.
_SAME_FRAME_SECONDS = 0.04


class Cancelled(Exception):
    """Stops work that is no longer wanted, at its next report of progress."""


@dataclass
class _Job:
    """One piece of work, and what is to be done with its outcome."""

    work: Callable[[], Any]
    deliver: Callable[[Any], None]
    fail: Callable[[Error], None]
    done: Event = field(default_factory=Event)
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None


class Background:
    """One thread, and the one job whose outcome is still wanted of it."""

    def __init__(self, on_screen: Callable[..., Any], watcher: progress.Watcher) -> None:
        """`on_screen(function, *arguments)` has the screen's thread call a function soon."""
        self._on_screen, self._watcher = on_screen, watcher
        self._wanted: _Job | None = None
        self._running: _Job | None = None
        self._changed = Condition()
        # A daemon, so that quitting never waits for it.
        Thread(target=self._serve, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None

    def run(
        self,
        work: Callable[[], Any],
        deliver: Callable[[Any], None],
        fail: Callable[[Error], None],
        may_wait: bool = True,
    ) -> None:
        """A running job goes on, since this one may need what it derives, but is not delivered."""
        job, idle = _Job(work, deliver, fail), self._running is None
        with self._changed:
            self._wanted = job
            self._changed.notify()
        if may_wait and idle and job.done.wait(_SAME_FRAME_SECONDS):
            self._finish(job)

    def cancel(self) -> None:
        with self._changed:
            self._wanted = None
            if running := self._running:
                running.cancelled = True

    def _serve(self) -> None:
        while True:
            with self._changed:
                while not (job := self._wanted) or job.done.is_set():
                    self._changed.wait()
                self._running = job
            try:
                with progress.watched_by(self._report):
                    job.result = job.work()
            except Exception as error:
                job.error = error
            self._running = None
            job.done.set()
            self._on_screen(self._finish, job)

    def _report(self, activity: str, fraction: float) -> None:
        if self._running and self._running.cancelled:
            raise Cancelled
        self._on_screen(self._watcher, activity, fraction)

    def _finish(self, job: _Job) -> None:
        if job is not self._wanted:
            return
        self._wanted = None
        if isinstance(job.error, Error):
            job.fail(job.error)
        elif job.error:
            raise job.error
        else:
            job.deliver(job.result)
