"""tui-ir, through its public interface."""

import os
from collections.abc import Sequence
from pathlib import Path

import tui_ir
from benchmarks.engines import TOP


class Engine:
    def __init__(self, corpus: Path, folder: Path, language: str, stopped: Sequence[str]) -> None:
        self._corpus, self._folder = corpus, folder
        self._analysis = {"language": language, "stopwords": stopped}

    def open(self) -> None:
        # The environment is the only way to choose where the index goes.
        os.environ["TUI_IR_HOME"] = str(self._folder)
        self._collection = tui_ir.open(self._corpus, **self._analysis)

    # Opening a source that is not cached yet indexes it.
    build = build_for_searching = open

    def search(self, query: str) -> object:
        ranking = self._collection.search(query, k=TOP)
        return ranking.docs, ranking.scores

    def search_ids(self, query: str) -> list[tuple[str, float]]:
        return [(hit.id, hit.score) for hit in self._collection.search(query, k=TOP)]
