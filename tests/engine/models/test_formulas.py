"""Each model against its formula written naively, or against scikit-learn and networkx."""

import json
from collections import Counter
from math import exp, log
from random import Random

import networkx
import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances
from sklearn.preprocessing import normalize

import tui_ir
from tui_ir.engine.links import STARTS, Graph
from tui_ir.engine.vectors.svd import truncated_svd

_random = Random(1)
WORDS = [f"w{n}" for n in range(30)]
TEXTS = [
    " ".join(_random.choices(WORDS, [1 / n for n in range(1, 31)], k=_random.randint(2, 25)))
    for _number in range(60)
]
BAGS = [Counter(text.split()) for text in TEXTS]
N, DF, CF = len(BAGS), Counter(w for bag in BAGS for w in bag), sum(BAGS, Counter())
QUERY = "w3 w9 w9 w17"
ASKED = Counter(QUERY.split())
MATCHES = [n for n, bag in enumerate(BAGS) if bag.keys() & ASKED.keys()]
_counter = CountVectorizer(vocabulary=WORDS)
COUNTS, QUERY_COUNTS = (_counter.transform(texts).toarray() for texts in (TEXTS, [QUERY]))
IDF = np.log([N / DF[word] for word in WORDS])


@pytest.fixture(scope="module")
def corpus():
    return tui_ir.open(TEXTS, language="en", stemmer="none", stopwords="none")


def scores(corpus, spec, **more):
    return {hit.doc: hit.score for hit in corpus.search(QUERY, spec, None, **more)}


def relevance_weight(word, relevant=()):
    R, r, n = len(relevant), sum(word in BAGS[d] for d in relevant), DF[word]
    return log((r + 0.5) * (N - n - R + r + 0.5) / ((R - r + 0.5) * (n - r + 0.5)))


NAIVE = {
    "coordination": lambda bag: len(bag.keys() & ASKED.keys()),
    "jaccard": lambda bag: len(bag.keys() & ASKED.keys()) / len(bag.keys() | ASKED.keys()),
    "bim": lambda bag: sum(relevance_weight(word) for word in ASKED if word in bag),
    "ql:lambda=0.3": lambda bag: sum(
        log(0.7 * bag[word] / bag.total() + 0.3 * CF[word] / CF.total()) for word in QUERY.split()
    ),
    "ql:mu=40": lambda bag: sum(
        log((bag[word] + 40 * CF[word] / CF.total()) / (bag.total() + 40)) for word in QUERY.split()
    ),
}


@pytest.mark.parametrize("spec", NAIVE)
def test_naive_formulas(corpus, spec):
    assert scores(corpus, spec) == approx({n: NAIVE[spec](BAGS[n]) for n in MATCHES})


def test_cosine_and_distance(corpus):
    vectors = QUERY_COUNTS * IDF, COUNTS * IDF
    (cosines,), (distances,) = cosine_similarity(*vectors), euclidean_distances(*vectors)
    assert scores(corpus, "tfidf") == approx({n: cosines[n] for n in MATCHES})
    assert scores(corpus, "euclidean") == approx({n: 1 / (1 + distances[n]) for n in MATCHES})


def test_lsa_is_the_cosine_after_a_truncated_svd(corpus):
    documents, query = (
        normalize((1 + np.log(np.maximum(counts, 1))) * (counts > 0) * IDF)
        for counts in (COUNTS, QUERY_COUNTS)
    )
    svd = TruncatedSVD(6, algorithm="arpack", random_state=0).fit(documents)
    (expected,) = cosine_similarity(svd.transform(query), svd.transform(documents))
    assert scores(corpus, "lsa:k=6") == approx(dict(enumerate(expected)), abs=1e-6)


def test_lsa_drops_half_the_dimensions_of_a_small_collection():
    corpus = tui_ir.open("classroom")
    for spec, in_full in ("lsa", "lsa:k=30"), ("bm25+lsa", "bm25+lsa:k=30"):
        usual = corpus.search("car repair", spec)
        assert list(usual.scores) == list(corpus.search("car repair", in_full).scores)
        assert str(corpus.in_full(corpus.system(spec))) == in_full and not usual.notes


@pytest.mark.parametrize("links", ["pagerank", "hits"])
def test_links_count_for_a_tenth_in_a_fusion(links):
    site = tui_ir.open("site")
    usual, tenth = (site.search("boat", f"bm25+{links}{w}").scores for w in ("", ":weight=0.1"))
    assert list(usual) == list(tenth)


def test_k_is_capped_at_the_rank():
    corpus = tui_ir.open(["sun sea", "sun sea", "bread salt", "wine"])
    capped = corpus.search("sun", "lsa:k=50")
    assert capped.notes == ["k is capped at 3, the rank of the matrix"]
    assert list(capped.scores) == list(corpus.search("sun", "lsa:k=3").scores)


