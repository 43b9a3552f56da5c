"""Programs as students write them, on texts whose words the engine cuts in its own way."""

import math
import re
import unicodedata
from collections import Counter
from itertools import product
from random import Random

import pytest
import snowballstemmer

import tui_ir
from tui_ir import i18n

VOCABULARY = (
    "Sol sol mar, mar arena ¿qué que año ano papá papa OpenTV StubHub open snake_case 1ª 3,5 "
    "l'eau 樞密院 luna Luna ola isla. isla faro red sal pez"
)
WORDS, dice = VOCABULARY.split(), Random(7)
TEXTS = {
    f"p{n}": " ".join(dice.choices(WORDS, range(1, len(WORDS) + 1), k=dice.randint(4, 25)))
    for n in range(60)
}
TOPICS = {
    "1": "¿Qué año sale el Sol?",
    "2": 'la "luna isla" del faro',
    "3": "open mar mar papá",
    "4": "snake_case red sal",
    "5": "Luna, pez y ola",
}
BM25, COSINE = (f"{name}stemmer=none,stopwords=none" for name in ("bm25:", "tfidf:smart=ltc,"))


def words(text):
    return re.findall(r"\w+", text.lower())


def unaccented(text):
    apart = unicodedata.normalize("NFD", text)
    return words("".join(letter for letter in apart if not unicodedata.combining(letter)))


def index(cut):
    lists = {}
    for id, text in TEXTS.items():
        for word, n in Counter(cut(text)).items():
            lists.setdefault(word, {})[id] = n
    return lists


def lucene(size, df):
    return math.log(1 + (size - df + 0.5) / (df + 0.5))


def bm25(cut=words, k1=1.2, b=0.75, idf=lucene, size=60, df=len, length=len, mean=None, weigh=None):
    lists, lengths = index(cut), {id: length(cut(text)) for id, text in TEXTS.items()}
    mean, run = mean or sum(lengths.values()) / 60, {}
    weigh = weigh or (lambda tf, ratio: tf * (k1 + 1) / (tf + k1 * (1 - b + b * ratio)))
    for topic, query in TOPICS.items():
        run[topic] = Counter()
        for word in cut(query):
            for id, tf in lists.get(word, {}).items():
                run[topic][id] += idf(size, df(lists[word])) * weigh(tf, lengths[id] / mean)
    return run


def cosine(tf=lambda n: 1 + math.log(n), size=60, root=0.5, whole=True, query_norm=True):
    idf = {word: math.log(size / len(held)) for word, held in index(words).items()}

    def vector(text):
        return {w: tf(n) * idf[w] for w, n in Counter(words(text)).items() if w in idf}

    def score(q, d):
        norm = sum(x * x for w, x in d.items() if whole or w in q) ** root
        norm *= sum(x * x for x in q.values()) ** root if query_norm else 1
        return sum(q[w] * d[w] for w in q if w in d) / (norm or 1)

    return {
        topic: +Counter({id: score(vector(query), vector(text)) for id, text in TEXTS.items()})
        for topic, query in TOPICS.items()
    }


def printed(run, form="{0} {1} {2:.5f}", best=lambda scores: scores.most_common(10), first=1):
    return "".join(
        form.format(topic, id, score, rank) + "\n"
        for topic, scores in run.items()
        for rank, (id, score) in enumerate(best(scores), first)
    )


def posting_lists(lists):
    return "".join(f"{term}: {' '.join(held)}\n" for term, held in lists.items())


@pytest.fixture
def check(write):
    corpus = tui_ir.open([{"id": id, "text": text} for id, text in TEXTS.items()], language="es")
    topics = write("topics.tsv", "".join(f"{id}\t{query}\n" for id, query in TOPICS.items()))

    def check(text, model=BM25, solution=None, **options):
        own = solution and write("solution.txt", solution)
        return tui_ir.check(corpus, write("out.txt", text), model, topics, solution=own, **options)[
            0
        ]

    check.corpus = corpus
    return check


