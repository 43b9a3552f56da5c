"""The costly half of building, which workers share: compressing documents and inverting prose."""

from array import array
from collections import defaultdict
from dataclasses import replace
from secrets import token_hex
from typing import NamedTuple

import numpy as np

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.index.document_store import Blocks
from tui_ir.engine.index.inversion import PositionsBatch, Stretch


class RawBatch(NamedTuple):
    """Some consecutive documents as they are to be stored, and their fields of prose."""

    blocks: Blocks
    prose: dict[str, list[Stretch]]


class IndexedBatch(NamedTuple):
    """What an indexer makes of a raw batch. Words have the numbers that this `indexer` gave."""

    compressed: Blocks
    indexer: str
    new_words: list[str]
    fields: dict[str, list[PositionsBatch]]


class Indexer:
    """Compresses and inverts batches. The copy that a worker gets numbers words afresh."""

    def __init__(self) -> None:
        self._name, self.numbering = token_hex(8), Numbering()
        self._numbers_from: dict[str, array[int]] = defaultdict(lambda: array("I"))
        """For each copy, our number for each of its own."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Indexer, ()

    def __call__(self, batch: RawBatch) -> IndexedBatch:
        numbering, known = self.numbering, len(self.numbering)
        fields = {
            name: [stretch.inverted(numbering) for stretch in stretches]
            for name, stretches in batch.prose.items()
        }
        return IndexedBatch(batch.blocks.compressed(), self._name, numbering.since(known), fields)

    def in_own_numbers(self, indexed: IndexedBatch) -> dict[str, list[PositionsBatch]]:
        """The fields that this indexer or a copy inverted. A copy's must come in their order."""
        if indexed.indexer == self._name:
            return indexed.fields
        known = self._numbers_from[indexed.indexer]
        known.frombytes(self.numbering.number(indexed.new_words).astype(np.uint32).tobytes())
        numbers = np.frombuffer(known, np.uint32)
        return {
            name: [replace(batch, words=numbers.take(batch.words)) for batch in batches]
            for name, batches in indexed.fields.items()
        }
