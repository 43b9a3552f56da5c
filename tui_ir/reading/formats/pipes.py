"""Lets readers, which look at a file's start before they read it, take a pipe such as `<(…)`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tui_ir.errors import SourceError
from tui_ir.reading.formats import files


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The file itself or, for a pipe, a copy of what comes through it. Errors name the pipe."""
    with files.reading(path):
        is_pipe = path.is_fifo()
    if not is_pipe:
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with files.reading(path), path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        try:
            yield copy
        except SourceError as error:
            raise SourceError(str(error).replace(str(copy), str(path))) from None
