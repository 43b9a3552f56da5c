"""Arrays that may outgrow memory: they are written to a file in pieces, and then mapped."""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from weakref import finalize

import numpy as np
from numpy.typing import DTypeLike

from tui_ir.engine.arrays import Array
from tui_ir.plumbing import folders

HELD_BYTES = 8 << 20
"""An array up to this size never goes to a file."""


class Spool:
    """An array that grows at its end. Its file has no name, so a kill leaves nothing behind.

    What a full disk does not take stays in memory.
    """

    def __init__(self, dtype: DTypeLike) -> None:
        self._start(dtype)

    def _start(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._held = bytearray()
        self._file: IO[bytes] | None = None
        self._written = 0

    def __len__(self) -> int:
        return (self._written + len(self._held)) // self._dtype.itemsize

    def append(self, values: Array) -> None:
        """Add values. If their type is wider, the whole array takes it."""
        if not np.can_cast(values.dtype, self._dtype):
            narrow = self.finish()
            self._start(np.result_type(narrow, values))
            for piece in pieces_of(narrow):
                self.append(piece)
        data = np.ascontiguousarray(values, self._dtype).view(np.uint8).data
        if self._file or len(self._held) + len(data) > HELD_BYTES:
            if self._held:
                del self._held[: self._write(self._held)]
            if not self._held:
                data = data[self._write(data) :]
        self._held += data

    def _write(self, data: bytearray | memoryview) -> int:
        """How many of these bytes the file took."""
        with suppress(OSError):
            if not self._file:
                # The system's temporary folder is often itself in memory.
                folder = folders.cache_folder()
                self._file = tempfile.TemporaryFile(  # noqa: SIM115
                    buffering=0, dir=folder if folder.is_dir() else None
                )
                finalize(self, self._file.close)
            count = self._file.write(data)
            self._written += count
            return count
        return 0

    def finish(self) -> Array:
        """The whole array. Nothing can be appended afterwards."""
        if not (self._file and self._written):
            return np.frombuffer(self._held, self._dtype)
        mapped = mmap.mmap(self._file.fileno(), self._written, access=mmap.ACCESS_READ)
        self._file.close()
        self._held[:0] = mapped if self._held else b""
        return np.frombuffer(self._held or mapped, self._dtype)


def page_out(array: Array) -> None:
    """Give back the memory that reading an array's file took, if it is mapped."""
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    # Windows has no such call. A map that can be written would lose what was written.
    if hasattr(owner, "madvise") and memoryview(owner).readonly:
        owner.madvise(mmap.MADV_DONTNEED)


def pieces_of(array: Array) -> Iterator[Array]:
    """An array from start to end, with only a piece of it in memory at a time."""
    step = max(HELD_BYTES // array.itemsize, 1)
    for start in range(0, len(array), step):
        yield array[start : start + step]
        if len(array) > step:
            page_out(array)
