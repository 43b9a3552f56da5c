"""Writes a file so that a failure loses nothing."""

import os
import shutil
from pathlib import Path

from tui_ir.errors import SourceError


def save(path: Path, content: str | bytes, replace: bool = True) -> None:
    """Write a file whole or not at all. Without `replace`, an existing file is refused."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.partial")
    is_new = False
    try:
        # Opening the target claims a new name, and finds out whether an old file may be written.
        is_old = replace and target.exists()
        target.open("ab" if is_old else "xb").close()
        is_new = not is_old
        if isinstance(content, bytes):
            draft.write_bytes(content)
        else:
            # Without a byte order mark, Excel reads CSV in the system's own encoding.
            draft.write_text(content, "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8")
        shutil.copymode(target, draft)
        draft.replace(target)
    except BaseException as failure:
        for leftover in [draft, target] if is_new else [draft]:
            if os.path.lexists(leftover):
                leftover.unlink()
        if isinstance(failure, OSError):
            raise SourceError.at(path, None, failure.strerror or str(failure)) from None
        raise
