"""Students' programs are written out here, with their own counting and formulas."""

import csv
import json
import math
from collections import Counter
from random import Random

import pytest

import tui_ir
from tui_ir import i18n

WORDS = ["sun", "suns", "sea", "sand", "crab", "crabs", "moon", "star", "wave", "the", "of", "papá"]
dice = Random(4)
TEXTS = {f"d{n}": dice.choices(WORDS, range(1, 13), k=dice.randint(2, 14)) for n in range(1, 31)}
TOPICS = {"1": "sun of the sand", "2": "sea crabs crabs", "3": "moon suns star", "4": "wave papá"}
PLAIN = "stemmer=none,stopwords=none"


def postings(stop=(), fold=True):
    lists = {}
    for id, words in TEXTS.items():
        for word, n in Counter(w for w in words if w not in stop).items():
            lists.setdefault(word.replace("á", "a") if fold else word, {})[id] = n
    return lists


def weights(log=math.log, tf=lambda n: n, cosine=True, idf=lambda df: 30 / df):
    raw = {t: {d: tf(n) * log(idf(len(p))) for d, n in p.items()} for t, p in postings().items()}
    norm = {d: math.hypot(*(p.get(d, 0) for p in raw.values())) if cosine else 1 for d in TEXTS}
    return {t: {d: w / norm[d] for d, w in p.items()} for t, p in raw.items()}


def bm25(k1=1.2, b=0.75, log=math.log, stop=(), words=list, mean=None):
    lists = postings(stop)
    length = {d: sum(p.get(d, 0) for p in lists.values()) for d in TEXTS}
    mean, run = mean or sum(length.values()) / 30, {}
    for topic, query in TOPICS.items():
        scores = Counter()
        for word in words(query.replace("á", "a").split()):
            for d, n in (held := lists.get(word, {})).items():
                idf = log(1 + (30 - len(held) + 0.5) / (len(held) + 0.5))
                scores[d] += idf * n * (k1 + 1) / (n + k1 * (1 - b + b * length[d] / mean))
        run[topic] = dict(sorted(scores.items(), key=lambda hit: (-hit[1], hit[0][::-1])))
    return run


def rows(lists, form="{0} Q0 {1} {2} {3:.4f} me", depth=None):
    return "".join(
        form.format(name, id, rank, value) + "\n"
        for name, row in lists.items()
        for rank, (id, value) in enumerate(list(row.items())[:depth], 1)
    )


@pytest.fixture
def source(folder):
    corpus = "".join(f"{id}\t{' '.join(words)}\n" for id, words in TEXTS.items())
    topics = "".join(f"{id}\t{query}\n" for id, query in TOPICS.items())
    return folder({"c/corpus.tsv": corpus, "c/queries.tsv": topics}) / "c"


@pytest.fixture
def check(source, write):
    def check(text, model=f"bm25:{PLAIN}"):
        return tui_ir.check(tui_ir.open(source, language="en"), write("out.txt", text), model)[0]

    return check


@pytest.mark.parametrize(
    "text",
    [
        rows(bm25(), "{0} Q0 {1} {2} {3} me"),
        rows(bm25(), "{0},{1},{3:.1f}", depth=5),
        rows({"2": bm25()["2"]}),
        rows(bm25(), "Q{0} {2} {1} {3:.3g}"),
        rows(bm25(), "{0}\t{1}\t{2}"),
        rows(bm25(), "{0} {1}"),
        "topic,document\n" + rows(bm25(), "{0},{1}"),
        "consulta;documento;score\n" + rows(bm25(), "{0};{1};{3:.3f}").replace(".", ","),
        str({int(topic): list(row.items()) for topic, row in bm25().items()}),
        json.dumps({topic: list(row.items()) for topic, row in bm25().items()}),
        "".join(f"Query {topic}: {list(row)}\n" for topic, row in bm25().items()),
        "".join(
            f"== Query {topic}: {TOPICS[topic]}\n" + rows({0: row}, "{2}. Doc {1} (score: {3:.3f})")
            for topic, row in bm25().items()
        ),
        "".join(f"{topic} {list(row.items())}\n" for topic, row in bm25().items()),
        rows(bm25(), "('{0}', '{1}', {3})"),
        rows(bm25(), "Query={0} rank={2} doc={1} score={3:.4f}"),
        rows(bm25(), "Consulta: {0}, Documento: {1}, Puntuación: {3:.4f}"),
        rows(bm25(), "Tema: {0} | Doc: {1} | Valor: {3:.4f}").replace(".", ","),
    ],
    ids=range(17),
)
def test_a_right_run_agrees_however_it_is_written(check, text):
    assert check(text).agrees
    assert not check(text, f"bm25:b=0,{PLAIN}").agrees


