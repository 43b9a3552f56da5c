"""tui-ir and its peers behind one interface, a module each, so a process loads only its own.

All are given the title and text as one bag of words, cut at anything but letters and digits, in
lower case, without accents or stop words, stemmed by Snowball and ranked by BM25 (k1 1.2, b 0.75).
"""

import re
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol

import orjson

OURS = "tui-ir"
PEERS = ("tantivy", "bm25s")
NAMES = (OURS, *PEERS)
TOP = 10
LANGUAGES = {"en": "english", "es": "spanish"}
WORD = re.compile(r"[^\W_]+")


class Engine(Protocol):
    def __init__(
        self, corpus: Path, folder: Path, language: str, stopped: Sequence[str]
    ) -> None: ...

    def build(self) -> None:
        """Index the corpus into the folder as fast as possible, and be ready to search."""

    def build_for_searching(self) -> None:
        """Index the corpus in whichever way makes searching fastest."""

    def open(self) -> None:
        """Load the index from the folder, forgetting whatever earlier queries left in memory."""

    def search(self, query: str) -> object:
        """The top scores and internal document numbers, in the engine's own form."""

    def search_ids(self, query: str) -> list[tuple[str, float]]:
        """The top documents' ids and scores."""


def engine_class(name: str) -> type[Engine]:
    return import_module(f"{__name__}.with_{name.replace('-', '_')}").Engine


def stop_words(language: str) -> list[str]:
    from tui_ir.engine.analysis.languages import function_words
    from tui_ir.engine.analysis.words import words_of

    return words_of(function_words(language))


def folded(text: str) -> str:
    """In lower case, and without the accents of Spanish."""
    text = text.lower()
    if not text.isascii():
        for accented, plain in zip("áéíóúü", "aeiouu", strict=True):
            text = text.replace(accented, plain)
    return text


def analysis(language: str, stopped: Sequence[str]) -> Callable[[str], list[str]]:
    """From a text to its terms, for the peers that leave that to their user."""
    from Stemmer import Stemmer

    stem, unwanted = Stemmer(LANGUAGES[language], 0).stemWords, frozenset(stopped)
    return lambda text: stem([word for word in WORD.findall(folded(text)) if word not in unwanted])


def read_documents(corpus: Path) -> Iterator[tuple[str, str]]:
    """Each document's id, and its title and text as one string."""
    with corpus.open("rb") as lines:
        for record in map(orjson.loads, lines):
            yield record["_id"], f"{record['title']} {record['text']}"
