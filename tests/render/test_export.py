import csv
import io
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import tui_ir
from tui_ir.plumbing.saving import save
from tui_ir.render.chart import Axis, Chart, Series
from tui_ir.render.export import SUFFIXES, export
from tui_ir.render.palette import STRONG, ink
from tui_ir.render.table import Bar, Cell, Column, Table
from tui_ir.render.text import span

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, modes and links")
awkward = st.text("a1.ñ=+-@'\"\\|*_`[]()<>&#$%{}~^!;,", min_size=1, max_size=12)


def table_of(text):
    return Table([Column(text, text=True)], [[text]], text)


def sheet(exhibit):
    return list(csv.reader(io.StringIO(export("csv", [exhibit])), quoting=csv.QUOTE_NONNUMERIC))


def texts_in(page):
    """The text of each cell, caption and paragraph, as a browser reads it."""
    texts = []

    class Reader(HTMLParser):
        def handle_data(self, data):
            if self.lasttag in ("th", "td", "caption", "p") and data.strip():
                texts.append(data)

    Reader().feed(page)
    return texts


def test_a_spreadsheet_gets_the_values_and_not_their_look():
    columns = [Column("id", text=True), Column("score"), Column.of_bars(9), Column("n")]
    rows = [
        ["1.10", 0.0004, Bar(1, 2), np.int64(1234)],
        [Cell("007", drawn=span("█ 007")), Cell(1 / 3, STRONG, text="0.3*"), "", None],
    ]
    assert sheet(Table(columns, rows)) == [
        ["id", "score", "n"],
        ["1.10", 0.0004, 1234],
        ["007", 1 / 3, ""],
    ]


def test_a_chart_is_the_table_of_its_points():
    one = Series("a", np.array([1, 2]), np.array([0.5, 0.0004]), ink(0))
    other = Series("b", np.array([3]), np.array([1.0]), ink(1))
    assert sheet(Chart([one], Axis("k"), Axis("P"))) == [["k", "a"], [1, 0.5], [2, 0.0004]]
    assert sheet(Chart([one, other], Axis("k"), Axis("P")))[-2:] == [["a", 2, 0.0004], ["b", 3, 1]]


def test_a_cloud_of_unmarked_points_is_drawn_in_svg():
    cloud = Series("", np.linspace(0, 1, 5), np.zeros(5), ink(0), joined=False, marked=False)
    assert export("svg", [Chart([cloud], Axis("x"), Axis("y"))]).count("<circle") == 5


@given(awkward)
def test_text_is_read_back_as_the_same_text(text):
    table = table_of(text)
    assert texts_in(export("html", [table])) == [text] * 3
    markdown = MarkdownIt("js-default", {"html": True}).render(export("markdown", [text, table]))
    assert texts_in(markdown) == [text] * 4
    picture = ElementTree.fromstring(export("svg", [table]))
    assert [shown.text for shown in picture.findall(".//{*}text")] == [text] * 3
    for (cell,) in sheet(table):
        assert cell[0] not in "=+-@" and cell.removeprefix("'") == text


def test_latex_gets_no_command_from_a_name():
    written = export("latex", [table_of(r"\input{x} 5% & $_#")])
    assert written.count(r"\textbackslash{}input\{x\} 5\% \& \$\_\#") == 3


@pytest.mark.parametrize("form", SUFFIXES.values())
def test_no_format_passes_on_a_control_character(form):
    text = "a\x1b[2J\x9b\u202e\x00\ud800"
    chart = Chart([Series(text, np.zeros(1), np.zeros(1), ink(0))], Axis(text), Axis(text))
    assert export(form, [text, table_of(text), chart]).replace("\n", "").isprintable()


def test_a_saved_sheet_says_that_it_is_utf8(tmp_path):
    save(tmp_path / "a.csv", "ñ")
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf\xc3\xb1"


def test_a_file_is_replaced_only_if_that_is_wanted(write, tmp_path):
    path = write("a.md", "old")
    with pytest.raises(tui_ir.Error, match=r"a\.md"):
        save(path, "new", replace=False)
    assert path.read_text() == "old"
    save(path, "new")
    assert path.read_text() == "new" and list(tmp_path.iterdir()) == [path]


@posix
def test_a_replaced_file_keeps_its_mode_and_its_link(write, tmp_path):
    path, link = write("a.svg", "old"), tmp_path / "link.svg"
    path.chmod(0o640)
    link.symlink_to(path)
    save(link, "new")
    assert link.is_symlink() and (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)


@posix
@pytest.mark.parametrize("before", [{}, {"plot.svg": "an earlier plot"}])
def test_a_plot_that_the_disk_has_no_room_for_changes_nothing(before, folder):
    import resource

    home = folder(before)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "tui_ir", "eval", "--pattern", "RNR", "--plot", "plot.svg"],
        cwd=home,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("tui-ir: plot.svg")
    assert {path.name: path.read_text() for path in home.iterdir()} == before


async def test_a_handout_of_hits_keeps_ids_and_has_no_escape_byte(explore, write, monkeypatch):
    source = write(
        "c.jsonl", '{"id":"1.10","text":"sun"}\n{"id":"=a\\u001b[2J","text":"sun sea"}\n'
    )
    monkeypatch.chdir(source.parent)
    async with explore(source, model="bm25") as user:
        await user.press(*"sun", "enter", "ctrl+s", "ctrl+u", *"hits.csv", "enter")
    text = source.with_name("hits.csv").read_text("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))[1:]
    assert [row[1] for row in rows] == ["1.10", "'=a\ufffd[2J"]
    assert [row[2] for row in rows] == [
        hit.score for hit in tui_ir.open(source).search("sun", "bm25")
    ]
