"""Bytes to text, for every reader."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, cast

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import progress

MAX_DOCUMENT_BYTES = 256 << 20
# Text compresses about 3 to 1 and repetitive logs 50 to 1. Only a bomb goes much further.
MAX_EXPANSION = 250
_ALWAYS_EXPANDED_BYTES = 64 << 20
_SUSPECT_EXPANSION = 25
_BLOCK_BYTES = 4 << 20
_HEAD_BYTES = 64 << 10
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROL = re.compile(r"[\0-\x07\x0e-\x1a\x1c-\x1f]")


class NoText(SourceError):
    """The file is not broken, but has nothing to read: a photo, a scan, a locked file."""


def suffix(path: Path) -> str:
    """The ending that tells the format: `.csv` for `Films.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def decode(data: bytes, first: Sequence[str] = ()) -> str:
    """`first` are encodings that the data is said to have."""
    text = _decoded(data, [*first, "utf-8", "cp1252"])
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytes, encodings: list[str]) -> str:
    if encodings[0] == "utf-8":
        # Importing Beautiful Soup takes longer than indexing a thousand documents.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from bs4 import UnicodeDammit

    return (data and UnicodeDammit(data, user_encodings=encodings).unicode_markup) or ""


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
        size, total = path.stat().st_size, 0
        held: list[bytes] = []
        while block := content.read(_BLOCK_BYTES):
            rest = content.readline(MAX_DOCUMENT_BYTES)
            total += len(block) + len(rest)
            if len(rest) == MAX_DOCUMENT_BYTES:
                raise too_large(path)
            check_expansion(path, file.tell(), total)
            if size > _BLOCK_BYTES:
                progress.report(_("Indexing {name}", name=path.name), file.tell() / size)
            held.append(block + rest)
            # What may prove a bomb waits, so that its refusal does not wait for its indexing.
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
    """HTML and XML name their encoding, but editors save them as UTF-8 and leave the name."""
    from bs4.dammit import EncodingDetector

    data = read_bytes(path, limit)
    declared = EncodingDetector.find_declared_encoding(data[:2048], is_html=True) or "utf-8"
    return decode(data, first=["utf-8", meant_by(declared)])


def meant_by(label: str) -> str:
    """The encoding that browsers take a label for. One read a byte at a time is not UTF-16."""
    return {"iso-8859-1": "cp1252", "latin1": "cp1252", "utf-16": "utf-8"}.get(label, label)


def is_binary(head: str) -> bool:
    return len(_CONTROL.findall(head, 0, 2000)) > len(head[:2000]) / 20


def head(path: Path) -> str:
    """The start of the text, enough to tell its format."""
    with _opened(path) as (_file, content):
        data = content.read(_HEAD_BYTES)
    if len(data) == _HEAD_BYTES and not data.startswith(_WIDE_MARKS):
        # Half a character at the end would make UTF-8 look like another encoding.
        data = data.rstrip(bytes(range(128, 256))) or data
    # The file may be binary, and Latin-1 keeps any byte as it is.
    return decode(data, first=["utf-8", "cp1252", "latin-1"])


def decodable_blocks(path: Path) -> Iterator[bytes]:
    """Blocks of whole lines, each of which tells its own encoding."""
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
