"""Scoring a run file of a million lines, from the start of a process to its exit."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.engines import OURS
from benchmarks.report import Table
from benchmarks.targets import at_least
from benchmarks.timing import Figures, interleaved, seconds
from benchmarks.workload import Bench

ROUNDS = 3
TOPICS, DEPTH, JUDGED = 1000, 1000, 50
MEASURES = ["AP", "nDCG@10", "P@10", "RR"]
METHOD = (
    f"A generated run of {TOPICS:,} topics with {DEPTH:,} results each, in rank order and without"
    f" ties, against {TOPICS * JUDGED:,} judgments. From the start of a process to its exit, with"
    f" bytecode and ranx's compiled functions cached; the median of {ROUNDS} interleaved rounds,"
    " and one of ranx."
)
_RANX = """
import sys
from ranx import Qrels, Run, evaluate
qrels, run = Qrels.from_file(sys.argv[1], kind="trec"), Run.from_file(sys.argv[2], kind="trec")
for value in evaluate(qrels, run, ["map", "ndcg@10", "precision@10", "mrr"]).values():
    print(value)
"""


def measure(bench: Bench) -> Iterator[Table]:
    qrels, run = bench.scratch / "qrels.txt", bench.scratch / "run.txt"
    _generate(qrels, run, Random(bench.seed))
    ours = ["-m", "tui_ir", "eval", "--qrels", qrels, "--run", run, "--format", "csv"]
    commands = {
        OURS: [*ours, *(f"--measure={name}" for name in MEASURES)],
        "ir_measures": ["-m", "ir_measures", "--places", "6", qrels, run, *MEASURES],
        "ranx": ["-c", _RANX, qrels, run],
    }
    # This first run also leaves bytecode, and ranx's compiled functions, in their caches.
    means = {name: _means(command) for name, command in commands.items()}
    trials = {name: partial(_trial, command) for name, command in commands.items()}
    figures = interleaved(trials, ROUNDS, once=["ranx"])
    rows = [
        [name, means[name], taken]
        + [at_least(2, taken / figures[OURS][0], means[name] == means[OURS])] * (name != OURS)
        for name, [taken] in figures.items()
    ]
    heading = ["Program", ", ".join(MEASURES), "Seconds", "÷ tui-ir"]
    yield Table("Scoring a run file", heading, rows, METHOD)


def _generate(qrels: Path, run: Path, random: Random) -> None:
    with qrels.open("w") as judged, run.open("w") as ranked:
        for topic in range(1, TOPICS + 1):
            ids = [f"D{number}" for number in random.sample(range(9_000_000), DEPTH + JUDGED)]
            score = 40.0
            for rank, id_ in enumerate(ids[:DEPTH], 1):
                score -= random.uniform(0.001, 0.05)
                ranked.write(f"{topic} Q0 {id_} {rank} {score:.6f} generated\n")
            for id_ in random.sample(ids[:100] + ids[DEPTH:], JUDGED):
                judged.write(f"{topic} 0 {id_} {random.randrange(4)}\n")


def _means(command: list) -> str:
    done = subprocess.run([sys.executable, *command], check=True, capture_output=True, text=True)
    return ", ".join(f"{float(value):.4f}" for value in re.findall(r"0\.\d+", done.stdout))


def _trial(command: list) -> Figures:
    return [seconds(partial(_means, command))]
