import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tui-ir ev", {"eval"}),
        ("tui-ir search cl", {"classroom", "class/"}),
        ("tui-ir search class/n", {"class/notes.txt"}),
        ("tui-ir search aula sol --model b", {"bm25", "bim", "boolean"}),
        ("tui-ir search aula sol --ste", {"--stemmer"}),
    ],
)
def test_tab_completes(typed, offered, write, tmp_path):
    write("class/notes.txt", "sun")
    answer = tmp_path / "answer"
    asking = {"_ARGCOMPLETE": "1", "COMP_LINE": typed, "COMP_POINT": str(len(typed))}
    asking |= {"_ARGCOMPLETE_STDOUT_FILENAME": str(answer), "_ARGCOMPLETE_IFS": "\n"}
    subprocess.run(
        [sys.executable, "-m", "tui_ir"], env=os.environ | asking, cwd=tmp_path, check=True
    )
    assert set(answer.read_text().split()) == offered


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_each_shell_gets_a_script_that_calls_us(shell, command):
    script = command("completion", shell)
    assert "tui-ir" in script and "_ARGCOMPLETE" in script
