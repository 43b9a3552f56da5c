"""Systems that the user brings, and those that a manifest keeps."""

import json
import math
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import pytrec_eval

import tui_ir
from tui_ir.collection.pooling import Pooling, pooled_pairs
from tui_ir.engine.scoring.formula import Constant, Formula, Symbol, qtf, tf
from tui_ir.plumbing import extras

DOCUMENTS = "a\tregular expression syntax\nb\ta regex cheat sheet\nc\tregular hours\nd\tbread\n"
MINE = """
from pathlib import Path
from helper import IDS
Path("ran").touch()
def mine(query):
    return IDS
"""


@pytest.fixture(scope="module")
def classroom():
    return tui_ir.open("classroom")


@pytest.fixture
def manual(folder, monkeypatch):
    made = folder(
        {
            "manual/corpus.tsv": DOCUMENTS,
            "manual/topics.tsv": "1\tregex\n2\tbread\n",
            "manual/qrels.txt": "1 0 a 1\n1 0 b 1\n2 0 d 1\n",
            "manual/same words.txt": "regex, regular expression\n",
            "manual/theirs.run": "1 Q0 c 1 2 x\n1 Q0 gone 2 1.5 x\n1 Q0 a 3 1 x\n1 Q0 b 4 1 x\n",
            "mine.py": MINE,
            "helper.py": "IDS = ['d', 'a']",
        }
    )
    monkeypatch.chdir(made)
    return Path("manual")


def ids(ranking):
    return [hit.id for hit in ranking]


def longest(query, documents):
    return np.array([len(document["text"]) for document in documents], np.float32)


def test_every_form_of_one_system_measures_the_same(classroom):
    def hits(query):
        return classroom.search(query, "ql", k=None)

    def in_order(query):
        yield from ids(hits(query))

    run = {
        id: {hit.id: -rank for rank, hit in enumerate(hits(topic.query))}
        for id, topic in classroom.topics.items()
    }
    forms = ["ql", hits, in_order, lambda q: {h.id: h.score for h in hits(q)}, run, run]
    reports = classroom.experiment().evaluate(forms, ["AP"])
    oracle = pytrec_eval.RelevanceEvaluator(classroom.qrels, {"map"}).evaluate(run)
    expected = np.mean([values["map"] for values in oracle.values()])
    assert [report.mean["AP"] for report in reports] == pytest.approx([expected] * 6)
    assert [report.name for report in reports][1:] == [
        "hits",
        "in_order",
        "lambda",
        "run#5",
        "run#6",
    ]
    assert [r.name for r in classroom.experiment().evaluate({"a": run, "b": "ql"})] == ["a", "b"]
    (alone,) = tui_ir.evaluate_runs(classroom.qrels, run)
    assert alone.mean["AP"] == pytest.approx(expected)
    assert classroom.evaluate(run).mean["AP"] == pytest.approx(expected)


def test_a_function_gets_the_text_as_it_is_and_filters_still_act():
    corpus, asked = tui_ir.open(["sun", "sea", "sun sea"]), []

    def mine(query):
        asked.append(query)
        return {0: 1, 1: -3.5, 2: 2}

    ranking = corpus.search("year:>3 (-sea", mine)
    assert asked == ["year:>3 (-sea"] and ids(ranking) == ["2", "0", "1"]
    assert ranking.explain("1").contributions == {"(mine)": -3.5}
    masked = corpus.search("bread", mine, filter="sea", mask=["2"])
    assert ids(masked) == ["1"] and masked.explain("0").mismatch
    assert ids(corpus.search("?!", mine, mask=["2"])) == ["0", "1"]


def test_a_reranker_orders_the_top_of_its_first_stage(classroom):
    reranked = tui_ir.rerank("bm25:b=0", longest, depth=4)
    top = ids(classroom.search("storm wind rain", "bm25:b=0", 4))
    ranking = classroom.search("storm wind rain", reranked)
    assert ids(ranking) == sorted(top, key=lambda id: -len(classroom[id]["text"]))
    assert "top 4 of bm25:b=0" in ranking.explain("1").mismatch
    all_words = classroom.search("storm wind", reranked, operator="and")
    assert set(ids(all_words)) == set(ids(classroom.search("storm wind", "bm25:b=0", 4, "and")))
    swept = classroom.experiment().sweep(reranked, "b=1").means[0]
    assert swept == classroom.evaluate(tui_ir.rerank("bm25:b=1", longest, 4)).mean["AP"]


