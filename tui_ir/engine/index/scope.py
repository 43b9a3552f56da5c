"""A scope is an index seen through some fields and their analysis: what a model is told."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.arrays import Array, union
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.derivation import derive_inverted_index, merge_inverted_indexes
from tui_ir.engine.index.forward_index import DocumentVectors, ForwardIndex
from tui_ir.engine.index.index import Index, SegmentReader
from tui_ir.engine.index.inverted_index import InvertedIndex, SegmentIndex
from tui_ir.engine.index.lexicon import Lexicon, Multimap, lexicon_of
from tui_ir.engine.index.positional_index import PositionalIndex
from tui_ir.engine.index.vocabulary import Vocabulary


@dataclass(frozen=True)
class ScopedField:
    """A field, with how a scope weighs and analyses it."""

    name: str
    boost: float
    analyzer: Analyzer
    positions: bool = True


@dataclass(frozen=True, eq=False)
class FieldReader:
    """One field of one segment: the unit within which positions can be compared."""

    reader: SegmentReader
    field: ScopedField
    positional: PositionalIndex
    vocabulary: Vocabulary
    words_key: str
    """Equal for field readers in which any piece of a query stands for the same words."""

    @property
    def cache(self) -> Cache:
        return self.vocabulary.index.cache

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self.reader.segment, self.field.analyzer, self.cache)

    @cached_property
    def spellings(self) -> Multimap:
        """The words by how they are typed, neither stopped nor stemmed."""
        return lexicon_of(self.reader.segment, self.field.analyzer.spelling_only, self.cache).words


class Scope:
    """The postings, lengths and positions of some of an index's fields, taken as one text."""

    def __init__(self, index: Index, fields: list[ScopedField], label: str = "") -> None:
        self.label = label
        """What its terms' names begin with, such as `title:`."""
        self.index = index
        self.fields = fields
        self._boosts: dict[Analyzer, dict[str, float]] = defaultdict(dict)
        for field in fields:
            self._boosts[field.analyzer][field.name] = field.boost
        self.analyzers = list(self._boosts)
        self.key = " ".join([index.key, *map(self._recipe, self.analyzers)])

    def _recipe(self, analyzer: Analyzer) -> str:
        recipe = f"{analyzer.key} {sorted(self._boosts[analyzer].items())}"
        return xxhash.xxh3_64_hexdigest(recipe.encode())

    def terms_of(self, word: str) -> tuple[tuple[str, ...], ...]:
        """What each analysis makes of a word: usually one term, and none of a stop word."""
        return tuple([vocabulary.terms_of(word) for vocabulary in self.vocabularies])

    @cached_property
    def vocabularies(self) -> list[Vocabulary]:
        return [Vocabulary(self.index, each, self._accents_lost) for each in self.analyzers]

    @cached_property
    def _accents_lost(self) -> bool:
        names = {field.name for field in self.fields}
        return any(
            positional.accents_lost and name in names
            for reader in self.index.readers
            for name, positional in reader.segment.text_fields.items()
        )

    @cached_property
    def segment_indexes(self) -> list[SegmentIndex]:
        return [
            SegmentIndex(self._inverted(reader, analyzer), reader, number)
            for number, analyzer in enumerate(self.analyzers)
            for reader in self.index.readers
        ]

    def _inverted(self, reader: SegmentReader, analyzer: Analyzer) -> InvertedIndex:
        segment, cache, boosts = reader.segment, self.index.cache, self._boosts[analyzer]
        return cache.on_disk(
            f"inverted {segment.name} {self._recipe(analyzer)}",
            lambda: derive_inverted_index(segment, lexicon_of(segment, analyzer, cache), boosts),
            InvertedIndex,
        )

    @cached_property
    def is_one_piece(self) -> bool:
        """Whether it has one segment and one analysis, and so no posting lists to merge."""
        return len(self.segment_indexes) == 1 and not len(self.index.readers[0].deleted)

    @cached_property
    def lengths(self) -> Array:
        if self.is_one_piece:
            return self.inverted_index.lengths
        lengths = np.zeros(self.index.size)
        for inverted, reader, _analyzer in self.segment_indexes:
            lengths[reader.first : reader.first + len(reader)] += inverted.lengths[reader.is_live]
        return lengths

    @cached_property
    def mean_length(self) -> float:
        return float(self.lengths.sum()) / max(self.index.size, 1)

    @property
    def terms_in_order(self) -> Sequence[str]:
        """The terms in the order of their table of counts, or else in dictionary order."""
        counts = self.index.count_table
        return list(counts.tf) if counts else self.inverted_index.terms  # type: ignore[return-value]

    @cached_property
    def inverted_index(self) -> InvertedIndex:
        """All the terms at once, for whatever needs more than a query's few."""
        if self.is_one_piece:
            return self.segment_indexes[0].inverted
        indexes = [(reader, inverted) for inverted, reader, _analyzer in self.segment_indexes]
        return self.index.cache.on_disk(
            f"merged {self.key}",
            lambda: merge_inverted_indexes(indexes, self.lengths),
            InvertedIndex,
        )

    def collection_df(self, terms: Array) -> Array:
        """The df of the terms of these numbers, as formulas see it: a table's, if it states one."""
        if self._stated_df is not None:
            return self._stated_df[terms]
        offsets = self.inverted_index.offsets
        return offsets[terms + 1] - offsets[terms]

    @cached_property
    def _stated_df(self) -> Array | None:
        df = self.index.count_table and self.index.count_table.df
        return np.array([df[term] for term in self.inverted_index.terms.tolist()]) if df else None

    @cached_property
    def vectors(self) -> DocumentVectors:
        key, inverted = f"forward {self.key}", self.inverted_index
        forward = self.index.cache.on_disk(key, lambda: ForwardIndex.of(inverted), ForwardIndex)
        return DocumentVectors(inverted, forward)

    @cached_property
    def field_readers(self) -> list[FieldReader]:
        return [
            FieldReader(
                reader,
                field,
                positional,
                self.vocabularies[self.analyzers.index(field.analyzer)],
                f"{self.index.key} {reader.segment.name} {field.analyzer.key} {self._accents_lost}",
            )
            for reader in self.index.readers
            for field in self.fields
            if (positional := reader.segment.text_fields.get(field.name))
        ]

    def docs_with_words(self) -> Array:
        """The documents that have any word in the scope's fields, stop words included."""
        found = []
        for own in self.field_readers:
            # Every document has one vacant position, and any more are words.
            units = (np.diff(own.positional.documents.starts) > 1).nonzero()[0]
            found.append(own.reader.renumber(own.positional.docs_of(units).astype(np.uint32))[0])
        return union(found)
