"""bm25s on its numba backend. It stores the text, but has no positions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import bm25s
import numpy as np
from Stemmer import Stemmer

from benchmarks.engines import LANGUAGES, TOP, WORD, analysis, folded, read_documents

_NO_HITS = np.empty((1, 0), int), np.empty((1, 0))


class Engine:
    def __init__(self, corpus: Path, folder: Path, language: str, stopped: Sequence[str]) -> None:
        self._corpus, self._folder = corpus, folder
        self._language, self._stopped = language, stopped
        # For one short string, this is much faster than `bm25s.tokenize`.
        self._terms = analysis(language, stopped)

    def build(self) -> None:
        self._ids, bodies = zip(*read_documents(self._corpus), strict=True)
        tokens = bm25s.tokenize(
            list(map(folded, bodies)),
            lower=False,
            token_pattern=WORD.pattern,
            stopwords=list(self._stopped),
            stemmer=Stemmer(LANGUAGES[self._language]),
            show_progress=False,
        )
        # Compiling takes seconds, far more than it saves on a first answer.
        self._retriever = bm25s.BM25(k1=1.2, b=0.75, method="lucene", backend="numpy")
        self._retriever.index(tokens, show_progress=False)
        stored = ({"id": id_, "text": body} for id_, body in zip(self._ids, bodies, strict=True))
        self._retriever.save(self._folder, corpus=stored, show_progress=False)

    build_for_searching = build

    def open(self) -> None:
        fastest = {"backend": "numba"}
        self._retriever = bm25s.BM25.load(
            self._folder, override_params=fastest, show_progress=False
        )

    @cached_property
    def _ids(self) -> Sequence[str]:
        return [id_ for id_, _body in read_documents(self._corpus)]

    def search(self, query: str) -> tuple:
        terms = self._terms(query)
        if not terms:
            return _NO_HITS
        return self._retriever.retrieve([terms], k=TOP, show_progress=False, n_threads=1)

    def search_ids(self, query: str) -> list[tuple[str, float]]:
        numbers, scores = self.search(query)
        hits = zip(numbers[0].tolist(), scores[0].tolist(), strict=True)
        # It always gives k documents, whether or not they match.
        return [(self._ids[number], score) for number, score in hits if score]
