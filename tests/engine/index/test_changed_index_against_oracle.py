"""Pruning and marking on an index with segments, deletions and boosted fields."""

import math
import random
from fnmatch import fnmatchcase

import pytest

import tui_ir
from tui_ir.engine.query import matches

WORDS = [a + b + c for a in "bcdf" for b in "aeo" for c in "lmnrs"]
ZIPF = [1 / rank for rank in range(1, len(WORDS) + 1)]
PATTERNS = ["*a*", "b*", "*l", "?a*", "*?l", "??*", "*o*", *WORDS[:4]]
BOOSTS = {"title": 2.5, "text": 1}
SCHEMA = {
    "id": {"type": "id", "unique": True},
    "title": {"type": "text", "boost": BOOSTS["title"]},
    "text": "text",
    "tag": "keyword",
}
SEEDS = range(2)


def changed_index(path, rng):
    """The index, and the documents that are left in it, in corpus order."""
    left = {}
    for size in 400, 90, 7:
        with tui_ir.write(
            path, language="en", stemmer="none", stopwords="none", schema=SCHEMA
        ) as writer:
            for id in rng.sample(sorted(left), len(left) // 12):
                writer.delete(id)
                del left[id]
            for id in map(str, rng.sample(range(900), size)):
                left.pop(id, None)
                left[id] = {
                    "title": rng.choices(WORDS, ZIPF, k=rng.randrange(3)),
                    "text": rng.choices(WORDS, ZIPF, k=rng.choice([0, 1, 2, 2, 5, 31, 32, 40])),
                    "tag": [rng.choice("xyz")],
                }
                writer.add({name: " ".join(words) for name, words in left[id].items()}, id=id)
    return tui_ir.open(path), left


@pytest.mark.parametrize("seed", SEEDS)
def test_the_top_k_is_that_of_bm25_by_hand(seed, tmp_path):
    rng = random.Random(seed)
    collection, documents = changed_index(tmp_path / "index", rng)

    def counted(fits):
        return {
            id: sum(boost * sum(map(fits, fields[name])) for name, boost in BOOSTS.items())
            for id, fields in documents.items()
        }

    lengths = counted(bool)
    mean = sum(lengths.values()) / len(lengths)
    counts = {p: counted(lambda word, p=p: fnmatchcase(word, p)) for p in WORDS + PATTERNS}
    for _ in range(40):
        asked = {p: rng.choice([1, 1, 0.1, 7]) for p in rng.sample(list(counts), rng.randint(1, 6))}
        tag, b = rng.choice(["", "", "x"]), rng.choice([0, 0.75])
        expected = {}
        for pattern, boost in asked.items():
            held = {id: tf for id, tf in counts[pattern].items() if tf}
            idf = math.log(1 + (len(documents) - len(held) + 0.5) / (len(held) + 0.5))
            for id, tf in held.items():
                if not tag or documents[id]["tag"] == [tag]:
                    share = boost * idf * tf * 2.2 / (tf + 1.2 * (1 - b + b * lengths[id] / mean))
                    expected[id] = expected.get(id, 0) + share
        query = " ".join(f"{p}^{boost}" for p, boost in asked.items()) + f" tag:{tag}" * bool(tag)
        model = f"bm25:k1=1.2,b={b}"
        everything = [(hit.id, hit.score) for hit in collection.search(query, model, k=None)]
        assert dict(everything) == pytest.approx(expected), query
        places = {id: place for place, id in enumerate(documents)}
        assert everything == sorted(everything, key=lambda hit: (-hit[1], places[hit[0]]))
        for k in 1, 3, 20, 1000:
            top = collection.search(query, model, k=k)
            assert [(hit.id, hit.score) for hit in top] == everything[:k], (query, k)


def chained(words, patterns, gaps):
    """For each pattern, its places in a whole chain whose steps are among `gaps`."""
    places = [{at for at, word in enumerate(words) if fnmatchcase(word, p)} for p in patterns]
    for n in range(1, len(places)):
        places[n] = {at for at in places[n] if any(at - gap in places[n - 1] for gap in gaps)}
    for n in reversed(range(len(places) - 1)):
        places[n] = {at for at in places[n] if any(at + gap in places[n + 1] for gap in gaps)}
    return places


@pytest.mark.parametrize("wide", [True, False])
@pytest.mark.parametrize("seed", SEEDS)
def test_chains_are_counted_and_placed_as_by_hand(seed, wide, tmp_path, monkeypatch):
    monkeypatch.setattr(matches, "is_wide", lambda *_: wide)
    rng = random.Random(seed)
    collection, documents = changed_index(tmp_path / "index", rng)
    for _ in range(10):
        patterns, reach = rng.choices(PATTERNS, k=rng.randint(2, 3)), rng.choice([1, 2, 5, 33])
        query, gaps = f'"{" ".join(patterns)}"~{reach}', [*range(1, reach + 1)]
        if rng.random() < 0.5:
            query, gaps = f" NEAR/{reach} ".join(patterns), gaps + [-gap for gap in gaps]
        term = collection.searcher().term(query)
        tf = dict(zip(term.docs.tolist(), term.tf.tolist(), strict=True))
        for number, fields in enumerate(documents.values()):
            found = {name: chained(fields[name], patterns, gaps) for name in BOOSTS}
            count = sum(BOOSTS[name] * min(map(len, found[name])) for name in BOOSTS)
            places = {name: sorted(set().union(*found[name])) for name in BOOSTS if found[name][0]}
            assert (tf.get(number, 0), term.places(number)) == (count, places), query
