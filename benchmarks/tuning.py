"""From a new k1, formula or synonym to a new MAP on Cranfield: in Python, and on screen."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
import pytrec_eval
from Stemmer import Stemmer

import tui_ir
from benchmarks.engines import OURS, stop_words
from benchmarks.explorer import ENTER, EXPLORER, EXPLORER_READY, TABS, delay_table
from benchmarks.report import Table
from benchmarks.targets import TUNING, at_most
from benchmarks.terminal import Terminal
from benchmarks.timing import Figures, interleaved, mean_milliseconds
from benchmarks.workload import Bench
from tui_ir.engine.analysis import words_of
from tui_ir.engine.index.schema import text_of
from tui_ir.evaluation.outcome import DEPTH
from tui_ir.render.numbers import decimal
from tui_ir.tui.workbench.workbench import Workbench

ROUNDS = 5
SETTINGS = 5
PRESSES, HOLDS, REPEATS = 30, 4, 30
METHOD = (
    f"From a new `k1` to a new MAP over Cranfield's 225 topics at depth {DEPTH:,}; the median of"
    f" {ROUNDS} interleaved rounds, in which no value comes twice. bm25s fixes `k1` as it indexes,"
    " so it indexes again, but its tokens and the evaluator are made beforehand."
)

KEPT_RULES = 10
FORMULA = 'formula:document="ln(N/df) * tf / (tf + {k1} * (0.25 + 0.75 * length/mean))"'
TYPED_METHOD = (
    "The same for a typed formula that is parsed anew, and for a file of synonyms with rules for"
    f" the topics' {KEPT_RULES} commonest long words and one more that changes. bm25s has neither,"
    " so the ratio is to its quicker time above: it too would index again for either."
)

MapOf = Callable[[str], float]


def measure(bench: Bench) -> Iterator[Table | str]:
    if not bench.cranfield:
        yield "Tuning was not measured: it needs `--cranfield`."
        return
    collection = tui_ir.open(bench.cranfield)
    contenders = {
        OURS: lambda k1: collection.evaluate(f"bm25:k1={k1}", ["AP"]).mean["AP"],
        "bm25s (numba) with pytrec_eval": _peer(collection, "numba"),
        "bm25s (NumPy) with pytrec_eval": _peer(collection, "numpy"),
    }
    usual = {name: map_of("1.2") for name, map_of in contenders.items()}
    # No value comes twice, so that nothing can be answered from memory.
    values = (f"{0.5 + step / 64}" for step in count())

    def trial(map_of: MapOf) -> Figures:
        return [mean_milliseconds(map_of, [next(values) for _setting in range(SETTINGS)])]

    figures = interleaved({name: partial(trial, f) for name, f in contenders.items()}, ROUNDS)
    rows = [[name, f"{usual[name]:.4f}", ms] for name, [ms] in figures.items()]
    (_name, own_map, own_ms), *peers = rows
    for row in peers:
        row.append(TUNING.at_least(10, row[2] / own_ms, agrees=row[1] == own_map))
    yield Table("Tuning", ["Program", "MAP at 1.2", "ms", "÷ tui-ir"], rows, METHOD)
    yield _typed(collection, values, min(row[2] for row in peers))
    yield _on_screen(collection, bench.cranfield)


def _typed(collection: tui_ir.Collection, values: Iterator[str], peer_ms: float) -> Table:
    queries = " ".join(topic.query for topic in collection.topics.values())
    words = [word for word, _count in Counter(words_of(queries)).most_common() if len(word) > 4]
    rules = [f"{word}, {other}" for word, other in zip(words, words[200:], strict=False)]
    kept, new = rules[:KEPT_RULES], iter(rules[KEPT_RULES:])
    with TemporaryDirectory() as folder:
        file = Path(folder, "synonyms.txt")

        def with_formula(k1: str) -> float:
            return collection.evaluate(FORMULA.format(k1=k1), ["AP"]).mean["AP"]

        def with_rule(rule: str) -> float:
            file.write_text("\n".join([*kept, rule]), "utf-8")
            return collection.evaluate(f'bm25:synonyms="{file}"', ["AP"]).mean["AP"]

        def trial(map_of: MapOf, inputs: Iterator[str]) -> Figures:
            return [mean_milliseconds(map_of, list(islice(inputs, SETTINGS)))]

        trials = {
            "a formula": partial(trial, with_formula, values),
            "a synonym": partial(trial, with_rule, new),
        }
        figures = interleaved(trials, ROUNDS)
    rows = [[name, ms, TUNING.at_least(10, peer_ms / ms)] for name, [ms] in figures.items()]
    return Table("Formulas and synonyms", ["Changed", "ms", "bm25s ÷ tui-ir"], rows, TYPED_METHOD)


def _peer(collection: tui_ir.Collection, backend: str) -> MapOf:
    """bm25s fixes k1 as it indexes. All that does not depend on k1 is done beforehand."""
    tokenize = partial(
        bm25s.tokenize,
        token_pattern=r"[^\W_]+",
        stopwords=stop_words("en"),
        stemmer=Stemmer("english"),
        show_progress=False,
    )
    searched = [field.name for field in collection.searcher(None).scope.fields]
    documents = tokenize(
        [" ".join(text_of(collection[id].get(name)) for name in searched) for id in collection]
    )
    queries = tokenize([topic.query for topic in collection.topics.values()], return_ids=False)
    ids = np.array(list(collection), object)
    evaluator = pytrec_eval.RelevanceEvaluator(collection.qrels, {"map"})

    def map_of(k1: str) -> float:
        retriever = bm25s.BM25(k1=float(k1), b=0.75, method="lucene", backend=backend)
        retriever.index(documents, show_progress=False)
        found = retriever.retrieve(queries, k=DEPTH, show_progress=False, n_threads=1)
        run = {
            topic: dict(zip(ids[numbers[scores > 0]], scores.tolist(), strict=False))
            for topic, numbers, scores in zip(collection.topics, *found, strict=True)
        }
        return fmean(values["map"] for values in evaluator.evaluate(run).values())

    return map_of


def _on_screen(collection: tui_ir.Collection, cranfield: Path) -> Table:
    twin = Workbench(collection)

    def signs_after(steps: int) -> list[str]:
        for _step in range(abs(steps)):
            twin.adjust("k1", 1 if steps > 0 else -1)
        system = twin.state.system
        return [str(system), decimal(collection.evaluate(system, ["AP"]).mean["AP"])]

    with closing(Terminal([*EXPLORER, str(cranfield)], EXPLORER_READY)) as terminal:
        terminal.press(ENTER)
        terminal.press(TABS["Evaluate"][0], ["mean of 225 topics"])
        delays = {
            "one press of +": [terminal.press("+", signs_after(1)) for _press in range(PRESSES)],
            "the last repeat of a held key": [
                terminal.hold(key, REPEATS, signs_after(steps))
                for key, steps in [("+", REPEATS), ("-", -REPEATS)] * (HOLDS // 2)
            ],
        }
    method = "From a key on `k1` to the repainted Evaluate tab. A held key repeats at 30 Hz."
    return delay_table("Tuning in the explorer", delays, at_most, method)
