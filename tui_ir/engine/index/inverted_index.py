"""The inverted index: for each term, the documents that hold it and how often.

`derivation.py` makes it. The fast path in `scoring/impacts.py` slices the same arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_ir.engine.arrays import NOTHING, Array, add_up, blocks
from tui_ir.engine.index.index import SegmentReader
from tui_ir.engine.index.term_dictionary import TermDictionary

BLOCK = 1 << 19
"""Work on a whole index goes in blocks of about this many postings, which bounds its memory."""


class Postings(NamedTuple):
    """A posting list: the documents that hold a term, in order, and its count in each."""

    docs: Array
    tf: Array


@dataclass(frozen=True, eq=False)
class InvertedIndex:
    """A term dictionary, and all the terms' posting lists end to end."""

    terms: TermDictionary
    offsets: Array
    """Term `t` has the entries `offsets[t]:offsets[t + 1]` of `docs` and `tf`."""
    docs: Array
    tf: Array
    lengths: Array
    """Each document's number of terms, repeats included."""

    def postings(self, term: str) -> Postings:
        number = self.terms.find(term)
        return Postings(NOTHING, NOTHING) if number is None else self.postings_at(number)

    def postings_at(self, number: int) -> Postings:
        start, stop = self.offsets[number : number + 2].tolist()
        return Postings(self.docs[start:stop], self.tf[start:stop])

    @property
    def df(self) -> Array:
        """How many documents hold each term."""
        return np.diff(self.offsets)

    @cached_property
    def cf(self) -> Array:
        """How often each term occurs in all."""
        cf = np.empty(len(self.terms))
        for first, stop in blocks(self.offsets, BLOCK):
            tf = self.tf[self.offsets[first] : self.offsets[stop]]
            starts = self.offsets[first:stop] - self.offsets[first]
            cf[first:stop] = np.add.reduceat(tf, starts, dtype=np.float64)
        return cf

    @property
    def nbytes(self) -> int:
        return self.docs.nbytes + self.tf.nbytes + self.lengths.nbytes


class SegmentIndex(NamedTuple):
    """One segment's inverted index under one analyzer."""

    inverted: InvertedIndex
    reader: SegmentReader
    analyzer_number: int
    """The analyzer's place in its scope."""


def read_postings(terms: Sequence[Sequence[str]], indexes: Sequence[SegmentIndex]) -> Postings:
    """One word's posting list over all the segments.

    A word usually has one term. `terms` has a list for each analyzer, since fields may be analysed
    differently, and a word's spellings with and without accents may stem apart.
    """
    lists = []
    for inverted, reader, analyzer_number in indexes:
        for term in terms[analyzer_number]:
            docs, tf = reader.renumber(*inverted.postings(term))
            lists.append((docs, tf))
    return Postings(*add_up(lists))
