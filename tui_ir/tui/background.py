"""Runs work off the screen's thread, and wants only the job that was asked for last."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any

from tui_ir.errors import Error
from tui_ir.plumbing import progress
from tui_ir.tui.requests import Request


class Cancelled(Exception):
    """Stops work that is no longer wanted, at its next report of progress."""


@dataclass
class Job:
    """One piece of work, and what the screen's thread is to do with its result or its error."""

    work: Callable[[], Any]
    finish: Callable[[Any], Request | None]
    fail: Callable[[Error], None]
    subject: object = None
    """A replaced job goes on if its successor has the same subject, and so needs its work."""
    asked_at: float = field(default_factory=monotonic)
    done: Event = field(default_factory=Event)
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None


class Background:
    """Does one job at a time, on a thread that lasts while there are any."""

    def __init__(self, on_end: Callable[[], object]) -> None:
        """That thread calls `on_end` when a job ends."""
        self._on_end = on_end
        self.wanted: Job | None = None
        self.progress: tuple[str, float] | None = None
        """What the running job last said that it was doing, and the part that is done."""
        self._running: Job | None = None
        self._lock = Lock()

    def run(self, job: Job) -> bool:
        """Want this job in place of any other, and say whether it has begun at once."""
        with self._lock:
            self.wanted = job
            if self._running:
                self._running.cancelled |= self._running.subject != job.subject
                return False
            self._running = job
        # A daemon, so that quitting never waits for it.
        Thread(target=self._serve, daemon=True).start()
        return True

    def cancel(self) -> None:
        with self._lock:
            self.wanted = None
            if self._running:
                self._running.cancelled = True

    def _serve(self) -> None:
        job = self._running
        while job:
            try:
                with progress.watched_by(self._report):
                    job.result = job.work()
            except Exception as error:
                job.error = error
            with self._lock:
                following = self._running = None if self.wanted is job else self.wanted
                self.progress = None
            job.done.set()
            self._on_end()
            job = following

    def _report(self, activity: str, fraction: float) -> None:
        if self._running and self._running.cancelled:
            raise Cancelled
        self.progress = activity, fraction
