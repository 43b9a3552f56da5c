"""The costly half of building, which workers share: inverting prose."""

from array import array
from collections import defaultdict
from dataclasses import replace
from secrets import token_hex
from typing import NamedTuple

import numpy as np

from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.index.inversion import InvertedBatch, Stretch

Stretches = dict[str, list[Stretch]]
"""The fields of prose of some consecutive documents."""


class InvertedStretches(NamedTuple):
    """What an indexer makes of them. Words have the numbers that this `indexer` gave them."""

    indexer: str
    new_words: list[str]
    fields: dict[str, list[InvertedBatch]]


class Indexer:
    """Inverts prose. The copy that a worker gets numbers words afresh."""

    def __init__(self) -> None:
        self._name, self.numbering = token_hex(8), Numbering()
        self._numbers_from: dict[str, array[int]] = defaultdict(lambda: array("I"))
        """For each copy, our number for each of its own."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Indexer, ()

    def __call__(self, prose: Stretches) -> InvertedStretches:
        numbering, known = self.numbering, len(self.numbering)
        fields = {name: [own.inverted(numbering) for own in prose[name]] for name in prose}
        return InvertedStretches(self._name, numbering.since(known), fields)

    def in_own_numbers(self, inverted: InvertedStretches) -> dict[str, list[InvertedBatch]]:
        """The fields that this indexer or a copy inverted. A copy's must come in their order."""
        if inverted.indexer == self._name:
            return inverted.fields
        known = self._numbers_from[inverted.indexer]
        known.frombytes(self.numbering.number(inverted.new_words).astype(np.uint32).tobytes())
        numbers = np.frombuffer(known, np.uint32)
        return {
            name: [replace(batch, words=numbers.take(batch.words)) for batch in batches]
            for name, batches in inverted.fields.items()
        }
