"""`python -m benchmarks FOLDER [--only NAME ...]` prints a Markdown table for each measurement."""

import os
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.workload import FILES, Workload

# Each is a module of this package, with a function `measure(workload)` that yields tables.
SUBJECTS = [
    "queries",
    "forms",
    "models",
    "build",
    "explorer",
    "tuning",
    "scoring",
    "judging",
    "recommending",
]


def main() -> None:
    parser = ArgumentParser("python -m benchmarks", description="Time tui-ir beside its peers.")
    parser.add_argument("folder", type=Path, help="as made by `python -m benchmarks.corpus`")
    parser.add_argument("--only", nargs="+", choices=SUBJECTS, default=SUBJECTS)
    parser.add_argument("--cranfield", type=Path, help="the folder of cran.all.1400, for `tuning`")
    options = parser.parse_args()
    if "tuning" in options.only and not options.cranfield:
        parser.error("`tuning` needs --cranfield; name it, or choose subjects with --only")
    if missing := [name for name in FILES if not (options.folder / name).is_file()]:
        parser.error(f"{options.folder} lacks {', '.join(missing)}")

    with TemporaryDirectory(prefix="tui-ir-benchmarks-") as scratch:
        os.environ["TUI_IR_HOME"] = str(Path(scratch, "home"))
        # An installed program has its bytecode; without it, every start would be timed compiling.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        workload = Workload(options.folder.resolve(), Path(scratch), options.cranfield)
        for subject in options.only:
            for table in import_module(f"benchmarks.{subject}").measure(workload):
                print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
