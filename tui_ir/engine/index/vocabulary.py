"""Which terms, and which stored words, a typed word stands for."""

from functools import cached_property

from tui_ir.engine.analysis.analyzer import STOPPED, Analyzer
from tui_ir.engine.index.index import Index
from tui_ir.engine.index.lexicon import Lexicon, lexicon_of


class Vocabulary:
    """An index's terms under one analyzer, over all its segments."""

    def __init__(self, index: Index, analyzer: Analyzer, accents_lost: bool) -> None:
        """`accents_lost` says that some text was indexed without the accents that it had."""
        self.index, self.analyzer, self._accents_lost = index, analyzer, accents_lost

    @cached_property
    def _lexicons(self) -> list[Lexicon]:
        index = self.index
        return [lexicon_of(reader.segment, self.analyzer, index.cache) for reader in index.readers]

    @cached_property
    def _accented(self) -> frozenset[str]:
        """The words and terms that have a relative with accents, as they are without them."""
        tables = [(own.by_spelling, own.by_term, own.by_plain_stem) for own in self._lexicons]
        return frozenset(key for own in tables for table in own for key in table.keys.tolist())

    def terms_of(self, word: str) -> tuple[str, ...]:
        """A word's own term, and those of its spellings with other accents; none for a stop word.

        A stemmer reads accents: *comió* gives `com`, as *comer* does, but *comio* gives `comi`.
        """
        analyzer = self.analyzer
        term = analyzer.term(word)
        if term == STOPPED:
            return ()
        if not analyzer.stems_accents or (
            word.isascii() and self._accented.isdisjoint((word, term))
        ):
            return (term,)
        plain, plain_term = analyzer.fold([word, term])
        stem_of_plain = term if plain == word else analyzer.stem([plain])[0]
        terms = [term, plain_term]
        for lexicon in self._lexicons:
            terms += lexicon.terms_under(lexicon.by_spelling, plain)
            terms += lexicon.terms_under(lexicon.by_term, plain_term)
        if stem_of_plain != term and (self._accents_lost or self._is_written(plain)):
            terms.append(stem_of_plain)
        if known := self._known(terms):
            return known
        # No spelling of the word occurs, but one of its family may: *policías* for *policia*.
        terms = [stem_of_plain]
        for lexicon in self._lexicons:
            terms += lexicon.terms_under(lexicon.by_plain_stem, stem_of_plain)
        return self._known(terms) or (term,)

    def _is_written(self, word: str) -> bool:
        return any(reader.segment.words.find(word) is not None for reader in self.index.readers)

    def _known(self, terms: list[str]) -> tuple[str, ...]:
        return tuple(
            term
            for term in dict.fromkeys(terms)
            if any(lexicon.terms.find(term) is not None for lexicon in self._lexicons)
        )
