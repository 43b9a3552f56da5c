"""What was stored in each format must always open. Never write these files again: add a folder."""

import shutil
from pathlib import Path

import pytest

import tui_ir


@pytest.fixture(params=sorted(Path(__file__).with_name("released").iterdir()), ids=lambda p: p.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "copy")


def test_a_stored_index_opens_whole_and_takes_changes(released):
    with tui_ir.write(released / "index") as writer:
        writer.add(id="e", text="mar", year=2020)
    collection = tui_ir.open(released / "index")
    expected = {
        "*": "abde",
        "sol": "ad",
        '"el mar"': "a",
        "sol SENTENCE mar": "d",
        'tags:"x y" seen:yes day:200503 title:año': "a",
        "year:>2000": "be",
    }
    found = {q: "".join(sorted(hit.id for hit in collection.search(q))) for q in expected}
    assert found == expected
    assert collection["b"] == {"title": "Pan", "text": "pan y más pan", "year": 2005}


def test_a_judgment_log_opens_whole(released):
    judgments = tui_ir.open(released / "index").judgments("uno", released / "judgments.sqlite")
    assert judgments.grades() == {("u1", "a"): {"uno": 3, "dos": 1}, ("u1", "b"): {"uno": 0}}
    assert judgments.verdict(("u1", "a")).note == "claro"
    assert judgments.verdict(("u1", "d")).value == "later"
    assert (judgments.topics["u1"].query, judgments.topics["u1"].need) == (
        "sol -pan",
        "algo sobre el sol",
    )
    assert not judgments.notes


def test_a_judgment_log_stays_whole_as_it_takes_changes(released):
    collection, path = tui_ir.open(released / "index"), released / "judgments.sqlite"
    judgments = collection.judgments("uno", path)
    before = judgments.export("csv")
    judgments.drop("u1")
    assert not collection.judgments("uno", path).topics
    judgments.restore("u1")
    assert collection.judgments("uno", path).export("csv") == before