@pytest.mark.parametrize(
    ("slips", "verdict"),
    [
        ({"k1": 2, "b": 0.4}, "k1 = 2, b = 0.4"),
        ({"log": math.log10}, "logarithms in base 10"),
        ({"words": set}, "repeated query words counted once"),
        ({"stop": ("the", "of"), "b": 1}, "b = 1, the default stop words removed"),
    ],
)
def test_slips_are_named_and_their_spec_reproduces_the_run(check, slips, verdict):
    found = check(rows(bm25(**slips)))
    assert not found.agrees and found.verdict.startswith(verdict)
    assert check(rows(bm25(**slips)), found.computes).agrees


@pytest.mark.parametrize(
    "written",
    [
        lambda run: rows(run, "{1} {3:.4f}"),
        lambda run: "doc,score\n" + rows(run, "{1},{3:.4f}"),
        lambda run: rows(run, "{2} {1} {3:.4f}"),
        lambda run: str(list(run["1"].items())),
    ],
)
def test_the_ranking_of_the_only_topic_need_not_name_it(source, write, written):
    corpus, topics = tui_ir.open(source, language="en"), write("one.tsv", f"7\t{TOPICS['1']}\n")
    files = [write(f"{b}.txt", written({"1": bm25(b=b)["1"]})) for b in (0.75, 0.2)]
    right, wrong = tui_ir.check(corpus, files, f"bm25:{PLAIN}", topics)
    assert right.agrees and right.kind == "run" and wrong.verdict.startswith("b = 0.2")


def test_a_ranking_that_could_answer_any_topic_gets_no_mark(check):
    found = check(rows({"1": bm25()["1"]}, "{1} {3:.4f}"))
    assert found.kind is None and "names no topic" in found.verdict


@pytest.mark.parametrize(("by", "verdict"), [(-1, "1 too low"), (1, "1 too high")])
@pytest.mark.parametrize("lists", [bm25(), postings()], ids=["run", "postings"])
def test_documents_numbered_off_by_one(check, lists, by, verdict):
    moved = {name: {int(id[1:]) + by: v for id, v in row.items()} for name, row in lists.items()}
    found = check(str({name: list(row.items()) for name, row in moved.items()}))
    assert not found.agrees and found.verdict.endswith(verdict)


def test_scores_are_never_marked_as_if_they_were_terms(check):
    found = check(rows({"1": bm25()["1"]}, "{3:.4f} {1}"))
    assert found.kind is None and found.verdict.startswith("unreadable")


def test_topics_under_other_numbers(check):
    run = bm25()
    found = check(rows({"1": run["1"], "2": run["2"], "4": run["3"]}))
    assert not found.agrees and found.verdict.startswith("topics in order, under other numbers")


def test_a_variant_must_reproduce_every_topic(check):
    run = bm25(k1=2)
    run["4"] = {id: score * 1.01 for id, score in run["4"].items()}
    assert check(rows(run)).verdict == "no known variant reproduces it"


def test_the_first_difference_has_both_numbers(check):
    found = check(rows(bm25(mean=3.3)))
    assert found.computes is None and found.verdict == "mean length = 3.3"
    difference = found.first_difference
    assert difference.ours == pytest.approx(bm25()["1"][difference.id])
    assert difference.theirs == pytest.approx(bm25(mean=3.3)["1"][difference.id], abs=1e-4)


def test_a_skipped_document_is_a_difference(check):
    run = bm25()
    del run["2"][best := next(iter(run["2"]))]
    difference = check(rows(run)).first_difference
    assert (difference.topic, difference.rank, difference.expected) == ("2", 1, best)


