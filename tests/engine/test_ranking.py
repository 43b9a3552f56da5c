import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

import tui_ir
from tui_ir.engine.scoring import maxscore, statistics

WORDS = [f"w{n}" for n in range(400)]
ZIPF = [1 / rank for rank in range(1, len(WORDS) + 1)]
MODELS = [
    "bm25",
    "bm25:b=0",
    "bm25:k1=0,k3=1",
    "bm25:idf=robertson",
    "bm25:idf=plain,b=1",
    "tfidf",
    "tfidf:smart=Lnu.ltn",
    "tfidf:smart=apc.apc",
    "tfidf:smart=bnn.bnn",
    "boolean",
]
FORMS = ["{}"] * 8 + [
    "{}^3",
    "{}^0.1",
    "{}^0",
    "+{}",
    "-{}",
    "({} AND w1)",
    "({} OR w2)",
    '"w0 {}"',
    "{}*",
]


def zipf_texts(count, seed):
    """`all` is in every text, so that some idfs are zero and others negative."""
    rng = random.Random(seed)
    return [" ".join(["all", *rng.choices(WORDS, ZIPF, k=rng.randrange(25))]) for _ in range(count)]


def queries(count, seed):
    rng = random.Random(seed)
    for number in range(count):
        words = rng.choices(WORDS, ZIPF, k=rng.randint(1, 7))
        words += rng.choice([[], [], [], ["all"], ["unseen"]])
        forms = FORMS[: (8, 11, None)[number % 3]]
        yield " ".join(rng.choice(forms).format(word) for word in words)


def opened(texts):
    return tui_ir.open(texts, stemmer="none", stopwords="none")


def pairs(hits):
    return [(hit.id, hit.score) for hit in hits]


@pytest.fixture(scope="module")
def large():
    return opened(zipf_texts(3000, seed=1))


SMALL = [*zipf_texts(40, seed=2), "all"]
BAGS = [Counter(text.split()) for text in SMALL]
DF = Counter(word for bag in BAGS for word in bag)
N = len(BAGS)
QUERY = Counter(["w0", "w0", "w0", "w3", "w7", "w7", "all"])


@pytest.fixture(scope="module")
def small():
    return opened(SMALL)


def scores(collection, model):
    return dict(pairs(collection.search(" ".join(QUERY.elements()) + " unseen", model, k=None)))


@pytest.mark.parametrize("model", MODELS)
def test_pruned_ranking_is_exactly_the_exhaustive_one(large, model):
    for query in queries(75, seed=model):
        everything = large.search(query, model, k=None)
        expected = list(zip(everything.docs.tolist(), everything.scores.tolist(), strict=True))
        assert expected == sorted(expected, key=lambda pair: (-pair[1], pair[0])), query
        for k in (1, 10, 100):
            top = large.search(query, model, k=k)
            assert pairs(top) == pairs(everything[:k]), (query, k)
        assert top.total == len(everything)


@pytest.mark.parametrize("query", ["w0 w1 w200 w300", "(w0 OR w1^2) ((w200 w300))"])
def test_common_terms_are_really_skipped(large, monkeypatch, query):
    monkeypatch.setattr(maxscore, "_FEW_POSTINGS", 0)
    scorer = large.search(query).scorer
    documents, _scores = maxscore.contenders(scorer, 10)
    assert 10 <= len(documents) < len(scorer.query.matches) / 10


@pytest.mark.parametrize("model", MODELS)
def test_explanations_add_up_and_show_their_working(large, model):
    for query in queries(12, seed=3):
        ranking = large.search(query, model, k=None)
        for rank, hit in enumerate(ranking[:2], 1):
            explanation = ranking.explain(hit.id)
            assert (explanation.score, explanation.mismatch) == (hit.score, None)
            assert sum(explanation.contributions.values()) == pytest.approx(hit.score)
            assert ranking.rank_of(hit.id) == rank
            for row in explanation.rows:
                if row.columns.get("document") is not None:
                    steps = {step.name: step.value for step in row.steps}
                    assert steps["document"] == pytest.approx(row.columns["document"])
                    assert steps["query"] == pytest.approx(row.columns["query"])
                    assert steps["document"] * steps["query"] == pytest.approx(row.share)


