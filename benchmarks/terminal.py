"""A program in a pseudo-terminal, and the moment at which it has finished painting."""

import os
import pty
import subprocess
import termios
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from select import select
from time import perf_counter

import pyte

COLUMNS, ROWS = 140, 40
KEY_QUIET_SECONDS = 0.06
START_QUIET_SECONDS = 0.2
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

    def try_key(self, key: str) -> float | None:
        """As `press`, for a key that may change nothing."""
        pressed = perf_counter()
        os.write(self._ours, key.encode())
        changed_at = self._last_change(KEY_QUIET_SECONDS)
        return changed_at and (changed_at - pressed) * 1000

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
        changed_at = None
        while perf_counter() < since + PATIENCE_SECONDS:
            changed_at = self._last_change(quiet_seconds, backlog) or changed_at
            backlog = b""
            if changed_at and all(text in self.text() for text in expected):
                return (changed_at - since) * 1000
        raise TimeoutError(f"expected a change that shows {expected}, but saw:\n{self.text()}")

    def _last_change(self, quiet_seconds: float, backlog: bytes = b"") -> float | None:
        # Emulating a terminal is slow, so it waits until the program has finished.
        outputs = list(self._output(quiet_seconds))
        self._stream.feed(backlog)
        changed_at, cells = None, self._cells()
        for arrived_at, output in outputs:
            self._stream.feed(output)
            before, cells = cells, self._cells()
            if cells != before:
                changed_at = arrived_at
        return changed_at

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