def test_anything_fuses():
    corpus = tui_ir.open(["sun", "sea", "sun sun"])
    fused = tui_ir.fuse("bm25", lambda query: ["1", "0"], weights=[1, 2], fusion="rrf")
    scores = {hit.id: hit.score for hit in corpus.search("sun", fused)}
    assert scores == pytest.approx({"2": 1 / 61, "0": 1 / 62 + 2 / 62, "1": 2 / 61})


def test_a_model_of_ones_own_may_share_a_name_with_ours():
    def formula(k):
        return Formula(query=qtf, document=Constant("k", k) * tf)

    model = tui_ir.Model("bm25", "counts", [tui_ir.Number("k", "scale", 2, 0, 9, 1)], formula)
    corpus = tui_ir.open(["sun", "sea", "sun sun"])
    assert [hit.score for hit in corpus.search("sun", model)] == [4, 2]
    assert corpus.search("sun", corpus.system(model).set("k", 3))[0].score == 6


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        (3, "not int"),
        (["bm25"], "not list"),
        (lambda: [], "lambda failed: TypeError"),
        (lambda query: 1 / 0, r"ZeroDivisionError.*test_systems.py:\d+"),
        (lambda query: None, "not NoneType"),
        (lambda query: {"1", "2"}, "not set"),
        (lambda query: ["nope"], "no document's id"),
        (lambda query: ["1", "1"], "twice"),
        (lambda query: {"1": math.nan}, "no finite number"),
        (lambda query: {"1": "high"}, "no finite number"),
        ({"1": ["45"]}, "qid and docno"),
        ({"1": {"45": "high"}}, "no score"),
        (tui_ir.rerank("bm25", lambda query, documents: [1]), "one for each"),
        (tui_ir.rerank("bm25", lambda query, documents: [[1, 2]] * len(documents)), "no finite"),
        (tui_ir.rerank("nope", longest), "unknown model"),
        (tui_ir.Model("m", "", (), lambda: 3), "must give a Formula"),
        (tui_ir.Model("m", "", (), lambda: Formula(query=1, document=tf)), "must give a Formula"),
        (tui_ir.Model("m", "", (), scorer=lambda query, scope: 3), "must give a Scorer"),
        (tui_ir.Model("m", "", ("k",), lambda k: 3), "tuple of parameters"),
        ("run:", "."),
        ("run:missing.run", "missing.run"),
    ],
)
def test_wrong_input_is_our_error(system, cause, classroom):
    with pytest.raises(tui_ir.Error, match=cause):
        classroom.search("storm", system)
    with pytest.raises(tui_ir.Error, match=cause):
        classroom.experiment().evaluate([system])


def test_a_run_file_is_browsed_fused_and_pooled_in_its_own_order(manual):
    corpus, spec = tui_ir.open(manual), "run:manual/theirs.run"
    assert ids(corpus.search("regex", spec)) == ["c", "b", "a"]
    assert "only for its topics" in corpus.search("hours", spec).notes[0]
    assert corpus.evaluate(spec).per_topic["1"]["AP"] == pytest.approx((1 / 3 + 2 / 4) / 2)
    assert ids(corpus.search("regex", f"bm25+{spec},weight=9"))[:2] == ["c", "b"]
    pairs = pooled_pairs(corpus, list(corpus.topics.values()), [corpus.system(spec)], Pooling(2))
    assert sorted(pairs) == [("1", "b"), ("1", "c")]
    (manual / "theirs.run").write_text("1 Q0 d 1 2 x\n")
    assert ids(corpus.search("regex", spec)) == ["d"]


