"""Locks a stored index for one writer, and commits or undoes its work."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Unpack

import filelock

from tui_ir.collection import commit as stored
from tui_ir.collection.options import SourceOptions, analysis_in, choices_in, refuse_unknown
from tui_ir.collection.stored.draft import Draft
from tui_ir.collection.stored.writer import Writer
from tui_ir.engine.analysis import Analyzer
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.formats.files import reading
from tui_ir.reading.formats.stop_list import read_stop_list


@contextmanager
def write(folder: PathLike, **options: Unpack[SourceOptions]) -> Iterator[Writer]:
    """Create or change the index in `folder`. The keywords are those of `open`, and are kept."""
    refuse_unknown(options, SourceOptions)
    path, analysis, chosen = Path(folder).expanduser(), _analysis(options), choices_in(options)
    stored.check_writable(path)
    is_new = not path.exists()
    with ExitStack() as stack:
        with reading(path):
            path.mkdir(parents=True, exist_ok=True)
            try:
                # The system holds the lock, so it goes when the process does, however that ends.
                stack.enter_context(filelock.FileLock(path / stored.LOCK_NAME, blocking=False))
            except filelock.Timeout:
                raise SourceError.at(path, None, _("another writer has this index open")) from None
        is_first, draft = not stored.has_history(path), None
        try:
            draft = Draft(path)
            draft.state.analysis |= analysis
            writer = Writer(draft, chosen)
            yield writer
            writer.flush()
            draft.commit()
            is_first = False
        finally:
            if draft:
                draft.close()
                with suppress(OSError, SourceError):
                    stored.sweep(path)
            if is_first:
                stored.remove_empty(path, with_folder=is_new)


def _analysis(options: SourceOptions) -> dict[str, str]:
    stated = analysis_in(options)
    # Making an analyzer refuses an unknown stemmer before the index can keep its name.
    Analyzer("en", stated.get("stemmer", "none"), "", stated.get("accents", "fold"))
    if "stop_list" not in stated and stated.get("stopwords") not in (None, "default", "none"):
        # The words themselves are kept, since the index must outlive their file.
        stated |= {"stopwords": "given", "stop_list": read_stop_list(Path(stated["stopwords"]))}
    return stated
