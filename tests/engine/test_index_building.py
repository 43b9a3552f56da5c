import random

import numpy as np

import tui_ir
from tui_ir.engine.index import builder
from tui_ir.engine.index import inverted_index as matrix


def documents():
    rng = random.Random(1)
    words = ["sol", "soles", "mar.", "año", "el", "Río", "pan,", *(f"w{n}" for n in range(40))]
    names = [rng.sample(["title", "text"], rng.randint(0, 2)) for _ in range(120)] + [["late"]]
    return [{n: " ".join(rng.choices(words, k=rng.randrange(15))) for n in row} for row in names]


def plain(tree):
    if isinstance(tree, dict):
        return {key: plain(value) for key, value in tree.items() if key not in ("name", "stored")}
    if isinstance(tree, list | tuple):
        return [plain(value) for value in tree]
    return tree.tolist() if isinstance(tree, np.ndarray) else tree


def contents():
    collection = tui_ir.open(documents(), language="es")
    counts = collection.searcher("bm25:fields=title^2/text").scope.matrix
    arrays = [counts.terms.tolist(), counts.offsets, counts.documents, counts.tf, counts.lengths]
    stored = [collection[id] for id in collection]
    return plain([collection.index.parts[0].segment.tree, arrays]), stored


def test_small_batches_give_the_same_index(monkeypatch):
    whole = contents()
    monkeypatch.setattr(builder, "BATCH_BYTES", 200)
    monkeypatch.setattr(matrix, "BLOCK", 16)
    assert contents() == whole
    assert whole[1] == documents()


def test_postings_give_counts_and_positions():
    collection = tui_ir.open(["cats and a cat", "", "dog cat"], language="en")
    postings = [(p.id, p.tf, p.positions) for p in collection.postings("Cat")]
    assert postings == [("0", 2, [0, 3]), ("2", 1, [1])]
