"""The documents themselves: JSON, a line each, compressed in blocks."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import orjson
import xxhash
import zstandard

from tui_ir.engine.arrays import blocks, offsets_of
from tui_ir.engine.index.storage import Tree
from tui_ir.errors import SourceError
from tui_ir.i18n import _

Fields = dict[str, Any]

# Showing one document costs decompressing one block.
_BLOCK_BYTES = 32 << 10
# Sorted, so that moving a table's columns does not change its fingerprints.
_ENCODING = orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE

fingerprint = xxhash.xxh3_64_intdigest
"""Of an encoded document: it tells the same content again wherever it has moved."""


class PageLinks(list[str]):
    """A page's `links`: stored, but no part of its fingerprint, since other files shape them."""


def encode(fields: Fields) -> bytes:
    try:
        # However short, orjson's result holds on to 4 KB. Cutting off a newline makes a copy.
        return orjson.dumps(fields, str, _ENCODING)[:-1]
    except TypeError as error:
        start = ascii(fields)[:60]
        raise SourceError(_("cannot store {start}…: {why}", start=start, why=error)) from None


class Compressed(NamedTuple):
    """Blocks, end to end."""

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


class Shelf:
    """Collects blocks in one growing buffer, so that they are never in memory twice."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._documents: list[int] = []
        self._sizes: list[int] = []

    def add(self, compressed: Compressed) -> None:
        self._data += compressed.data
        self._documents += compressed.documents
        self._sizes += compressed.sizes

    def pack(self) -> Tree:
        return {
            "first": offsets_of(self._documents),
            "offsets": offsets_of(self._sizes),
            "bytes": np.frombuffer(self._data, np.uint8),
        }


def _decompress(tree: Tree, block: int) -> list[bytes]:
    start, stop = tree["offsets"][block : block + 2]
    return zstandard.decompress(tree["bytes"][start:stop].data).split(b"\n")


class StoredDocuments:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # No reference back to itself: a mapped file is let go of with its last user.
        self._block = lru_cache(maxsize=32)(partial(_decompress, tree))

    def line(self, number: int) -> bytes:
        first = self._tree["first"]
        block = int(first.searchsorted(number, "right")) - 1
        return self._block(block)[number - first[block]]

    def __getitem__(self, number: int) -> Fields:
        return orjson.loads(self.line(number))
