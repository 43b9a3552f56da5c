"""Bytes to text, for every reader."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from tui_ir import progress
from tui_ir.errors import SourceError
from tui_ir.i18n import _

MAX_DOCUMENT_BYTES = 256 << 20
# Text compresses about 3 to 1 and repetitive logs 50 to 1. Only a bomb goes much further.
MAX_EXPANSION = 250
_ALWAYS_EXPANDED_BYTES = 64 << 20
_BLOCK_BYTES = 4 << 20
_HEAD_BYTES = 64 << 10
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def suffix(path: Path) -> str:
    """The ending that tells the format: `.csv` for `Films.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if text and "\r" in text else text or ""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise SourceError.at(path, None, getattr(error, "strerror", None) or str(error)) from None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as it is on disk, and its content: the same, unless it is compressed."""
    with reading(path), path.open("rb") as file:
        compressed = file.peek(2).startswith(b"\x1f\x8b")
        yield file, cast(IO[bytes], gzip.GzipFile(fileobj=file)) if compressed else file


def _blocks(path: Path) -> Iterator[bytes]:
    """The content, in blocks of whole lines."""
    with _opened(path) as (file, content):
        size, total = path.stat().st_size, 0
        while block := content.read(_BLOCK_BYTES):
            rest = content.readline(MAX_DOCUMENT_BYTES)
            total += len(block) + len(rest)
            if len(rest) == MAX_DOCUMENT_BYTES:
                raise too_large(path)
            if size and total > max(_ALWAYS_EXPANDED_BYTES, MAX_EXPANSION * file.tell()):
                cause = _("it expands over {n} times; decompress it first", n=MAX_EXPANSION)
                raise SourceError.at(path, None, cause)
            if size > _BLOCK_BYTES:
                progress.report(_("Indexing {name}", name=path.name), file.tell() / size)
            yield block + rest


def too_large(path: Path) -> SourceError:
    cause = _("one document may have at most {n} MB", n=MAX_DOCUMENT_BYTES >> 20)
    return SourceError.at(path, None, cause)


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    data = bytearray()
    for block in _blocks(path):
        data += block
        if limit and len(data) > limit:
            raise too_large(path)
    return bytes(data)


def read_text(path: Path, limit: int | None = None) -> str:
    return decode(read_bytes(path, limit))


def head(path: Path) -> str:
    """The start of the text, enough to tell its format."""
    with _opened(path) as (_file, content):
        data = content.read(_HEAD_BYTES)
    if len(data) == _HEAD_BYTES and not data.startswith(_WIDE_MARKS):
        # Half a character at the end would make UTF-8 look like another encoding.
        data = data.rstrip(bytes(range(128, 256))) or data
    return decode(data)


def text_blocks(path: Path) -> Iterator[str]:
    """The text, in blocks of whole lines. A large file is never held whole."""
    blocks = _blocks(path)
    for block in blocks:
        if block.startswith(_WIDE_MARKS):
            # Only the first block says that characters are two bytes wide.
            block += b"".join(blocks)
        yield decode(block)


def lines(path: Path) -> Iterator[str]:
    """Each line, without its end."""
    for block in text_blocks(path):
        yield from block.removesuffix("\n").split("\n")