def test_a_fused_run_tells_apart_topics_that_share_a_query():
    corpus, run = tui_ir.open(["sun", "sea", "sand"]), {"x": {"1": 1}, "y": {"2": 1}}
    experiment = corpus.experiment(topics={"x": "sun", "y": "sun"}, qrels=run)
    (report,) = experiment.evaluate([tui_ir.fuse("bm25", run, weights=[1, 2])])
    assert report.mean["AP"] == 1


def test_python_runs_from_the_command_line(manual, command):
    spec = "python:mine.py:mine"
    answer = command.json("search", manual, "x", "--model", spec, "--beside", f"bm25+{spec}")
    assert [hit["id"] for hit in answer["hits"]] == [hit["id"] for hit in answer["beside"]]
    (system,) = command.json("eval", manual, "--model", spec)["systems"]
    assert (system["name"], system["per_topic"]["2"]["AP"]) == (spec, 1)


@pytest.mark.parametrize(
    "manifest",
    [
        'model = "python:../mine.py:mine"',
        'model = "x"\n[systems]\nx = "bm25+python:mine.py:mine"',
        '[systems]\nx = "python:mine.py:mine"',
    ],
)
def test_a_manifest_runs_no_code_even_when_its_name_is_typed(manifest, manual, command):
    (manual / "collection.toml").write_text(manifest)
    assert "must be typed" in command.refusal("search", manual, "regex", "--model", "x")
    assert not Path("ran").exists()


def test_a_string_in_a_program_runs_no_code_and_code_is_not_saved(manual):
    corpus = tui_ir.open(manual)
    with pytest.raises(tui_ir.Error, match="must be typed"):
        corpus.search("regex", "python:mine.py:mine")
    with pytest.raises(tui_ir.Error, match="cannot be saved"):
        corpus.save_system("x", tui_ir.fuse("bm25", tui_ir.rerank("bm25", longest)))
    assert not Path("ran").exists() and not (manual / "collection.toml").exists()


def test_a_saved_experiment_runs_from_a_copy_with_one_command(manual, command, monkeypatch, capsys):
    start = '# Our manual.\nmeasures = ["AP"]  # the one we track\nrequire = ["AP>=0.99"]\n'
    (manual / "collection.toml").write_text(start)
    corpus = tui_ir.open(manual)
    corpus.save_system("tuned", "tfidf")
    corpus.save_system("theirs", "ql+run:manual/theirs.run")
    with pytest.raises(SystemExit, match="3"):
        command("eval", manual)
    capsys.readouterr()
    corpus.save_system("tuned", "bm25:k1=2")
    corpus.save_system("más-1", "tuned:synonyms=manual/same words.txt")
    assert (manual / "collection.toml").read_text("utf-8").startswith(start)

    shutil.move(manual, "a clone")
    monkeypatch.chdir("a clone")
    with pytest.raises(SystemExit, match="3"):
        command("eval", ".")
    said = capsys.readouterr().err
    assert "tuned fails AP>=0.99, with 0.7500" in said and "más-1 passes AP>=0.99" in said
    manifest = Path("collection.toml")
    manifest.write_text(f'model = "más-1"\n{manifest.read_text("utf-8")}', "utf-8")
    systems = json.loads(command("eval", ".", "--json"))["systems"]
    assert [system["name"] for system in systems] == ["bm25", "tuned", "theirs", "más-1"]
    assert (systems[0]["mean"], systems[3]["mean"]) == ({"AP": 0.75}, {"AP": 1})
    assert ids(tui_ir.open(".").search("regex", "theirs+más-1:weight=9"))[-1] == "c"


def test_a_plain_folder_or_file_gets_a_manifest_and_keeps_its_documents(folder):
    made = folder({"a.txt": "regular expressions", "b.txt": "bread", "same.txt": "regex, regular"})
    for source in made / "a.txt", made:
        corpus = tui_ir.open(source, stemmer="none")
        corpus.save_system("tuned", f"bm25:synonyms={made / 'same.txt'}")
        (hit,) = tui_ir.open(source).search("regex", "tuned")
        assert hit.fields["text"] == "regular expressions"
        assert not tui_ir.open(source).search("expression", "tuned")
        assert list(tui_ir.open(made)) == ["a.txt", "b.txt"]
        (made / "collection.toml").unlink()


