"""The manual's examples run."""

import re
import shlex
from pathlib import Path

import pytest

from tui_ir.cli import explore, teaching
from tui_ir.cli.arguments import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# The files that the examples speak of.
FILES = {
    **{f"{notes}/a.txt": "storm at sea" for notes in ("my-notes", "mis-apuntes", "notes")},
    **{f"{notes}/b.txt": "castle wall" for notes in ("my-notes", "mis-apuntes", "notes")},
    **dict.fromkeys(("theirs.run", "a.run", "b.run"), "1 Q0 45 1 2.5 t\n1 Q0 28 2 1.5 t\n"),
    "qrels.txt": "1 0 45 1\n",
    "topics.tsv": "1\tstorm\n2\tcastle\n",
    "topics.txt": "storm\ncastle\n",
    "frases.txt": "El gato come pescado.\nEl perro come carne.\n",
    "films.csv": "id,title,genres,year,price\n1,Alien,horror|space,1979,4\n2,Gilda,drama,1946,12\n",
    "movies.csv": "id,title\na,Sun\nb,Sea\nc,Sun at sea\n",
    "train.csv": "user,item,rating\nu,a,4\nu,b,2\nv,a,5\nv,c,1\n",
    "test.csv": "user,item,rating\nu,c,3\n",
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


@each_page
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)


@each_page
def test_commands_run(page, folder, command, monkeypatch):
    """A page may show a file as ```text NAME, and a command's answer as a comment's `→ ANSWER`."""
    shown = re.findall(r"```text (\S+)\n(.*?)```", page.read_text("utf-8"), re.S)
    monkeypatch.chdir(folder(FILES | dict(shown)))
    for module in explore, teaching:
        monkeypatch.setattr(module, "run_explorer", lambda *_arguments: None)
    lines = "".join(blocks(page, "sh")).replace("\\\n", "")
    for line in re.findall(r"^tui-ir (.*)", lines, re.M):
        words = shlex.split(line, comments=True)
        words, target = (words[:-2], words[-1]) if ">" in words else (words, None)
        if re.search("http:|irds:|dense|COLLECTION", line):
            # It needs a server or a download.
            parser, names = build_parser()
            parser.parse_args(["explore"] * (words[0] not in names) + words)
        elif target:
            Path(target).write_text(command(*words), "utf-8")
        else:
            assert line.partition("#")[2].partition("→ ")[2] in command(*words), line


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
