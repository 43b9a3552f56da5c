import csv

import pytest
from scipy.stats import ttest_rel

BOTH = ("eval", "classroom", "--model", "tfidf", "--model", "bm25")


def test_a_comparison_spells_out_its_subtraction_and_its_verdict(command):
    shown = command(*BOTH, "--measure", "map", "--per-topic")
    first, second = (system["mean"]["AP"] for system in command.json(*BOTH)["systems"])
    assert f"bm25 − tfidf MAP {second - first:+.4f}" in " ".join(shown.split())
    assert "No difference is significant" in shown and "*" not in shown
    assert shown.count("storm wind rain") == 1


def test_each_topic_is_one_row_from_the_greatest_gain_down(command):
    words = (*BOTH, "--measure", "AP", "--per-topic")
    first, second = (system["per_topic"] for system in command.json(*words)["systems"])
    gains = {topic: second[topic]["AP"] - first[topic]["AP"] for topic in first}
    rows = [line.split()[:4] for line in command(*words).split("\n\n")[-1].splitlines()[1:]]
    assert rows == [
        [t, f"{first[t]['AP']:.4f}", f"{second[t]['AP']:.4f}", f"{gains[t]:+.4f}"]
        for t in sorted(gains, key=lambda topic: -gains[topic])
    ]
    assert "| topic | tfidf AP | bm25 AP |" in command(*words, "--format", "markdown")


def test_latex_marks_better_and_worse_apart(command, write):
    def run(name, order):
        rows = (f"{t} Q0 {id} {n} {-n} x\n" for t in range(8) for n, id in enumerate(order, 1))
        return write(name, "".join(rows))

    qrels = write("qrels", "".join(f"{t} 0 a 1\n{t} 0 b 0\n{t} 0 c 0\n" for t in range(8)))
    runs = run("middle", "bac"), run("good", "abc"), run("bad", "bca")
    latex = command(
        "eval", "--qrels", qrels, "--run", *runs, "--measure", "RR", "--format", "latex"
    )
    assert r"1.0000$^\uparrow$" in latex and r"0.3333$^\downarrow$" in latex


def test_the_csv_of_means_has_the_tests(command):
    _first, second = csv.DictReader(command(*BOTH, "--format", "csv").splitlines())
    per_topic = (system["per_topic"].values() for system in command.json(*BOTH)["systems"])
    expected = ttest_rel(*([values["AP"] for values in topics] for topics in per_topic))
    assert float(second["MAP t_test"]) == pytest.approx(expected.pvalue, rel=1e-5)
    assert second["baseline"] == "tfidf" and float(second["MAP randomisation"]) <= 1


def test_the_csv_of_topics_has_their_queries(command):
    first, *_rest = csv.DictReader(command(*BOTH, "--format", "csv", "--per-topic").splitlines())
    assert (first["topic"], first["query"]) == ("1", "storm wind rain") and "AP" in first


@pytest.mark.parametrize("is_pooled", [False, True])
def test_a_win_over_a_system_that_was_never_judged_gets_no_star(command, write, is_pooled):
    def lines(form):
        return "".join(form.format(topic) for topic in range(8))

    qrels = write("qrels", lines("{0} 0 a 1\n" + "{0} 0 b 0\n" * is_pooled))
    runs = (
        write("new", lines("{0} Q0 b 1 2 x\n{0} Q0 a 2 1 x\n")),
        write("old", lines("{0} Q0 a 1 1 x\n")),
    )
    words = ("eval", "--qrels", qrels, "--run", *runs, "--measure", "AP")
    assert ("+0.5000*" if is_pooled else "+0.5000?") in command(*words)
    for form in (), ("--format", "markdown"), ("--json",):
        assert ("new has 50% of its top 10 unjudged" in command(*words, *form)) != is_pooled
