"""Follows docs/extending.md on a copy of the package."""

import json
import math
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/extending.md").read_text("utf-8")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "tui_ir", root / "tui_ir")
    shutil.copytree(ROOT / "corpora", root / "tui_ir/corpora")
    for name, code in re.findall(r"```py\n# (\S+)\n(.*?)```", GUIDE, re.S):
        with (root / name).open("a", encoding="utf-8") as file:
            file.write(code)
    for module, listing, name in re.findall(
        r"`(\w+)` to the imports and to `(\w+)` in `(\S+)`", GUIDE
    ):
        text = (root / name).read_text("utf-8").replace("import (", f"import ({module},", 1)
        text = re.sub(rf"^({listing}.* = \()", rf"\1{module},", text, flags=re.M)
        (root / name).write_text(text, "utf-8")
    films = (
        "[jaws]\ntext = A shark bites\nyear = 1975\n[nemo]\ntext = A shark smiles\nyear = 2003\n"
    )
    (root / "films.ini").write_text(films, "utf-8")
    return root


def run(example, root):
    (line,) = re.findall(rf"^\$ tui-ir ({example} .*)", GUIDE, re.M)
    command = [sys.executable, "-m", "tui_ir", *shlex.split(line), "--json"]
    return json.loads(subprocess.check_output(command, cwd=root))


def test_a_model(extended):
    (row,) = run("explain", extended)["rows"]
    weight = math.log(61 / row["df"]) * (1 + math.log(1 + math.log(row["tf"]))) / row["norm"]
    assert row["share"] == pytest.approx(weight) and row["norm"] != 1
    assert "pivoted" in json.dumps(run("sweep", extended))


def test_a_measure(extended):
    assert run("eval", extended)["systems"][0]["mean"] == {"Rcap@5": 3 / 5}


def test_a_format(extended):
    assert [hit["id"] for hit in run("search", extended)["hits"]] == ["jaws"]
