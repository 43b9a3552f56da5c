"""Lets the screen's thread use what is on a server, without ever waiting for it."""

from collections.abc import Callable
from threading import Thread
from typing import Any

from tui_ir.errors import Error
from tui_ir.plumbing.waiting import Pending, without_waiting


class Fetcher:
    def __init__(self, on_screen: Callable[..., Any], complain: Callable[[Error], None]) -> None:
        """`on_screen(function, *arguments)` has the screen's thread call a function soon."""
        self._on_screen, self._complain = on_screen, complain
        self._waiting: set[Callable[[], object]] = set()

    def when_ready(
        self, attempt: Callable[[], object], fail: Callable[[Error], object] | None = None
    ) -> None:
        """Call `attempt` now and, if it needs something from a server, again when that has come.

        So it must change nothing until it has all that it needs.
        """
        try:
            with without_waiting():
                attempt()
        except Pending as pending:
            # However fast the keys come, one attempt has one request under way.
            if attempt not in self._waiting:
                self._waiting.add(attempt)
                arguments = pending, attempt, fail or self._complain
                Thread(target=self._fetch, args=arguments, daemon=True).start()
        except Error as error:
            (fail or self._complain)(error)

    def _fetch(
        self, pending: Pending, attempt: Callable[[], object], fail: Callable[[Error], object]
    ) -> None:
        try:
            pending.fetch()
        except Error as error:
            self._on_screen(self._resume, attempt, fail, error)
        else:
            self._on_screen(self._resume, attempt, fail, None)

    def _resume(
        self, attempt: Callable[[], object], fail: Callable[[Error], object], error: Error | None
    ) -> None:
        self._waiting.discard(attempt)
        if error:
            fail(error)
        else:
            self.when_ready(attempt, fail)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)
