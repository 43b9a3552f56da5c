"""The term-document matrix: for each term, the documents that hold it and how often."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_ir.engine import arrays
from tui_ir.engine.arrays import NOTHING, Array, add_up, count_runs, narrowest, offsets_of
from tui_ir.engine.index.index import Part
from tui_ir.engine.index.lexicon import Lexicon
from tui_ir.engine.index.sorting import union_of
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.strings import Dictionary
from tui_ir.engine.parallel import in_parallel
from tui_ir.i18n import _
from tui_ir.plumbing import progress

# Whole-matrix work goes in blocks of about this many entries, which bounds its memory.
BLOCK = 1 << 19

_Counted = tuple[Array, Array, Array]
"""Of some consecutive terms: each one's df, then their documents and their counts."""


class Postings(NamedTuple):
    documents: Array
    tf: Array


class InvertedIndex:
    def __init__(self, tree: Tree) -> None:
        self.terms = Dictionary(tree["terms"])
        self.offsets: Array = tree["offsets"]
        """Term `t` has the entries `offsets[t]:offsets[t + 1]` of `documents` and `tf`."""
        self.documents: Array = tree["documents"]
        self.tf: Array = tree["tf"]
        self.lengths: Array = tree["lengths"]
        """Each document's number of terms, repeats included."""
        self.nbytes = self.documents.nbytes + self.tf.nbytes + self.lengths.nbytes

    @property
    def df(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def cf(self) -> Array:
        """How often each term occurs in all."""
        return (
            np.add.reduceat(self.tf, self.offsets[:-1], dtype=np.float64)
            if len(self.terms)
            else NOTHING
        )

    def postings(self, term: str) -> Postings:
        number = self.terms.find(term)
        return Postings(NOTHING, NOTHING) if number is None else self.row(number)

    def row(self, number: int) -> Postings:
        start, stop = self.offsets[number : number + 2].tolist()
        return Postings(self.documents[start:stop], self.tf[start:stop])


def count_terms(lexicon: Lexicon, boosts: dict[str, float]) -> Tree:
    """The matrix of one segment. Counts are summed over the fields, times their boosts."""
    segment = lexicon.segment
    fields = [
        (field, boosts[name]) for name, field in segment.text_fields.items() if name in boosts
    ]
    occurrences = np.zeros(len(lexicon.words), np.int64)
    for field, _boost in fields:
        occurrences += field.counts(lexicon.words)

    def count_block(block: tuple[int, int]) -> _Counted:
        offsets = lexicon.offsets[block[0] : block[1] + 1]
        words = lexicon.words[offsets[0] : offsets[-1]]
        term_of_word = np.repeat(np.arange(len(offsets) - 1) << 32, np.diff(offsets))
        pairs_by_boost: dict[float, list[Array]] = {}
        for field, boost in fields:
            positions, sizes = arrays.rows(field.positions, field.offsets, words)
            pairs = np.repeat(term_of_word, sizes) | field.documents.unit_of(positions)
            pairs_by_boost.setdefault(boost, []).append(pairs)
        tallies = []
        for boost, lists in pairs_by_boost.items():
            pairs, counts = count_runs(np.sort(np.concatenate(lists)))
            tallies.append((pairs, counts if boost == 1 else counts * boost))
        return _counted(tallies, block)

    df, documents, tf = _in_blocks(count_block, offsets_of(occurrences)[lexicon.offsets])
    lengths = np.zeros(len(segment))
    for start in range(0, len(tf), BLOCK):
        entries = slice(start, start + BLOCK)
        np.add.at(lengths, documents[entries], tf[entries].astype(np.float64))
    return _pack(lexicon.terms, df, documents, tf, lengths)


def merge_matrices(pieces: Sequence[tuple[Part, InvertedIndex]], lengths: Array) -> Tree:
    """One matrix over the live documents of several."""
    union, numbers = union_of([matrix.terms for _part, matrix in pieces])
    terms = Dictionary(union)
    entries = np.zeros(len(terms), np.int64)
    for (_part, matrix), term_numbers in zip(pieces, numbers, strict=True):
        entries[term_numbers] += matrix.df

    def merge_block(block: tuple[int, int]) -> _Counted:
        tallies = []
        for (part, matrix), term_numbers in zip(pieces, numbers, strict=True):
            first, stop = term_numbers.searchsorted(block)
            offsets = matrix.offsets[first : stop + 1]
            own = slice(offsets[0], offsets[-1])
            rows = np.repeat((term_numbers[first:stop] - block[0]) << 32, np.diff(offsets))
            documents, rows, tf = part.renumber(matrix.documents[own], rows, matrix.tf[own])
            tallies.append((rows | documents, tf))
        return _counted(tallies, block)

    return _pack(terms, *_in_blocks(merge_block, offsets_of(entries)), lengths)


def _counted(tallies: list[tuple[Array, Array]], block: tuple[int, int]) -> _Counted:
    """From counts by `row << 32 | document`, where rows count from the block's first term."""
    pairs, tf = add_up(tallies)
    df = np.diff(pairs.searchsorted(np.arange(block[1] - block[0] + 1) << 32))
    return df, pairs.astype(np.uint32), narrowest(tf)


def _in_blocks(work: Callable[[tuple[int, int]], _Counted], bounds: Array) -> _Counted:
    """Count all the terms. Term `t` has at most `bounds[t + 1] - bounds[t]` entries."""
    blocks = arrays.blocks(bounds, BLOCK)
    # Room that is never written takes no memory, and joining blocks at the end would take double.
    documents, filled = np.empty(bounds[-1], np.uint32), 0
    dfs, tfs = [NOTHING], [narrowest(NOTHING)]
    for df, own, tf in in_parallel(work, blocks):
        progress.report(_("Counting terms"), len(dfs) / len(blocks))
        documents[filled : filled + len(own)] = own
        filled += len(own)
        dfs.append(df)
        tfs.append(tf)
    return np.concatenate(dfs), documents[:filled], np.concatenate(tfs)


def _pack(terms: Dictionary, df: Array, documents: Array, tf: Array, lengths: Array) -> Tree:
    present = df.nonzero()[0]
    return {
        "terms": terms.select(present),
        "offsets": offsets_of(df[present]),
        "documents": documents,
        "tf": tf,
        "lengths": lengths,
    }


class Vectors:
    """The matrix read the other way: for each document, its terms."""

    def __init__(self, matrix: InvertedIndex, tree: Tree) -> None:
        self._matrix = matrix
        self._offsets: Array = tree["offsets"]
        self._entries: Array = tree["entries"]
        self.nbytes = self._entries.nbytes

    @staticmethod
    def pack(matrix: InvertedIndex) -> Tree:
        progress.report(_("Listing each document's terms"), 0.0)
        pairs = matrix.documents.astype(np.int64)
        pairs <<= 32
        pairs |= np.arange(len(pairs), dtype=np.uint32)
        pairs.sort()
        offsets = pairs.searchsorted(np.arange(len(matrix.lengths) + 1) << 32)
        return {"offsets": offsets, "entries": pairs.astype(np.uint32)}

    def __getitem__(self, document: int) -> tuple[Array, Array]:
        """The numbers of a document's terms, and their counts."""
        entries = self._entries[self._offsets[document] : self._offsets[document + 1]]
        terms = self._matrix.offsets.searchsorted(entries.astype(np.int64), "right") - 1
        return terms, self._matrix.tf[entries]
