"""`format-1` was written by the release that had that format. Its `body` is not stored."""

import shutil
from pathlib import Path

import pytest

import tui_ir

EXPECTED = {
    "volcanes": "a",
    "comer": "a",
    "title:profile": "b",
    "ラーメン": "c",
    "body:policía": "a",
    "body:policías": "a",
    "body:ファイア": "c",
    'body:"la policía"': "a",
    "body:(policía SENTENCE tarde)": "a",
    "body:(policía SENTENCE nadie)": "",
    "body:borrado": "",
    'tags:"x y"': "a",
    "seen:2020-01-02": "a",
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "index")


def answers(folder):
    collection = tui_ir.open(folder)
    return {q: "".join(sorted(hit.id for hit in collection.search(q))) for q in EXPECTED}


def test_an_old_index_is_searched_by_the_present_rules_and_left_unchanged(folder):
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert answers(folder) == answers(folder) == EXPECTED
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_writing_upgrades_it_for_good(folder):
    fingerprints = tui_ir.open(folder).index.fingerprints.tolist()
    with tui_ir.write(folder) as writer:
        writer.add(id="e", title="Nuevo", body="los jueces")
    assert answers(folder) == EXPECTED
    collection = tui_ir.open(folder)
    assert [hit.id for hit in collection.search("jueces")] == ["e"]
    assert collection.index.fingerprints.tolist()[:-1] == fingerprints
    assert not {file.name for file in Path(__file__).with_name("format-1").glob("*.segment")} & {
        file.name for file in folder.iterdir()
    }
