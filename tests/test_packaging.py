"""A checkout finds every file by itself; a wheel has only those that pyproject.toml lists."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LISTED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
# These serve translators.
LEFT_OUT = {"update.py", "tui_ir.po"}


def test_every_file_goes_into_the_wheel():
    shipped = set()
    for package in LISTED["packages"]:
        folder = ROOT / LISTED["package-dir"].get(package, package.replace(".", "/"))
        for pattern in ("*.py", *LISTED["package-data"].get(package, ())):
            shipped.update(folder.glob(pattern))
    files = [*(ROOT / "tui_ir").rglob("*.*"), *(ROOT / "corpora").rglob("*.*")]
    missing = [p for p in files if p not in shipped and p.suffix != ".pyc" and p.name[0] != "."]
    assert {path.name for path in missing} == LEFT_OUT
