"""A tree of JSON values and arrays, kept in one file and memory-mapped when read.

The file is a fixed preamble, the tree as JSON with a reference in place of each array, and
the arrays themselves. Nothing in it is executed.
"""

import json
import mmap
import os
import struct
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array
from tui_ir.errors import SourceError
from tui_ir.i18n import _

Tree = dict[str, Any]

FORMAT_VERSION = 1
_MAGIC = b"tui-ir\r\n"
# Magic, version, size of the JSON, size of the file, time of writing, checksum of all the rest.
_PREAMBLE = struct.Struct("<8sQQQQQ")
_ALIGNMENT = 64
_ALWAYS_CHECKED_BYTES = 8 << 20


class Damaged(SourceError):
    """A file of ours that is not as it was written."""


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


def save(path: Path, tree: Tree) -> None:
    """Write `tree` so that `path` holds either all of it or what it held before."""
    body: list[bytes | memoryview] = []
    body_size = 0

    def refer(array: Array) -> Tree:
        nonlocal body_size
        reference = {"$array": [array.dtype.str, len(array), body_size]}
        body.extend((np.ascontiguousarray(array).data, _padding(array.nbytes)))
        body_size += array.nbytes + len(body[-1])
        return reference

    header = json.dumps(tree, default=refer).encode()
    header += b" " * len(_padding(_PREAMBLE.size + len(header)))
    checksum = xxhash.xxh3_64()
    for piece in (header, *body):
        checksum.update(piece)
    size = _PREAMBLE.size + len(header) + body_size
    # A past, even second: every file system can hold it, and any later write changes it.
    written = int(time.time()) // 2 * 2 - 2
    preamble = (_MAGIC, FORMAT_VERSION, len(header), size, written, checksum.intdigest())

    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines((_PREAMBLE.pack(*preamble), header, *body))
            file.flush()
            os.fsync(file.fileno())
        os.utime(partial, (written, written))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path, thoroughly: bool = False) -> Tree:
    damaged = Damaged.at(path, None, _("this index file is damaged"))
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size < _PREAMBLE.size:
            raise damaged
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    magic, version, header_size, size, written, checksum = _PREAMBLE.unpack_from(data)
    if magic != _MAGIC:
        raise damaged
    if version != FORMAT_VERSION:
        cause = _(
            "index format {version} needs a newer tui-ir; this one reads format {known}",
            version=version,
            known=FORMAT_VERSION,
        )
        raise Damaged.at(path, None, cause)
    # Reading a large file through would make every start slow: only a touched one is checked.
    suspect = thoroughly or size < _ALWAYS_CHECKED_BYTES or status.st_mtime != written
    rest = memoryview(data)[_PREAMBLE.size :]
    if size != len(data) or (suspect and xxhash.xxh3_64_intdigest(rest) != checksum):
        raise damaged

    def resolve(node: Tree) -> Tree | Array:
        if "$array" not in node:
            return node
        dtype, count, offset = node["$array"]
        return np.frombuffer(rest, dtype, count, header_size + offset)

    try:
        return json.loads(bytes(rest[:header_size]), object_hook=resolve)
    except ValueError:
        raise damaged from None