@pytest.mark.parametrize("name", ["", "BM25", "run", "two words", "a+b", "a:b", "1st", None])
def test_a_name_must_be_usable_in_a_spec(name, manual):
    with pytest.raises(tui_ir.Error, match="name"):
        tui_ir.open(manual).save_system(name, "bm25")


def test_nothing_is_saved_in_a_bundled_corpus_or_over_a_faulty_manifest(classroom, manual):
    for corpus in classroom, tui_ir.open(["sun"]):
        with pytest.raises(tui_ir.Error, match="folder of your own"):
            corpus.save_system("x", "bm25")
    corpus = tui_ir.open(manual)
    (manual / "collection.toml").write_text("[systems")
    with pytest.raises(tui_ir.Error, match=r"collection\.toml"):
        corpus.save_system("x", "bm25")
    assert (manual / "collection.toml").read_text() == "[systems"


def test_names_cannot_go_round_or_multiply_without_end(manual):
    doubling = "".join(f'n{n + 1} = "n{n}+n{n}+n{n}"\n' for n in range(5))
    (manual / "collection.toml").write_text(f'[systems]\na = "b"\nb = "a"\nn0 = "ql"\n{doubling}')
    for name, cause in ("a", "defined by itself"), ("n5", "can be fused"):
        with pytest.raises(tui_ir.Error, match=cause):
            tui_ir.open(manual).system(name)


@pytest.mark.parametrize(
    "manifest",
    [
        '\ufeff# Ours\r\n[systems]\r\nold = "ql"  # Ours too\r\n\r\n[grades]\r\n2 = 1',
        '# Ours\nsystems = { old = "ql" }  # Ours too\n',
        '# Ours\nsystems.old = "ql"  # Ours too\nlanguage = "en"\n[grades]\n2 = 1\n',
    ],
)
def test_saving_keeps_a_manifest_however_it_is_written(manifest, manual):
    (manual / "collection.toml").write_bytes(manifest.encode())
    text = tui_ir.open(manual).save_system("new", "bm25:b=0").read_text("utf-8-sig")
    expected = tomllib.loads(manifest.lstrip("\ufeff"))
    expected["systems"]["new"] = "bm25:b=0"
    assert tomllib.loads(text) == expected and text.count("# Ours") == 2


@pytest.mark.skipif(not extras.is_installed("dense"), reason="needs [dense]")
def test_the_manuals_cross_encoder_prefers_the_answer():
    page = (Path(__file__).parents[2] / "docs/systems.md").read_text("utf-8")
    exec(re.search(r"```py\n(.*?)```", page, re.S)[1], names := {})
    corpus = tui_ir.open(
        [
            {"title": "Quiz", "text": "Bees, bees, bees! Eat? Eat!"},
            {"title": "Diet", "text": "Bees feed on the nectar and pollen of flowers."},
        ]
    )
    assert ids(corpus.search("what do bees eat")) == ["0", "1"]
    assert ids(corpus.search("what do bees eat", names["reranked"])) == ["1", "0"]


@pytest.mark.parametrize(("topics_as", "found"), [("words", "abd"), ("queries", "d")])
def test_a_function_searches_a_topic_as_our_models_do(manual, topics_as, found):
    (manual / "topics.tsv").write_text("1\tbread syntax -regular sheet -cheat\n2\tbread\n")
    corpus, answers = tui_ir.open(manual), []

    def mine(query):
        answers.append(corpus.search(query, "bm25", filter="-hours"))
        return answers[-1]

    corpus.experiment(topics_as=topics_as).evaluate([mine])
    assert sorted(ids(answers[0])) == list(found)


def test_prose_has_no_syntax(manual):
    assert ids(tui_ir.open(manual).search(tui_ir.Prose("-bread ("))) == ["d"]


