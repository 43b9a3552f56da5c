"""Words become terms by passing through stages. Each stage runs once per distinct word."""

import threading
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import snowballstemmer
import xxhash

from tui_ir.engine.analysis.languages import NOT_LATIN, SNOWBALL_NAMES
from tui_ir.engine.analysis.words import TOKEN, without_accents, words_of
from tui_ir.errors import SettingError
from tui_ir.i18n import _

STEMMERS = ("snowball", "porter", "plural", "none")
ACCENTS = ("fold", "keep")

STOPPED = ""
"""What a stop word becomes. It keeps its place, so that stages can be read side by side."""


def strip_plural(word: str) -> str:
    if len(word) < 5:
        return word
    return word[:-2] if word.endswith("es") else word.removesuffix("s")


class _Stemmers(threading.local):
    """A stemmer may not be shared between threads, so each has its own."""

    def __init__(self) -> None:
        self.named = cache(self._new)

    @staticmethod
    def _new(algorithm: str) -> Any:
        stemmer = snowballstemmer.stemmer(algorithm)
        # PyStemmer's cache is slower than stemming.
        stemmer.maxCacheSize = 0
        return stemmer


_STEMMERS = _Stemmers()


def _snowball(algorithm: str, words: list[str]) -> list[str]:
    stemmer = _STEMMERS.named(algorithm)
    return [stem or word for stem, word in zip(stemmer.stemWords(words), words, strict=True)]


@dataclass(frozen=True)
class Analyzer:
    """The choices that turn a word into a term."""

    language: str
    stemmer: str
    stop_list: str
    """The stop words, as the text that lists them."""
    accents: str = "fold"
    """Whether spellings that differ only in accents are one word."""
    given_terms: tuple[tuple[str, str], ...] = ()
    """Words, each with its term as a table of counts writes it. They take the stemmer's place."""

    def __post_init__(self) -> None:
        if self.stemmer not in STEMMERS:
            cause = _("unknown stemmer “{name}”; use snowball, porter, plural or none")
            raise SettingError(cause.format(name=self.stemmer))
        if self.accents not in ACCENTS:
            raise SettingError(_("accents is fold or keep, not “{name}”", name=self.accents))
        if self._algorithm and self._algorithm not in snowballstemmer.algorithms():
            raise SettingError(_("stemming {code} needs a newer PyStemmer", code=self.language))

    @cached_property
    def _algorithm(self) -> str | None:
        return {"snowball": SNOWBALL_NAMES[self.language], "porter": "porter"}.get(self.stemmer)

    @cached_property
    def key(self) -> str:
        """Equal for analyzers that give equal terms: it names what is cached of them."""
        # snowballstemmer runs PyStemmer's compiled algorithms, so that is the version that counts.
        version = import_module("Stemmer").version()
        recipe = [self.language, self.stemmer, self.accents, version, *sorted(self.stop_words)]
        recipe += [term for _word, term in self.given_terms]
        return xxhash.xxh3_64_hexdigest(" ".join(recipe).encode())

    @cached_property
    def spelling_only(self) -> "Analyzer":
        """The analyzer whose terms are the words themselves, as patterns and ranges see them."""
        return replace(self, stemmer="none", stop_list="", given_terms=())

    @cached_property
    def stems_accents(self) -> bool:
        """Whether two spellings of one word may get different terms, which a query must unite."""
        return self.accents == "fold" and self._algorithm is not None

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The listed words, and the same as they are typed without accents."""
        listed = words_of(self.stop_list)
        return frozenset(listed + self.fold(listed))

    def fold(self, words: list[str]) -> list[str]:
        """Drop accents, unless they are kept. Only in Spanish is *ñ* a letter of its own."""
        if self.accents == "keep" or (text := "\0".join(words)).isascii():
            return words
        text = without_accents(text)
        return (text if self.language == "es" else text.replace("ñ", "n")).split("\0")

    def stop(self, words: list[str]) -> list[str]:
        # A list that writes accents can tell Swedish *är* (is) from *år* (year). Others cannot.
        spellings = self.fold(words) if self.stop_list.isascii() else words
        stop_words = self.stop_words
        return [
            STOPPED if spelling in stop_words else word
            for word, spelling in zip(words, spellings, strict=True)
        ]

    @cached_property
    def _given(self) -> dict[str, str]:
        return dict(self.given_terms)

    def stem(self, words: list[str]) -> list[str]:
        if self.given_terms:
            return [self._given.get(word, word) for word in words]
        if self._algorithm is None:
            words = self.fold(words)
            return list(map(strip_plural, words)) if self.stemmer == "plural" else words
        stems = _snowball(self._algorithm, words)
        if self.stemmer == "snowball" and self.language in NOT_LATIN:
            english = iter(_snowball("english", list(filter(str.isascii, words))))
            return [next(english) if w.isascii() else s for w, s in zip(words, stems, strict=True)]
        return stems

    def terms(self, words: list[str]) -> list[str]:
        """The term of each word, or `STOPPED`."""
        return self.stem(self.stop(words))

    def term(self, word: str) -> str:
        """`terms` for one word, which in ASCII needs no folding and no lists."""
        if not (self._algorithm and word.isascii()) or self.language in NOT_LATIN:
            return self.terms([word])[0]
        if word in self.stop_words:
            return STOPPED
        return _STEMMERS.named(self._algorithm).stemWord(word) or word

    def trace(self, text: str) -> dict[str, list[str]]:
        """The tokens of `text`, then what each stage makes of them."""
        words = words_of(text)
        kept = self.stop(words)
        shown = list if self.stems_accents else self.fold
        return {
            "token": TOKEN.findall(text),
            "folded": shown(words),
            "kept": shown(kept),
            "term": self.stem(kept),
        }
