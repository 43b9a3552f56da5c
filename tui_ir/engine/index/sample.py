"""A little of some documents' text, from all through them, to tell their language by."""

from collections.abc import Sequence
from typing import TypeVar

from tui_ir.engine.index.document_store import Fields

Item = TypeVar("Item")

SAMPLE_SIZE = 100
_CHARACTERS = 20_000


def spread(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: len(items) // SAMPLE_SIZE + 1]


def sample_of_documents(documents: Sequence[Fields]) -> list[str]:
    return sample_of_texts(
        [
            # A table's cell of a word or two is a name, such as LAS VEGAS, whatever its case.
            value.title() if len(fields) > 1 and len(value[:100].split()) < 3 else value
            for fields in spread(documents)
            for value in (_excerpt(text) for text in fields.values() if isinstance(text, str))
        ]
    )


def sample_of_texts(texts: list[str]) -> list[str]:
    # In their own order, a fixed step could land on the same column of every row.
    chosen = spread(sorted(texts, key=len))
    return [_excerpt(text, _CHARACTERS // len(chosen)) for text in chosen]


def _excerpt(text: str, length: int = _CHARACTERS) -> str:
    """The middle of a text, since its ends may be another language's menus or licence."""
    start = max(len(text) - length, 0) // 2
    return text[start : start + length]
