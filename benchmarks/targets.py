"""What tui-ir aims for, and whether a figure gets there."""

from dataclasses import dataclass

LARGE, MILLION = 250_000, 1_000_000
KEY_MILLISECONDS = 50


@dataclass(frozen=True)
class Check:
    """A figure and its bound: the last cell of a table's row."""

    figure: float
    bound: float
    is_ceiling: bool
    agrees: bool = True
    """Whether the engines gave the same answers. A quick wrong one meets no target."""
    counts_for: "Target | None" = None

    @property
    def margin(self) -> float:
        """How many times better than its bound the figure is."""
        if not self.agrees:
            return 0
        return self.bound / max(self.figure, 1e-9) if self.is_ceiling else self.figure / self.bound

    @property
    def is_met(self) -> bool:
        return self.margin >= 1


@dataclass(frozen=True)
class Target:
    work: str
    aim: str
    sizes: tuple[int, ...] = ()
    """The workloads that it speaks of, if not all. Others have its bound, outside the summary."""

    def at_least(self, bound: float, figure: float, size: int = 0, agrees: bool = True) -> Check:
        return Check(figure, bound, False, agrees, self._at(size))

    def at_most(self, bound: float, figure: float, size: int = 0) -> Check:
        return Check(figure, bound, True, True, self._at(size))

    def _at(self, size: int) -> "Target | None":
        return self if not (size and self.sizes) or size in self.sizes else None


def at_least(bound: float, figure: float, agrees: bool = True) -> Check:
    return Check(figure, bound, False, agrees)


def at_most(bound: float, figure: float) -> Check:
    return Check(figure, bound, True)


TARGETS = (
    QUERIES := Target(
        "BM25's top 10, 250,000 and 1,000,000 documents",
        "1.5× and 2× the faster of tantivy and bm25s",
        (LARGE, MILLION),
    ),
    BATCH := Target(
        "A batch of topics, 1,000,000 documents", "level with PISA; 2× at top 1,000", (MILLION,)
    ),
    BUILD := Target(
        "Building from JSON Lines",
        "1.5× and 2× tantivy; 600 MB at a million, workers included",
        (LARGE, MILLION),
    ),
    COSINE := Target("TF-IDF cosine and similar documents", "10× scikit-learn"),
    FORMS := Target(
        "Forms of query", "conjunction, phrase, prefix and range level with tantivy; 20× Whoosh"
    ),
    TUNING := Target("A new parameter to a new MAP", "10× bm25s with pytrec_eval"),
    TYPING := Target(
        "Typing, 1,000,000 documents", "results or progress in 50 ms, 19 times in 20", (MILLION,)
    ),
    MOVING := Target("Other keys, first visits included", "the same"),
    START := Target(
        "Start to first results, bundled or a cached million", "2.5× a minimal app", (MILLION,)
    ),
    COMMAND := Target("`tui-ir search` on a cached million", "2× a bm25s script", (MILLION,)),
    SWITCHING := Target("Switching analysis, 250,000 documents", "a third of a build", (LARGE,)),
)
