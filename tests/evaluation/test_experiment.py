import csv
import io
import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import pytrec_eval
from scipy import stats

import tui_ir
from tui_ir.evaluation.comparison import holm, paired_t, randomisation
from tui_ir.evaluation.experiment import Experiment
from tui_ir.evaluation.tuning import Sweep
from tui_ir.reading.formats.topics import Topic
from tui_ir.render.evaluation import export_reports

TREC_NAMES = {"AP": "map", "nDCG@10": "ndcg_cut_10", "RR": "recip_rank", "Bpref": "bpref"}


@pytest.mark.parametrize("seed, preamble", [(0, ""), (1, "# a comment\n"), (2, "")])
def test_shuffled_run_files_with_ties_equal_pytrec_eval(write, seed, preamble):
    random = Random(seed)

    def table(size, values):
        return {
            str(topic): {f"d{n}": random.choice(values) for n in random.sample(range(40), size)}
            for topic in range(12)
        }

    # Two of these scores differ only beyond single precision.
    qrels, run = table(15, range(4)), table(25, [-1.5, 0.0, 1.0, 1.00000001, 2.5])
    rows = [f"{t} Q0 {d} 1 {score} tag\n" for t in run for d, score in run[t].items()]
    random.shuffle(rows)
    judged = "".join(f"{t} 0 {d} {grade}\n" for t in qrels for d, grade in qrels[t].items())
    files = write("qrels", judged), write("run", preamble + "".join(rows))
    (report,) = tui_ir.evaluate_runs(*files, TREC_NAMES)
    expected = pytrec_eval.RelevanceEvaluator(qrels, set(TREC_NAMES.values())).evaluate(run)
    for topic, values in report.per_topic.items():
        assert values == pytest.approx({n: expected[topic][t] for n, t in TREC_NAMES.items()})


@pytest.mark.parametrize(
    "run, cause",
    [
        ("1 Q0 a 1 2 x\n1 Q0 a 2 1 x\n", "line 2: document “a” appears twice"),
        ("1 Q0 a 1 2 x\n1 Q0 b 2 high x\n", "line 2: expected"),
        ("1 Q0 a 1 2 x\n1 Q0 b 2 nan x\n", "line 2: expected"),
        ("1 Q0 a\n1 Q0 b 2 1 x\n", "line 1: expected"),
        ("1 Q0 my notes 1 2 x\n", "line 1: expected"),
        ("1 Q0 a 1 2 x\n1 Q0 my notes 2 1 x\n", "line 2: expected"),
        ("9 Q0 a 1 2 x\n", "no topic in common"),
        ("", "no results"),
    ],
)
def test_a_faulty_run_is_refused_with_its_cause(write, run, cause):
    with pytest.raises(tui_ir.Error, match=cause):
        tui_ir.evaluate_runs(write("qrels", "1 0 a 1\n"), write("run", run))


