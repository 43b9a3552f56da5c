"""Words are stored and terms are derived: a lexicon groups one segment's words into terms."""

from collections.abc import Callable

import numpy as np

from tui_ir.engine.analysis.analyzer import STOPPED, Analyzer
from tui_ir.engine.arrays import NOTHING, Array, offsets_of
from tui_ir.engine.index.cache import Cache
from tui_ir.engine.index.segment import Segment
from tui_ir.engine.index.sorting import dictionary_of
from tui_ir.engine.index.storage import Tree
from tui_ir.engine.index.strings import Dictionary
from tui_ir.i18n import _
from tui_ir.plumbing import progress


class Lexicon:
    def __init__(self, segment: Segment, analyzer: Analyzer, tree: Tree) -> None:
        self.segment = segment
        self.analyzer = analyzer
        self.terms = Dictionary(tree["terms"])
        self.offsets: Array = tree["offsets"]
        """Term `t` groups the words `words[offsets[t]:offsets[t + 1]]`."""
        self.words: Array = tree["words"]
        self.nbytes = self.offsets.nbytes + self.words.nbytes

    @classmethod
    def of(cls, segment: Segment, analyzer: Analyzer, cache: Cache) -> "Lexicon":
        key = f"lexicon {segment.name} {analyzer.key}"
        return cache.get(
            key,
            lambda: cls(segment, analyzer, cache.on_disk(key, lambda: _group(segment, analyzer))),
        )

    def words_of_term(self, term: str) -> Array:
        number = self.terms.find(term)
        if number is None:
            return NOTHING
        return self.words[self.offsets[number] : self.offsets[number + 1]]

    def words_like(self, word: str) -> Array:
        """The words that share its term; for a stop word, which has none, the word itself."""
        (term,) = self.analyzer.terms([word])
        if term != STOPPED:
            return self.words_of_term(term)
        number = self.segment.words.find(word)
        return NOTHING if number is None else np.array([number])

    def correct_for_enye(self, found: Array, accepts: Callable[[str], object]) -> Array:
        """Put right a selection of words that was made by their bytes.

        As bytes, *ñ* sorts after *z* and never equals *n*, so the words that have one are
        judged again, one by one, as the language spells them.
        """
        special = self.segment.words.with_enye
        if not len(special):
            return found
        spelled = self.analyzer.spell(self.segment.words.take(special))
        accepted = special[[bool(accepts(word)) for word in spelled]]
        return np.sort(np.concatenate((found[~np.isin(found, special)], accepted)))


def _group(segment: Segment, analyzer: Analyzer) -> Tree:
    progress.report(_("Grouping words into terms"), 0.0)
    tree, term_of_word = dictionary_of(analyzer.terms(segment.words.tolist()))
    words = term_of_word.argsort(kind="stable").astype(np.uint32)
    offsets = offsets_of(np.bincount(term_of_word))
    terms = Dictionary(tree)
    if len(terms) and terms[0] == STOPPED:
        tree = terms.select(np.arange(1, len(terms)))
        words, offsets = words[offsets[1] :], offsets[1:] - offsets[1]
    return {"terms": tree, "offsets": offsets, "words": words}
