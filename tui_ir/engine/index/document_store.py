"""The documents themselves: JSON, a line each, compressed in blocks.

If a block's documents come from files, one more line lists their origins.
"""

import json
from collections.abc import Callable, Sequence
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
PlainOrigin = Sequence[Any] | None
"""The first few values of an `Origin`, such as a record's file and line."""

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


class Blocks(NamedTuple):
    """Some consecutive blocks, and how many documents each has."""

    contents: list[bytes]
    counts: list[int]

    @staticmethod
    def of(lines: list[bytes], origins: Sequence[PlainOrigin] = ()) -> "Blocks":
        cuts = blocks(offsets_of(list(map(len, lines))), _BLOCK_BYTES)
        contents = []
        for start, stop in cuts:
            block = lines[start:stop]
            if any(origins[start:stop]):
                block.append(orjson.dumps(origins[start:stop], tuple))
            contents.append(b"\n".join(block))
        return Blocks(contents, [stop - start for start, stop in cuts])

    def compressed(self) -> "Blocks":
        compressor = zstandard.ZstdCompressor(level=1)
        return Blocks(list(map(compressor.compress, self.contents)), self.counts)


class _OpenBlock:
    """A block that has been decompressed."""

    def __init__(self, first_docs: Array, offsets: Array, data: Array, number: int) -> None:
        self.first, stop = first_docs[number : number + 2].tolist()
        content = zstandard.decompress(data[offsets[number] : offsets[number + 1]].data)
        self.lines, self._count = content.split(b"\n"), stop - self.first

    @cached_property
    def origins(self) -> list[PlainOrigin]:
        has_origins = len(self.lines) > self._count
        return orjson.loads(self.lines[-1]) if has_origins else [None] * self._count


@dataclass(frozen=True, eq=False)
class DocumentStore:
    """The stored fields of a segment's documents."""

    first_docs: Array = field(metadata={STORED_AS: "first"})
    """The first document of each block."""
    offsets: Array
    data: Array = field(metadata={STORED_AS: "bytes"})
    """Block `b` is `data[offsets[b]:offsets[b + 1]]`."""

    @cached_property
    def _open_block(self) -> Callable[[int], _OpenBlock]:
        # Without a reference back to the store, a mapped file closes with its last user.
        return lru_cache(maxsize=32)(partial(_OpenBlock, self.first_docs, self.offsets, self.data))

    def _block_of(self, doc: int) -> _OpenBlock:
        return self._open_block(int(self.first_docs.searchsorted(doc, "right")) - 1)

    def line(self, doc: int) -> bytes:
        block = self._block_of(doc)
        return block.lines[doc - block.first]

    def __getitem__(self, doc: int) -> Fields:
        line = self.line(doc)
        return orjson.loads(line) if len(line) < _LONG_LINE else json.loads(line)

    def plain_origin(self, doc: int) -> PlainOrigin:
        block = self._block_of(doc)
        return block.origins[doc - block.first]

    def origin(self, doc: int) -> Origin:
        origin = Origin(*self.plain_origin(doc) or ())
        if not origin.regions:
            return origin
        return origin._replace(regions=list(map(Region._make, origin.regions)))


class DocumentStoreWriter:
    """Collects compressed blocks, end to end."""

    def __init__(self) -> None:
        self._data = Spool(np.uint8)
        self._counts: list[int] = []
        self._sizes: list[int] = []

    def add(self, compressed: Blocks) -> None:
        self._data.append(np.frombuffer(b"".join(compressed.contents), np.uint8))
        self._counts += compressed.counts
        self._sizes += map(len, compressed.contents)

    def finish(self) -> DocumentStore:
        return DocumentStore(offsets_of(self._counts), offsets_of(self._sizes), self._data.finish())