def test_printed_arithmetic_gives_the_printed_value(small):
    (row,) = small.search("all").explain("0").rows
    for step in row.steps:
        python = step.numbers.translate(str.maketrans("·−", "*-"))
        assert eval(python, {"ln": math.log}) == pytest.approx(step.value, rel=0.02)


def test_documents_not_retrieved_are_explained():
    ranking = opened(["sun sun", "sun sea sky", "sun bread", "milk", ""]).search("sun -bread", k=1)
    below, excluded, unrelated, empty = map(ranking.explain, "1234")
    assert (below.mismatch, ranking.rank_of("1")) == (None, 2)
    assert "excluded by NOT bread" in excluded.mismatch
    assert excluded.score > 0 and ranking.rank_of("2") is None
    for missed in (unrelated, empty):
        assert (missed.score, missed.contributions) == (0, {}) and "sun" in missed.mismatch
    with pytest.raises(tui_ir.NotFound):
        ranking.explain("5")


def smart_vector(bag, letters, log):
    mean, most = bag.total() / len(bag), max(bag.values())
    vector = {}
    for word, tf in bag.items():
        frequency = {
            "n": tf,
            "l": 1 + log(tf),
            "a": 0.5 + 0.5 * tf / most,
            "b": 1,
            "L": (1 + log(tf)) / (1 + log(mean)),
        }
        rarity = {"n": 1, "t": log(N / DF[word]), "p": log(max(1, (N - DF[word]) / DF[word]))}
        vector[word] = frequency[letters[0]] * rarity[letters[1]]
    norm = {"n": 1, "c": math.hypot(*vector.values()), "u": 0.8 * DF.total() / N + 0.2 * len(bag)}
    return {word: weight / (norm[letters[2]] or 1) for word, weight in vector.items()}


@pytest.mark.parametrize(("base", "log"), [("e", math.log), ("10", math.log10), ("2", math.log2)])
def test_every_smart_letter(base, log, monkeypatch):
    monkeypatch.setattr(statistics, "BLOCK", 64)
    collection = opened(SMALL)
    schemes = ["".join(letters) for letters in product("nlabL", "ntp", "ncu")]
    for document, query in zip(schemes, random.Random(base).sample(schemes, 45), strict=True):
        asked = smart_vector(QUERY, query, log)
        vectors = [smart_vector(bag, document, log) for bag in BAGS]
        expected = {
            str(n): sum(asked[word] * vector.get(word, 0) for word in asked)
            for n, vector in enumerate(vectors)
        }
        model = f"tfidf:smart={document}.{query},log={base}"
        assert scores(collection, model) == pytest.approx(expected), model


@pytest.mark.parametrize(("k1", "b", "k3"), [(1.2, 0.75, math.inf), (0, 0, 0), (2, 1, 7)])
@pytest.mark.parametrize("idf", ["lucene", "robertson", "plain"])
def test_bm25(small, k1, b, k3, idf):
    def share(word, bag):
        odds, tf, qtf = (N - DF[word] + 0.5) / (DF[word] + 0.5), bag[word], QUERY[word]
        rarity = math.log({"lucene": 1 + odds, "robertson": odds, "plain": N / DF[word]}[idf])
        stretch = 1 - b + b * bag.total() * N / sum(map(Counter.total, BAGS))
        asked = qtf if k3 == math.inf else qtf * (k3 + 1) / (qtf + k3)
        return asked * rarity * tf * (k1 + 1) / (tf + k1 * stretch)

    expected = {str(n): sum(share(w, bag) for w in QUERY & bag) for n, bag in enumerate(BAGS)}
    assert scores(small, f"bm25:k1={k1},b={b},k3={k3},idf={idf}") == pytest.approx(expected)