@pytest.mark.parametrize("cut", [words, unaccented, lambda t: re.findall(r"[^\W_]+", t.lower())])
def test_any_usual_way_to_cut_words_agrees(check, cut):
    assert check(printed(bm25(cut))).agrees
    assert check(posting_lists(index(cut))).agrees


def test_so_does_the_engines_own_run_which_reads_the_quotes(check):
    hits = {topic: check.corpus.search(query, BM25) for topic, query in TOPICS.items()}
    run = {topic: Counter({hit.id: hit.score for hit in found}) for topic, found in hits.items()}
    assert check(printed(run)).agrees
    assert not check(printed(bm25()), topics_as="queries").agrees


def test_query_likelihood_over_their_words(check):
    lists, lengths = index(words), {id: len(words(text)) for id, text in TEXTS.items()}
    p = {word: sum(held.values()) / sum(lengths.values()) for word, held in lists.items()}

    def likelihood(query, id):
        known = (word for word in words(query) if word in p)
        return sum(math.log((lists[w].get(id, 0) + 9 * p[w]) / (lengths[id] + 9)) for w in known)

    run = {t: Counter({id: likelihood(query, id) for id in TEXTS}) for t, query in TOPICS.items()}
    assert check(printed(run), "ql:mu=9,stemmer=none,stopwords=none").agrees
    assert not check(printed(run), "ql:mu=10,stemmer=none,stopwords=none").agrees


@pytest.mark.parametrize("model", ["boolean", "lsa:k=5", "bm25+tfidf", "jaccard", "bm25:match=2"])
def test_a_model_that_only_the_engine_runs(check, model):
    def run(spec):
        found = {topic: check.corpus.search(query, spec, 99) for topic, query in TOPICS.items()}
        scored = {t: Counter({hit.id: hit.score for hit in hits}) for t, hits in found.items()}
        return printed(scored, best=Counter.most_common)

    assert check(run(model), model).verdict == "agrees"
    assert not check(run("ql"), model).agrees


def test_stated_accents_bind(check):
    assert check(printed(bm25()), BM25 + ",accents=fold").verdict == "accents kept"
    assert check(printed(bm25(unaccented)), BM25 + ",accents=keep").verdict == "accents dropped"


@pytest.mark.parametrize(
    ("slip", "verdict"),
    [
        ({"k1": 0.75, "b": 1.2}, "k1 and b swapped"),
        ({"k1": 1.63, "b": 0.42}, "k1 = 1.63, b = 0.42"),
        ({"b": 0}, "no length normalisation (b = 0)"),
        (
            {"b": 0.47, "idf": lambda n, df: lucene(n, df) / math.log(10)},
            "b = 0.47, logarithms in base 10",
        ),
        ({"mean": 100}, "mean length = 100"),
        ({"size": 59}, "N = 59"),
        ({"size": 1000}, "N = 1000"),
        ({"df": lambda held: sum(held.values())}, "occurrences counted as df"),
        ({"length": lambda cut: len(set(cut))}, "length in distinct terms"),
        ({"idf": lambda n, df: math.log(1 + (n - df) / df)}, "idf = log(N/df)"),
        ({"idf": lambda n, df: math.log(1 + (n - df + 0.5) / df)}, "idf = log(1+(N-df+0.5)/df)"),
        (
            {"weigh": lambda tf, ratio: tf * 2.2 / (tf + 1.2 * (1 + 0.75 + 0.75 * ratio))},
            "tf weighed as tf*(k1+1)/(tf+k1*(1+b+b*length/mean))",
        ),
        ({"cut": lambda text: re.findall(r"\w+", text)}, "no lower-casing"),
        ({"cut": lambda text: text.lower().split(), "k1": 2}, "k1 = 2, words cut at spaces only"),
        ({"weigh": lambda tf, ratio: tf**0.3 / ratio**0.2}, "no known variant reproduces it"),
    ],
)
def test_slips_of_bm25(check, slip, verdict):
    found = check(printed(bm25(**slip)))
    assert (found.agrees, found.verdict) == (False, verdict)