@pytest.mark.parametrize(
    ("query", "document", "name"),
    [(qtf, tf * Symbol("dl"), "dl"), (Symbol("dl"), tf, "dl"), (tf, tf, "tf"), (qtf, qtf, "qtf")],
)
def test_a_statistic_that_a_formula_cannot_have_is_named(classroom, query, document, name):
    model = tui_ir.Model("mine", "", (), lambda: Formula(query=query, document=document))
    with pytest.raises(tui_ir.SettingError, match=f"“{name}” is no statistic"):
        classroom.search("castle wall", model)
    with pytest.raises(tui_ir.SettingError, match=f"“{name}” is no statistic"):
        classroom.evaluate(model)


def test_feedback_named_as_a_model_is_given_its_spec(classroom):
    with pytest.raises(tui_ir.SettingError, match="bm25:feedback=rm3"):
        classroom.search("castle", "RM3")


def test_a_check_written_among_the_systems_is_sent_above_them(manual):
    (manual / "collection.toml").write_text('[systems]\nt = "bm25"\nmax_drop = 0.1\n')
    with pytest.raises(tui_ir.SourceError, match=r"max_drop.*above \[systems\]"):
        tui_ir.open(manual)


def test_a_reranker_that_ties_keeps_the_first_order(classroom):
    query = next(iter(classroom.topics.values())).query
    first = classroom.search(query, "bm25")
    for score in (lambda query, docs: [1] * len(docs), lambda q, docs: [d["_score"] for d in docs]):
        again = classroom.search(query, tui_ir.rerank("bm25", score, 10))
        assert ids(again) == ids(first) != sorted(ids(first), key=list(classroom).index)


def test_a_reranker_finds_a_field_that_a_document_lacks_blank():
    corpus = tui_ir.open([{"title": "long title", "text": "sun"}, {"text": "sun sun"}])
    by_title = tui_ir.rerank("bm25", lambda query, docs: [len(doc["title"]) for doc in docs])
    assert [(hit.id, hit.score) for hit in corpus.search("sun", by_title)] == [("0", 10), ("1", 0)]


def test_a_functions_keywords_and_a_rerankers_depth_are_swept(classroom):
    def cut(query, keep=4):
        return ids(classroom.search(query, "bm25", k=None))[:keep]

    def same(query, documents):
        return [document["_score"] for document in documents]

    experiment = classroom.experiment()
    judged = [
        (topic.query, {id for id, grade in classroom.qrels[topic.id].items() if grade > 0})
        for topic in classroom.topics.values()
    ]
    recalls = [
        np.mean([len(good.intersection(cut(query, keep))) / len(good) for query, good in judged])
        for keep in (2, 5)
    ]
    assert recalls[0] < recalls[1]
    for system, axis in [(cut, "keep=2,5"), (tui_ir.rerank("bm25", same), "depth=2,5")]:
        assert experiment.sweep(system, axis, measure="R@100").means == pytest.approx(recalls)
    assert 4 in experiment.sweep(cut, "keep").axes["keep"]


def test_a_saved_run_is_the_commands_without_what_the_function_prints(manual, command):
    Path("loud.py").write_text("def mine(query):\n    print('asked')\n    return ['d', 'a']\n")
    printed = command("run", manual, "--model", "python:loud.py:mine")
    tui_ir.open(manual).save_run("mine.run", lambda query: ["d", "a"])
    expected = [[topic, "Q0", id, rank] for topic in "12" for id, rank in ("d1", "a2")]
    for text in (printed, Path("mine.run").read_text()):
        assert [line.split()[:4] for line in text.splitlines()] == expected


def test_a_comparison_has_each_topics_difference_and_plots_them(classroom):
    reports = classroom.experiment().evaluate({"TF-IDF": "tfidf", "BM25": "bm25"}, ["AP"])
    (test,) = tui_ir.compare(reports, "AP", baseline="BM25")
    own, base = reports["TF-IDF"].per_topic, reports["BM25"].per_topic
    expected = {topic: own[topic]["AP"] - base[topic]["AP"] for topic in base}
    assert dict(zip(test.topics, test.differences, strict=True)) == pytest.approx(expected)
    (line,) = tui_ir.plot(test).series
    assert list(line.y) == pytest.approx(sorted(expected.values(), reverse=True))
    with pytest.raises(tui_ir.NotFound, match="TF-IDF, BM25"):
        reports["RM3"]
