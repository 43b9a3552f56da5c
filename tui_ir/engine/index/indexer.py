"""The costly half of building, which workers do: inverting prose and compressing documents."""

from secrets import token_hex
from typing import NamedTuple

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.index.document_store import Compressed, compress
from tui_ir.engine.index.inversion import InvertedBatch, invert_text
from tui_ir.engine.index.schema import Field


class BatchTexts(NamedTuple):
    """What a worker gets of a batch: each field of prose, and the lines to store."""

    prose: dict[str, list[str] | list[list[str]]]
    lines: list[bytes]


class IndexedTexts(NamedTuple):
    """What a worker makes of them. Words have the numbers that this `indexer` gave them."""

    indexer: str
    new_words: list[str]
    inverted: dict[str, list[InvertedBatch]]
    compressed: Compressed


class Indexer:
    """Inverts and compresses batches. Each process has its own, which numbers words afresh."""

    def __init__(self) -> None:
        self._name, self._numbering = token_hex(8), Numbering()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Indexer, ()

    def __call__(self, texts: BatchTexts) -> IndexedTexts:
        numbering, known = self._numbering, len(self._numbering)
        inverted = {n: invert_text(Field(n), own, numbering) for n, own in texts.prose.items()}
        return IndexedTexts(self._name, numbering.since(known), inverted, compress(texts.lines))