@pytest.mark.parametrize(
    ("slip", "verdict"),
    [
        ({}, "agrees"),
        ({"tf": float}, "raw tf"),
        ({"tf": math.log1p}, "tf weighed as log(1+tf)"),
        ({"size": 200}, "N = 200"),
        ({"root": 1}, "a norm with no square root"),
        ({"whole": False}, "a norm over the query's terms only"),
        ({"query_norm": False}, "no normalisation in the query"),
    ],
)
def test_slips_of_the_cosine(check, slip, verdict):
    assert check(printed(cosine(**slip)), COSINE).verdict == verdict


def test_the_first_difference_is_from_their_own_words(check):
    difference = check(printed(bm25(k1=2))).first_difference
    assert difference.ours == pytest.approx(bm25()[difference.topic][difference.id], rel=1e-9)


@pytest.mark.parametrize(
    ("best", "verdict"),
    [
        (lambda scores: scores.most_common()[::-1], "the worst results first"),
        (lambda scores: scores.most_common()[:-11:-1], "the worst results first"),
        (lambda scores: scores.most_common(11)[1:], "right scores, but better documents"),
    ],
)
@pytest.mark.parametrize("form", ["{0} {1} {2:.5f}", "{0} Q0 {1} {3} {2} me"])
def test_slips_of_listing(check, best, verdict, form):
    found = check(printed(bm25(), form, best))
    assert not found.agrees and found.verdict.startswith(verdict)


def test_ranks_claim_an_order_and_scores_alone_do_not(check):
    def by_id(scores):
        return sorted(scores.items())

    assert check(printed(bm25(), best=by_id)).agrees
    assert not check(printed(bm25(), "{0} {3} {1} {2:.5f}", by_id)).agrees
    assert "ranks start at 0" in check(printed(bm25(), "{0} Q0 {1} {3} {2} me", first=0)).remarks


def test_one_line_neither_agrees_nor_is_given_a_slip(check):
    assert check(printed(bm25()).split("\n")[0]).verdict == "incomplete: 1 of 5 topics"
    assert check(printed(bm25(k1=2)).split("\n")[0]).verdict.startswith("no known variant")


def test_without_a_solution_less_agrees_and_is_remarked_on(check):
    short = check(printed({"1": bm25()["1"]}, best=lambda scores: scores.most_common(3)))
    assert short.agrees and short.remarks[0] == "incomplete: 1 of 5 topics"
    one_term = check(posting_lists({"faro": index(words)["faro"]}))
    assert one_term.agrees and one_term.remarks[0].startswith("incomplete: 1 of")


def test_a_solution_sets_how_much_is_due(check):
    def some(run, topics="13", depth=3):
        return printed({t: run[t] for t in topics}, best=lambda scores: scores.most_common(depth))

    assert check(some(bm25()), solution=some(bm25())).agrees
    assert not check(some(bm25(), "1"), solution=some(bm25())).agrees
    assert not check(some(bm25(), depth=2), solution=some(bm25())).agrees
    three = {term: index(words)[term] for term in ("faro", "pez", "sal")}
    assert check(posting_lists(three), solution=posting_lists(three)).agrees
    two = posting_lists(dict(list(three.items())[:2]))
    assert check(two, solution=posting_lists(three)).verdict == "incomplete: 2 of 3 terms"


def test_a_solution_sets_the_analysis_and_never_the_weighting(check):
    by_spaces = printed(bm25(lambda text: text.lower().split()))
    assert check(by_spaces, "bm25", solution=by_spaces).agrees
    assert not check(printed(bm25()), "bm25", solution=by_spaces).agrees
    with pytest.raises(tui_ir.SourceError, match="k1 = 2"):
        check(by_spaces, solution=printed(bm25(k1=2)))