@pytest.mark.parametrize("shape", [(700, 520), (520, 700), (40, 90)])
@pytest.mark.parametrize("rank", [5, 40])
@pytest.mark.parametrize("most_work", [0, 1e12])
def test_svd_exact_or_randomised(shape, rank, most_work, monkeypatch):
    monkeypatch.setattr("tui_ir.engine.vectors.svd._MOST_WORK", most_work)
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.standard_normal((side, rank)))[0] for side in shape)
    spectrum = 0.8 ** np.arange(rank)
    matrix = csr_array(left * spectrum @ right.T)
    values, vectors = truncated_svd(matrix, 8)
    assert values == approx(spectrum[:8], rel=1e-3)
    assert abs(right[:, :8].T @ vectors) == approx(np.eye(len(values)), abs=1e-2)
    assert (truncated_svd(matrix, 8)[1] == vectors).all()


def test_lsa_is_exact_on_a_flat_spectrum_or_says_that_it_is_not(monkeypatch):
    counts = np.random.default_rng(3).poisson(0.03, (600, 700))
    texts = [" ".join(f"w{n}" for n in np.repeat(range(700), row)) for row in counts]
    axes = np.linalg.svd(counts)[2][:100].T
    ranking = tui_ir.open(texts, language="en").search("w5", "lsa:smart=nnn")
    (cosines,) = cosine_similarity(axes[[5]], counts @ axes)
    assert ranking.scores == approx(np.sort(cosines)[::-1][:10], abs=1e-5) and not ranking.notes
    monkeypatch.setattr("tui_ir.engine.vectors.svd._MOST_WORK", 0)
    assert "approximate" in tui_ir.open(texts, language="en").search("w5", "lsa").notes[0]


def test_an_evaluation_repeats_what_the_model_says_once():
    (note,) = tui_ir.open("classroom").evaluate("lsa:k=100").notes
    assert note.startswith("k is capped")


def test_the_hits_command_takes_a_table_of_links(tmp_path, command):
    (tmp_path / "links.csv").write_text("from,to\na,c\nb,c\n")
    found = json.loads(command("hits", str(tmp_path / "links.csv"), "--json"))
    assert found["authority"] == {"a": 0, "b": 0, "c": 1}
    assert found["hub"] == {"a": 0.5, "b": 0.5, "c": 0}


def test_lsa_of_a_large_matrix_of_zeros():
    assert len(truncated_svd(csr_array((600, 700)), 100)[0]) == 0


def linked(links, texts):
    pages = [
        {"id": str(n), "text": text, "links": [str(b) for a, b in links if a == n]}
        for n, text in enumerate(texts)
    ]
    return tui_ir.open(pages, language="en", schema={"text": "text", "links": "stored"})


def test_hits_on_the_whole_graph_and_around_a_query():
    links = np.random.default_rng(2).integers(30, size=(70, 2)).tolist()
    site, peer = linked(links, ["sun"] * 4 + ["sea"] * 26), networkx.DiGraph(links)
    peer.add_nodes_from(range(30))
    base = {page for n in range(4) for page in [n, *networkx.all_neighbors(peer, n)]}
    peers = networkx.hits(peer), networkx.hits(peer.subgraph(base))
    for role, whole, around in zip(("hub", "authority"), *peers, strict=True):
        assert site.hits()[role] == approx({str(n): x for n, x in whole.items()}, abs=1e-7)
        found = {hit.doc: hit.score for hit in site.search("sun", f"hits:role={role}")}
        assert found == approx({n: around[n] for n in range(4)}, abs=1e-7)


def test_a_damping_of_one_converges_or_says_that_it_does_not():
    settling = linked([(0, 1), (0, 2), (1, 2), (2, 0)], ["sun"] * 3)
    assert settling.pagerank(1) == approx({"0": 0.4, "1": 0.2, "2": 0.4})
    swinging = linked([(0, 1), (0, 2), (1, 0), (2, 0)], ["sun"] * 3)
    with pytest.raises(tui_ir.Error, match="does not converge"):
        swinging.pagerank(1)
    ranking = swinging.search("sun", "pagerank:damping=1")
    assert "does not converge" in ranking.notes[0]
    assert sum(ranking.explain(ranking[0].id).contributions.values()) == approx(ranking[0].score)


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("damping", [0, 0.5, 0.85])
def test_pagerank_with_dead_ends_self_links_and_repeats(start, damping):
    random = np.random.default_rng(2)
    links = np.vstack([random.integers([25, 30], size=(70, 2)), [[3, 3], [4, 5], [4, 5]]])
    peer = networkx.DiGraph(links.tolist())
    peer.add_nodes_from(range(32))
    expected = networkx.pagerank(peer, damping, tol=1e-13, max_iter=1000)
    found = Graph(32, links[:, 0], links[:, 1], []).pagerank(damping, start)
    assert dict(enumerate(found.ranks)) == approx(expected, abs=1e-9)


def test_bim_reestimates_and_knows_where_the_odds_pass_one(corpus):
    relevant = MATCHES[:4]
    ranking = corpus.search(QUERY, "bim", None, grades={str(n): 1 for n in relevant})
    for hit in ranking:
        bag, odds = BAGS[hit.doc], 4 / (N - 4)
        assert hit.score == approx(sum(relevance_weight(w, relevant) for w in ASKED if w in bag))
        for word in ASKED:
            r = sum(word in BAGS[n] for n in relevant)
            p, u = (r + 0.5) / 5, (DF[word] - r + 0.5) / (N - 3)
            odds *= p / u if word in bag else (1 - p) / (1 - u)
        assert hit.score - ranking.scorer.cutoff == approx(log(odds))


