"""A program in a pseudo-terminal, and the moment at which it has finished painting."""

import os
import pty
import re
import subprocess
import termios
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from select import select
from time import perf_counter
from typing import NamedTuple

import pyte

COLUMNS, ROWS = 140, 40
KEY_QUIET_SECONDS = 0.06
START_QUIET_SECONDS = 0.2
PATIENCE_SECONDS = 30
REPEAT_SECONDS = 1 / 30
INTERRUPT_SECONDS = 0.08
SIGN_OF_WORK = re.compile(r"Working|\d% ")


class Delay(NamedTuple):
    """Milliseconds from a key."""

    answered: float
    """Until the last line shows that work goes on or, if it never does, until `finished`."""
    finished: float
    """Until the last change to the screen."""


class _Change(NamedTuple):
    ms: float
    text: str


def _delay(changes: list[_Change]) -> Delay:
    working = (each for each in changes if SIGN_OF_WORK.search(each.text.rpartition("\n")[2]))
    return Delay(next(working, changes[-1]).ms, changes[-1].ms)


class Terminal:
    def __init__(self, command: Sequence[str], expected: Sequence[str]) -> None:
        """Start a program, and wait until its screen shows each of the `expected` texts."""
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
        environment = os.environ | {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "COLUMNS": str(COLUMNS),
            "LINES": str(ROWS),
        }
        started = perf_counter()
        self._process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        )
        os.close(theirs)
        try:
            self.start_milliseconds = self._painted(started, expected, START_QUIET_SECONDS)[-1].ms
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def press(self, key: str, expected: Iterable[str] = ()) -> Delay:
        """The screen must come to show `expected`, which is not read until the program rests."""
        return _delay(self._painted(self._send(key), expected, KEY_QUIET_SECONDS))

    def try_key(self, key: str) -> Delay | None:
        """As `press`, for a key that may change nothing."""
        changes = self._changes(self._send(key), KEY_QUIET_SECONDS)
        return _delay(changes) if changes else None

    def hold(self, key: str, repeats: int, expected: Sequence[str]) -> Delay:
        """From the last repeat of a key that is held down to the last change."""
        backlog = b"".join(self._press_briefly(key, REPEAT_SECONDS) for _n in range(repeats - 1))
        ms = self._painted(self._send(key), expected, KEY_QUIET_SECONDS, backlog)[-1].ms
        return Delay(ms, ms)

    def interrupt(self, slow: str, key: str, expected: str) -> Delay:
        """Press a key soon after a `slow` one. It is answered once the screen shows `expected`."""
        backlog = self._press_briefly(slow, INTERRUPT_SECONDS)
        changes = self._painted(self._send(key), [expected], KEY_QUIET_SECONDS, backlog)
        return Delay(next(each.ms for each in changes if expected in each.text), changes[-1].ms)

    def _send(self, key: str) -> float:
        pressed = perf_counter()
        os.write(self._ours, key.encode())
        return pressed

    def _press_briefly(self, key: str, seconds: float) -> bytes:
        """What the program writes in the time after a key."""
        due, written = self._send(key) + seconds, b""
        while (left := due - perf_counter()) > 0:
            if select([self._ours], [], [], left)[0]:
                written += os.read(self._ours, 1 << 16)
        return written

    def _painted(
        self, since: float, expected: Iterable[str], quiet_seconds: float, backlog: bytes = b""
    ) -> list[_Change]:
        changes, signs = self._changes(since, quiet_seconds, backlog), list(expected)
        while not (changes and all(sign in self.text() for sign in signs)):
            if perf_counter() > since + PATIENCE_SECONDS:
                raise TimeoutError(f"expected a change that shows {signs}, but saw:\n{self.text()}")
            changes += self._changes(since, quiet_seconds)
        return changes

    def _changes(self, since: float, quiet_seconds: float, backlog: bytes = b"") -> list[_Change]:
        # Emulating a terminal is slow, so it waits until the program has finished.
        outputs = list(self._output(quiet_seconds))
        self._stream.feed(backlog)
        changes, cells = [], self._cells()
        for arrived_at, output in outputs:
            self._stream.feed(output)
            before, cells = cells, self._cells()
            if cells != before:
                changes.append(_Change((arrived_at - since) * 1000, self.text()))
        return changes

    def _output(self, quiet_seconds: float) -> Iterator[tuple[float, bytes]]:
        deadline = perf_counter() + PATIENCE_SECONDS
        while perf_counter() < deadline:
            if select([self._ours], [], [], quiet_seconds)[0]:
                yield perf_counter(), os.read(self._ours, 1 << 16)
            elif not (self._is_working() or select([self._ours], [], [], 0.005)[0]):
                return

    def _is_working(self) -> bool:
        """Silence is not enough: a thread may still be preparing what is to be shown."""
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            # It may have ended since it was listed.
            with suppress(OSError):
                if (thread / "stat").read_text().rpartition(") ")[2][0] in "RD":
                    return True
        return False

    def _cells(self) -> list[dict]:
        return [dict(self._screen.buffer[row]) for row in range(ROWS)]

    def text(self) -> str:
        return "\n".join(self._screen.display)

    def shows_in_bold(self, text: str, after: str) -> bool:
        return any(
            self._screen.buffer[row][line.index(after + text) + len(after)].bold
            for row, line in enumerate(self._screen.display)
            if after + text in line
        )