@pytest.mark.parametrize(
    "text",
    [
        printed(bm25()),
        printed(bm25(), "{0} Q0 {1} {3} {2} me"),
        "topic,document,score\n" + printed(bm25(), "{0},{1},{2:.3f}"),
        "".join(f"{t}: {scores.most_common(10)}\n" for t, scores in bm25().items()),
        "".join(f"Query {t}\n" + printed({t: s}, "{3}. {1} {2:.3f}") for t, s in bm25().items()),
        "".join(f"Query {t}\n" + printed({t: s}) for t, s in bm25().items()),
        "".join(f"working on {t}...\n" + printed({t: s}) for t, s in bm25().items()),
        str({t: scores.most_common(10) for t, scores in bm25().items()}) + "\n",
        posting_lists(index(words)),
    ],
    ids=range(9),
)
def test_a_programs_messages_cost_no_mark(check, text):
    found = check(f"Loading...\nIndexed 60 documents\n{text}Time: 0.31 s\ndone\n")
    assert found.agrees and any(remark.startswith("lines skipped") for remark in found.remarks)


def test_boolean_results_are_whole_sets(check, write):
    lists, topics = index(words), write("sets.tsv", "1\tfaro AND NOT sal\n2\tola OR arena\n")
    found = {"1": lists["faro"].keys() - lists["sal"], "2": lists["ola"].keys() | lists["arena"]}
    right = write("right.txt", posting_lists(found))
    short = write("short.txt", posting_lists(found | {"2": sorted(found["2"])[1:]}))
    marks = tui_ir.check(check.corpus, [right, short], "boolean", topics)
    assert [mark.agrees for mark in marks] == [True, False]


def test_scores_that_are_all_zero_are_given_no_slip(check):
    run = {topic: scores for topic, scores in cosine().items() if topic != "3"}
    assert check(printed(run, "{0} {1} 0"), COSINE).verdict == "no known variant reproduces it"


def plain_vowels(text):
    return words(text.lower().translate(str.maketrans("áéíóúü", "aeiouu")))


@pytest.mark.parametrize(
    ("cut", "listed"),
    [
        *product([unaccented, plain_vowels], [str.split, unaccented]),
        (lambda text: re.findall("[a-záéíóúüñ0-9]+", text.lower()), str.split),
    ],
)
def test_the_usual_spanish_programs_agree_and_serve_as_solutions(check, write, cut, listed):
    stem, stop = snowballstemmer.stemmer("spanish").stemWord, "qué papá la"

    def run(cut, stopped, **slips):
        return printed(bm25(lambda t: [stem(w) for w in cut(t) if w not in stopped], **slips))

    model, theirs = f"bm25:stopwords={write('stop.txt', stop)}", run(cut, listed(stop))
    assert check(theirs, model).verdict == "agrees"
    assert check(run(words, stop.split()), model, solution=theirs).verdict == "agrees"
    assert check(run(cut, listed(stop), k1=2), model).verdict == "k1 = 2"


@pytest.mark.parametrize(
    ("language", "said"), [("en", "decimals checked: 2"), ("es", "comprobados: 2")]
)
def test_fewer_decimals_than_the_solutions_get_a_remark(check, language, said):
    i18n.speak(language)
    full, short = printed(cosine()), printed(cosine(), "{0} {1} {2:.2f}")
    found = check(short, COSINE, solution=full)
    assert found.agrees and said in "; ".join(found.remarks)
    assert said not in "; ".join(check(short, COSINE, solution=short).remarks)


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_solution_with_an_unknown_stop_list_gets_a_hint(check, language):
    i18n.speak(language)
    own = printed(bm25(lambda text: [w for w in words(text) if w not in ("pez", "red")]))
    with pytest.raises(tui_ir.SourceError, match="--stopwords"):
        check(own, solution=own)


@pytest.mark.parametrize(
    ("algorithm", "verdict"), [("spanish", "the Snowball stemmer"), ("porter", "Porter's stemmer")]
)
def test_the_stemmers_of_the_language_are_named(write, algorithm, verdict):
    texts = ["cantaba canciones", "cantando running", "nations naciones", "canción nacional"]
    stem, lists = snowballstemmer.stemmer(algorithm).stemWord, {}
    for id, text in enumerate(texts):
        for word in text.split():
            lists.setdefault(stem(word), {})[str(id)] = 1
    corpus = tui_ir.open(texts, language="es", stemmer="none")
    assert tui_ir.check(corpus, write("out.txt", posting_lists(lists)))[0].verdict == verdict
