"""Frames go in and come out, and results show themselves as HTML."""

import datetime
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

import tui_ir

pandas = pytest.importorskip("pandas")
polars = pytest.importorskip("polars")

FILMS = [
    {"id": 1, "text": "sun <b> $5 or $6", "year": 1999, "seen": datetime.date(2020, 1, 2)},
    {"id": 2, "text": "sun sun sea", "year": None, "seen": None},
    {"id": 3, "text": None, "year": 2005, "seen": datetime.date(2024, 5, 6)},
]
each_library = pytest.mark.parametrize("library", [pandas, polars], ids=["pandas", "polars"])


@pytest.fixture(scope="module")
def classroom():
    return tui_ir.open("classroom")


def cells(result):
    rows = LexborHTMLParser(result._repr_html_()).css("tr")
    return [[cell.text().strip() for cell in row.css("td, th")] for row in rows]


@each_library
def test_a_frame_is_read_as_its_rows(library):
    corpus, listed = tui_ir.open(library.DataFrame(FILMS)), tui_ir.open(FILMS)
    assert list(corpus) == ["1", "2", "3"] and corpus.fields == listed.fields
    for query in "sun", "year:>2000", "seen:<2021", "nan", "none", "year":
        assert [h.id for h in corpus.search(query)] == [h.id for h in listed.search(query)]


def test_a_named_index_arrays_and_timestamps_are_values():
    frame = pandas.DataFrame(FILMS).set_index("id").convert_dtypes()
    frame["seen"] = pandas.to_datetime(frame["seen"])
    frame["tags"] = [np.array(["a b", "c"]), np.array(["c"]), None]
    corpus = tui_ir.open(frame)
    assert [hit.id for hit in corpus.search("seen:>2021")] == ["3"]
    assert corpus["1"]["tags"] == ["a b", "c"] and corpus["1"]["year"] == 1999


@each_library
def test_topics_and_qrels_may_be_frames_or_dicts(library, classroom):
    queries = {int(id): topic.query for id, topic in classroom.topics.items()}
    topics = library.DataFrame({"qid": list(queries), "query": list(queries.values())})
    rows = [
        {"qid": int(topic), "docno": id, "label": grade}
        for topic, grades in classroom.qrels.items()
        for id, grade in grades.items()
    ]
    expected = classroom.evaluate("bm25").per_topic
    for given in (
        {"topics": topics, "qrels": library.DataFrame(rows)},
        {"topics": queries, "qrels": classroom.qrels},
        {"topics": classroom.topics, "qrels": rows},
    ):
        assert classroom.evaluate("bm25", **given).per_topic == expected


@each_library
def test_a_frame_may_be_a_run_or_what_a_function_returns(library, classroom):
    frame = library.DataFrame({"qid": [1, 1], "docno": [3, 45], "score": [2.0, 1.0]})
    for report in classroom.experiment().evaluate([frame, lambda query: frame], ["RR"]):
        assert report.per_topic["1"] == {"RR": 0.5}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"topics": 3}, "not int"),
        ({"topics": {}}, "no topics"),
        ({"topics": {"1": None}}, "a query or a dict"),
        ({"qrels": {"1": ["45"]}}, "qid and docno"),
        ({"qrels": {"1": {"45": 0.5}}}, "whole-number"),
        ({"qrels": pandas.DataFrame({"a": [1]})}, "qid and docno"),
        ({"qrels": pandas.DataFrame([[1, 2]], columns=["qid", "qid"])}, "two columns"),
    ],
)
def test_wrong_topics_and_qrels_are_our_error(given, cause, classroom):
    with pytest.raises(tui_ir.Error, match=cause):
        classroom.experiment(**given)


def test_a_ranking_keeps_its_score_apart_from_a_field_of_that_name():
    corpus = tui_ir.open([{"text": "sun", "score": 7}, {"text": "sea", "score": 8}])
    ranking = corpus.search("sun")
    row = {"rank": 1, "id": "0", "score": ranking[0].score, "text": "sun", "document.score": 7}
    assert ranking.to_pandas().to_dict("records") == [row]
    assert corpus.search("bread").to_pandas()["id"].tolist() == []
    assert "bread" in corpus.search("bread")._repr_html_()


