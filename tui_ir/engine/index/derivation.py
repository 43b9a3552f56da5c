"""Derives an inverted index: from a segment's positions, or from several others."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from tui_ir.engine import arrays
from tui_ir.engine.arrays import NOTHING, Array, add_up, count_runs, narrowest, offsets_of
from tui_ir.engine.index.index import SegmentReader
from tui_ir.engine.index.inverted_index import BLOCK, InvertedIndex
from tui_ir.engine.index.lexicon import Lexicon
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.spool import Spool, page_out
from tui_ir.engine.index.term_dictionary import TermDictionary, union_of
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.parallel import in_parallel

_Counted = tuple[Array, Array, Array]
"""Of some consecutive terms: each one's df, then their documents and their counts."""


def derive_inverted_index(
    segment: Segment, lexicon: Lexicon, boosts: dict[str, float]
) -> InvertedIndex:
    """The inverted index of one segment. Counts are summed over the fields, times their boosts."""
    by_term = lexicon.words
    terms_of_words = np.repeat(np.arange(len(lexicon.terms)), np.diff(by_term.offsets))
    # The pairs of a term and a word, the other way round.
    by_word = by_term.numbers.argsort(kind="stable")
    word_offsets = offsets_of(np.bincount(by_term.numbers, minlength=len(segment.words)))

    fields: list[tuple[PositionalIndex, float, Array, Array]] = []
    occurrences = np.zeros(len(lexicon.terms), np.int64)
    for name, field in segment.text_fields.items():
        if name in boosts:
            pairs: Array | slice = slice(None)
            if field.words is not None:
                pairs = np.sort(arrays.rows(by_word, word_offsets, field.words)[0])
            terms, words = terms_of_words[pairs], by_term.numbers[pairs]
            np.add.at(occurrences, terms, field.counts(words).astype(np.int64))
            fields.append((field, boosts[name], terms, field.rows_of(words)))

    def count_block(block: tuple[int, int]) -> _Counted:
        tallies: list[tuple[Array, Array]] = []
        unsorted: dict[float, list[Array]] = {}

        def tally() -> None:
            for boost, lists in unsorted.items():
                pairs, counts = count_runs(np.sort(np.concatenate(lists)))
                tallies.append((pairs, counts if boost == 1 else counts * boost))
            unsorted.clear()

        for field, boost, terms, rows in fields:
            own = slice(*terms.searchsorted(block))
            for places, sizes, positions in field.in_blocks(rows[own], BLOCK):
                docs = field.docs_of(field.documents.unit_of(positions))
                pairs = np.repeat((terms[own][places] - block[0]) << 32, sizes) | docs
                unsorted.setdefault(boost, []).append(pairs)
                # One term alone may fill many blocks.
                if len(pairs) >= BLOCK and len(unsorted[boost]) > 2:
                    tally()
            page_out(field.positions)
        tally()
        return _counted(tallies, block)

    lengths = np.zeros(len(segment))

    def measured(counted: _Counted) -> _Counted:
        np.add.at(lengths, counted[1], counted[2].astype(np.float64))
        return counted

    df, documents, tf = _joined(map(measured, _in_blocks(count_block, offsets_of(occurrences))))
    return _without_absent_terms(lexicon.terms, df, documents, tf, lengths)


def merge_inverted_indexes(
    indexes: Sequence[tuple[SegmentReader, InvertedIndex]], lengths: Array
) -> InvertedIndex:
    """One inverted index over the live documents of several."""
    terms, numbers = union_of([inverted.terms for _reader, inverted in indexes])
    entries = np.zeros(len(terms), np.int64)
    for (_reader, inverted), term_numbers in zip(indexes, numbers, strict=True):
        entries[term_numbers] += inverted.df

    def merge_block(block: tuple[int, int]) -> _Counted:
        tallies = []
        for (reader, inverted), term_numbers in zip(indexes, numbers, strict=True):
            first, stop = term_numbers.searchsorted(block)
            offsets = inverted.offsets[first : stop + 1]
            own = slice(offsets[0], offsets[-1])
            rows = np.repeat((term_numbers[first:stop] - block[0]) << 32, np.diff(offsets))
            documents, rows, tf = reader.renumber(inverted.docs[own], rows, inverted.tf[own])
            tallies.append((rows | documents, tf))
        return _counted(tallies, block)

    merged = _joined(_in_blocks(merge_block, offsets_of(entries)))
    return _without_absent_terms(terms, *merged, lengths)


def _counted(tallies: list[tuple[Array, Array]], block: tuple[int, int]) -> _Counted:
    """From counts by `row << 32 | document`, where rows count from the block's first term."""
    pairs, tf = add_up(tallies)
    df = np.diff(pairs.searchsorted(np.arange(block[1] - block[0] + 1) << 32))
    return df, pairs.astype(np.uint32), narrowest(tf)


def _in_blocks(work: Callable[[tuple[int, int]], _Counted], bounds: Array) -> Iterator[_Counted]:
    """Count all the terms. Term `t` has at most `bounds[t + 1] - bounds[t]` entries."""
    blocks = arrays.blocks(bounds, BLOCK)
    for done, counted in enumerate(in_parallel(work, blocks), 1):
        progress.report(_("Counting terms"), done / len(blocks))
        yield counted


def _joined(blocks: Iterable[_Counted]) -> _Counted:
    dfs, docs, tfs = [NOTHING], Spool(np.uint32), Spool(np.uint8)
    for df, own, tf in blocks:
        dfs.append(df)
        docs.append(own)
        tfs.append(tf)
    return np.concatenate(dfs), docs.finish(), tfs.finish()


def _without_absent_terms(
    terms: TermDictionary, df: Array, docs: Array, tf: Array, lengths: Array
) -> InvertedIndex:
    present = df.nonzero()[0]
    return InvertedIndex(terms.select(present), offsets_of(df[present]), docs, tf, lengths)
