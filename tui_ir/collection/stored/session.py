"""Locks a stored index for one writer, and commits or undoes its work."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from tui_ir.collection import commit as stored
from tui_ir.collection.stored.draft import Draft
from tui_ir.collection.stored.writer import Writer
from tui_ir.engine.analysis import Analyzer, language_code
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.choices import Choices, stated_fields
from tui_ir.reading.formats.files import reading
from tui_ir.reading.formats.stop_list import read_stop_list


@contextmanager
def write(
    folder: PathLike,
    *,
    language: str | None = None,
    stemmer: str | None = None,
    accents: str | None = None,
    stopwords: PathLike | Iterable[str] | None = None,
    schema: PathLike | Mapping[str, Any] | None = None,
    id_field: str | None = None,
    title_field: str | None = None,
    text_field: str | None = None,
    paragraphs: bool = False,
) -> Iterator[Writer]:
    """Create or change the index in `folder`. The keywords are those of `open`, and are kept."""
    path = Path(folder).expanduser()
    analysis = _analysis(language, stemmer, accents, stopwords)
    chosen = Choices(stated_fields(schema), id_field, title_field, text_field, paragraphs)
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


def _analysis(
    language: str | None,
    stemmer: str | None,
    accents: str | None,
    stopwords: PathLike | Iterable[str] | None,
) -> dict[str, str]:
    stated = {
        "language": language and language_code(language),
        "stemmer": stemmer,
        "accents": accents,
    }
    Analyzer(stated["language"] or "en", stemmer or "none", "", accents or "fold")
    if stopwords is None or stopwords in ("default", "none"):
        stated["stopwords"] = None if stopwords is None else str(stopwords)
    else:
        # The words themselves are kept, since the index must outlive their file.
        text = (
            read_stop_list(Path(stopwords))
            if isinstance(stopwords, str | os.PathLike)
            else " ".join(stopwords)
        )
        stated |= {"stopwords": "given", "stop_list": text}
    return {name: value for name, value in stated.items() if value is not None}