def test_a_rankings_bars_are_as_long_as_its_scores(classroom):
    ranking = classroom.search("storm wind rain", k=5)
    bars = LexborHTMLParser(ranking._repr_html_()).css("td div")
    lengths = [sum(map(float, re.findall(r"0.8em;width:([\d.]+)", bar.html))) for bar in bars]
    assert np.divide(lengths, lengths[0]) == pytest.approx(
        ranking.scores / ranking.scores[0], abs=0.01
    )


def test_a_users_text_stays_text():
    attack = '"><img src=x>'
    ranking = tui_ir.open([{"id": attack, "text": f"sun {attack}"}]).search("sun")
    for result in ranking, ranking.explain(attack):
        page = LexborHTMLParser(result._repr_html_())
        assert not page.css("img") and attack in page.text()


def test_each_result_is_a_frame_a_page_and_a_short_line(classroom):
    experiment, ranking = classroom.experiment(), classroom.search("castle wall")
    explanation = ranking.explain(ranking[0].id)
    reports = experiment.evaluate(["tfidf", "bm25"], ["AP"])
    tests, sweep = tui_ir.compare(reports), experiment.sweep("bm25", "k1=1,2", "b=0,0.5,1")
    means = [report.mean["AP"] for report in reports]

    assert explanation.to_pandas()["share"].sum() == pytest.approx(ranking[0].score)
    assert reports.to_pandas()["AP"].tolist() == means
    assert reports[0].to_pandas()["AP"].mean() == pytest.approx(means[0])
    assert tests.to_pandas()["difference"].tolist() == pytest.approx([means[1] - means[0]])
    assert tuple(tests.to_pandas().loc[0, ["interval_low", "interval_high"]]) == tests[0].interval
    by_setting = sweep.to_pandas().set_index(["k1", "b"])["AP"]
    assert by_setting[2, 0.5] == pytest.approx(classroom.evaluate("bm25:k1=2,b=0.5").mean["AP"])
    assert list(tui_ir.plot(reports).to_pandas()) == ["recall", "tfidf", "bm25"]

    assert cells(reports)[2][:2] == ["bm25", f"{means[1]:.4f}"]
    assert cells(tests[0])[1][0] == "bm25 − tfidf"
    for result in reports[0], sweep, tui_ir.plot(reports), tui_ir.plot(sweep):
        assert "<svg" in result._repr_html_()
    for result in ranking, explanation, reports, tests, sweep, tui_ir.plot(reports):
        assert len(repr(result)) < 200


def test_without_pandas_the_error_says_what_to_install(classroom, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(tui_ir.Error, match="pip install pandas"):
        classroom.search("sun").to_pandas()


def test_each_cell_of_the_manuals_notebook_shows_a_table_or_a_plot():
    notebook = json.loads((Path(__file__).parents[2] / "docs/tour.ipynb").read_text("utf-8"))
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = cell["source"]
            exec("".join(statements), names)
            assert LexborHTMLParser(eval(last, names)._repr_html_()).css("td, svg")


def test_reports_give_the_latex_of_the_command(classroom, command):
    reports = classroom.experiment().evaluate(["coordination", "bm25"], ["AP"])
    words = "eval classroom --model coordination --model bm25 --measure AP --format latex"
    assert reports.to_latex() == command(*words.split())
    assert f"bm25 & {reports[1].mean['AP']:.4f}" in reports[1].to_latex()


def test_a_ranking_in_latex_keeps_text_as_text():
    assert r"\$5 or \$6" in tui_ir.open(FILMS).search("sun").to_latex()


def test_a_slice_of_results_displays_as_they_do():
    experiment = tui_ir.open("classroom").experiment()
    first = experiment.evaluate(["bm25", "tfidf"])[:1]
    assert "bm25" in first._repr_html_() and "tfidf" not in first.to_latex()
    assert "car repair" in experiment.diagnose("bm25")[:2]._repr_html_()
