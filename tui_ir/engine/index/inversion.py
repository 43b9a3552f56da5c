"""From a field's values to its positional index: batches are inverted apart, then joined."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import numpy as np

from tui_ir.engine.analysis.bulk import Texts, Tokens, tokenize, whole_values
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.arrays import (
    Array,
    blocks,
    contains,
    count_runs,
    offsets_of,
    ranges,
    rows,
    union,
)
from tui_ir.engine.index.positional_index import MAX_POSITIONS, Boundaries, PositionalIndex
from tui_ir.engine.index.schema import Field, exact_key, texts_of
from tui_ir.engine.index.spool import Spool, page_out
from tui_ir.errors import SourceError
from tui_ir.i18n import _
from tui_ir.plumbing import progress
from tui_ir.plumbing.parallel import in_parallel

LONGEST_TEXT = 2 << 20
"""A longer text is inverted in slices, since inverting takes some twenty times its size."""
WINDOW = 4 << 20
"""Positions are joined about this many at a time."""
# Every window visits every batch, so a very large field has larger windows.
_MOST_WINDOWS = 32
_END_OF_WORD = re.compile(r"(?<=\w)[\0-/，、。]")
# A text of a batch begins a document, or is a list's next item, or a long text's next slice.
_DOCUMENT, _ITEM, _SLICE = range(3)


@dataclass(frozen=True)
class PositionsBatch:
    """A stretch of one field's line of positions, inverted and waiting to be joined to the rest."""

    words: Array
    """Their numbers in the segment's `Numbering`, in the order of their first eight bytes."""
    counts: Array
    positions: Array
    """Grouped by word, in the order of `words`."""
    document_starts: Array
    item_starts: Array
    """Of the items of lists, other than each list's first."""
    sentence_starts: Array
    end: int


class SpooledBatches:
    """Groups of inverted batches that wait on disk."""

    def __init__(self) -> None:
        self._spool = Spool(np.uint32)
        self._groups: list[list[tuple[list[slice], int]]] = []

    def add(self, group: list[PositionsBatch]) -> None:
        self._groups.append([])
        for batch in group:
            *arrays, end = vars(batch).values()
            self._groups[-1].append((list(map(self._append, arrays)), end))

    def _append(self, array: Array) -> slice:
        self._spool.append(array.astype(np.uint32, copy=False))
        return slice(len(self._spool) - len(array), len(self._spool))

    def finish(self) -> Iterator[list[PositionsBatch]]:
        whole = self._spool.finish()

        def batch(places: list[slice], end: int) -> PositionsBatch:
            words, counts, positions, documents, items, sentences = (whole[own] for own in places)
            return PositionsBatch(words, counts, positions, documents, items, sentences, end)

        return (list(starmap(batch, group)) for group in self._groups)


@dataclass(frozen=True)
class FieldBatches:
    """The batches of one field, and the documents that start in them."""

    docs: Array
    batches: list[PositionsBatch]
    accents_lost: bool = False


@dataclass(frozen=True)
class Stretch:
    """A stretch of one field's line of positions, as text that is still to be inverted."""

    texts: Texts
    kinds: Array
    """For each text: `_DOCUMENT`, `_ITEM` or `_SLICE`."""

    def inverted(self, numbering: Numbering) -> PositionsBatch:
        return _invert(tokenize(self.texts, numbering), self.kinds, numbering)


def stretches_of(field: Field, values: list[Any]) -> list[Stretch]:
    """Some documents' values, in stretches that are small enough to invert."""
    is_plain = not field.values and set(map(type, values)) <= {str}
    if is_plain and max(map(len, values), default=0) <= LONGEST_TEXT:
        return [Stretch(Texts.of(values), np.full(len(values), _DOCUMENT))]
    texts, kinds = [], []
    for value in values:
        kind = _DOCUMENT
        for item in items_of(field, value) or [""]:
            for text in _slices(item) if len(item) > LONGEST_TEXT else [item]:
                texts.append(text)
                kinds.append(kind)
                kind = _SLICE
            kind = _ITEM
    return [
        Stretch(Texts.of(texts[first:last]), np.array(kinds[first:last]))
        for first, last in blocks(offsets_of(list(map(len, texts))), LONGEST_TEXT)
    ]


def invert_text(field: Field, values: list[Any], numbering: Numbering) -> list[PositionsBatch]:
    """Invert some documents' values word by word."""
    return [stretch.inverted(numbering) for stretch in stretches_of(field, values)]


def items_of(field: Field, value: object) -> list[str]:
    """The texts of a value that no phrase crosses."""
    return field.values_of(value) if field.values else texts_of(value)


def invert_values(field: Field, values: list[Any], numbering: Numbering) -> list[PositionsBatch]:
    """Invert some documents' values whole, as keywords are."""
    keys = [list(map(exact_key, field.values_of(value))) for value in values]
    return invert_words(keys, numbering)


def invert_words(documents: list[list[str]], numbering: Numbering) -> list[PositionsBatch]:
    """Invert documents that are lists of words already."""
    kinds = np.full(len(documents), _DOCUMENT)
    return [_invert(whole_values(documents, numbering), kinds, numbering)]


