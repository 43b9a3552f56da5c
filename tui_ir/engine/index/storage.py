"""A dataclass of arrays and plain values, kept in one file and memory-mapped when read.

The file is a fixed preamble, the value as JSON with a reference in place of each array, and
the arrays themselves. The reader names the type that it expects, so nothing in a file is executed.
"""

import json
import mmap
import os
import struct
import tempfile
import time
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
import xxhash

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.spool import pieces_of
from tui_ir.errors import SourceError
from tui_ir.i18n import _

Value = TypeVar("Value")

FORMAT_VERSION = 2
STORED_AS = "stored as"
"""In a dataclass field's metadata: its key in the file, if that is not its name."""
_MAGIC = b"tui-ir\r\n"
# Magic, version, size of the JSON, size of the file, time of writing, checksum of all the rest.
_PREAMBLE = struct.Struct("<8sQQQQQ")
_ALIGNMENT = 64
_ALWAYS_CHECKED_BYTES = 8 << 20


class Damaged(SourceError):
    """A file of ours that is not as it was written."""


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


@cache
def _attributes(kind: type) -> list[tuple[str, str, Any]]:
    """The name, the key in a file and the type of each field of a dataclass."""
    hints = get_type_hints(kind)
    return [(f.name, f.metadata.get(STORED_AS, f.name), hints[f.name]) for f in fields(kind)]


def _as_json(value: Any) -> dict[str, Any]:
    """One level of a dataclass. A dict becomes pairs, so that no user's name is ever a key."""
    kind: type = type(value)
    stored = {key: getattr(value, name) for name, key, _hint in _attributes(kind)}
    return {key: [*own.items()] if isinstance(own, dict) else own for key, own in stored.items()}


def _from_json(node: Any, kind: Any) -> Any:
    """A value of type `kind`. Unknown keys are passed over, and missing ones take defaults."""
    origin, arguments = get_origin(kind), get_args(kind)
    if node is None:
        return None
    if origin in (Union, UnionType):
        return _from_json(node, arguments[0])
    if origin is list:
        return [_from_json(item, arguments[0]) for item in node]
    if origin is dict:
        return {key: _from_json(item, arguments[1]) for key, item in dict(node).items()}
    if isinstance(kind, type) and is_dataclass(kind):
        present = (entry for entry in _attributes(kind) if entry[1] in node)
        return kind(**{name: _from_json(node[key], hint) for name, key, hint in present})
    return node


def save(path: Path, value: object) -> None:
    """Write `value` so that `path` holds either all of it or what it held before."""
    body: list[Array] = []
    body_size = 0

    def refer(array: Any) -> dict[str, Any]:
        nonlocal body_size
        if not isinstance(array, np.ndarray):
            return _as_json(array)
        reference = {"$array": [array.dtype.str, len(array), body_size]}
        body.extend((np.ascontiguousarray(array), np.frombuffer(_padding(array.nbytes), np.uint8)))
        body_size += array.nbytes + len(body[-1])
        return reference

    header = json.dumps(value, default=refer).encode()
    header += b" " * len(_padding(_PREAMBLE.size + len(header)))
    checksum = xxhash.xxh3_64(header)
    size = _PREAMBLE.size + len(header) + body_size
    # A past, even second: every file system can hold it, and any later write changes it.
    written = int(time.time()) // 2 * 2 - 2

    descriptor, name = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(bytes(_PREAMBLE.size) + header)
            for piece in chain.from_iterable(map(pieces_of, body)):
                checksum.update(piece.data)
                file.write(piece.data)
            file.seek(0)
            preamble = (_MAGIC, FORMAT_VERSION, len(header), size, written, checksum.intdigest())
            file.write(_PREAMBLE.pack(*preamble))
            file.flush()
            os.fsync(file.fileno())
        os.utime(partial, (written, written))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path, kind: type[Value], thoroughly: bool = False) -> Value:
    """The value that `save` wrote. Its checksum is always verified if `thoroughly`."""
    damaged = Damaged.at(path, None, _("this index file is damaged"))
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size < _PREAMBLE.size:
            raise damaged
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    magic, version, header_size, size, written, checksum = _PREAMBLE.unpack_from(data)
    if magic != _MAGIC:
        raise damaged
    if not 1 <= version <= FORMAT_VERSION:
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

    def resolve(node: dict[str, Any]) -> dict[str, Any] | Array:
        if "$array" not in node:
            return node
        dtype, count, offset = node["$array"]
        return np.frombuffer(rest, dtype, count, header_size + offset)

    try:
        return _from_json(json.loads(bytes(rest[:header_size]), object_hook=resolve), kind)
    except (ValueError, TypeError):
        raise damaged from None
