"""Words become terms by passing through stages. Each runs once per distinct word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import Stemmer
import xxhash

from tui_ir.engine.analysis.languages import SNOWBALL_NAMES
from tui_ir.engine.analysis.words import TOKEN, fold, words_of
from tui_ir.errors import SettingError
from tui_ir.i18n import _

STEMMERS = ("snowball", "plural", "none")

# What a stop word becomes. It keeps its place, so that stages can be read side by side.
STOPPED = ""

Stage = Callable[[list[str]], list[str]]


def strip_plural(word: str) -> str:
    if len(word) < 5:
        return word
    return word[:-2] if word.endswith("es") else word.removesuffix("s")


@dataclass(frozen=True)
class Analyzer:
    language: str
    stemmer: str
    stop_list: str
    """The stop words, as the text that lists them."""

    def __post_init__(self) -> None:
        if self.stemmer not in STEMMERS:
            raise SettingError(
                _("unknown stemmer “{name}”; use snowball, plural or none", name=self.stemmer)
            )
        if self.stemmer == "snowball" and SNOWBALL_NAMES[self.language] not in Stemmer.algorithms():
            raise SettingError(_("stemming {code} needs a newer PyStemmer", code=self.language))

    @cached_property
    def key(self) -> str:
        """Equal for analyzers that give equal terms: it names what is cached of them."""
        recipe = [self.language, self.stemmer, Stemmer.version(), *sorted(self.stop_words)]
        return xxhash.xxh3_64_hexdigest(" ".join(recipe).encode())

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(self.spell(words_of(self.stop_list)))

    def spell(self, words: list[str]) -> list[str]:
        """Finish folding: only in Spanish is *ñ* a letter of its own."""
        return words if self.language == "es" else [word.replace("ñ", "n") for word in words]

    def stop(self, words: list[str]) -> list[str]:
        stop_words = self.stop_words
        return [STOPPED if word in stop_words else word for word in words]

    def stem(self, words: list[str]) -> list[str]:
        if self.stemmer == "plural":
            return [strip_plural(word) for word in words]
        if self.stemmer == "none":
            return words
        # A stemmer may not be shared between threads, and its cache is slower than stemming.
        stems = Stemmer.Stemmer(SNOWBALL_NAMES[self.language], 0).stemWords(words)
        return [stem or word for stem, word in zip(stems, words, strict=True)]

    @cached_property
    def stages(self) -> dict[str, Stage]:
        return {"folded": self.spell, "kept": self.stop, "term": self.stem}

    def terms(self, words: list[str]) -> list[str]:
        """The term of each word, or `STOPPED`."""
        for stage in self.stages.values():
            words = stage(words)
        return words

    def trace(self, text: str) -> dict[str, list[str]]:
        """The tokens of `text`, then what each stage makes of them."""
        trace = {"token": TOKEN.findall(text)}
        words = [fold(token) for token in trace["token"]]
        for name, stage in self.stages.items():
            words = trace[name] = stage(words)
        return trace
