"""Everything derived from an index lives here, and can be derived again."""

import os
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import xxhash

from tui_ir.engine.index import storage

Value = TypeVar("Value")

MEMORY_BYTES = 512 << 20
# What the Python objects of one entry weigh, beside its arrays.
_ENTRY_BYTES = 1000


class Cache:
    """Keeps the values used last, up to a number of bytes; costly ones also go to `folder`."""

    def __init__(
        self,
        folder: Path | None = None,
        capacity: int = MEMORY_BYTES,
        after_writing: Callable[[], None] = lambda: None,
    ) -> None:
        self._after_writing = after_writing
        self.folder = folder
        self._free = capacity
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, derive: Callable[..., Value], *arguments: Any) -> Value:
        """The value under `key`, or else `derive(*arguments)`, weighed by its `nbytes`."""
        try:
            self._entries.move_to_end(key)
            return self._entries[key][0]
        except KeyError:
            pass
        value = derive(*arguments)
        size = _ENTRY_BYTES + getattr(value, "nbytes", 0)
        with self._lock:
            self._free += self._entries.pop(key, (None, 0))[1] - size
            self._entries[key] = value, size
            while self._free < 0 and len(self._entries) > 1:
                self._free += self._entries.popitem(last=False)[1][1]
        return value

    def on_disk(
        self, key: str, derive: Callable[[], Value], kind: type[Value], suffix: str = "derived"
    ) -> Value:
        """The array or dataclass that any process filed under `key`, or else `derive()`."""
        if self.folder is None:
            return derive()
        path = self.folder / f"{xxhash.xxh3_128_hexdigest(key.encode())}.{suffix}"
        with suppress(OSError, storage.Damaged):
            return load_and_touch(path, kind)
        value = derive()
        # A full disk only costs deriving the value again next time.
        with suppress(OSError):
            storage.save(path, value)
            value = load_and_touch(path, kind)
            self._after_writing()
        return value


def load_and_touch(path: Path, kind: type[Value]) -> Value:
    """Load a file and mark it as used just now, which not every file system does by itself."""
    value = storage.load(path, kind)
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    return value
