"""The positional inverted index of one text field.

The field's texts are laid end to end and every token gets a *position* on that one line. Each
document begins with a vacant position, so a phrase cannot run from one into the next. A word's
entry is then just a sorted array of positions: documents and counts follow from it.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_ir.engine.analysis.bulk import Tokens
from tui_ir.engine.arrays import Array, contains, offsets_of, ranges, rows, run_starts, union
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.parallel import in_parallel
from tui_ir.errors import SourceError
from tui_ir.i18n import _

MAX_POSITIONS = 2**32 - 1


class Boundaries:
    """Cuts the line of positions into units, which are documents or sentences."""

    def __init__(self, tree: Tree) -> None:
        self.starts: Array = tree["starts"]
        """The first position of each unit, then the end of the line."""
        self.bits: Array = tree["bits"]
        self._before: Array = tree["before"]

    @staticmethod
    def pack(starts: Array, end: int) -> Tree:
        bits = np.zeros(end // 32 + 1, np.uint32)
        blocks = run_starts(starts >> 5)
        flags = np.uint32(1) << (starts & 31).astype(np.uint32)
        bits[starts[blocks] >> 5] = np.bitwise_or.reduceat(flags, blocks)
        before = offsets_of(np.bitwise_count(bits))[:-1] - 1
        starts = np.append(starts, end).astype(np.uint32)
        return {"starts": starts, "bits": bits, "before": before.astype(np.int32)}

    def unit_of(self, positions: Array) -> Array:
        """The unit that holds each position.

        That is the number of starts up to it: those before its block of 32 positions, which
        are tabulated, plus the bits set in the block so far. Several times faster than a search.
        """
        block = (positions >> 5).astype(np.intp)
        so_far = self.bits.take(block) << (~positions & 31)
        return self._before.take(block) + np.bitwise_count(so_far)


@dataclass(frozen=True)
class Inverted:
    """A field of some consecutive documents, inverted and waiting to be joined to the rest."""

    words: Array
    """Their numbers in the segment's `Numbering`."""
    counts: Array
    positions: Array
    """Grouped by word, in the order of `words`."""
    document_starts: Array
    sentence_starts: Array
    end: int


def invert(tokens: Tokens) -> Inverted:
    count, texts = len(tokens.stream), len(tokens.text_starts)
    lengths = np.diff(tokens.text_starts, append=count)
    document_starts = tokens.text_starts + np.arange(texts)
    positions = ranges(document_starts + 1, lengths)
    # A text's last full stop says nothing of the next text, which may be in another batch.
    opens_text = contains(np.append(tokens.text_starts, count), tokens.sentence_starts)
    sentence_starts = positions[tokens.sentence_starts[~opens_text]]

    # Sorting (word, position) pairs is the inversion; as one integer each they sort fastest.
    pairs = tokens.stream.astype(np.int64) << 32
    pairs |= positions
    pairs.sort()
    return Inverted(
        tokens.words.astype(np.uint32),
        np.bincount(tokens.stream, minlength=len(tokens.words)).astype(np.uint32),
        pairs.astype(np.uint32),
        document_starts,
        union([document_starts, sentence_starts]),
        count + texts,
    )


class TextField:
    def __init__(self, tree: Tree) -> None:
        self.offsets: Array = tree["offsets"]
        """Word `w` of the segment's dictionary has `positions[offsets[w]:offsets[w + 1]]`."""
        self.positions: Array = tree["positions"]
        self.documents = Boundaries(tree["documents"])
        self.sentences = Boundaries(tree["sentences"])

    @staticmethod
    def pack(pieces: list[Inverted], places: Array) -> Tree:
        """Join `pieces`, emptying the list. `places` sorts their words' numbers."""
        *bases, end = offsets_of([piece.end for piece in pieces]).tolist()
        if end > MAX_POSITIONS:
            raise SourceError(_("a field cannot hold over {n:,} words", n=MAX_POSITIONS))
        counts = np.zeros(len(places), np.int64)
        for piece in pieces:
            counts[places[piece.words]] += piece.counts
        offsets = offsets_of(counts)

        documents = [
            piece.document_starts + base for piece, base in zip(pieces, bases, strict=True)
        ]
        sentences = [
            piece.sentence_starts + base for piece, base in zip(pieces, bases, strict=True)
        ]
        positions = np.empty(offsets[-1], np.uint32)

        def with_room() -> Iterator[tuple[Inverted, Array, int]]:
            free = offsets[:-1].copy()
            for base in bases:
                piece = pieces.pop(0)
                words = places[piece.words]
                yield piece, free[words], base
                free[words] += piece.counts

        def copy(placed: tuple[Inverted, Array, int]) -> None:
            piece, starts, base = placed
            positions[ranges(starts, piece.counts)] = piece.positions + base

        deque(in_parallel(copy, with_room()), 0)
        return {
            "offsets": offsets.astype(np.uint32),
            "positions": positions,
            "documents": Boundaries.pack(np.concatenate(documents), end),
            "sentences": Boundaries.pack(np.concatenate(sentences), end),
        }

    def counts(self, words: Array) -> Array:
        """How often each of these words occurs in this field."""
        return self.offsets.take(words + 1) - self.offsets.take(words)

    def total(self, words: Array) -> int:
        if len(words) == 1:
            return len(self.positions_of(words))
        return int(self.counts(words).sum())

    def positions_of(self, words: Array) -> Array:
        """Every position of any of these words, in order."""
        if len(words) == 1:
            word = words.item()
            return self.positions[self.offsets.item(word) : self.offsets.item(word + 1)]
        positions, _sizes = rows(self.positions, self.offsets, words)
        positions.sort()
        return positions
