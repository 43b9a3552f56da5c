"""What a user of the explorer waits for, measured from outside it."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from shutil import rmtree
from statistics import median

import tui_ir
from benchmarks.engines import read_documents
from benchmarks.query_forms import FORMS, WORST_CASES, samples
from benchmarks.report import Row, Table
from benchmarks.targets import KEY_MILLISECONDS, MOVING, START, TYPING, Check, Target, at_most
from benchmarks.terminal import COLUMNS, ROWS, Delay, Terminal
from benchmarks.timing import Figures, interleaved, percentile_95
from benchmarks.workload import Bench, Workload, emptied
from tui_ir.render.numbers import alike
from tui_ir.render.results import match_count

START_ROUNDS = 5
TYPED_KEYS, TYPED_KEYS_ELSEWHERE = 60, 20
GRADES, TAB_ROUNDS, MOST_PANES = 20, 4, 12

CLEAR, ENTER, TAB, ESCAPE, UP = "\x15", "\r", "\t", "\x1b", "\x1b[A"
DOWN, PAGE_DOWN, END, HOME = "\x1b[B", "\x1b[6~", "\x1b[F", "\x1b[H"
SCROLLING = [DOWN] * 12 + [PAGE_DOWN] * 6 + [END, HOME]
TABS = {
    "Index": ("\x1bOQ", "Vocabulary"),
    "Evaluate": ("\x1bOR", "Measures"),
    "Judge": ("\x1bOS", "Pool"),
    "Learn": ("\x1b[15~", "Lessons"),
    "Search": ("\x1bOP", "Results"),
}
# Each ends on the results, under the default model.
COMMANDS = {
    "the other layout": ["L"] * 3,
    "reading a document": [ENTER, "q"],
    "a score's arithmetic": ["w", "q"],
    "feedback": ["R", "R"],
    "similar documents": ["s"],
    "Escape, which Textual holds in case it begins a longer code": [ESCAPE],
    "help and information": ["?", "q", "i", "q"],
    "the model and the tree": ["d", "d", "b", "b"],
    "changing a parameter": ["+", "+", "-", "-"],
    "another model side by side": ["c", ENTER, "c"],
    "projector mode and language": [*["\x1b[19~"] * 3, *["\x1b[20~"] * 2],
    "switching the stemmer": ["a", DOWN, UP, ENTER],
}
LISTS = {
    "Search": ("Results", "Postings", "Corpus"),
    "Index": ("Vocabulary", "Postings", "Heaviest terms", "Vector"),
}
EXPLORER = [sys.executable, "-m", "tui_ir"]
MINIMAL_APP = [sys.executable, "-m", "benchmarks.minimal_app"]
MINIMAL_READY = ["0 letters"]
EXPLORER_READY = ["Why "]
METHOD = (
    f"The explorer runs in a {COLUMNS}×{ROWS} pseudo-terminal. Output is timestamped as it arrives,"
    " and replayed into pyte once the program is silent and idle. A key is finished at the last"
    " change to the screen; after a letter, that must show the match count and top score that the"
    " Python interface then gives. It is answered then, or as soon as the last line shows that work"
    " goes on. Each session starts with only what a default search derives. The minimal app is an"
    " input and a label, at the explorer's frame rate."
)
INTERRUPTING = "The key comes 80 ms after a slow one, and is answered when its own effect shows."

Delays = dict[str, list[Delay]]


def measure(bench: Bench) -> Iterator[Table | str]:
    # The explorer chooses this frame rate for itself; the minimal app gets it too.
    os.environ["TEXTUAL_FPS"] = "240"
    yield METHOD
    largest = bench.largest
    yield _starting(largest)
    sessions: dict[str, tuple[Callable[..., Delays], Target, str]] = {
        "Typing": (partial(_typing_every_form, seed=bench.seed), TYPING, ""),
        "Moving about": (_moving_about, MOVING, ""),
        "Commands": (_commanding, MOVING, ""),
        "Keys during long work": (_interrupting, MOVING, INTERRUPTING),
    }
    for title, (use, target, method) in sessions.items():
        with _exploring(largest) as session:
            delays = use(*session, largest)
        check = partial(target.at_most, size=largest.size)
        yield delay_table(f"{title}, {largest.name}", delays, check, method)

    delays = {}
    for workload in bench.workloads:
        if workload != largest:
            with _exploring(workload) as session:
                sentences = workload.query_sets["sentences"]
                delays[workload.name] = _typing(*session, sentences, TYPED_KEYS_ELSEWHERE)
    with closing(Terminal(MINIMAL_APP, MINIMAL_READY)) as terminal:
        delays["the minimal app"] = [
            terminal.press("a", [f"{count + 1} letters"]) for count in range(TYPED_KEYS_ELSEWHERE)
        ]
    yield delay_table("Typing sentences elsewhere", delays, at_most)


def delay_table(
    title: str,
    delays: Mapping[str, list[Delay]],
    check: Callable[[float, float], Check],
    method: str = "",
) -> Table:
    rows: list[Row] = []
    for name, own in delays.items():
        answered, finished = zip(*own, strict=True)
        typical = check(KEY_MILLISECONDS, percentile_95(answered))
        rows.append([name, len(own), median(finished), max(finished), max(answered), typical])
    titles = ["Action", "Keys", "Finished, median ms", "Worst"]
    return Table(title, [*titles, "Answered, worst", "95th percentile"], rows, method)


@contextmanager
def _exploring(workload: Workload) -> Iterator[tuple[Terminal, "tui_ir.Collection"]]:
    # What an earlier subject or session has derived would spare this one its first times.
    emptied(workload.home)
    collection = _cached(workload)
    try:
        with closing(Terminal([*EXPLORER, str(workload.corpus)], EXPLORER_READY)) as terminal:
            yield terminal, collection
    finally:
        # The grades that were given.
        rmtree(workload.home / "data", ignore_errors=True)


def _cached(workload: Workload) -> "tui_ir.Collection":
    collection = workload.open()
    collection.search("sol")
    return collection


def _starting(workload: Workload) -> Table:
    def start(command: list[str], ready: list[str]) -> Figures:
        with closing(Terminal(command, ready)) as terminal:
            return [terminal.start_milliseconds]

    _cached(workload)
    trials = {
        "the minimal app": partial(start, MINIMAL_APP, MINIMAL_READY),
        "`classroom`": partial(start, [*EXPLORER, "classroom"], EXPLORER_READY),
        f"{workload.name}, cached": partial(
            start, [*EXPLORER, str(workload.corpus)], EXPLORER_READY
        ),
    }
    # This leaves bytecode in its cache.
    interleaved(trials, 1)
    (minimal, [floor]), *explorers = interleaved(trials, START_ROUNDS).items()
    rows: list[Row] = [[minimal, floor]]
    for (name, [ms]), size in zip(explorers, (0, workload.size), strict=True):
        rows.append([name, ms, START.at_most(2.5, ms / floor, size)])
    method = f"The median of {START_ROUNDS} interleaved rounds."
    return Table("Start to first results", ["Program", "ms", "÷ minimal app"], rows, method)


def _signs_of(collection: "tui_ir.Collection", query: str) -> Iterator[str]:
    """Texts that are on the screen only once the query's results are, which its echo is not.

    They are worked out after the key, or this search would leave its work on disk for that one.
    """
    with suppress(tui_ir.QueryError):
        ranking = collection.search(query)
        yield match_count(ranking)
        if ranking and ranking[0].score:
            yield f"scores {alike([ranking[0].score])(ranking[0].score)}"


def _typing(
    terminal: Terminal, collection: "tui_ir.Collection", queries: list[str], keys: int = 1
) -> list[Delay]:
    """Whole queries, letter by letter, until that many keys have been pressed."""
    delays: list[Delay] = []
    for query in queries:
        if len(delays) >= keys:
            break
        terminal.try_key(CLEAR)
        for length, letter in enumerate(query, 1):
            delays.append(terminal.press(letter, _signs_of(collection, query[:length])))
    return delays


def _typing_every_form(
    terminal: Terminal, collection: "tui_ir.Collection", workload: Workload, seed: int
) -> Delays:
    typed = partial(_typing, terminal, collection)
    delays = {name: typed(queries, TYPED_KEYS) for name, queries in workload.query_sets.items()}
    texts = [text.lower() for _id, text in islice(read_documents(workload.corpus), 1000)]
    for (name, form), sample in zip(FORMS.items(), samples(texts, seed), strict=False):
        # The workload has no field of numbers.
        if "size:" not in form(sample):
            delays[name] = typed([form(sample)])
    return delays | {"the worst cases": typed(list(WORST_CASES), sum(map(len, WORST_CASES)))}


def _open_results(terminal: Terminal, collection: "tui_ir.Collection", workload: Workload) -> None:
    sentences = workload.query_sets["sentences"]
    query = max(sentences[:50], key=lambda text: collection.search(text).total)
    terminal.try_key(CLEAR)
    terminal.press(query, _signs_of(collection, query))
    terminal.press(ENTER)


def _commanding(terminal: Terminal, collection: "tui_ir.Collection", workload: Workload) -> Delays:
    _open_results(terminal, collection, workload)
    return {name: list(map(terminal.press, keys)) for name, keys in COMMANDS.items()}


def _interrupting(
    terminal: Terminal, collection: "tui_ir.Collection", workload: Workload
) -> Delays:
    _open_results(terminal, collection, workload)
    terminal.press("2")
    search, sign = TABS["Search"]
    delays = {
        f"back to Search from a first visit to {name}": [
            terminal.interrupt(TABS[name][0], search, sign)
        ]
        for name in ("Evaluate", "Index", "Judge")
    }
    terminal.press("/")
    for query in WORST_CASES:
        terminal.try_key(CLEAR)
        letter = terminal.interrupt(query + " ", "q", f"│ {query} q")
        delays.setdefault("a letter after each worst case", []).append(letter)
    return delays


def _moving_about(
    terminal: Terminal, collection: "tui_ir.Collection", workload: Workload
) -> Delays:
    _open_results(terminal, collection, workload)
    # Typing is timed with the preview on, and the other lists are among the five panes.
    terminal.press("L", ["Why document"])
    # Grades also give the Evaluate and Judge tabs something to show.
    delays = {"grading a result": [terminal.press(str(n % 4)) for n in range(GRADES)]}
    for name, (key, title) in TABS.items():
        delays[f"to {name}" + ", the first time" * (name != "Search")] = [
            terminal.press(key, [title])
        ]
    delays["changing tab again"] = delays.pop("to Search") + [
        terminal.press(key, [title]) for key, title in [*TABS.values()] * TAB_ROUNDS
    ]
    for tab, titles in LISTS.items():
        terminal.try_key(TABS[tab][0])
        for title in titles:
            _focus(terminal, title)
            # At the end of a short list, a key changes nothing.
            moved = [delay for key in SCROLLING if (delay := terminal.try_key(key))]
            if moved:
                delays[f"scrolling {tab}'s {title}"] = moved
    return delays


def _focus(terminal: Terminal, title: str) -> None:
    """The pane that has the focus is the one whose title is bold."""
    for _pane in range(MOST_PANES):
        if terminal.shows_in_bold(title, after="╭─ "):
            return
        terminal.press(TAB)
    raise LookupError(f"Tab does not reach {title}:\n{terminal.text()}")
