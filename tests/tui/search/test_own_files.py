"""Searching one's own files: the preview, the reader and the editor."""

import csv
import json
import shlex
import sys
from pathlib import Path

import pytest
from textual import events

import tui_ir
from tui_ir.tui.opener import editor_command
from tui_ir.tui.workbench.workbench import Workbench

CODE = "# tides\n" + "x = 1\n" * 300 + "def tide_height():\n    pass\n" + "y = 2\n" * 300
FILMS = "title,year\nSea wolf,1941\nSea of love,1989\nDry land,1920\n"


@pytest.fixture
def editor(tmp_path_factory, monkeypatch):
    """An editor that appends a line to its file. Calling this gives the words that it was given."""
    home = tmp_path_factory.mktemp("my editor")
    (home / "edit.py").write_text(
        "import json, sys, pathlib\n"
        "pathlib.Path(__file__).with_name('words').write_text(json.dumps(sys.argv[1:]))\n"
        "with open(sys.argv[-1], 'a') as file: file.write('lighthouse = 3\\n')\n"
    )
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(home / "edit.py")]))
    return lambda: json.loads((home / "words").read_text())


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_preview_reader_and_judge_open_on_the_best_passage(explore, folder, size):
    async with explore(folder({"a.py": CODE, "b.py": "z = 3\n"}), size) as user:
        await user.type("tide_height")
        assert "302 def tide_height():" in user.sees(user.app.tab.preview)
        assert "a.py:302" in user.sees() and "Postings" not in user.sees()
        await user.press("enter", "enter")
        assert "302 def tide_height():" in user.sees(user.app.screen.pane)
        await user.press("escape", "2", "f4")
        assert "302 def tide_height():" in user.sees(user.app.tab.reader)


async def test_the_preview_scrolls_through_the_whole_document(explore, folder):
    async with explore(folder({"a.py": CODE, "b.py": "z = 3\n"}), (80, 24)) as user:
        await user.press(*"tide_height", "enter", "tab", "home")
        assert "1 # tides" in user.sees(user.app.tab.preview)


async def test_the_five_panes_are_remembered_and_name_themselves(explore, folder):
    source = folder({"a.py": CODE, "b.py": "z = 3\n"})
    async with explore(source) as user:
        await user.press("enter", "L")
    async with explore(source) as user:
        await user.type("tides")
        assert "five panes L" in user.sees() and "Postings" in user.sees()
        await user.press("enter", "L")
        assert "five panes" not in user.sees() and "Postings" not in user.sees()
    async with explore("classroom") as user:
        assert "five panes" not in user.sees() and "Postings" in user.sees()


@pytest.mark.parametrize("name", ["a.py", "-c x.py", "+q.py", "$(touch no); `b`.py"])
async def test_a_hit_opens_at_its_line_and_the_edit_is_picked_up(
    explore, folder, editor, monkeypatch, name
):
    source = folder({name: CODE, "b.py": "z = 3\n"})
    monkeypatch.chdir(source)
    async with explore(".") as user:
        await user.press(*"tide_height", "enter", "y", "O")
        assert user.app.clipboard == f"{name}:302"
        assert editor() == ["+302", str(source / name)] and not (source / "no").exists()
        assert user.state.query == "tide_height"
        await user.press("slash", "ctrl+u", *"lighthouse")
        assert "604 lighthouse = 3" in user.sees(user.app.tab.preview)


async def test_the_reader_opens_the_match_at_its_cursor(explore, folder, editor):
    source = folder({"a.txt": "sea\n" + "land\n" * 50 + "the sea\n", "b.txt": "sky"})
    async with explore(source) as user:
        await user.press(*"sea", "enter", "enter", "n", "O")
        assert editor()[0] == "+52" and "your edit was picked up" in user.sees()


