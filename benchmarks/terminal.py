"""A program in a pseudo-terminal, and the moment at which it has finished painting."""

import os
import pty
import subprocess
import termios
from collections.abc import Iterator, Sequence
from select import select
from time import perf_counter

import pyte

COLUMNS, ROWS = 140, 40
KEY_QUIET_SECONDS = 0.1
START_QUIET_SECONDS = 0.5
PATIENCE_SECONDS = 30
REPEAT_SECONDS = 1 / 30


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
            self.start_milliseconds = self._painted(started, expected, START_QUIET_SECONDS)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def press(self, key: str, expected: Sequence[str] = ()) -> float:
        """Milliseconds from a key to the last change of a screen that shows `expected`."""
        pressed = perf_counter()
        os.write(self._ours, key.encode())
        return self._painted(pressed, expected, KEY_QUIET_SECONDS)

    def hold(self, key: str, repeats: int, expected: Sequence[str]) -> float:
        """As `press`, from the last repeat of a key that is held down."""
        backlog = b""
        for _repeat in range(repeats - 1):
            os.write(self._ours, key.encode())
            due = perf_counter() + REPEAT_SECONDS
            while (left := due - perf_counter()) > 0:
                if select([self._ours], [], [], left)[0]:
                    backlog += os.read(self._ours, 1 << 16)
        pressed = perf_counter()
        os.write(self._ours, key.encode())
        return self._painted(pressed, expected, KEY_QUIET_SECONDS, backlog)

    def _painted(
        self, since: float, expected: Sequence[str], quiet_seconds: float, backlog: bytes = b""
    ) -> float:
        changed_at, cells = None, self._cells()
        while perf_counter() < since + PATIENCE_SECONDS:
            # Emulating a terminal is slow, so it waits until the program has fallen silent.
            for arrived_at, output in list(self._output(quiet_seconds)):
                self._stream.feed(backlog + output)
                backlog = b""
                before, cells = cells, self._cells()
                if cells != before:
                    changed_at = arrived_at
            if changed_at and all(text in self._text() for text in expected):
                return (changed_at - since) * 1000
        raise TimeoutError(f"expected a change that shows {expected}, but saw:\n{self._text()}")

    def _output(self, quiet_seconds: float) -> Iterator[tuple[float, bytes]]:
        while select([self._ours], [], [], quiet_seconds)[0]:
            yield perf_counter(), os.read(self._ours, 1 << 16)

    def _cells(self) -> list[dict]:
        return [dict(self._screen.buffer[row]) for row in range(ROWS)]

    def _text(self) -> str:
        return "\n".join(self._screen.display)
