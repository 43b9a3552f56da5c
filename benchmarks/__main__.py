"""`python -m benchmarks` prints a Markdown table for each measurement, and then a summary."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.isolation import measured
from benchmarks.report import Table, setting, summary
from benchmarks.workload import LONG, SIZES, SPANISH, Bench

# Each is a module of this package, whose `measure(bench)` yields tables and remarks.
SUBJECTS = [
    "build",
    "switching",
    "queries",
    "batch",
    "forms",
    "models",
    "memory",
    "command_line",
    "explorer",
    "judging",
    "tuning",
    "scoring",
    "recommending",
]


def main() -> int:
    options = _options()
    print(setting(options.seed), end="\n\n", flush=True)
    tables, failed = [], []
    with TemporaryDirectory(prefix="tui-ir-benchmarks-") as folder:
        scratch = Path(folder)
        os.environ["TUI_IR_HOME"] = str(scratch / "home")
        # The screens are recognised by their English words.
        os.environ["LANGUAGE"] = "en"
        # An installed program has its bytecode; without it, every start would be timed compiling.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        bench = Bench(
            options.seed,
            sorted(set(options.sizes)),
            options.texts,
            options.keep or scratch,
            scratch,
            options.cranfield,
            options.movielens,
        )
        for subject in options.only:
            started = perf_counter()
            try:
                for result in measured(subject, bench):
                    print(result, end="\n\n", flush=True)
                    if isinstance(result, Table):
                        tables.append(result)
            except ChildProcessError as error:
                failed.append(subject)
                print(error, file=sys.stderr)
                print(f"**`{subject}` failed**, so its tables are incomplete.", end="\n\n")
            print(f"{subject}: {perf_counter() - started:.0f} s", file=sys.stderr)
    print(summary(tables, failed))
    return 1 if failed else 0


def _options() -> Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = ArgumentParser("python -m benchmarks", description="Time tui-ir beside its peers.")
    add = parser.add_argument
    add("--seed", type=int, default=1, help="chooses the documents and the queries")
    add("--only", nargs="+", choices=SUBJECTS, default=SUBJECTS, help="the subjects to measure")
    add("--sizes", nargs="+", type=int, default=SIZES, help="of the English workloads")
    add("--texts", nargs="*", choices=[SPANISH, LONG], default=[SPANISH, LONG], help="the others")
    add("--keep", type=path, metavar="FOLDER", help="for workloads and peers' indexes, to reuse")
    add("--cranfield", type=path, metavar="FOLDER", help="with cran.all.1400, for `tuning`")
    add("--movielens", type=path, metavar="FOLDER", help="its small set, for `recommending`")
    options = parser.parse_args()
    if min(options.sizes) < min(SIZES):
        parser.error(f"a size is at least {min(SIZES)}")
    for folder in filter(None, (options.cranfield, options.movielens)):
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return options


if __name__ == "__main__":
    sys.exit(main())