async def test_a_page_opens_at_its_anchor_and_a_later_edit_is_picked_up(
    explore, folder, monkeypatch
):
    page = "<title>Sea</title><p>Intro</p><h2 id='neap'>Neap tides</h2><p>Low.</p>"
    source, opened = folder({"a b.html": page, "b.html": "<p>Sky</p>"}), []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    async with explore(source) as user:
        await user.press(*"neap", "enter", "O")
        assert opened == [(source / "a b.html").as_uri() + "#neap"]
        (source / "a b.html").write_text(page.replace("Low", "Very low"))
        await user.send(events.AppFocus())
        assert "Very low" in user.sees(user.app.tab.preview)


async def test_a_file_that_is_left_as_it_was_changes_nothing(explore, folder):
    async with explore(folder({"a.py": CODE, "b.py": "z = 3\n"})) as user:
        before = user.app.workbench
        await user.press(*"tides", "enter", "O")
        assert user.app.workbench is before


async def test_a_missing_editor_is_named(explore, folder, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    async with explore(folder({"a.py": CODE, "b.py": "z = 3\n"})) as user:
        await user.press(*"tides", "enter", "O")
        assert "no-such-editor did not start" in user.sees()


async def test_an_edit_is_read_with_the_choices_that_the_source_was_opened_with(
    explore, folder, editor
):
    source = folder({"a.txt": "waves\n\nsand\n", "b.txt": "sky"})
    async with explore(Workbench(tui_ir.open(source, stemmer="none", paragraphs=True))) as user:
        await user.press(*"waves", "enter", "O")
        collection = user.app.workbench.collection
        assert len(collection) == 3 and collection.search("lighthouse")
        assert not collection.search("wave")


def test_an_editor_that_takes_the_line_after_the_name_gets_it_there(monkeypatch):
    monkeypatch.setenv("VISUAL", "code --wait")
    assert editor_command(Path("a.py"), 7) == ["code", "--wait", "-g", f"{Path.cwd() / 'a.py'}:7"]


async def test_a_spreadsheet_is_a_table_that_sorts_and_saves(explore, write, monkeypatch):
    source = write("films.csv", FILMS)
    monkeypatch.chdir(source.parent)
    async with explore(source, (80, 24)) as user:

        def table():
            return [line[1:].split() for line in user.sees(user.app.tab.results).splitlines()]

        await user.press("ctrl+u", "enter")
        assert table()[0] == ["title", "year"] and len(table()) == 4 and "Why" not in user.sees()
        assert not any(id in user.sees() for id in tui_ir.open(source))
        await user.press("right", "r")
        assert [row[-1] for row in table()] == ["▲", "1920", "1941", "1989"]
        await user.press("r", "S", "enter")
        with Path("results.csv").open(encoding="utf-8-sig", newline="") as saved:
            assert [row["year"] for row in csv.DictReader(saved)] == ["1989", "1941", "1920"]
        await user.press("r", "slash", *"sea")
        assert table()[0] == ["title", "year", "score"] and len(table()) == 3


async def test_a_wide_table_scrolls_to_the_chosen_column(explore, write):
    names = [f"column_number_{n}" for n in range(12)]
    rows = [",".join(names), *(",".join(f"word{n} x{row}" for n in range(12)) for row in range(3))]
    async with explore(write("wide.csv", "\n".join(rows)), (80, 24)) as user:
        await user.press("ctrl+u", "enter", "left")
        seen = user.sees(user.app.tab.results)
        assert names[-1] in seen and names[0] not in seen


async def test_saved_results_have_every_match_and_its_location(explore, folder, monkeypatch):
    monkeypatch.chdir(folder({f"s/{n}.txt": "land\nsea\n" for n in range(60)}))
    async with explore("s") as user:
        await user.press(*"sea", "enter", "S", "enter")
    with Path("results.csv").open(encoding="utf-8-sig", newline="") as saved:
        locations = {row["location"] for row in csv.DictReader(saved)}
    assert locations == {f"{Path('s', f'{n}.txt')}:2" for n in range(60)}
