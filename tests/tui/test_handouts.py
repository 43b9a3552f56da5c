import csv
import html
from xml.etree import ElementTree

import pytest

import tui_ir


async def test_the_screen_and_the_results_are_saved_with_their_text_intact(
    explore, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    records = [{"id": "=1+1", "text": "sun <script>alert(1)</script>"}, {"id": "b", "text": "sea"}]
    async with explore(records) as user:
        await user.press(*"sun", "enter")
        for name in "a.svg", "a.html", "a.txt", "a.csv", "a.txt":
            await user.press("ctrl+s", "ctrl+u", *name, "enter")
        assert "File exists" in user.sees()
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert "<script>alert" in "".join(ElementTree.fromstring(svg).itertext()) and "cdn" not in svg
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<script>" not in page and "<script>" in html.unescape(page)
    assert "Why document =1+1" in (tmp_path / "a.txt").read_text("utf-8")
    heading, row = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    score = tui_ir.open(records).search("sun")[0].score
    assert dict(zip(heading, row, strict=True)).items() >= {("id", "'=1+1"), ("score", repr(score))}


async def test_a_curve_saves_for_pgfplots(explore, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explore() as user:
        await user.press("f3", "tab", "tab", "ctrl+s", "ctrl+u", *"pr.dat", "enter")
    heading, *rows = (line.split() for line in (tmp_path / "pr.dat").read_text().splitlines())
    expected = tui_ir.open("classroom").evaluate("tfidf", ["IPrec@0.5"]).mean["IPrec@0.5"]
    assert heading == ["recall", "tfidf", "bm25"] and len(rows) == 11
    assert float(rows[5][1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "keys, heading, rows",
    [
        ("enter tab", "share", lambda corpus: 3),
        ("f2", "cf", lambda corpus: len(corpus.searcher().scope.inverted_index.terms)),
        ("f2 tab", "tf", lambda corpus: len(corpus.postings("storm"))),
        ("f3", "query", lambda corpus: 1 + len(corpus.topics)),
        ("f3 tab", "recall", lambda corpus: corpus.search("storm wind rain").total),
    ],
)
async def test_a_list_is_saved_whole_however_little_shows(explore, tmp_path, keys, heading, rows):
    async with explore(size=(80, 20)) as user:
        await user.press(*keys.split())
        await user.burst("ctrl+s", "ctrl+u", *str(tmp_path / "a.csv"), "enter")
    saved = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert heading in saved[0] and len(saved) == 1 + rows(tui_ir.open("classroom"))
