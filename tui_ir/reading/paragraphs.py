"""Long documents, cut into their paragraphs."""

import re
from collections.abc import Iterable, Iterator

from tui_ir.engine.index import Document, Origin, field_key
from tui_ir.reading.formats.record import TEXT_NAMES, conventional

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def paragraphs(documents: Iterable[Document], text_field: str | None) -> Iterator[Document]:
    """`id#1`, `id#2` … each with one paragraph of the text and all the other fields."""
    for document_id, fields, origin in documents:
        texts = [name for name, value in fields.items() if isinstance(value, str)]
        if text_field:
            name = next((name for name in texts if field_key(name) == field_key(text_field)), None)
        else:
            name = conventional(texts, TEXT_NAMES) or max(
                texts, key=lambda n: len(fields[n]), default=None
            )
        pieces = list(filter(None, map(str.strip, _BLANK_LINE.split(fields[name])))) if name else []
        if not (name and pieces):
            yield f"{document_id}#1", fields, origin
            continue
        origins = None
        if isinstance(origin, Origin) and name == "text":
            origins = origin.cut(fields[name], pieces)
        for number, piece in enumerate(pieces, 1):
            own = next(origins) if origins else origin
            yield f"{document_id}#{number}", fields | {name: piece}, own
            if number == 1 and isinstance(fields.get("links"), list):
                # A page's links, repeated in each paragraph, would outweigh its text.
                fields = {key: value for key, value in fields.items() if key != "links"}
