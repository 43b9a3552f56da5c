import re
import shutil
import subprocess

import pytest

from tui_ir.render.latex import latex_text
from tui_ir.render.table import Column, Table

LONG = "bm25:k1=1.5,b=0.4,stemmer=porter,stopwords=none,feedback=rm3,terms=20"
COMMANDS = [
    ["eval", "classroom", "--model", "bm25", "--model", "bm25:feedback=rm3"],
    ["eval", "aula", "--model", "tfidf", "--model", LONG, "--per-topic"],
    ["matrix", "classroom", "--terms", "storm wind castle", "--model", "bm25"],
    ["explain", "classroom", "storm wind", "3", "--model", "tfidf"],
    ["inspect", "classroom", "storm"],
    ["search", "films", "love"],
]


def test_a_table_in_pieces_has_each_value_once_beside_its_row_and_under_its_column():
    values = {(f"r{y}", f"c{x}"): f"{y}.{x:03}" for y in range(50) for x in range(30)}
    names = [f"c{x}" for x in range(30)]
    rows = [[f"r{y}", *(values[f"r{y}", name] for name in names)] for y in range(50)]
    text = latex_text([Table([Column("", text=True), *map(Column, names)], rows)])
    found = []
    for tabular in re.findall(r"(?s)\\begin{tabular}.*?\\end", text):
        top, *body = (line.split(" & ") for line in re.findall(r"(?m)^(.*) \\\\$", tabular))
        found += [((row[0], top[n]), row[n]) for row in body for n in range(1, len(top))]
    assert sorted(found) == sorted(values.items())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("points", [10, 12])
def test_tables_stay_on_the_page_of_a_bare_article(points, command, tmp_path):
    tables = [command(*words, "--format", "latex") for words in COMMANDS]
    tables.append(latex_text([Table([Column("n")], [[n] for n in range(200)], "Long")]))
    start = rf"\documentclass[{points}pt]{{article}}\begin{{document}}"
    (tmp_path / "a.tex").write_text("\n".join([start, *tables, r"\end{document}"]), "utf-8")
    run = ["pdflatex", "-halt-on-error", "a.tex"]
    log = subprocess.run(run, cwd=tmp_path, capture_output=True, check=True).stdout.decode(
        "latin-1"
    )
    assert re.findall(r"Overfull.*|Float too large.*", log) == []
