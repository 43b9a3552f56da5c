import re

import pytest

import tui_ir
from tui_ir.reading.formats.qrels import read_qrels
from tui_ir.reading.formats.stop_list import read_stop_list
from tui_ir.reading.formats.topics import read_topics


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q", ".I 1\n.W\nel\nniño\n.N\n1. Asker\n.I 2\n.W\npan, vino\n"),
        (
            "q",
            "<top>\n<num> Number: 1\n<title> el niño\n<desc> Description:\nsol\n</top>\n"
            "<top><num>2</num><title>pan, vino</title></top>",
        ),
        ("q.jsonl", '{"_id": "1", "text": "el niño"}\n{"_id": 2.0, "text": "pan, vino"}\n'),
        ("q.tsv", "1\tel niño\r\n2\tpan, vino\r\n"),
        ("q.csv", "Consulta;ID\nel niño;1\npan, vino;2\n"),
        ("q.csv", "query\nel niño\npan, vino\n"),
        ("q.txt", "# mine\n1. el niño\n2. pan, vino\n"),
        ("q.txt", "el niño\n\npan, vino\n"),
        ("q.txt", "query\nel niño\npan, vino\n"),
        ("q.txt", "qid query\n1 el niño\n2 pan, vino\n"),
    ],
)
def test_topics(write, name, text):
    topics = read_topics(write(name, text)).values()
    assert [(topic.id, topic.query) for topic in topics] == [("1", "el niño"), ("2", "pan, vino")]


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n1 0 a 2\n1  Q0\tb 0\n\n2 0 a -1\n",
        "1 a 2 \n1 b 0\n2 a -1",
        "1 a 2,0\n1 b 0,0\n2 a -1,0",
        "query-id\tcorpus-id\tscore\r\n1\ta\t2\r\n1\tb\t0\r\n2\ta\t-1\r\n",
        "\ufeffMy judgments;;\ngrade;doc;topic\n2,0;a;1\n0;b;1\n-1;a;2\n",
    ],
)
def test_graded_qrels(write, text):
    assert read_qrels(write("qrels", text), []) == {"1": {"a": 2, "b": 0}, "2": {"a": -1}}


@pytest.mark.parametrize(
    "text", ["1 7 0 0\n2 8 0 0\n", "1 7\n2 8\n", "doc topic\n7 1\n8 2\n", "topic,doc\n1,7\n2,8\n"]
)
def test_qrels_without_grades_list_what_is_relevant(write, text):
    notes = []
    assert read_qrels(write("qrels", text), notes) == {"1": {"7": 1}, "2": {"8": 1}}
    assert "every row counts as relevant" in notes[0]


def test_trec_qrels_of_zeros_stay_irrelevant(write):
    assert read_qrels(write("qrels", "1 0 0 0\n"), []) == {"1": {"0": 0}}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("qrels", "1 0 a 1\n1 0 b\n", ", line 2: expected “topic 0 document grade”"),
        ("qrels", "1 0 a 1\n1 0 b 0.5\n", ", line 2: “0.5” is no whole-number grade"),
        ("qrels", "1 0 a 1\n1 0 a 0\n", ", line 2: document “a” appears twice"),
        ("qrels", "topic,doc,grade\n1,a,1\nTotal,,1\n", ", line 3: this row lacks"),
        ("qrels", "topic\tgrade\n1\t1\n2\t0\n", ", line 1: a column of topics or of documents"),
        ("qrels", "doc topic\n7 1\n8\n", ", line 3: expected"),
        ("qrels", "# nothing\n", ": it holds no judgments"),
        ("topics", "1 sol\n1 mar\n", ", line 2: topic “1” appears twice"),
        ("topics", '{"id": 1}\n', ", line 1: this topic has no query"),
        ("topics", '{"id": null, "text": "a"}\n', ", line 1: this topic has no id"),
        ("topics", "<top><title>sol</top>", ", line 1: this <top> has no <num>"),
        ("topics", "\n", ": it holds no topics"),
    ],
)
def test_bad_files_are_named(write, name, text, message):
    path = write(name, text)
    with pytest.raises(tui_ir.SourceError, match=re.escape(f"{path}{message}")):
        read_qrels(path, []) if name == "qrels" else read_topics(path)


def test_stop_lists(write):
    path = write("stop.txt", "# sol\r\nMÁS, el | mar\r\nla", "cp1252")
    assert read_stop_list(path).split() == ["MÁS,", "el", "la"]
    collection = tui_ir.open(["más el sol mar"], stopwords=path)
    assert list(collection.search("mas el sol mar").explain("0").contributions) == ["sol", "mar"]
    with pytest.raises(tui_ir.SourceError, match="missing"):
        tui_ir.open(["sol"], stopwords=path.with_name("missing"))
