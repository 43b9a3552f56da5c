"""Which words of a segment a piece of a query stands for. Patterns see words, never stems."""

import re
from dataclasses import dataclass

import numpy as np

from tui_ir.engine.analysis.words import TOKEN, fold, words_of
from tui_ir.engine.arrays import Array, union
from tui_ir.engine.index.lexicon import Lexicon
from tui_ir.engine.index.strings import LAST_CHARACTER
from tui_ir.engine.query.wildcards import fits, matching

_URL = re.compile(r"(?:://|\bwww\.|\?\w++=)\S*")
# A question mark is a wildcard only if the word goes on after it.
_WORD_WITH_WILDCARDS = re.compile(rf"(?:{TOKEN.pattern}|\*|\?++(?=[^\W_]|\*))++")


@dataclass(frozen=True)
class Like:
    """The words that share a word's term."""

    word: str

    def select(self, lexicon: Lexicon) -> Array:
        return lexicon.words_like(self.word)

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Stem:
    """The words of a term that is already analysed."""

    term: str

    def select(self, lexicon: Lexicon) -> Array:
        return lexicon.words_of_term(self.term)


@dataclass(frozen=True)
class Pattern:
    pattern: str

    def select(self, lexicon: Lexicon) -> Array:
        (pattern,) = lexicon.analyzer.spell([self.pattern])
        found = matching(pattern, lexicon.segment.words)
        return lexicon.correct_for_enye(found, lambda word: fits(pattern, word))

    def __str__(self) -> str:
        return self.pattern


@dataclass(frozen=True)
class Within:
    """The words within some insertions, deletions and substitutions of a word."""

    word: str
    edits: int

    def select(self, lexicon: Lexicon) -> Array:
        from rapidfuzz.distance.Levenshtein import distance

        (word,) = lexicon.analyzer.spell([self.word])
        found = lexicon.segment.words.within(word, self.edits)
        return lexicon.correct_for_enye(found, lambda other: distance(word, other) <= self.edits)

    def __str__(self) -> str:
        return f"{self.word}~{self.edits}"


@dataclass(frozen=True)
class Between:
    """The words in a stretch of the dictionary. An empty end is open."""

    low: str
    high: str
    includes_low: bool
    includes_high: bool

    def select(self, lexicon: Lexicon) -> Array:
        low, high = map(dictionary_order, lexicon.analyzer.spell([self.low, self.high]))
        # Nothing sorts between a word and that word followed by the lowest character.
        low += "" if self.includes_low else "\1"
        high = high + ("\1" if self.includes_high else "") if high else LAST_CHARACTER
        words = lexicon.segment.words
        found = np.arange(words.place(low), words.place(high))
        return lexicon.correct_for_enye(found, lambda word: low <= dictionary_order(word) < high)

    def __str__(self) -> str:
        ends = f"{self.low} TO {self.high}".strip()
        return f"{'[' if self.includes_low else '{'}{ends}{']' if self.includes_high else '}'}"


@dataclass(frozen=True)
class Either:
    choices: tuple["Slot", ...]

    def select(self, lexicon: Lexicon) -> Array:
        return union([np.sort(choice.select(lexicon)) for choice in self.choices])

    def __str__(self) -> str:
        return f"({' OR '.join(map(str, self.choices))})"


Slot = Like | Stem | Pattern | Within | Between | Either
"""What may stand at one position."""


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
    slots: list[Slot] = []
    for piece in _WORD_WITH_WILDCARDS.findall(_with_plain_urls(text)):
        if not has_wildcard(piece):
            slots += map(Like, words_of(piece))
        elif piece.strip("*"):
            slots.append(Pattern(re.sub(r"\*+", "*", fold(piece))))
    return slots
