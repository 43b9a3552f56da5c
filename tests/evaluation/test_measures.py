import random

import numpy as np
import pytest
import pytrec_eval
from hypothesis import example, given
from hypothesis import strategies as st

import tui_ir
from tui_ir.errors import SettingError
from tui_ir.evaluation import curves
from tui_ir.evaluation.measures import Measure
from tui_ir.evaluation.outcome import Outcome, QrelArrays
from tui_ir.reading.formats.runs import run_lines

_rng = random.Random(1)
IDS = [f"d{n}" for n in range(30)]
QRELS = {
    str(topic): {d: _rng.choice([-1, 0, 0, 1, 2, 3]) for d in _rng.sample(IDS, _rng.randint(1, 20))}
    | {"unretrieved": _rng.randint(0, 1)}
    for topic in range(150)
}
RESULTS = {topic: _rng.sample(IDS, _rng.randint(1, 30)) for topic in QRELS}
OUTCOME = Outcome.of_lists(QrelArrays(QRELS), RESULTS)
TREC_EVAL_NAMES = {
    "AP": "map", "AP@5": "map_cut.5", "P@5": "P.5", "P@50": "P.50", "R@10": "recall.10",
    "Rprec": "Rprec", "RR": "recip_rank", "nDCG": "ndcg", "nDCG@10": "ndcg_cut.10",
    "Bpref": "bpref", "Success@3": "success.3", "SetP": "set_P", "SetR": "set_recall",
    "SetF": "set_F",
}  # fmt: skip


def values(name, outcome=OUTCOME):
    return Measure.parse(name).per_topic(outcome).tolist()


def pattern(marks, relevant, ranked=True):
    grades = {str(n): 1 for n, mark in enumerate(marks.ljust(99, "R")) if mark == "R"}
    qrels = QrelArrays({"1": dict(list(grades.items())[:relevant])})
    outcome = Outcome.of_lists(qrels, {"1": [str(n) for n in range(len(marks))]})
    return Outcome(qrels, outcome.ranks, outcome.retrieved, ranked)


@pytest.mark.parametrize("relevant_from", [1, 2])
@pytest.mark.parametrize(("ours", "theirs"), TREC_EVAL_NAMES.items())
def test_measures_equal_trec_evals(ours, theirs, relevant_from):
    run = {topic: {d: -float(rank) for rank, d in enumerate(ids)} for topic, ids in RESULTS.items()}
    oracle = pytrec_eval.RelevanceEvaluator(QRELS, {theirs}, relevant_from).evaluate(run)
    expected = [oracle[topic][theirs.replace(".", "_")] for topic in QRELS]
    outcome = Outcome.of_lists(QrelArrays(QRELS, relevant_from), RESULTS)
    assert values(ours, outcome) == pytest.approx(expected)
    assert str(Measure.parse(theirs)) == ours


def test_measures_that_trec_eval_lacks_follow_their_definitions():
    names = ("F1@5", "Judged@5", "RR@2", "IPrec@0.3", "11pt")
    for topic, *ours in zip(QRELS, *map(values, names), strict=True):
        grades, ids = QRELS[topic], RESULTS[topic]
        relevant = sum(grade > 0 for grade in grades.values())
        ranks = [rank for rank, d in enumerate(ids, 1) if grades.get(d, 0) > 0]
        best = [
            max((n / r for n, r in enumerate(ranks, 1) if 10 * n >= tenths * relevant), default=0)
            for tenths in range(11)
        ]
        f1 = 2 * sum(rank <= 5 for rank in ranks) / (5 + relevant)
        judged = np.mean([d in grades for d in ids[:5]])
        reciprocal = max((1 / rank for rank in ranks if rank <= 2), default=0)
        assert ours == pytest.approx([f1, judged, reciprocal, best[3], np.mean(best)])


@pytest.mark.parametrize("name", [*TREC_EVAL_NAMES, "F1@5", "Judged@5", "IPrec@0", "11pt"])
def test_no_results_count_as_zero_and_arithmetic_ends_in_the_value(name):
    assert values(name, Outcome.of_lists(QrelArrays(QRELS), {})) == [0] * len(QRELS)
    for topic, value in zip(list(QRELS)[:20], values(name), strict=False):
        assert Measure.parse(name).arithmetic(OUTCOME.only(topic)).endswith(f"= {value:.4f}")