def table(lists, names):
    lines = (f"{k}," + ",".join(f"{row.get(n, 0):.3f}" for n in names) for k, row in lists.items())
    return "\n".join([",".join(["", *names]), *lines])


@pytest.mark.parametrize(
    "written",
    [
        lambda w: rows(w, "{0} {1} {3:.4f}"),
        lambda w: "doc,term,weight\n" + rows(w, "{1},{0},{3:.4f}"),
        lambda w: rows(w, "('{0}', '{1}', {3:.4f})"),
        lambda w: table(w, list(TEXTS)[:9]),
        lambda w: table({d: {t: w[t].get(d, 0) for t in w} for d in TEXTS}, list(w)),
        json.dumps,
        str,
    ],
)
def test_tables_of_weights(check, written):
    assert check(written(weights()), f"tfidf:{PLAIN}").agrees
    found = check(written(weights(math.log2, cosine=False)), f"tfidf:{PLAIN}")
    assert found.verdict == "no normalisation, logarithms in base 2"
    assert "ln(30/" in found.first_difference.arithmetic


def test_the_idf_of_scikit_learn_is_known(check):
    smoothed = weights(idf=lambda df: math.e * 31 / (df + 1))
    assert check(json.dumps(smoothed), f"tfidf:{PLAIN}").verdict == "smoothed idf"


@pytest.mark.parametrize(
    "line",
    [
        lambda term, row: f"{term}: {' '.join(row)}",
        lambda term, row: f"{term} ({len(row)}) -> {list(row.items())}",
        lambda term, row: f"{term}: {row}",
        lambda term, row: f"{term}: { {id: list(range(n)) for id, n in row.items()} }",
        lambda term, row: f"{term}\t{' '.join(row)}",
        lambda term, row: f"{term} {' '.join(f'{id}:{n}' for id, n in row.items())}",
    ],
)
def test_posting_lists(check, line):
    def checked(lists, model=f"bm25:{PLAIN}"):
        return check("\n".join(line(*each) for each in lists.items()), model)

    assert checked(postings()).agrees
    assert checked(postings(("the", "of"))).verdict == "the default stop words removed"
    assert checked(postings(fold=False)).agrees
    assert checked(postings(fold=False), f"bm25:accents=fold,{PLAIN}").verdict == "accents kept"
    lists = postings()
    lost = lists["sea"].popitem()[0]
    assert checked(lists).first_difference[2:4] == ("sea", lost)


def test_a_folder_is_a_row_a_file_even_if_one_is_unreadable(source, folder, command):
    files = {"ana.run": rows(bm25()), "=ben.run": rows(bm25(k1=2)), "eva.run": "no idea\n"}
    handed = folder({f"class/{name}": text for name, text in files.items()}) / "class"
    words = "check", source, handed, "--model", f"bm25:{PLAIN}"
    sheet = list(csv.reader(command(*words, "--csv").splitlines()))
    assert [row[:2] for row in sheet[1:]] == [
        ["'=ben.run", "0"],
        ["ana.run", "1"],
        ["eva.run", ""],
    ]
    assert sheet[1][2] == "k1 = 2" and not any("bm25" in cell for row in sheet for cell in row)
    assert "1 of 3 agree" in command(*words) and "unreadable" in sheet[3][2]
    assert "“topic document score”" in sheet[3][2]
    i18n.speak("es")
    assert "«tema documento puntuación»" in command(*words, "--csv")
    assert "Primera diferencia" in command(*words[:2], handed / "=ben.run", *words[3:])


@pytest.mark.parametrize("heading", ["Query", "Consulta"])
def test_a_heading_may_have_any_id_with_a_digit(source, write, heading):
    ids = dict(zip(TOPICS, ["56be925b", "5726e8d1", "570610ae", "TEST-4"], strict=True))
    topics = write("hex.tsv", "".join(f"{ids[n]}\t{query}\n" for n, query in TOPICS.items()))
    text = "".join(
        f"{heading} {ids[n]}\n" + rows({n: row}, "  {2}. {1} ({3:.3f})")
        for n, row in bm25().items()
    )
    corpus = tui_ir.open(source, language="en")
    (found,) = tui_ir.check(corpus, write("out.txt", text), f"bm25:{PLAIN}", topics)
    assert (found.verdict, found.compared) == ("agrees", 4)
