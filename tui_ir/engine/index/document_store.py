"""The documents themselves: JSON, a line each, compressed in blocks.

After a tab, which JSON never holds bare, a line may have the document's origin.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import orjson
import xxhash
import zstandard

from tui_ir.engine.analysis.words import JOINT
from tui_ir.engine.arrays import Array, blocks, offsets_of
from tui_ir.engine.index.origin import Origin, Region
from tui_ir.engine.index.spool import Spool
from tui_ir.engine.index.storage import STORED_AS
from tui_ir.errors import SourceError
from tui_ir.i18n import _

Fields = dict[str, Any]

# Showing one document costs decompressing one block.
_BLOCK_BYTES = 32 << 10
# Sorted, so that moving a table's columns does not change its fingerprints.
_ENCODING = orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
# orjson sets aside twelve times the size of what it parses.
_LONG_LINE = 16 << 20
_JOINT = JOINT.encode()

fingerprint = xxhash.xxh3_64_intdigest
"""Of an encoded document: it tells the same content again wherever it has moved."""


class PageLinks(list[str]):
    """A page's `links`: stored, but no part of its fingerprint, since other files shape them."""


def encode(fields: Fields) -> bytes:
    """A document as it is stored. The joints that a reader marked are for the index alone."""
    try:
        # However short, orjson's result holds on to 4 KB. Cutting off a newline makes a copy.
        line = orjson.dumps(fields, str, _ENCODING)[:-1]
    except TypeError as error:
        start = ascii(fields)[:60]
        raise SourceError(_("cannot store {start}…: {why}", start=start, why=error)) from None
    # Searching for one byte is many times faster than searching for three.
    return line.replace(_JOINT, b"") if _JOINT[0] in line else line


def with_origin(line: bytes, origin: tuple[object, ...] | None) -> bytes:
    return b"\t".join((line, orjson.dumps(origin, tuple))) if origin else line


class Compressed(NamedTuple):
    """Compressed blocks end to end, with each one's number of documents and of bytes."""

    data: bytes
    documents: list[int]
    sizes: list[int]


def compress(lines: list[bytes]) -> Compressed:
    compressor = zstandard.ZstdCompressor(level=1)
    cuts = blocks(offsets_of(list(map(len, lines))), _BLOCK_BYTES)
    frames = [compressor.compress(b"\n".join(lines[start:stop])) for start, stop in cuts]
    return Compressed(
        b"".join(frames), [stop - start for start, stop in cuts], list(map(len, frames))
    )


@dataclass(frozen=True, eq=False)
class DocumentStore:
    """The stored fields of a segment's documents."""

    first_docs: Array = field(metadata={STORED_AS: "first"})
    """The first document of each block."""
    offsets: Array
    data: Array = field(metadata={STORED_AS: "bytes"})
    """Block `b` is `data[offsets[b]:offsets[b + 1]]`."""

    @cached_property
    def _lines_of_block(self) -> Callable[[int], list[bytes]]:
        # Without a reference back to the store, a mapped file closes with its last user.
        return lru_cache(maxsize=32)(partial(_decompress, self.data, self.offsets))

    def line(self, doc: int) -> bytes:
        block = int(self.first_docs.searchsorted(doc, "right")) - 1
        return self._lines_of_block(block)[doc - self.first_docs[block]]

    def __getitem__(self, doc: int) -> Fields:
        line = self.line(doc).partition(b"\t")[0]
        return orjson.loads(line) if len(line) < _LONG_LINE else json.loads(line)

    def origin(self, doc: int) -> Origin:
        origin = Origin(*orjson.loads(self.line(doc).partition(b"\t")[2] or b"[]"))
        if not origin.regions:
            return origin
        return origin._replace(regions=list(map(Region._make, origin.regions)))


def _decompress(data: Array, offsets: Array, block: int) -> list[bytes]:
    return zstandard.decompress(data[offsets[block] : offsets[block + 1]].data).split(b"\n")


class DocumentStoreWriter:
    """Collects compressed blocks, end to end."""

    def __init__(self) -> None:
        self._data = Spool(np.uint8)
        self._documents: list[int] = []
        self._sizes: list[int] = []

    def add(self, compressed: Compressed) -> None:
        self._data.append(np.frombuffer(compressed.data, np.uint8))
        self._documents += compressed.documents
        self._sizes += compressed.sizes

    def finish(self) -> DocumentStore:
        data = self._data.finish()
        return DocumentStore(offsets_of(self._documents), offsets_of(self._sizes), data)
