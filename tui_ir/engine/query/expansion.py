"""Which words of a segment a piece of a query stands for. Patterns see words, never stems."""

import re
from dataclasses import dataclass

import numpy as np
import regex

from tui_ir.engine.analysis.words import TOKEN, UNSPACED, normalize, words_of
from tui_ir.engine.arrays import Array, contains, union
from tui_ir.engine.index.scope import FieldReader
from tui_ir.engine.index.term_dictionary import LAST_CHARACTER, TermDictionary
from tui_ir.engine.query.syntax import show_range
from tui_ir.engine.query.wildcards import matching

_URL = re.compile(r"(?:://|\bwww\.|\?\w++=)\S*")
# A question mark is a wildcard only if the word goes on after it.
_WORD_WITH_WILDCARDS = regex.compile(rf"(?:{TOKEN.pattern}|\*|\?++(?=[^\W_]|\*))++", regex.V1)


@dataclass(frozen=True)
class Like:
    """The words that share a word's term."""

    word: str

    def select(self, field: FieldReader) -> Array:
        if terms := field.vocabulary.terms_of(self.word):
            return union([field.lexicon.words[term] for term in terms])
        # A stop word has no term, so it stands for itself.
        return field.spellings[_spelled(self.word, field)]

    def accepts(self, word: str, field: FieldReader) -> bool:
        """Whether it stands for that word, as `select` would have it."""
        if terms := field.vocabulary.terms_of(self.word):
            return field.field.analyzer.terms([word])[0] in terms
        return _spelled(word, field) == _spelled(self.word, field)

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Stem:
    """The words of a term that is already analysed."""

    term: str

    def select(self, field: FieldReader) -> Array:
        return field.lexicon.words[self.term]


@dataclass(frozen=True)
class Pattern:
    """The words that fit a pattern of `*` and `?`."""

    pattern: str

    def select(self, field: FieldReader) -> Array:
        spellings = field.spellings
        return spellings.of_any(matching(_spelled(self.pattern, field), spellings.keys))

    def __str__(self) -> str:
        return self.pattern


@dataclass(frozen=True)
class Within:
    """The words within some insertions, deletions and substitutions of a word."""

    word: str
    edits: int

    def select(self, field: FieldReader) -> Array:
        spellings = field.spellings
        return spellings.of_any(spellings.keys.within(_spelled(self.word, field), self.edits))

    def __str__(self) -> str:
        return f"{self.word}~{self.edits}"


@dataclass(frozen=True)
class Between:
    """The words in a stretch of the dictionary. An empty end is open."""

    low: str
    high: str
    includes_low: bool
    includes_high: bool

    def select(self, field: FieldReader) -> Array:
        low, high = (dictionary_order(_spelled(end, field)) for end in (self.low, self.high))
        # Nothing sorts between a word and that word followed by the lowest character.
        low += "" if self.includes_low else "\1"
        high = high + ("\1" if self.includes_high else "") if high else LAST_CHARACTER
        words = field.spellings.keys
        found = np.arange(words.place(low), words.place(high))
        # As bytes, *ñ* sorts after *z*, so the words that have one are judged one by one.
        with_enye, keys = field.cache.get(("ñ", field.words_key), _words_with_enye, words)
        inside = with_enye[(low <= keys) & (keys < high)]
        found = np.append(found[~contains(with_enye, found)], inside)
        return field.spellings.of_any(found)

    def __str__(self) -> str:
        return show_range(self.low, self.high, self.includes_low, self.includes_high)


@dataclass(frozen=True)
class Either:
    """The words of any of some slots."""

    choices: tuple["Slot", ...]

    def select(self, field: FieldReader) -> Array:
        return union([choice.select(field) for choice in self.choices])

    def __str__(self) -> str:
        return f"({' OR '.join(map(str, self.choices))})"


Slot = Like | Stem | Pattern | Within | Between | Either
"""What may stand at one position. Its `select` gives the numbers of those words, in order."""


def _spelled(word: str, field: FieldReader) -> str:
    return field.field.analyzer.fold([word])[0]


def _words_with_enye(words: TermDictionary) -> tuple[Array, Array]:
    """Their numbers, and their keys in dictionary order."""
    numbers = words.containing("ñ")
    return numbers, np.array(list(map(dictionary_order, words.take(numbers))), object)


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in _with_plain_urls(text).rstrip("?")


def _with_plain_urls(text: str) -> str:
    """In a URL a question mark is punctuation, as a slash is."""
    return _URL.sub(lambda url: url[0].replace("?", "/"), text) if "?" in text else text


def dictionary_order(word: str) -> str:
    """A key that sorts *ñ* between *n* and *o*."""
    return word.replace("ñ", "n" + LAST_CHARACTER)


def slots_of(text: str) -> list[Slot]:
    """The words and patterns of `text`, in order."""
    if not has_wildcard(text):
        return list(map(Like, words_of(text)))
    slots: list[Slot] = []
    for piece in _WORD_WITH_WILDCARDS.findall(_with_plain_urls(text)):
        if not has_wildcard(piece):
            slots += slots_of(piece)
        elif UNSPACED.search(piece):
            # Each character is a word, and a run of them is found inside any longer run.
            for token in regex.findall(rf"{TOKEN.pattern}|\?", piece, regex.V1):
                slots.append(Pattern("?") if token == "?" else Like(*words_of(token)))
        elif piece.strip("*"):
            slots.append(Pattern(re.sub(r"\*+", "*", normalize(piece))))
    return slots
