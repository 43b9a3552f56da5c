"""The forward index: for each document, the terms that it holds and how often."""

from dataclasses import dataclass

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.engine.index.inverted_index import InvertedIndex
from tui_ir.i18n import _
from tui_ir.plumbing import progress


@dataclass(frozen=True, eq=False)
class ForwardIndex:
    """An inverted index read the other way: where each document's postings are."""

    offsets: Array
    entries: Array
    """Document `d` has the inverted index's entries `entries[offsets[d]:offsets[d + 1]]`."""

    @staticmethod
    def of(inverted: InvertedIndex) -> "ForwardIndex":
        progress.report(_("Listing each document's terms"), 0.0)
        pairs = inverted.docs.astype(np.int64)
        pairs <<= 32
        pairs |= np.arange(len(pairs), dtype=np.uint32)
        pairs.sort()
        offsets = pairs.searchsorted(np.arange(len(inverted.lengths) + 1) << 32)
        return ForwardIndex(offsets, pairs.astype(np.uint32))


@dataclass(frozen=True)
class DocumentVectors:
    """For each document, the numbers of its terms and their counts."""

    inverted: InvertedIndex
    forward: ForwardIndex

    def __getitem__(self, doc: int) -> tuple[Array, Array]:
        entries = self.forward.entries[self.forward.offsets[doc] : self.forward.offsets[doc + 1]]
        terms = self.inverted.offsets.searchsorted(entries.astype(np.int64), "right") - 1
        return terms, self.inverted.tf[entries]
