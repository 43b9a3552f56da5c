"""Zip archives, which is what workbooks, Word files, slides and books are."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.reading.formats import files

MAX_UNPACKED_BYTES = 2 << 30


def read(path: Path) -> io.BytesIO:
    """A file's bytes. If they are an archive, it is whole and safe for a library to unpack."""
    import zipfile

    data = files.read_bytes(path)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            files.check_expansion(path, len(data), unpacked)
            if unpacked > MAX_UNPACKED_BYTES:
                cause = _("a file may unpack to at most {n} GB", n=MAX_UNPACKED_BYTES >> 30)
                raise SourceError.at(path, None, cause)
            # The sizes above are only claims, which the checksums confirm.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
    return io.BytesIO(data)


@contextmanager
def unpacking(path: Path, message: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn a damaged archive, or one of a library's `faults`, into `message` with its `{why}`."""
    from zipfile import BadZipFile

    # What `zipfile` raises for a damaged, missing, locked or unusually compressed member.
    of_zip = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)
    faults += of_zip
    try:
        yield
    except faults as error:
        raise SourceError.at(path, None, _(message, why=error)) from None
