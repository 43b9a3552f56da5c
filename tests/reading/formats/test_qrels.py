import re

import pytest

import tui_ir
from tui_ir.reading.formats.qrels import read_qrels


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n1 0 a 2\n1  Q0\tb 0\n\n2 0 a -1\n",
        "  1   0\ta\t2\n  1   0\tb\t0\n  2   0\ta\t-1\n",
        "1\t\ta\t2\n1\t\tb\t0\n2\t\ta\t-1\n",
        "1.0 a 2\n1.0 b 0\n2.0 a -1\n",
        "1 a 2 \n1 b 0\n2 a -1",
        "1 a 2,0\n1 b 0,0\n2 a -1,0",
        "query-id\tcorpus-id\tscore\r\n1\ta\t2\r\n1\tb\t0\r\n2\ta\t-1\r\n",
        "\ufeffMy judgments;;\ngrade;doc;topic\n2,0;a;1\n0;b;1\n-1;a;2\n",
        ",qid,docid,docno,label\n0,1,7,a,2\n1,1,8,b,0\n2,2,7,a,-1\n",
        "topic,doc,mark\n1,a,2\n1,b,0\n1,c,\n2,a,-1\n",
        '{\n "1": {"a": 2, "b": 0, "c": null},\n "2": {"a": -1.0}\n}',
        '{"query_id": 1, "doc_id": "a", "relevance": 2}\n'
        '{"query_id": 1, "doc_id": "b", "relevance": 0}\n'
        '{"query_id": 2, "doc_id": "a", "relevance": -1}\n',
    ],
)
def test_graded_qrels(write, text):
    assert read_qrels(write("qrels", text), []) == ({"1": {"a": 2, "b": 0}, "2": {"a": -1}}, {})


@pytest.mark.parametrize(
    "text",
    [
        "1 7 0 0\n2 8 0 0\n",
        "    1    7\t0\t0.000000\n    2    8\t0\t0.000000\n",
        "1 7\n2 8\n",
        "doc topic\n7 1\n8 2\n",
        "topic,doc\n1,7\n2,8\n",
    ],
)
def test_qrels_without_grades_list_what_is_relevant(write, text):
    notes = []
    assert read_qrels(write("qrels", text), notes).qrels == {"1": {"7": 1}, "2": {"8": 1}}
    assert "every row counts as relevant" in notes[0]


def test_trec_qrels_of_zeros_stay_irrelevant(write):
    assert read_qrels(write("qrels", "1 0 0 0\n"), []).qrels == {"1": {"0": 0}}


@pytest.mark.parametrize("text", ["1\tKing Lear\t1\n", "1\t0\tKing Lear\t1\n"])
def test_between_tabs_an_id_may_hold_a_space(write, text):
    assert read_qrels(write("qrels", text), []).qrels == {"1": {"King Lear": 1}}


@pytest.mark.parametrize(
    "text",
    [
        "query,docid,rating\nmodel 3,a,3.0\nmodel 3,b,\nunrated\nalso unrated\nnot yet\nnor this\n",
        "query\tdocid\trating\nmodel 3\ta\t3\n",
        "Team Name,Case Name,Case ID,Query Text,Doc ID,Doc Position,Title,Rating\n"
        "Shop,Cars,8,model 3,a,1,Saloon,3\nShop,Cars,8,model 3,b,2,Van,\n",
        '{"queries": [{"query": "model 3", "ratings": {"a": 3.0}}, {"query": "b", "ratings": {}}]}',
    ],
)
def test_quepids_exports_state_their_queries_and_leave_blanks_unjudged(write, text):
    qrels, queries = read_qrels(write("case", text), [])
    assert qrels == {"model 3": {"a": 3}}
    assert queries["model 3"] == "model 3"


def test_a_query_that_begins_with_a_hash_is_no_comment(write):
    text = "query,docid,rating\n#owls,a,3\nbarn\xa0owl,a,1\nbarn owl,b,2\n"
    expected = {"#owls": {"a": 3}, "barn owl": {"a": 1, "b": 2}}
    assert read_qrels(write("case.csv", text), []).qrels == expected


def test_a_column_called_query_may_hold_ids(write):
    assert read_qrels(write("qrels", "query,doc,grade\nq1,a,1\n"), []) == ({"q1": {"a": 1}}, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 a 1\n1 0 b\n", ", line 2: expected “topic 0 document grade”"),
        ("1 0 a 1\n1 0 b 0.5\n", ", line 2: “0.5” is no whole-number grade"),
        ("1 0 a 1\n1 0 a 0\n", ", line 2: document “a” appears twice"),
        ("topic,doc,grade\n1,a,1\nTotal,,1\n", ", line 3: this row lacks"),
        ("topic,doc,grade\n1,a,1,5\n", ", line 2: 4 cells, but the header has 3"),
        ("topic\tgrade\n1\t1\n2\t0\n", ", line 1: a column of topics or of documents"),
        ("query,docid,ana,ben\nowl,a,1,2\n", ": no column holds the grades"),
        ('{"1": ["a"]}', ": expected JSON such as"),
        ("# nothing\n", ": it holds no judgments"),
    ],
)
def test_faulty_qrels_are_refused_with_their_cause(write, text, message):
    path = write("qrels", text)
    with pytest.raises(tui_ir.SourceError, match=re.escape(f"{path}{message}")):
        read_qrels(path, [])
