"""Words are stored and terms are derived: a lexicon groups one segment's words into terms."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from tui_ir.engine.analysis.analyzer import STOPPED, Analyzer
from tui_ir.engine.analysis.words import JOINT, parts_of, whole
from tui_ir.engine.arrays import NOTHING, Array, offsets_of, rows, run_starts
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.term_dictionary import TermDictionary, dictionary_of
from tui_ir.i18n import _
from tui_ir.plumbing import progress


@dataclass(frozen=True, eq=False)
class Multimap:
    """For each of some strings, a set of numbers."""

    keys: TermDictionary
    offsets: Array
    numbers: Array
    """Key `k` has `numbers[offsets[k]:offsets[k + 1]]`."""

    @staticmethod
    def of(keys: list[str], numbers: Array) -> "Multimap":
        """From pairs in any order, leaving out those whose key is `STOPPED`."""
        dictionary, places = dictionary_of(keys)
        pairs = np.sort(places << 32 | numbers)
        if len(dictionary) and dictionary[0] == STOPPED:
            dictionary = dictionary.select(np.arange(1, len(dictionary)))
            pairs = pairs[pairs >= 1 << 32] - (1 << 32)
        pairs = pairs.take(run_starts(pairs))
        return Multimap(dictionary, offsets_of(np.bincount(pairs >> 32)), pairs.astype(np.uint32))

    def __getitem__(self, key: str) -> Array:
        place = self.keys.find(key)
        if place is None:
            return NOTHING
        return self.numbers[self.offsets[place] : self.offsets[place + 1]]

    def of_any(self, places: Array) -> Array:
        """The numbers of any of the keys at these places."""
        numbers = np.sort(rows(self.numbers, self.offsets, places)[0])
        return numbers.take(run_starts(numbers))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One segment's terms under one analyzer."""

    words: Multimap
    """The words of each term. A compound is under its whole's term, and under each part's."""
    compounds: Array
    """The words that have parts."""
    by_spelling: Multimap
    """The terms of the accented words, by those words without accents: `comio` gives `com`."""
    by_term: Multimap
    """The accented terms, by those terms without accents: `ecol` gives `écol`."""
    by_plain_stem: Multimap
    """The terms of the accented words, by the stems that they would have without accents."""

    @property
    def terms(self) -> TermDictionary:
        return self.words.keys

    @property
    def nbytes(self) -> int:
        return self.words.offsets.nbytes + self.words.numbers.nbytes

    def terms_under(self, table: Multimap, key: str) -> list[str]:
        return [self.terms[term] for term in table[key].tolist()]


def lexicon_of(segment: Segment, analyzer: Analyzer, cache: Cache) -> Lexicon:
    key = f"lexicon {segment.name} {analyzer.key}"
    return cache.get(key, cache.on_disk, key, partial(_group, segment, analyzer), Lexicon)


def _group(segment: Segment, analyzer: Analyzer) -> Lexicon:
    progress.report(_("Grouping words into terms"), 0.0)
    words, compounds = segment.words.tolist(), segment.words.containing(JOINT)
    parts = [parts_of(words[compound]) for compound in compounds.tolist()]
    for compound in compounds.tolist():
        words[compound] = whole(words[compound])
    numbers = np.append(np.arange(len(words)), np.repeat(compounds, list(map(len, parts))))
    words += chain.from_iterable(parts)
    terms = analyzer.terms(words)
    grouped = Multimap.of(terms, numbers)

    plain = analyzer.fold(words) if analyzer.stems_accents else words
    accented = []
    if plain is not words:
        accented = [n for n, word in enumerate(words) if word != plain[n] and terms[n] != STOPPED]
    plain, terms = [plain[n] for n in accented], [terms[n] for n in accented]
    own = np.fromiter(map(grouped.keys.place, terms), np.int64, len(terms))
    return Lexicon(
        grouped,
        compounds,
        Multimap.of(plain, own),
        Multimap.of(analyzer.fold(terms), own),
        Multimap.of(analyzer.stem(plain), own),
    )