@pytest.mark.parametrize("name", ["", "nope", "P", "P@0", "P@1.5", "Rprec@5", "IPrec@2"])
def test_bad_measures_are_refused(name):
    with pytest.raises(tui_ir.SettingError):
        Measure.parse(name)


def test_curves_of_a_worked_example():
    outcome = pattern("RNRNN", relevant=4)
    assert Measure.parse("AP").arithmetic(outcome) == "(1/1 + 2/3) / 4 = 0.4167"
    assert curves.precision_at_k(outcome, 4).y == pytest.approx([1, 1 / 2, 2 / 3, 2 / 4])
    assert curves.eleven_point_curve(outcome).y == pytest.approx([1] * 3 + [2 / 3] * 3 + [0] * 5)
    every_rank = [[1 / 4, 1 / 4, 2 / 4, 2 / 4, 2 / 4], [1, 1 / 2, 2 / 3, 2 / 4, 2 / 5]]
    assert np.allclose(curves.raw_curve(outcome), every_rank)
    assert np.allclose(curves.raw_curve(outcome, every_rank=False), np.delete(every_rank, 3, 1))
    steps = [[0, 1 / 4, 1 / 4, 2 / 4, 2 / 4, 1], [1, 1, 2 / 3, 2 / 3, 0, 0]]
    assert np.allclose(curves.staircase(outcome), steps)
    cut = curves.cut(outcome, 3, documents=10)
    assert (cut.hits, cut.false_alarms, cut.misses, cut.rejections) == (2, 1, 2, 5)
    assert (cut.precision, cut.recall, cut.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))


def test_a_set_is_one_point():
    outcome = pattern("RNRNN", relevant=4, ranked=False)
    assert np.allclose(curves.eleven_point_curve(outcome), [[2 / 4], [2 / 5]])


def test_mean_curves_are_the_means_of_the_measures():
    assert curves.precision_at_k(OUTCOME, 5).y[4] == pytest.approx(np.mean(values("P@5")))
    assert curves.eleven_point_curve(OUTCOME).y.mean() == pytest.approx(np.mean(values("11pt")))


@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([0.0, 1.0, 1 + 1e-9, -1.0])))
@example([1e-45, 1e-45, 1e-45, 0.0, -0.0])
def test_written_scores_strictly_fall_in_single_precision(scores):
    scores.sort(reverse=True)
    lines = run_lines("1", ["d"] * len(scores), scores, "tag")
    written = np.array([line.split()[4] for line in lines], np.float32)
    assert (written[1:] < written[:-1]).all()
    assert written == pytest.approx(scores, rel=1e-4)


def test_ids_with_spaces_stay_one_column():
    assert [*run_lines("#1", ["my notes"], [2], "a b")] == ["%231 Q0 my%20notes 1 2 a%20b"]


@pytest.mark.parametrize("k", [3, 1000])
def test_reader_models_and_set_measures_equal_plain_loops(k):
    outcome = Outcome.of_lists(QrelArrays(QRELS, size=500), RESULTS)
    expected = {name: [] for name in ("ERR", "ERR(max=2)", "RBP(p=0.6)", "F(beta=0.5)")}
    expected |= {"Fallout": [], "Accuracy": []}
    for topic, judged in QRELS.items():
        grades = [max(judged.get(id, 0), 0) for id in RESULTS.get(topic, [])[:k]]
        for name, top in ("ERR", 4), ("ERR(max=2)", 2):
            reaching, total = 1, 0
            for rank, grade in enumerate(grades, 1):
                stopping = (2 ** min(grade, top) - 1) / 2**top
                total += reaching * stopping / rank
                reaching *= 1 - stopping
            expected[name].append(total)
        expected["RBP(p=0.6)"].append(0.4 * sum(0.6**n for n, g in enumerate(grades) if g))
        hits, relevant = sum(map(bool, grades)), sum(grade > 0 for grade in judged.values())
        wrong = len(grades) - hits
        expected["F(beta=0.5)"].append(1.25 * hits / (0.25 * relevant + k))
        expected["Fallout"].append(wrong / (500 - relevant))
        expected["Accuracy"].append(1 - (wrong + relevant - hits) / 500)
    for name, wanted in expected.items():
        assert values(f"{name}@{k}", outcome) == pytest.approx(wanted), name


@pytest.mark.parametrize("name", ["RBP(p=1)", "RBP(q=0.5)", "F(beta=0)", "AP(2)", "F(beta=x)"])
def test_a_wrong_parameter_is_refused(name):
    with pytest.raises(SettingError):
        Measure.parse(name)
