"""The documents and queries that every subject is given."""

from dataclasses import dataclass
from pathlib import Path

CORPUS = "corpus.jsonl"
QUERY_FILES = {"keywords": "keywords.tsv", "sentences": "natural.tsv"}
FILES = (CORPUS, *QUERY_FILES.values())


@dataclass(frozen=True)
class Workload:
    folder: Path
    scratch: Path
    """Where indexes go. It is deleted when the run ends."""
    cranfield: Path | None

    @property
    def corpus(self) -> Path:
        return self.folder / CORPUS

    @property
    def query_sets(self) -> dict[str, list[str]]:
        return {name: _read_queries(self.folder / file) for name, file in QUERY_FILES.items()}


def _read_queries(path: Path) -> list[str]:
    return [line.partition("\t")[2] for line in path.read_text("utf-8").splitlines()]