@given(st.floats(0, 100), st.floats(0, 1), st.integers(0, 20))
def test_more_occurrences_never_lower_a_bm25_score(k1, b, filler):
    collection = opened(["sun " * tf + "sea " * filler for tf in range(1, 12)])
    ranking = collection.search("sun", f"bm25:k1={k1},b={b}", k=None)
    assert np.diff(ranking.scores[ranking.docs.argsort()]).min() > -1e-12


def test_similar_is_the_cosine_without_the_document_itself(small):
    counts = CountVectorizer().fit_transform(SMALL).toarray()
    cosines = cosine_similarity(counts * np.log(N / (counts > 0).sum(axis=0)))
    for number in range(0, N, 5):
        expected = {str(n): cosine for n, cosine in enumerate(cosines[number]) if n != number}
        everything = small.similar(str(number), k=None)
        assert dict(pairs(everything)) == pytest.approx(expected)
        assert pairs(small.similar(str(number), k=3)) == pairs(everything[:3])


@pytest.mark.parametrize("model", ["bm25", "tfidf"])
def test_a_boost_multiplies_the_score(small, model):
    plain, boosted = small.search("w1 w2", model), small.search("(w1 w2)^2", model)
    assert boosted.scores == pytest.approx(2 * plain.scores)


def test_a_boosted_field_counts_as_if_repeated():
    rows = [("sun", "sea sun"), ("sea sky", "sun"), ("sky", "sky")]
    fielded = opened([{"title": title, "text": text} for title, text in rows])
    repeated = opened([f"{title} {title} {text}" for title, text in rows])
    boosted = fielded.search("sun sea", "bm25:fields=title^2/text")
    assert pairs(boosted) == pairs(repeated.search("sun sea"))


@pytest.mark.parametrize("model", MODELS)
def test_documents_without_terms_break_no_model(model):
    collection = tui_ir.open(["", "of the"], language="en")
    ranking = collection.search('"of the" sun', model, operator="or")
    assert [hit.id for hit in ranking] == ["1"] and math.isfinite(ranking[0].score)
    assert ranking.explain("0").mismatch and not collection.similar("1", model)


@pytest.mark.parametrize(
    "spec", ["bm26", "bm25:b=2", "bm25:k1=nan", "bm25:k", "tfidf:smart=xyz", "bm25:fields=nope"]
)
def test_bad_specs_are_refused(small, spec):
    with pytest.raises(tui_ir.SettingError):
        small.search("w1", spec)


@pytest.mark.parametrize("few_postings", [0, 300, 5000])
@pytest.mark.parametrize("model", ["bm25", "bm25:k1=2", "tfidf"])
def test_plain_words_give_the_exhaustive_ranking_to_the_last_bit(
    large, model, few_postings, monkeypatch
):
    monkeypatch.setattr(maxscore, "_FEW_POSTINGS", few_postings)
    rng = random.Random(few_postings)
    for _round in range(120):
        query = " ".join(rng.choices([*WORDS[:8], *rng.sample(WORDS, 8)], k=rng.randint(1, 9)))
        everything = pairs(large.search(query, model, k=None)[:300])
        for k in (1, 10, 300):
            assert pairs(large.search(query, model, k=k)) == everything[:k], (query, k)


def test_more_candidates_than_a_narrow_slot_can_number():
    collection = opened(["a b c", "a b", "a", "b b c"] * 25_000)
    everything = collection.search("a b c", k=None)
    assert pairs(collection.search("a b c", k=70_000)) == pairs(everything[:70_000])


def test_a_word_of_several_stems_ranks_alike_by_every_way():
    texts = ["comió pan", "comio y comer pan pan", "comer", "el pan", "vino"]
    collection = tui_ir.open(texts, language="es")
    for query in ("comio pan", "comió comio pan", "pan pan comer"):
        assert pairs(collection.search(query)) == pairs(collection.search(query, k=None))
