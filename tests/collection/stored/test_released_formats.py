"""What was stored in each format must always open. Never write these files again: add others."""

import shutil
from pathlib import Path

import pytest

import tui_ir
from tui_ir.engine.index import storage
from tui_ir.judging import log as judgment_log

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(params=sorted(path.name for path in RELEASED.glob("index-*")))
def index(request, tmp_path):
    return shutil.copytree(RELEASED / request.param, tmp_path / "index")


@pytest.fixture(params=sorted(path.name for path in RELEASED.glob("judgments-*")))
def log(request, tmp_path):
    return shutil.copy(RELEASED / request.param, tmp_path)


def test_each_format_has_its_sample():
    kept = {path.stem for path in RELEASED.iterdir()}
    assert kept == {
        *(f"index-{n + 1}" for n in range(storage.FORMAT_VERSION)),
        *(f"judgments-{n + 1}" for n in range(judgment_log.FORMAT_VERSION)),
    }


def test_a_stored_index_opens_whole_and_takes_changes(index):
    with tui_ir.write(index) as writer:
        writer.add(id="e", text="mar", year=2020)
    collection = tui_ir.open(index)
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


def test_a_judgment_log_opens_whole(index, log):
    judgments = tui_ir.open(index).judgments("uno", log)
    assert judgments.grades() == {("u1", "a"): {"uno": 3, "dos": 1}, ("u1", "b"): {"uno": 0}}
    assert judgments.verdict(("u1", "a")).note == "claro"
    assert judgments.verdict(("u1", "d")).value == "later"
    assert (judgments.topics["u1"].query, judgments.topics["u1"].need) == (
        "sol -pan",
        "algo sobre el sol",
    )
    assert not judgments.notes


def test_a_judgment_log_stays_whole_as_it_takes_changes(index, log):
    collection = tui_ir.open(index)
    judgments = collection.judgments("uno", log)
    before = judgments.export("csv")
    judgments.drop("u1")
    assert not collection.judgments("uno", log).topics
    judgments.restore("u1")
    assert collection.judgments("uno", log).export("csv") == before


def test_a_dropped_topic_comes_back_with_its_grades(index, tmp_path):
    log = shutil.copy(RELEASED / "judgments-2.sqlite", tmp_path)
    judgments = tui_ir.open(index).judgments("uno", log)
    judgments.restore("u2")
    assert judgments.qrels()["u2"] == {"d": 2}
