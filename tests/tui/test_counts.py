"""Typing and editing an exercise's numbers, and the matrix pane."""

import re

from textual.events import Paste

import tui_ir
from tui_ir.tui.workbench.workbench import Workbench

TABLE = "term,Emma,Jane Eyre\nlove,30,5\nstorm,40,12\n"


def row(user, name):
    return re.findall(r"[\d.]+", re.search(rf"[ ▸]{name}  (.*)", user.sees(user.app.tab.matrix))[1])


def workbench(path):
    bench = Workbench(tui_ir.open(path, matrix=True), "tfidf:smart=nnc.nnc")
    bench.type("love")
    return bench


async def test_scores_follow_an_edited_count_and_the_file_stays(explore, write):
    path = write("m.csv", TABLE)
    async with explore(workbench(path), (80, 24), tab="index") as user:
        assert row(user, "score") == ["0.600", "0.385"]
        await user.press("right", "enter", "x", "enter")
        assert "not a count" in user.sees()
        await user.press("backspace", "9", "enter")
        assert row(user, "score") == ["0.600", "0.600"]
        await user.press("d")
        assert row(user, "love")[-2:] == ["30", "9"]
        await user.press("f1")
        assert "0.385" not in user.sees()
    assert path.read_text() == TABLE


async def test_posting_lists_are_typed_and_a_mistake_keeps_the_text(explore):
    async with explore(size=(80, 24)) as user:
        await user.press("tab", "E", "ctrl+a")
        await user.burst(*"sun: 3 17")
        await user.press("enter")
        await user.burst(*"sea: 17 9")
        await user.press("ctrl+s")
        assert "9 follows 17" in user.sees() and "sun: 3 17" in user.sees()
        await user.press("0", "ctrl+s")
        assert list(user.app.workbench.collection) == ["3", "17", "90"]
        assert user.state.query == "sun sea"


async def test_a_table_is_pasted_from_a_spreadsheet(explore, write):
    async with explore(workbench(write("m.csv", TABLE)), tab="index") as user:
        await user.press("E")
        assert '"Jane Eyre"' in user.sees()
        await user.press("ctrl+a")
        await user.send(Paste("\tOne doc\rlove\t3\rsea\t4\r"))
        await user.press("ctrl+s")
        assert row(user, "score") == ["0.600"] and "One doc" in user.sees()


async def test_the_matrix_of_a_corpus_is_seen_through_a_window(explore):
    async with explore(size=(80, 24), tab="index") as user:
        await user.press("shift+tab")
        doc = user.app.tab.view.doc
        await user.press("right")
        assert f"document {doc + 2} of 60" in user.sees() and "|d|" in user.sees()
        (table,) = user.app.tab.matrix.exhibits()
        assert len(table.columns) == 4 + 60