def assert_expanded(ranking, merit, weight):
    """The three terms of most merit share half of the query's four words."""
    chosen = sorted(merit, key=merit.get, reverse=True)[:3]
    expected = Counter({word: count / 2 for word, count in ASKED.items()})
    expected.update({w: 2 * weight[w] / sum(map(weight.get, chosen)) for w in chosen})
    assert {e.term.label: e.count * e.boost for e in ranking.query.terms} == approx(expected)


def test_tuned_feedback(corpus):
    top, likelihood = corpus.search(QUERY, k=5), Counter()
    for hit in top:
        bag, weight = BAGS[hit.doc], exp(7 * (hit.score / top[0].score - 1))
        likelihood.update({word: weight * tf / bag.total() for word, tf in bag.items()})
    merit = {word: p * log(N / DF[word]) for word, p in likelihood.items()}
    assert_expanded(corpus.search(QUERY, "bm25:feedback=tuned,docs=5,terms=3"), merit, likelihood)


@pytest.mark.parametrize("model, belief", [("bm25", float), ("ql", exp)])
def test_rm3_mixes_the_query_with_the_ten_likeliest_terms(corpus, model, belief):
    likelihood = Counter()
    for hit in corpus.search(QUERY, model):
        bag = BAGS[hit.doc]
        likelihood.update({w: belief(hit.score) * tf / bag.total() for w, tf in bag.items()})
    kept = dict(likelihood.most_common(10))
    expected = Counter({word: count / 4 / 2 for word, count in ASKED.items()})
    expected.update({word: p / sum(kept.values()) / 2 for word, p in kept.items()})
    ranking = corpus.search(QUERY, f"{model}:feedback=rm3")
    assert {e.term.label: e.count * e.boost for e in ranking.query.terms} == approx(expected)
    boosted = " ".join(f"{word}^{weight:.6f}" for word, weight in expected.items())
    assert ranking.scores == approx(corpus.search(boosted, model).scores, abs=1e-4)


GRADES = {"0": 3, "1": 1, "2": 0, "7": 0}


def moved(query, vectors):
    return 0.9 * query + 0.75 * vectors[[0, 1]].mean(0) - 0.6 * vectors[[2, 7]].mean(0)


@pytest.mark.parametrize("model", ["tfidf", "euclidean"])
def test_rocchio_on_unit_vectors(corpus, model):
    vectors, (query,) = normalize(COUNTS * IDF), normalize(QUERY_COUNTS * IDF)
    assert moved(query, vectors).min() < 0
    query = np.maximum(moved(query, vectors), 0)
    expected = {
        "tfidf": vectors @ query,
        "euclidean": 1 / (1 + np.linalg.norm(vectors - query, axis=1)),
    }[model]
    found = scores(corpus, f"{model}:smart=ntc,alpha=0.9,gamma=0.6", grades=GRADES)
    assert found == approx({doc: expected[doc] for doc in found}) and len(found) > len(MATCHES)


def test_rocchio_in_latent_dimensions(corpus):
    svd = TruncatedSVD(6, algorithm="arpack", random_state=0).fit(COUNTS.astype(float))
    points, (query,) = (normalize(svd.transform(counts)) for counts in (COUNTS, QUERY_COUNTS))
    found = scores(corpus, "lsa:k=6,smart=nnn,alpha=0.9,gamma=0.6", grades=GRADES)
    assert found == approx(dict(enumerate(points @ moved(query, points))), abs=1e-6)


def test_rocchio_weighs_a_term_whose_idf_is_zero():
    corpus = tui_ir.open(["sun sun sea", "sun sand", "sun"])
    ranking = corpus.search("sun sea", "tfidf:smart=nnn.ntn", grades={"0": 1})
    assert ranking.explain("2").contributions == approx({"sun": 0.75 * 2})


def test_a_setting_of_another_method_is_refused(corpus):
    with pytest.raises(tui_ir.Error, match="no parameter “keep”"):
        corpus.search(QUERY, "tfidf:feedback=rocchio,keep=0.5")


def test_fusion_by_scaled_scores_and_by_reciprocal_rank(corpus):
    words, latent = scores(corpus, "bm25"), scores(corpus, "lsa:k=5")
    low, high = min(latent.values()), max(latent.values())
    assert scores(corpus, "bm25:weight=2+lsa:k=5") == approx(
        {
            n: 2 * words.get(n, 0) / max(words.values()) + (cosine - low) / (high - low)
            for n, cosine in latent.items()
        }
    )
    expected = Counter()
    for part in (words, latent):
        expected.update({n: 1 / (60 + rank) for rank, n in enumerate(part, 1)})
    assert scores(corpus, "bm25+lsa:k=5,fusion=rrf") == approx(expected)
