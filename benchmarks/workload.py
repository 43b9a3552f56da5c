"""What every subject is given: documents, queries, and each engine's index of them."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from shutil import rmtree

import tui_ir
from benchmarks import corpus
from benchmarks.engines import OURS, Engine, engine_class, stop_words
from benchmarks.targets import LARGE, MILLION

SIZES = (1_400, LARGE, MILLION)
SPANISH, LONG = "spanish", "long"
SPANISH_DOCUMENTS = 100_000
LONG_DOCUMENTS, ENTRIES_A_DOCUMENT = 500, 250


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    language: str
    folder: Path
    home: Path
    """For tui-ir's own files, which no later run may reuse: they are what is being measured."""

    @property
    def corpus(self) -> Path:
        return self.folder / corpus.DOCUMENTS

    def topics(self, query_set: str) -> Path:
        return self.folder / f"{query_set}.tsv"

    @cached_property
    def query_sets(self) -> dict[str, list[str]]:
        lines = {name: self.topics(name).read_text("utf-8").splitlines() for name in corpus.SETS}
        return {name: [line.partition("\t")[2] for line in own] for name, own in lines.items()}

    def open(self, **options: object) -> "tui_ir.Collection":
        """With nothing in memory. Programs that are started afterwards find the same index."""
        os.environ["TUI_IR_HOME"] = str(self.home)
        return tui_ir.open(self.corpus, **options)

    def index_folder(self, engine: str, stopping: bool = True) -> Path:
        return (
            self.home if engine == OURS else self.folder / (engine + "-all-words" * (not stopping))
        )

    def engine(self, name: str, stopping: bool = True) -> Engine:
        """Its index is built only if no earlier subject or run has left one."""
        folder = self.index_folder(name, stopping)
        stopped = stop_words(self.language) if stopping else []
        engine = engine_class(name)(self.corpus, folder, self.language, stopped)
        if name != OURS and not is_complete(folder):
            emptied(folder)
            engine.build_for_searching()
            mark_complete(folder)
        return engine


def emptied(folder: Path) -> Path:
    rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def is_complete(folder: Path) -> bool:
    """What an interrupted run left behind is not."""
    return (folder / ".complete").exists()


def mark_complete(folder: Path) -> None:
    (folder / ".complete").touch()


@dataclass(frozen=True)
class Bench:
    """One run's choices. Workloads are made when a subject first asks for them."""

    seed: int
    sizes: list[int]
    texts: list[str]
    store: Path
    """Where workloads and peers' indexes go."""
    scratch: Path
    """It is deleted when the run ends."""
    cranfield: Path | None
    movielens: Path | None

    def english(self, size: int) -> Workload:
        return self._made(f"{size:,} documents", size, "en")

    @property
    def largest(self) -> Workload:
        return self.english(self.sizes[-1])

    @property
    def medium(self) -> Workload:
        """For the peers and models that would take too long on a million."""
        return self.english(max((s for s in self.sizes if s <= LARGE), default=self.sizes[0]))

    @property
    def by_size(self) -> list[Workload]:
        return list(map(self.english, self.sizes))

    @property
    def others(self) -> list[Workload]:
        recipes = {
            SPANISH: (f"{SPANISH_DOCUMENTS:,} Spanish documents", SPANISH_DOCUMENTS, "es"),
            LONG: (f"{LONG_DOCUMENTS} long documents", LONG_DOCUMENTS, "en", ENTRIES_A_DOCUMENT),
        }
        return [self._made(*recipes[text]) for text in self.texts]

    @property
    def workloads(self) -> list[Workload]:
        return self.by_size + self.others

    def _made(self, name: str, size: int, language: str, entries: int = 1) -> Workload:
        key = f"{language}-{size}x{entries}-seed-{self.seed}"
        folder = self.store / key
        if not is_complete(folder):
            corpus.write(emptied(folder), language, size, entries, self.seed)
            mark_complete(folder)
        return Workload(name, size, language, folder, self.scratch / f"home-{key}")
