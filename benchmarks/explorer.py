"""What a user of the explorer waits for, measured from outside it."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

import tui_ir
from benchmarks.terminal import Terminal
from benchmarks.timing import Figures, interleaved, percentile_95, table
from benchmarks.workload import Workload
from tui_ir.render.explanation import headline
from tui_ir.render.results import match_count

START_ROUNDS = 7
TYPED_KEYS = 150
MOVES = 40

CLEAR, ENTER, DOWN, F1, F2 = "\x15", "\r", "\x1b[B", "\x1bOP", "\x1bOQ"
EXPLORER = [sys.executable, "-m", "tui_ir"]
MINIMAL_APP = [sys.executable, "-m", "benchmarks.minimal_app"]
MINIMAL_READY = ["0 letters"]
EXPLORER_READY = ["Why document"]


def measure(workload: Workload) -> Iterator[str]:
    # The explorer chooses this frame rate for itself; the minimal app gets it too.
    os.environ["TEXTUAL_FPS"] = "240"
    collection = tui_ir.open(workload.corpus)
    on_corpus = [*EXPLORER, str(workload.corpus)]
    yield _starting(on_corpus)

    delays = {}
    with closing(Terminal(on_corpus, EXPLORER_READY)) as terminal:
        for name, queries in workload.query_sets.items():
            delays[f"typing {name}"] = _typing(terminal, collection, queries)
        delays["Down in the results"] = _moving_down(terminal, collection, workload)
        delays["changing tab"] = _changing_tab(terminal)
    with closing(Terminal(MINIMAL_APP, MINIMAL_READY)) as terminal:
        delays["typing in the minimal app"] = [
            terminal.press("a", [f"{count} letters"]) for count in range(1, MOVES + 1)
        ]
    yield table(
        "Key to painted results: ms",
        ["Action", "Keys", "Median", "95th percentile", "Worst"],
        [[name, len(ms), median(ms), percentile_95(ms), max(ms)] for name, ms in delays.items()],
    )


def _starting(on_corpus: list[str]) -> str:
    def start(command: list[str], ready: list[str]) -> Figures:
        with closing(Terminal(command, ready)) as terminal:
            return [terminal.start_milliseconds]

    trials = {
        "minimal Textual app": partial(start, MINIMAL_APP, MINIMAL_READY),
        "explorer on `classroom`": partial(start, [*EXPLORER, "classroom"], EXPLORER_READY),
        "explorer on the cached corpus": partial(start, on_corpus, EXPLORER_READY),
    }
    figures = interleaved(trials, START_ROUNDS)
    [floor] = figures["minimal Textual app"]
    return table(
        "Start to first painted results",
        ["Program", "ms", "÷ minimal app"],
        [[name, ms, ms / floor] for name, [ms] in figures.items()],
    )


def _signs_of(ranking: tui_ir.Ranking, selected: int) -> list[str]:
    """Texts that are on the screen only once this ranking is, which an echoed letter is not."""
    if not ranking:
        return [match_count(ranking)]
    return [match_count(ranking), headline(ranking.explain(ranking[selected].id))]


def _typing(terminal: Terminal, collection: tui_ir.Collection, queries: list[str]) -> list[float]:
    delays: list[float] = []
    for query in queries:
        if len(delays) >= TYPED_KEYS:
            break
        terminal.press(CLEAR)
        for length, letter in enumerate(query, 1):
            delays.append(terminal.press(letter, _signs_of(collection.search(query[:length]), 0)))
    return delays


def _moving_down(
    terminal: Terminal, collection: tui_ir.Collection, workload: Workload
) -> list[float]:
    sentences = workload.query_sets["sentences"]
    query = next(query for query in sentences if collection.search(query).total > MOVES)
    ranking = collection.search(query, k=MOVES + 1)
    terminal.press(CLEAR)
    terminal.press(query, _signs_of(ranking, 0))
    terminal.press(ENTER)
    return [terminal.press(DOWN, _signs_of(ranking, rank)) for rank in range(1, MOVES + 1)]


def _changing_tab(terminal: Terminal) -> list[float]:
    there_and_back = [(F2, ["Vocabulary"]), (F1, EXPLORER_READY)]
    return [terminal.press(key, expected) for key, expected in there_and_back * (MOVES // 2)]
