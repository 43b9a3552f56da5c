import gc
import random
import sys
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

import tui_ir
from tui_ir.engine.index import builder, inversion, spool
from tui_ir.engine.index import inverted_index as matrix
from tui_ir.engine.query import matches

UNEQUAL = ("name", "stored", "language_evidence")


def documents():
    rng = random.Random(1)
    words = ["sol", "soles", "mar.", "año", "el", "Río", "pan,", *(f"w{n}" for n in range(40))]
    names = [rng.sample(["title", "text"], rng.randint(0, 2)) for _ in range(120)] + [["late"]]
    return [{n: " ".join(rng.choices(words, k=rng.randrange(15))) for n in row} for row in names]


def plain(value):
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict):
        return {key: plain(own) for key, own in value.items() if key not in UNEQUAL}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def contents():
    collection = tui_ir.open(documents(), language="es")
    counts = collection.searcher("bm25:fields=title^2/text").scope.inverted_index
    arrays = [counts.terms.tolist(), counts.offsets, counts.docs, counts.tf, counts.lengths]
    stored = [collection[id] for id in collection]
    return plain([collection.index.readers[0].segment, arrays]), stored


def test_small_batches_give_the_same_index(monkeypatch):
    whole = contents()
    monkeypatch.setattr(builder, "BATCH_BYTES", 200)
    monkeypatch.setattr(matrix, "BLOCK", 16)
    monkeypatch.setattr(inversion, "WINDOW", 16)
    monkeypatch.setattr(spool, "HELD_BYTES", 64)
    assert contents() == whole
    assert whole[1] == documents()


def test_postings_give_counts_and_positions():
    collection = tui_ir.open(["cats and a cat", "", "dog cat"], language="en")
    postings = [(p.id, p.tf, p.positions) for p in collection.postings("Cat")]
    assert postings == [("0", 2, [0, 3]), ("2", 1, [1])]


@pytest.mark.parametrize("as_bitmaps", [False, True])
@pytest.mark.parametrize(
    "query", ['"red barn"', '"red barn"~3', "red NEAR/2 barn", "red SENTENCE barn"]
)
def test_nothing_spans_two_items_of_a_list(query, as_bitmaps, monkeypatch, tmp_path):
    monkeypatch.setattr(matches, "is_wide", lambda *_: as_bitmaps)
    lists = [["gone"], ["gate painted red", "", "Barn owls"], ["old", "a red barn"], "red barn"]
    for id, text in enumerate(lists):
        with tui_ir.write(tmp_path, schema={"text": "text"}) as writer:
            writer.add(id=str(id), text=text)
    assert sorted(hit.id for hit in tui_ir.open(tmp_path).search(query)) == ["2", "3"]
    with tui_ir.write(tmp_path) as writer:
        writer.delete("0")
        writer.optimise()
    assert sorted(hit.id for hit in tui_ir.open(tmp_path).search(query)) == ["2", "3"]


def test_a_long_text_is_indexed_in_slices_as_it_would_be_whole(monkeypatch):
    whole = contents()
    monkeypatch.setattr(inversion, "LONGEST_TEXT", 12)
    assert contents() == whole


def test_the_size_of_an_index_is_linear_in_its_number_of_fields(tmp_path):
    def size(count):
        with tui_ir.write(folder := tmp_path / str(count)) as writer:
            for n in range(count):
                writer.add({"id": f"d{n}", f"note{n}": f"word{n} shared", f"amount{n}": n})
        collection = tui_ir.open(folder)
        assert [hit.id for hit in collection.search("word7 amount7:7 note7:[* TO *]")] == ["d7"]
        assert len(collection.search("shared", k=None)) == count
        return sum(file.stat().st_size for file in folder.glob("*.segment"))

    assert size(300) < 3.2 * size(100)


def test_building_leaves_the_interpreter_as_it_is():
    def watched():
        yield "sun"
        seen.append((gc.isenabled(), sys.getswitchinterval()))

    seen = []
    builder.build_segment(
        (("a", {"text": text}, None) for text in watched()), builder.Declarations()
    )
    assert seen == [(gc.isenabled(), sys.getswitchinterval())]
