"""Bytes to text, for every reader."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import webencodings

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import progress

MAX_DOCUMENT_BYTES = 256 << 20
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
MAX_DEPTH = 200
"""How deep JSON, XML and SGML may nest."""
# Text compresses about 3 to 1 and repetitive logs 50 to 1. Only a zip bomb goes much further.
MAX_EXPANSION = 250
_ALWAYS_EXPANDED_BYTES = 64 << 20
_SUSPECT_EXPANSION = 25
# What is parsed from a block this small is still in the processor's cache when it is used.
_BLOCK_BYTES = 256 << 10
_REPORTED_BYTES = 4 << 20
_HEAD_BYTES = 64 << 10
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY_SAMPLE = 2000
_DECLARED_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w.:-]+)""", re.I
)
# Browsers read GBK with the decoder of its superset, and a label they could read is not UTF-16.
_DECODERS = {"gbk": "gb18030", "utf-16le": "utf-8", "utf-16be": "utf-8", "replacement": "utf-8"}
_WINDOWS_1252 = bytes(range(256)).decode("cp1252", "replace")
_STRAY_BYTES = "tui_ir.stray_bytes"
_CONTROL = re.compile(r"[\0-\x07\x0e-\x1a\x1c-\x1f]")


class NoText(SourceError):
    """The file is not broken, but has nothing to read: a photo, a scan, a locked file."""


def suffix(path: Path) -> str:
    """The ending that tells the format: `.csv` for `Films.CSV.gz`."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return _WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


def decode(data: bytes, charset: str = "") -> str:
    """Text is UTF-8, unless a byte-order mark or `charset` says otherwise.

    A byte that does not fit is Windows-1252, so a file in that encoding is read by the same rule.
    """
    name = (webencodings.lookup(charset) or webencodings.UTF8).name
    text, _encoding = webencodings.decode(data, _DECODERS.get(name, name), _STRAY_BYTES)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_markup(data: bytes) -> str:
    """HTML and XML declare their charset, but an editor that saves them as UTF-8 leaves it."""
    declared = _DECLARED_CHARSET.search(data, 0, _HEAD_BYTES)
    if not declared or declared[1].lower() == b"utf-8":
        return decode(data)
    is_utf8 = not data.isascii() and data.decode("utf-8", "ignore").encode() == data
    return decode(data, "" if is_utf8 else declared[1].decode())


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


def blocks(path: Path) -> Iterator[bytes]:
    """The content, in blocks of whole lines."""
    with _opened(path) as (file, content):
        size, total, reported = path.stat().st_size, 0, 0
        held: list[bytes] = []
        while block := content.read(_BLOCK_BYTES):
            rest = content.readline(MAX_DOCUMENT_BYTES)
            total += len(block) + len(rest)
            if len(rest) == MAX_DOCUMENT_BYTES:
                raise too_large(path)
            check_expansion(path, file.tell(), total)
            if size > _REPORTED_BYTES and total > reported:
                reported += _REPORTED_BYTES
                progress.report(_("Indexing {name}", name=path.name), file.tell() / size)
            held.append(block + rest)
            # Blocks that expand suspiciously are held back, so a bomb is refused before indexing.
            if not _SUSPECT_EXPANSION * file.tell() < total <= _ALWAYS_EXPANDED_BYTES:
                yield from held
                held.clear()
        yield from held


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_EXPANDED_BYTES, MAX_EXPANSION * packed):
        cause = _("it expands over {n} times; decompress it first", n=MAX_EXPANSION)
        raise SourceError.at(path, None, cause)


def too_large(path: Path, line: int | None = None) -> SourceError:
    cause = _("one document may have at most {n} MB", n=MAX_DOCUMENT_BYTES >> 20)
    return SourceError.at(path, line, cause)


def too_deep(place: object, line: int | None) -> SourceError:
    return SourceError.at(place, line, _("it is nested over {n} levels deep", n=MAX_DEPTH))


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    with reading(path):
        if limit and path.stat().st_size > limit:
            raise too_large(path)
    data = bytearray()
    for block in blocks(path):
        data += block
        if limit and len(data) > limit:
            raise too_large(path)
    return bytes(data)


def read_text(path: Path, limit: int | None = None) -> str:
    return decode(read_bytes(path, limit))


def read_markup(path: Path, limit: int | None = None) -> str:
    return decode_markup(read_bytes(path, limit))


def is_binary(head: str) -> bool:
    sample = head[:_BINARY_SAMPLE]
    return len(_CONTROL.findall(sample)) > len(sample) / 20


def head(path: Path) -> str:
    """The start of the text, enough to tell its format."""
    with _opened(path) as (_file, content):
        data = content.read(_HEAD_BYTES)
    # A photo is all stray bytes, which are slow to decode, so a sample of it must do.
    sample = decode(data[:_BINARY_SAMPLE])
    return sample if is_binary(sample) else decode(data)


def decodable_blocks(path: Path) -> Iterator[bytes]:
    """Blocks of whole lines, each of which can be decoded alone."""
    rest = blocks(path)
    for block in rest:
        if block.startswith(_WIDE_MARKS):
            # Only the first block says that characters are two bytes wide.
            block += b"".join(rest)
        yield block


def text_blocks(path: Path) -> Iterator[str]:
    """The text, in blocks of whole lines. A large file is never held whole."""
    return map(decode, decodable_blocks(path))


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def lines(path: Path) -> Iterator[str]:
    """Each line, without its end."""
    return chain.from_iterable(map(lines_of, text_blocks(path)))


def version(path: Path) -> tuple[int, int, int]:
    """What changes when a file is edited, or when its path comes to mean another."""
    with reading(path):
        status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size
