"""A scope is an index seen through some fields and their analysis: what a model is told."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.arrays import Array, add_up
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.index import Index, Part
from tui_ir.engine.index.inverted_index import (
    InvertedIndex,
    Postings,
    Vectors,
    count_terms,
    merge_matrices,
)
from tui_ir.engine.index.lexicon import Lexicon
from tui_ir.engine.index.text_field import TextField


@dataclass(frozen=True)
class ScopedField:
    name: str
    boost: float
    analyzer: Analyzer
    positions: bool = True


@dataclass(frozen=True)
class Site:
    """One field of one segment: the unit within which positions can be compared."""

    part: Part
    name: str
    boost: float
    field: TextField
    lexicon: Lexicon
    cache: Cache
    positions: bool

    @cached_property
    def key(self) -> str:
        return f"{self.part.segment.name} {self.name} {self.lexicon.analyzer.key}"


class Scope:
    def __init__(self, index: Index, fields: list[ScopedField], label: str = "") -> None:
        self.label = label
        """What its terms' names begin with, such as `title:`."""
        self.index = index
        self.fields = fields
        self._boosts: dict[Analyzer, dict[str, float]] = {}
        for field in fields:
            self._boosts.setdefault(field.analyzer, {})[field.name] = field.boost
        self.analyzers = list(self._boosts)
        self.key = " ".join([index.key, *map(self._recipe, self.analyzers)])

    def _recipe(self, analyzer: Analyzer) -> str:
        return f"{analyzer.key} {sorted(self._boosts[analyzer].items())}"

    def _count(self, part: Part, analyzer: Analyzer) -> InvertedIndex:
        cache, boosts = self.index.cache, self._boosts[analyzer]
        key = f"matrix {part.segment.name} {self._recipe(analyzer)}"
        return InvertedIndex(
            cache.on_disk(
                key, lambda: count_terms(Lexicon.of(part.segment, analyzer, cache), boosts)
            )
        )

    @cached_property
    def _pieces(self) -> list[tuple[int, Part, InvertedIndex]]:
        return [
            (group, part, self._count(part, analyzer))
            for group, analyzer in enumerate(self.analyzers)
            for part in self.index.parts
        ]

    @cached_property
    def _is_one_piece(self) -> bool:
        return len(self._pieces) == 1 and not len(self.index.parts[0].deleted)

    def terms_of(self, word: str) -> tuple[str, ...]:
        """What each of the scope's analyzers makes of a word. Usually there is just one."""
        return tuple([analyzer.terms([word])[0] for analyzer in self.analyzers])

    def postings(self, terms: tuple[str, ...]) -> Postings:
        if self._is_one_piece:
            return self.matrix.postings(terms[0])
        found = [part.renumber(*matrix.postings(terms[n])) for n, part, matrix in self._pieces]
        return Postings(*add_up([(documents, tf) for documents, tf in found]))

    @cached_property
    def lengths(self) -> Array:
        if self._is_one_piece:
            return self.matrix.lengths
        lengths = np.zeros(self.index.size)
        for _group, part, matrix in self._pieces:
            lengths[part.first : part.first + len(part)] += matrix.lengths[part.is_live]
        return lengths

    @cached_property
    def mean_length(self) -> float:
        return float(self.lengths.sum()) / max(self.index.size, 1)

    @cached_property
    def matrix(self) -> InvertedIndex:
        """All the terms at once, for whatever needs more than a query's few."""
        if self._is_one_piece:
            return self._pieces[0][2]
        pieces = [(part, matrix) for _group, part, matrix in self._pieces]
        return InvertedIndex(
            self.index.cache.on_disk(
                f"merged {self.key}", lambda: merge_matrices(pieces, self.lengths)
            )
        )

    @cached_property
    def vectors(self) -> Vectors:
        tree = self.index.cache.on_disk(f"vectors {self.key}", lambda: Vectors.pack(self.matrix))
        return Vectors(self.matrix, tree)

    @cached_property
    def sites(self) -> list[Site]:
        cache, sites = self.index.cache, []
        for part in self.index.parts:
            for field in self.fields:
                if inverted := part.segment.text_fields.get(field.name):
                    lexicon = Lexicon.of(part.segment, field.analyzer, cache)
                    sites.append(
                        Site(
                            part, field.name, field.boost, inverted, lexicon, cache, field.positions
                        )
                    )
        return sites