def _slices(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        latest = start + 2 * LONGEST_TEXT
        end_of_word = _END_OF_WORD.search(text, start + LONGEST_TEXT, latest)
        stop = end_of_word.start() if end_of_word else latest
        yield text[start:stop]
        start = stop


def _invert(tokens: Tokens, kinds: Array, numbering: Numbering) -> PositionsBatch:
    """`kinds` are as in a `Stretch`."""
    count, is_document = len(tokens.stream), kinds == _DOCUMENT
    lengths = np.diff(tokens.text_starts, append=count)
    first_positions = tokens.text_starts + is_document.cumsum()
    positions = ranges(first_positions, lengths)
    document_starts = first_positions[is_document] - 1
    item_starts = first_positions[(kinds == _ITEM) & (lengths > 0)]
    # A text's last full stop says nothing of the next text, which may be in another batch.
    new_texts = np.append(tokens.text_starts[kinds != _SLICE], [count])
    after_stops = positions[tokens.sentence_starts[~contains(new_texts, tokens.sentence_starts)]]

    # Sorting (word, position) pairs is the inversion; as one integer each they sort fastest.
    pairs = tokens.stream << 32
    pairs |= positions
    pairs.sort()
    words, counts = count_runs(pairs >> 32)
    order = numbering.prefixes_of(words).argsort()
    positions, counts = rows(pairs.astype(np.uint32), offsets_of(counts), order)
    return PositionsBatch(
        words.take(order).astype(np.uint32),
        counts.astype(np.uint32),
        positions,
        document_starts,
        item_starts,
        union([document_starts, item_starts, after_stops]),
        count + len(document_starts),
    )


def join(field: FieldBatches, word_numbers: Array, prefixes: Array, size: int) -> PositionalIndex:
    """Join a field's batches, for a segment of `size` documents.

    `word_numbers` turns the `Numbering`'s numbers into those of the segment's dictionary, whose
    words have these `prefixes`.
    """
    *bases, end = offsets_of([batch.end for batch in field.batches]).tolist()
    if end > MAX_POSITIONS:
        raise SourceError(_("a field cannot hold over {n:,} words", n=MAX_POSITIONS))

    words = None
    if 2 * end < len(word_numbers):
        own_words = [np.sort(word_numbers[batch.words]) for batch in field.batches]
        words = union(own_words).astype(np.uint32)

    def rows_of(numbers: Array) -> Array:
        own = word_numbers.take(numbers)
        return own if words is None else words.searchsorted(own)

    counts = np.zeros(len(word_numbers if words is None else words), np.int64)
    document_starts, item_starts, sentence_starts = (Spool(np.uint32) for _unit in range(3))
    for batch, base in zip(field.batches, bases, strict=True):
        np.add.at(counts, rows_of(batch.words), batch.counts.astype(np.int64))
        document_starts.append((batch.document_starts + base).astype(np.uint32))
        item_starts.append((batch.item_starts + base).astype(np.uint32))
        sentence_starts.append((batch.sentence_starts + base).astype(np.uint32))
        page_out(batch.words)
    offsets = offsets_of(counts)

    # Words with the same prefix stay in one window, which is then a slice of every batch.
    prefixes = prefixes if words is None else prefixes.take(words)
    firsts = [first for first, _stop in blocks(offsets, max(WINDOW, end // _MOST_WINDOWS))]
    cuts = np.append(np.unique(prefixes.searchsorted(prefixes[firsts])), len(counts))
    slices = []
    for batch in field.batches:
        own = rows_of(batch.words).searchsorted(cuts)
        slices.append((own.tolist(), offsets_of(batch.counts).take(own).tolist()))
        page_out(batch.words)

    def join_window(window: int) -> Array:
        """The positions of some consecutive rows."""
        first, stop = cuts[window : window + 2]
        joined = np.empty(offsets[stop] - offsets[first], np.uint32)
        free = offsets[first:stop] - offsets[first]
        for batch, base, (entries, positions) in zip(field.batches, bases, slices, strict=True):
            own = slice(*entries[window : window + 2])
            rows, sizes = rows_of(batch.words[own]) - first, batch.counts[own].astype(np.intp)
            starts = free.take(rows)
            joined[ranges(starts, sizes)] = (
                batch.positions[slice(*positions[window : window + 2])] + base
            )
            free[rows] = starts + sizes
            page_out(batch.positions)
        return joined

    positions, windows = Spool(np.uint32), range(len(cuts) - 1)
    for joined in in_parallel(join_window, windows):
        positions.append(joined)
        if len(windows) > 1:
            progress.report(_("Joining positions"), len(positions) / offsets[-1])
    for starts in document_starts, sentence_starts:
        starts.append(np.array([end], np.uint32))
    documents, items = document_starts.finish(), item_starts.finish()
    return PositionalIndex(
        offsets.astype(np.uint32),
        positions.finish(),
        Boundaries.at(documents),
        Boundaries.at(sentence_starts.finish()),
        Boundaries.at(union([documents, items])) if len(items) else None,
        words,
        field.docs.astype(np.uint32) if len(field.docs) < size else None,
        field.accents_lost,
    )
