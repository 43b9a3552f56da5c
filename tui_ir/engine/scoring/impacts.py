"""The default model's weights, derived whole and kept, so that a new word costs no arithmetic.

BM25's weight is a term's idf times a function of a posting's tf and its document's length. Few
such pairs occur, so each posting keeps a short code, its impact, into a table of that function.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

import numpy as np

from tui_ir.engine.arrays import Array, kth_largest, narrowest
from tui_ir.engine.index.inverted_index import BLOCK
from tui_ir.engine.index.scope import Scope
from tui_ir.engine.index.spool import page_out
from tui_ir.engine.query.lookup import word_term
from tui_ir.engine.scoring.formula import Operation
from tui_ir.engine.scoring.formula_scorer import document_weights
from tui_ir.engine.scoring.maxscore import ComputedShares, ShareList
from tui_ir.engine.scoring.statistics import Statistics
from tui_ir.plumbing.parallel import in_parallel

# The pairs of a length and a tf are numbered in a grid, which must stay small.
_MOST_PAIRS = 1 << 24
_WORDS_KEPT = 10_000
_DF = attrgetter("df")

_Stems = tuple[str, ...]
"""The several terms of a word whose spellings stem apart. No list of their sum is stored."""


@dataclass(frozen=True, eq=False)
class Impacts:
    """A weight for every posting of an inverted index: `idf[term] * table[codes[posting]]`."""

    idf: Array
    table: Array
    """In rising order, so that codes compare as weights do."""
    codes: Array
    highest: Array
    """Each term's highest code."""


def _derive(weight: Operation, scope: Scope) -> Impacts:
    index = scope.inverted_index
    lengths, of_doc = np.unique(index.lengths, return_inverse=True)
    width = int(index.tf.max()) + 1
    rows = (of_doc * width).astype(np.uint32)
    blocks = [slice(start, start + BLOCK) for start in range(0, len(index.docs), BLOCK)]

    # The lowest counts go with nearly every length, so only the others are looked for.
    occurs = np.zeros((len(lengths), width), bool)
    occurs[:, 1:3] = True
    for block in blocks:
        docs, tf = index.docs[block], index.tf[block]
        (high,) = (tf > 2).nonzero()
        occurs.flat[rows.take(docs[high]) + tf[high]] = True
        page_out(docs)
    length, tf = occurs.nonzero()
    table = weight.right.evaluate(Statistics(scope, tf=tf * 1.0, length=lengths[length]))
    order = table.argsort()
    numbers = narrowest(np.arange(len(order)))
    code_of_pair = np.zeros(occurs.size, numbers.dtype)
    code_of_pair[(length * width + tf)[order]] = numbers

    codes = np.empty(len(index.docs), numbers.dtype)

    def encode(block: slice) -> None:
        codes[block] = code_of_pair.take(rows.take(index.docs[block]) + index.tf[block])
        page_out(index.docs)
        page_out(index.tf)

    list(in_parallel(encode, blocks))
    idf = weight.left.evaluate(Statistics(scope, df=index.df))
    return Impacts(idf, table[order], codes, np.maximum.reduceat(codes, index.offsets[:-1]))


class StoredWeights:
    """Takes a query's words straight to their share lists."""

    def __init__(self, weight: Operation, scope: Scope) -> None:
        """`weight` is a product of a part that needs only df and one that needs no df."""
        self._weight, self._scope, index = weight, scope, scope.inverted_index
        impacts = scope.index.cache.on_disk(
            f"impacts {weight.key} {scope.key}", lambda: _derive(weight, scope), Impacts
        )
        self.docs, self.codes, self.table = index.docs, impacts.codes, impacts.table
        self._stems_of, self._number_of = scope.vocabularies[0].terms_of, index.terms.find
        self._term_of = lru_cache(_WORDS_KEPT)(self._find_term)
        # Indexing a memoryview gives Python values at a fraction of NumPy's cost.
        self.offsets, self.idf = index.offsets.data, impacts.idf.data
        self.highest, self.levels = impacts.highest.data, impacts.table.data

    @staticmethod
    def suit(scope: Scope) -> bool:
        """Whether the scope has whole counts of its own, in one index that need not be merged."""
        if not scope.is_one_piece or not len(scope.inverted_index.docs):
            return False
        tf, lengths = scope.inverted_index.tf, scope.inverted_index.lengths
        most_tf = min(np.iinfo(tf.dtype).max, lengths.max()) if tf.dtype.kind == "u" else np.inf
        return bool(min(lengths.max(), len(lengths)) * most_tf <= _MOST_PAIRS)

    def lists(self, words: list[str]) -> list[ShareList]:
        """One for each distinct term that some document has, in the order of summing."""
        counts: dict[int | _Stems, int] = {}
        for term in map(self._term_of, words):
            if term is not None:
                counts[term] = counts.get(term, 0) + 1
        lists = [
            _StoredShares(self, term, count)
            if isinstance(term, int)
            else self._computed(term, count, words)
            for term, count in counts.items()
        ]
        lists.sort(key=_DF)
        return lists

    def _find_term(self, word: str) -> int | _Stems | None:
        """The number of a word's term, or its stems; None if no document has it."""
        stems = self._stems_of(word)
        if len(stems) == 1:
            return self._number_of(stems[0])
        return stems if any(self._number_of(stem) is not None for stem in stems) else None

    def _computed(self, stems: _Stems, count: int, words: list[str]) -> ShareList:
        term = word_term(next(word for word in words if self._term_of(word) == stems), self._scope)
        assert term
        return ComputedShares(count, document_weights(self._weight, term))


class _StoredShares:
    __slots__ = ("_codes", "_count", "_idf", "_stored", "_term", "df", "docs")

    def __init__(self, stored: StoredWeights, term: int, count: int) -> None:
        start, stop = stored.offsets[term], stored.offsets[term + 1]
        self.docs, self._codes = stored.docs[start:stop], stored.codes[start:stop]
        self._stored, self._term, self._idf = stored, term, stored.idf[term]
        self.df, self._count = stop - start, count

    @property
    def highest(self) -> float:
        return self._stored.levels[self._stored.highest[self._term]] * self._idf * self._count

    def shares(self, places: Array | None = None) -> Array:
        shares = self._stored.table.take(self._codes if places is None else self._codes[places])
        shares *= self._idf
        return shares if self._count == 1 else shares * self._count

    def reaching(self, floor: float) -> Array:
        return self._codes >= bisect_left(self._stored.levels, floor / (self._idf * self._count))

    def kth(self, k: int) -> float:
        if self.df < k:
            return 0.0
        return self._stored.levels[int(kth_largest(self._codes, k))] * self._idf * self._count
