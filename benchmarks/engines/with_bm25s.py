"""bm25s on its numba backend. It stores the text, but has no positions."""

import re
from collections.abc import Sequence
from pathlib import Path

import bm25s
import numpy as np
from Stemmer import Stemmer

from benchmarks.engines import TOP, read_documents

_WORD = re.compile(r"[^\W_]+")
_NO_HITS = np.empty((1, 0), int), np.empty((1, 0))


class Engine:
    def __init__(self, corpus: Path, folder: Path, stop_words: Sequence[str]) -> None:
        self._corpus, self._folder, self._stop_words = corpus, folder, frozenset(stop_words)
        self._stemmer = Stemmer("english")

    def build(self) -> None:
        # Compiling takes seconds, far more than it saves on a first answer.
        self._write(backend="numpy")

    def build_for_searching(self) -> None:
        self._write(backend="numba")

    def _write(self, backend: str) -> None:
        self._ids, bodies = zip(*read_documents(self._corpus), strict=True)
        tokens = bm25s.tokenize(
            list(bodies),
            token_pattern=_WORD.pattern,
            stopwords=list(self._stop_words),
            stemmer=self._stemmer,
            show_progress=False,
        )
        self._retriever = bm25s.BM25(k1=1.2, b=0.75, method="lucene", backend=backend)
        self._retriever.index(tokens, show_progress=False)
        stored = ({"id": id_, "text": body} for id_, body in zip(self._ids, bodies, strict=True))
        self._retriever.save(self._folder, corpus=stored, show_progress=False)

    def open(self) -> None:
        self._retriever = bm25s.BM25.load(self._folder, show_progress=False)

    def search(self, query: str) -> tuple:
        # For one short string, this is much faster than `bm25s.tokenize`.
        words = [word for word in _WORD.findall(query.lower()) if word not in self._stop_words]
        terms = self._stemmer.stemWords(words)
        if not terms:
            return _NO_HITS
        return self._retriever.retrieve([terms], k=TOP, show_progress=False, n_threads=1)

    def search_ids(self, query: str) -> list[tuple[str, float]]:
        numbers, scores = self.search(query)
        hits = zip(numbers[0].tolist(), scores[0].tolist(), strict=True)
        # It always gives k documents, whether or not they match.
        return [(self._ids[number], score) for number, score in hits if score]
