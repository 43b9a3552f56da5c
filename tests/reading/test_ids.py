import json
import random

import pytest

import tui_ir
from tui_ir.reading import id_set
from tui_ir.reading.id_set import IdSet


@pytest.fixture(autouse=True)
def few_strings(monkeypatch):
    monkeypatch.setattr(id_set, "_MOST_STRINGS", 20)


def write(path, ids):
    path.write_text("".join(json.dumps({"id": id, "text": "a word"}) + "\n" for id in ids))


def test_an_id_set_holds_what_a_set_would():
    rng = random.Random(4)
    ours, plain = IdSet(), set()
    for _round in range(60):
        ids = [f"ñ{rng.randrange(900)}" for _n in range(rng.randrange(30))]
        assert ours.among(ids) == plain & set(ids)
        other, held = (IdSet(), set()) if rng.random() < 0.5 else (ours, plain)
        repeats = [n for n, id in enumerate(ids) if id in held or id in ids[:n]]
        count = other.add_until_repeat(ids)
        assert count == min(repeats, default=len(ids))
        if other is not ours:
            ours.update(other)
        plain.update(ids[:count])


def test_an_id_repeated_much_later_is_refused_on_its_line(tmp_path):
    write(tmp_path / "a.jsonl", [*range(1000), 3])
    with pytest.raises(tui_ir.SourceError, match="line 1001: the id “3” appears twice"):
        tui_ir.open(tmp_path / "a.jsonl")


def test_an_id_that_a_long_earlier_file_took_is_prefixed(tmp_path):
    write(tmp_path / "a.jsonl", range(1000))
    write(tmp_path / "b.jsonl", [3, 2000])
    found = {hit.id for hit in tui_ir.open(tmp_path).search("word", k=2000)}
    assert found == {*map(str, range(1000)), "b.jsonl#3", "2000"}
