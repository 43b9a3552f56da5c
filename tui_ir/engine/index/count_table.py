"""An exercise's own numbers in place of texts: a table of counts, and the segment that it makes."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tui_ir.engine.analysis.analyzer import Analyzer
from tui_ir.engine.analysis.numbering import Numbering
from tui_ir.engine.analysis.words import normalize
from tui_ir.engine.index.document_store import Blocks, DocumentStoreWriter, encode, fingerprint
from tui_ir.engine.index.inversion import FieldBatches, invert_words
from tui_ir.engine.index.schema import Field, Schema
from tui_ir.engine.index.segment import Segment, new_segment
from tui_ir.engine.index.term_dictionary import Strings
from tui_ir.errors import SettingError
from tui_ir.i18n import _

_FIELD = Field("text", positions=False)


@dataclass(frozen=True, eq=False)
class CountTable:
    """How often each term is in each document, and what is stated of the whole collection."""

    ids: list[str]
    tf: dict[str, dict[int, int]]
    """For each term, its count in the documents that have it, by their numbers in order."""
    size: int
    """N, of which these documents may be only a few."""
    df: dict[str, int] = field(default_factory=dict)
    """Every term's df, if it counts documents that are not here."""
    are_postings: bool = False
    """Whether they were given as posting lists, and not as a table."""

    def df_of(self, term: str, postings: int) -> int:
        """The df of a term that so many of these documents have."""
        if self.df and postings and term not in self.df:
            raise SettingError(_("the table states no df for “{term}”", term=term))
        return self.df.get(term, postings)

    @cached_property
    def _terms(self) -> dict[str, str]:
        return {normalize(term): term for term in self.tf}

    def has_term(self, typed: str) -> bool:
        return normalize(typed) in self._terms

    def analyzer(self, language: str) -> Analyzer:
        return Analyzer(language, "none", "", "keep", tuple(self._terms.items()))

    def segment(self) -> Segment:
        """A document is indexed as its terms, each repeated, and stored as a list of its counts."""
        words: list[list[str]] = [[] for _id in self.ids]
        shown: list[list[str]] = [[] for _id in self.ids]
        for word, term in self._terms.items():
            for doc, tf in self.tf[term].items():
                words[doc] += [word] * tf
                shown[doc].append(term if tf == 1 else f"{term}×{tf}")
        lines = [encode({_FIELD.name: ", ".join(terms)}) for terms in shown]
        store, numbering = DocumentStoreWriter(), Numbering()
        store.add(Blocks.of(lines).compressed())
        docs = np.arange(len(lines), dtype=np.uint32)
        inverted = {_FIELD.name: FieldBatches(docs, invert_words(words, numbering))}
        fingerprints = np.fromiter(map(fingerprint, lines), np.uint64, len(lines))
        return new_segment(
            Schema([_FIELD]),
            Strings.of(self.ids),
            fingerprints,
            store.finish(),
            numbering,
            inverted,
            {},
            {},
        )
