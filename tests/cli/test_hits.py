"""`search` says where each hit is, in every form of its output."""

import csv
import sys

import pytest


@pytest.fixture
def notes(tmp_path, write):
    write("notes/a.py", "x = 1\n" * 40 + "def neap_tide():\n    pass\n")
    write("notes/b c.html", '<h1>Sea</h1><h2 id="low">Low</h2><p>A neap tide</p>')
    return tmp_path / "notes"


def test_json_and_csv_have_the_location(command, notes):
    wanted = {f"{notes / 'a.py'}:41", f"{notes / 'b c.html'}#low"}
    assert {hit["location"] for hit in command.json("search", notes, "neap")["hits"]} == wanted
    rows = csv.DictReader(command("search", notes, "neap", "--csv").splitlines())
    assert {row["location"] for row in rows} == wanted


def test_a_column_named_location_keeps_its_values(command, write):
    table = write("t.csv", "id,text,location\na,sun,Vigo\n")
    (row,) = csv.DictReader(command("search", table, "sun", "--csv").splitlines())
    assert (row["location"], row["_location"]) == ("Vigo", f"{table}:2")


def test_a_quickfix_line_opens_on_the_passage(command, notes):
    lines = command("search", notes, "neap", "--quickfix").splitlines()
    assert sorted(lines) == [
        f"{notes / 'a.py'}:41:def neap_tide(): pass",
        f"{notes / 'b c.html'}:1:#low A neap tide",
    ]


def test_on_a_terminal_a_location_is_a_link(command, notes, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert f";{(notes / 'b c.html').as_uri()}#low\x1b\\" in command("search", notes, "neap")


def test_explain_has_the_boosts_and_each_fields_count(command, notes):
    shown = command("explain", notes, "neap", "a.py")
    assert "bm25:fields=title^20/headings^5/text" in shown
    assert "tf = 6 = 1 in text + 1 in headings × 5" in shown