@pytest.mark.parametrize(
    "spellings", [("0756", "756"), ("a b.txt", "a%20b.txt"), ("caf\u00e9", "cafe\u0301")]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_run_finds_a_judged_document_under_another_spelling(spellings, step):
    judged, listed = spellings[::step]
    (report,) = tui_ir.evaluate_runs({"1": {judged: 1}}, {"1": {"x": 2, listed: 1}}, ["RR"])
    assert report.mean == {"RR": 0.5}


@pytest.mark.parametrize(
    ("grades", "scores"), [({"007": 1, "7": 0}, {"7": 2}), ({"007": 1}, {"7": 2, "007": 1})]
)
def test_two_spellings_in_one_file_are_two_documents(grades, scores):
    (report,) = tui_ir.evaluate_runs({"1": grades}, {"1": scores}, ["P@1"])
    assert report.mean == {"P@1": 0}


def test_topics_without_results_do_not_make_a_run_look_better_judged():
    qrels, scores = {"1": {"a": 1}, "2": {"a": 1}}, {"a": 2, "unjudged": 1}
    reports = tui_ir.evaluate_runs(qrels, [{"1": scores, "2": scores}, {"1": scores}])
    assert tui_ir.compare(reports)[0].caution == ""


@pytest.mark.parametrize("mark", ",;|")
@pytest.mark.parametrize("gap", " \t")
@pytest.mark.parametrize("row", ["1 Q0 {id} {rank} -{rank}.5 a,b,c", "1 {id} {rank}"])
def test_separators_in_a_tag_or_an_id_do_not_make_a_trec_file_a_csv(write, mark, gap, row):
    def file(name, lines):
        return write(name, "\n".join(lines).replace(",", mark).replace(" ", gap))

    ids = ["Paris,Texas,1984", "One,Two,Three"]
    qrels = file("qrels", [f"1 0 {id} {grade}" for grade, id in enumerate(ids)])
    run = file("run", [row.format(id=id, rank=rank) for rank, id in enumerate(ids, 1)])
    assert tui_ir.evaluate_runs(qrels, run, ["RR"])[0].mean == {"RR": 0.5}


def test_topics_missing_on_either_side_are_named(write):
    files = write("qrels", "1 0 a 1\n2 0 a 1\n"), write("run", "1 Q0 a 1 2 x\n3 Q0 a 1 2 x\n")
    (report,) = tui_ir.evaluate_runs(*files)
    assert report.mean["AP"] == 0.5
    assert [note[-7:] for note in report.notes] == [" out: 3", "zero: 2"]


@pytest.mark.parametrize(
    "model",
    ["bm25", "bm25:k1=0", "bm25:idf=robertson,k3=1", "tfidf", "tfidf:smart=bnn.bnn",
     "tfidf:smart=lnc.ltc", "bm25:operator=and", "boolean"],
)  # fmt: skip
def test_all_topics_at_once_rank_as_each_search_does(model):
    random, words = Random(0), ["sun", "sea", "sky", "fog", "ice", "oak"]
    # A word in every document weighs zero or less, and so few words make many ties.
    texts = [" ".join(["ever", *random.choices(words, k=random.randint(1, 4))]) for _ in range(60)]
    collection = tui_ir.open(texts, language="en")
    queries = [" ".join(random.choices(["ever", *words], k=3)) for _ in range(12)]
    queries += ["ever", "unheard", "sun^3 sea", "sun -sea", '"sun sea" fog', "s*", "NOT oak"]
    topics = {query: Topic(query, query, typed=True) for query in queries}
    qrels = {query: dict.fromkeys([*collection, "absent"], 1) for query in queries}
    outcome = Experiment(collection.searcher, topics, qrels).outcome(collection.system(model))
    for query in queries:
        ranks = {hit.id: n for n, hit in enumerate(collection.search(query, model, k=None), 1)}
        assert outcome.only(query).ranks.tolist() == [ranks.get(id, 0) for id in qrels[query]]
        assert outcome.only(query).retrieved == len(ranks)


@pytest.mark.parametrize("topics, tolerance", [(9, 1e-12), (16, 0.02)])
def test_p_values_equal_scipys(topics, tolerance):
    differences = np.random.default_rng(topics).normal(0.3, 1, topics).round(1)
    assert paired_t(differences) == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)
    exact = stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=np.inf
    )
    assert randomisation(differences) == pytest.approx(exact.pvalue, abs=tolerance)
    assert paired_t(np.zeros(topics)) == randomisation(np.zeros(topics)) == 1


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_comparing_takes_any_measure_in_any_spelling_and_corrects_for_the_systems():
    experiment = tui_ir.open("classroom").experiment()
    base, *others = experiment.evaluate(["bm25:stemmer=none", "bm25", "tfidf"], "AP")
    tests = tui_ir.compare([base, *others], "map")
    raw = [stats.ttest_rel(other.values["AP"], base.values["AP"]).pvalue for other in others]
    assert [test.t_test for test in tests] == pytest.approx(holm(raw))
    assert tests[0].wins + tests[0].ties + tests[0].losses == len(base.topics)
    assert tui_ir.compare([base, *others], "P_5")[0].measure == "P@5"


def test_a_sweep_scores_each_setting_as_an_evaluation_does():
    collection = tui_ir.open("classroom")
    sweep = collection.experiment().sweep("bm25", "k1=0:2:1", "b=0,1")
    expected = [
        [collection.evaluate(f"bm25:k1={k1},b={b}").mean["AP"] for b in (0, 1)] for k1 in (0, 1, 2)
    ]
    assert sweep.means == pytest.approx(np.array(expected))
    assert collection.evaluate(sweep.best).mean["AP"] == pytest.approx(sweep.means.max())
    for ranges in ["k9"], ["k1=2:1"], ["k1=0:9:0.0001"], ["b=0:5"], ["b", "b"]:
        with pytest.raises(tui_ir.Error):
            collection.experiment().sweep("bm25", *ranges)


def test_cross_validation_gives_no_credit_for_fitting_the_topics():
    def cross_validated(values):
        return Sweep("AP", {"k1": list(range(len(values)))}, [], values, 0).cross_validated

    assert cross_validated(np.eye(10)) == 0
    assert cross_validated(np.vstack([np.eye(10), np.full(10, 0.5)])) == 0.5
    assert cross_validated(np.ones((3, 1))) is None


def test_analyses_equal_opening_the_collection_that_way():
    reports = tui_ir.open("classroom").experiment().analyses()
    ways = [(stem, stop) for stem in ("none", "snowball") for stop in ("none", "default")]
    for report, (stemmer, stopwords) in zip(reports, ways, strict=True):
        opened = tui_ir.open("classroom", stemmer=stemmer, stopwords=stopwords)
        assert report.mean == opened.evaluate(measures="AP").mean


def test_a_name_stays_text_in_every_export():
    name = r"=a|b_c&50%\x"
    reports = [replace(tui_ir.open("classroom").evaluate(measures="AP"), name=name)]
    assert r"| =a\|b\_c\&50%\\x |" in export_reports("markdown", reports, [])
    assert r"=a\textbar{}b\_c\&50\%\textbackslash{}x &" in export_reports("latex", reports, [])
    assert list(csv.reader(io.StringIO(export_reports("csv", reports, []))))[1][0] == f"'{name}"
    assert json.loads(export_reports("json", reports, []))["systems"][0]["name"] == name
